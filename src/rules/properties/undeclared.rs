//! Properties that are set, and that no job declares.

use super::strays::{Stray, Strays};
use crate::diagnostic::{Diagnostic, Fix, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::{Holder, InputRule, KeyVisit, Standing};
use crate::yaml::{edit, fragment, key_name};

#[derive(Default)]
pub struct Undeclared {
    strays: Strays,
}

impl InputRule for Undeclared {
    fn visit_key(&mut self, visit: &KeyVisit<'_>, _: &mut Vec<Diagnostic>) {
        self.strays.note(visit);
    }

    fn finish(self, _: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        for stray in self.strays.into_untaken() {
            let finding = match &stray.standing {
                Standing::Undeclared { name, meant, .. } => {
                    let what = key_name::description(&stray.key);
                    ignored(&stray, &what.unwrap_or_else(|| format!("`{name}`")))
                        .with_help(help(&stray, meant.as_deref()))
                        .with_fix(fix(&stray))
                        .with_property(name)
                }
                Standing::Fragment { prefix } => ignored(&stray, fragment::DESCRIPTION)
                    .with_help(
                        "quote a value that holds a comma, and put a blank after a key's colon",
                    )
                    .about(Topic::Property(format!("{prefix}{}", fragment::MASK))),
                Standing::Taken | Standing::Dotted { .. } => continue,
            };
            findings.push(stray.attribute(finding));
        }
    }
}

fn ignored(stray: &Stray, what: &str) -> Diagnostic {
    let whose = match stray.holder {
        Holder::Job => format!("job `{}`", stray.job),
        Holder::Shared => "any job that it is offered to".to_owned(),
    };
    let message = format!("{what} is not a property of {whose}, and is ignored");
    stray.key.finding(Rule::UnknownProperty, message)
}

fn fix(stray: &Stray) -> Option<Fix> {
    let [meant] = Vec::from_iter(&stray.slip_for)[..] else {
        return None;
    };
    edit::rename(&stray.key, meant)
}

fn help(stray: &Stray, meant: Option<&str>) -> String {
    let job = &stray.job;
    match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("remove it; `jobsmith explain {job}` lists the properties"),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, against_spec, with_job};

    const SPEC: &str = "properties: {a.b: {}}";

    fn given(properties: &str) -> Vec<String> {
        against_spec(SPEC, &with_job(&format!("properties: {properties}")))
    }

    #[test]
    fn the_first_undeclared_key_on_a_path_is_reported() {
        assert_eq!(given("{a: {c: {d: 1, e: 1}}}"), ["unknown-property:4"]);
        assert_eq!(given("{a: {b: {c: 1}}}"), NONE);
        assert_eq!(given("{a: {((key)): 1}}"), NONE);
        assert_eq!(given("((properties))"), NONE);
    }

    #[test]
    fn a_job_that_is_not_supplied_may_take_a_shared_key() {
        let alone = with_job("") + "properties: {c: 1}";
        assert_eq!(against_spec(SPEC, &alone), ["unknown-property:5"]);
        let beside = with_job("") + "  - {name: k, release: other}\nproperties: {c: 1}";
        assert_eq!(against_spec(SPEC, &beside), NONE);
    }
}
