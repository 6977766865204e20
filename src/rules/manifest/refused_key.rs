//! Keys that the Director refuses, such as those of a version 1 manifest.

use crate::bosh::manifest::shape::{Requirement, Shape};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{Node, key_name};

#[derive(Default)]
pub struct RefusedKey;

impl InputRule for RefusedKey {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for (key, _) in setting.node.entries() {
            if let Some(finding) = refusal(setting, key) {
                findings.push(finding.about(setting.topic(key)));
            }
        }
    }
}

fn refusal(setting: &SettingVisit<'_>, key: &Node) -> Option<Diagnostic> {
    let what = &setting.what;
    if let Some(field) = setting.field(key) {
        let Requirement::Refused(instead) = field.requirement else {
            return None;
        };
        let message = format!("the Director refuses `{}` in {what}", field.name);
        return Some(key.finding(Rule::RefusedKey, message).with_help(instead));
    }
    if key.is_unknown() || !matches!(setting.shape, Shape::ClosedObject(_)) {
        return None;
    }
    let known = setting.accepted_keys();
    let message = format!("the Director refuses {} in {what}", key_name::phrase(key));
    Some(
        key.finding(Rule::RefusedKey, message)
            .with_help(format!("the keys here are {}", known.join(", ")))
            .suggesting(&key.key_text(), known),
    )
}
