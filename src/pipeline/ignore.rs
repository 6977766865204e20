//! The findings that the user has asked not to see.

use crate::diagnostic::{Diagnostic, Error, Rule, wording};

const MARKER: &str = "jobsmith: ignore ";

pub struct Ignored(Vec<Rule>);

impl Ignored {
    pub fn new(names: &[String]) -> Result<Self, Error> {
        let rule = |name: &String| {
            Rule::named(name).ok_or_else(|| {
                Error::usage(format!(
                    "there is no rule `{name}`; the nearest are {}",
                    wording::names(wording::by_likeness(name, Rule::names()).iter().take(3))
                ))
            })
        };
        names.iter().map(rule).collect::<Result<_, _>>().map(Self)
    }

    /// By name, or by a comment on the finding's line: `# jobsmith: ignore RULE, RULE`.
    pub fn covers(&self, finding: &Diagnostic) -> bool {
        let comment = finding
            .span()
            .line_text()
            .rsplit_once(MARKER)
            .filter(|(before, _)| before.trim_end().ends_with('#'));
        self.0.contains(&finding.kind())
            || comment.is_some_and(|(_, names)| {
                names.split([',', ' ']).any(|name| name == finding.rule())
            })
    }
}
