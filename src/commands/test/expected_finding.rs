//! An entry of a case's `errors` or `warnings`.

use super::case::ExpectedFinding;
use crate::bosh::release::Template;
use crate::diagnostic::Diagnostic;

impl ExpectedFinding {
    /// `templates` are those of the case's jobs.
    pub fn matches(&self, finding: &Diagnostic, templates: &[&Template]) -> bool {
        self.template
            .as_ref()
            .is_none_or(|name| is_from(finding, name, templates))
            && self.rule.as_ref().is_none_or(|rule| rule == finding.rule())
            && self
                .property
                .as_deref()
                .is_none_or(|property| Some(property) == finding.property())
            && self
                .message
                .as_ref()
                .is_none_or(|text| finding.message().contains(text))
    }

    pub fn describe(&self) -> String {
        let parts = [
            ("of rule", &self.rule),
            ("for property", &self.property),
            ("in template", &self.template),
            ("that says", &self.message),
        ];
        parts
            .iter()
            .filter_map(|(lead, text)| Some(format!("{lead} `{}`", text.as_ref()?)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// `name` is a destination, perhaps with `GROUP/INDEX/JOB/` before it.
fn is_from(finding: &Diagnostic, name: &str, templates: &[&Template]) -> bool {
    let names = [Some(name), name.splitn(4, '/').nth(3)];
    let mut named = templates
        .iter()
        .filter(|template| names.contains(&Some(&template.destination)));
    named.any(|template| {
        finding
            .related()
            .iter()
            .any(|related| related.span.file() == Some(&template.path))
    })
}
