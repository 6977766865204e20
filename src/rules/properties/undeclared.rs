//! Properties that are set, and that no job declares.

use super::undeclared_keys::{UndeclaredKey, UndeclaredKeys};
use crate::diagnostic::{Diagnostic, Fix, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::{InputRule, KeyStatus, KeyVisit, PropertyScope};
use crate::yaml::{edit, fragment, key_name};

#[derive(Default)]
pub struct Undeclared {
    keys: UndeclaredKeys,
}

impl InputRule for Undeclared {
    fn visit_key(&mut self, visit: &KeyVisit<'_>, _: &mut Vec<Diagnostic>) {
        self.keys.record(visit);
    }

    fn finish(self, _: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for unused in self.keys.into_unused() {
            let finding = match &unused.status {
                KeyStatus::Undeclared {
                    name, suggestion, ..
                } => {
                    let what = key_name::description(&unused.key);
                    ignored(&unused, &what.unwrap_or_else(|| format!("`{name}`")))
                        .with_help(help(&unused, suggestion.as_deref()))
                        .with_fix(fix(&unused))
                        .with_property(name)
                }
                KeyStatus::Fragment { prefix } => ignored(&unused, fragment::KEY_DESCRIPTION)
                    .with_help(
                        "quote a value that holds a comma, and put a blank after a key's colon",
                    )
                    .about(Topic::Property(format!("{prefix}{}", fragment::MASK))),
                KeyStatus::Accepted | KeyStatus::Dotted { .. } => continue,
            };
            findings.push(unused.attach_jobs(finding));
        }
    }
}

fn ignored(unused: &UndeclaredKey, what: &str) -> Diagnostic {
    let whose = match unused.scope {
        PropertyScope::Job => format!("job `{}`", unused.job),
        PropertyScope::Shared => "any job that it is offered to".to_owned(),
    };
    let message = format!("{what} is not a property of {whose}, and is ignored");
    unused.key.finding(Rule::UnknownProperty, message)
}

fn fix(unused: &UndeclaredKey) -> Option<Fix> {
    let [new_name] = Vec::from_iter(&unused.rename_to)[..] else {
        return None;
    };
    edit::rename(&unused.key, new_name)
}

fn help(unused: &UndeclaredKey, suggestion: Option<&str>) -> String {
    let job = &unused.job;
    match suggestion {
        Some(suggestion) => format!("did you mean `{suggestion}`?"),
        None => format!("remove it; `jobsmith explain {job}` lists the properties"),
    }
}
