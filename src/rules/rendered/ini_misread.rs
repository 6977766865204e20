//! Values that a supplied job, or one that consumes its link, writes into an ini file so that they
//! read back otherwise than from the built-in job of its name.

use super::built_in_mismatch::Twin;
use crate::bosh::plan::{PlannedJob, Resolution};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, JobRef, Rule};
use crate::render::formats::escape::Syntax;
use crate::render::formats::gcfg;
use crate::render::{self, Task};
use crate::rules::walk::{Check, FileVisit, JobVisit, ValueVisit, all_values};
use crate::yaml::Node;

#[derive(Default)]
pub struct IniMisread {
    models: Vec<Model>,
}

/// An ini file as the built-in job would write it in place of a supplied one.
struct Model {
    job: JobRef,
    spec: &'static Job,
    given: Node,
    destination: String,
    entries: Vec<gcfg::Entry>,
}

impl Check for IniMisread {
    fn visit_job(&mut self, job: &JobVisit<'_>, _: &mut Vec<Diagnostic>) {
        let Some(twin) = Twin::of(job) else { return };
        let planned = job.planned.with_properties(twin.properties);
        let first = job.planned_group.instances.iter().take(1).collect();
        let task = Task::new(
            job.subject.plan,
            job.planned_group,
            &planned,
            twin.spec,
            first,
        );
        let evaluated = render::evaluate_built_in(task);
        for run in evaluated.runs() {
            if Syntax::of(&run.template.destination) == Syntax::Ini
                && let Some(content) = &run.outcome.content
            {
                self.models.push(Model {
                    job: planned.identity.clone(),
                    spec: twin.spec,
                    given: planned.given.clone(),
                    destination: run.template.destination.clone(),
                    entries: gcfg::read(&String::from_utf8_lossy(content)),
                });
            }
        }
    }

    fn visit_file(&mut self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for model in &self.models {
            if model.destination == file.template.destination
                && (file.planned.identity == model.job || consumes_from(file.planned, &model.job))
            {
                compare(model, file, findings);
            }
        }
    }

    /// Each entry is judged by itself, and only one that holds a known value is reported.
    fn visit_unfinished_file(&mut self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

fn consumes_from(consumer: &PlannedJob, provider: &JobRef) -> bool {
    consumer.links.values().any(|link| match &link.resolution {
        Resolution::Provider { job, .. } => *job == Some(provider.id),
        _ => false,
    })
}

fn compare(model: &Model, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
    for meant in &model.entries {
        let mut entries = file.ini_entries().iter();
        if let Some(read) = entries.find(|it| it.section == meant.section && it.key == meant.key)
            && let Some(value) = &meant.value
            && read.value != meant.value
            && !is_quoted_by_hand(value, read)
            && let Some(source) = source_of(value, &meant.key, model)
        {
            findings.push(
                misread(&source, read)
                    .with_related(&file.template.line_span(1), "this template writes it")
                    .in_job(&model.job),
            );
        }
    }
}

/// Quoting by hand is the remedy, and has its own warning.
fn is_quoted_by_hand(value: &str, read: &gcfg::Entry) -> bool {
    if !value.starts_with('"') || !value.ends_with('"') || read.value.is_none() {
        return false;
    }
    let unquoted = gcfg::read(&format!("k={value}"));
    unquoted.first().is_some_and(|it| it.value == read.value)
}

/// The property that holds `text`, and of several the one that is named like the ini `key`.
/// Lists are left out: their items repeat a key, of which only the first entry is compared.
fn source_of<'a>(text: &str, key: &str, model: &'a Model) -> Option<ValueVisit<'a>> {
    let mut sources = all_values(&model.given, Some(model.spec));
    sources.retain(|value| {
        value.position.is_none()
            && !value.node.is_unknown()
            && value.node.text().as_deref() == Some(text)
    });
    let best = sources.iter().position(|value| value.name.ends_with(key));
    sources.into_iter().nth(best.unwrap_or(0))
}

fn misread(source: &ValueVisit<'_>, read: &gcfg::Entry) -> Diagnostic {
    let name = &source.name;
    let effect = match read.value {
        Some(_) => "reads another value",
        None => "refuses the whole file",
    };
    let message = format!("the release's template writes `{name}` so that Kubernetes {effect}");
    source
        .node
        .finding(Rule::IniMisread, message)
        .with_help(
            "choose a value without quotes, backslashes, `#`, `;`, line breaks and outer blanks, \
             or use the built-in job",
        )
        .with_property(name)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_job};
    use crate::test_support::{Folder, findings};

    /// A supplied `cloud-provider` that writes both values without quotes.
    fn written(user: &str, password: &str) -> Vec<String> {
        let spec = "properties:
  cloud-provider.type: {}
  cloud-provider.vsphere.user: {}
  cloud-provider.vsphere.password: {}
  cloud-provider.vsphere.server: {}";
        let template = "[Global]
user=<%= p('cloud-provider.vsphere.user') %>
password=<%= p('cloud-provider.vsphere.password') %>
";
        let folder = Folder::new();
        let templates = [("config/cloud-provider.ini", template)];
        folder.job("cloud-provider", spec, &templates);
        let vsphere = format!("{{server: vc, user: {user}, password: {password}}}");
        let keys = format!("properties: {{cloud-provider: {{type: vsphere, vsphere: {vsphere}}}}}");
        let manifest = with_job(&keys).replace("name: j", "name: cloud-provider");
        findings(&folder.inputs(&manifest))
    }

    #[test]
    fn a_value_must_read_back_as_it_is_given() {
        assert_eq!(written("admin", "'a;b'"), ["ini-misread:4"]);
        assert_eq!(written("admin", "ab"), NONE);
    }

    #[test]
    fn an_unresolved_value_is_not_judged_and_hides_no_other() {
        assert_eq!(written("admin", "((password))"), NONE);
        assert_eq!(written("((user))", "'a;b'"), ["ini-misread:4"]);
    }
}
