//! Keys that BOSH ignores.

use crate::bosh::manifest::shape::Shape;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{edit, key_name};

#[derive(Default)]
pub struct UnknownKey;

impl InputRule for UnknownKey {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if setting.fields().is_none() || matches!(setting.shape, Shape::ClosedObject(_)) {
            return;
        }
        for (key, value) in setting.node.entries() {
            if key.is_unknown() || setting.field(key).is_some() {
                continue;
            }
            let name = key.key_text();
            let known = setting.accepted_keys();
            let holds_anchor = value.span.text().starts_with('&');
            if holds_anchor && wording::nearest(&name, known.iter().copied()).is_none() {
                continue;
            }
            let meant = wording::only_typo_match(&name, known.iter().copied())
                .filter(|meant| setting.node.get(meant).is_none());
            let shown = key_name::phrase(key);
            let message = format!(
                "{} ignores {shown} in {}",
                setting.target.name(),
                setting.what
            );
            findings.push(
                key.finding(Rule::UnknownKey, message)
                    .with_help(format!("the keys here are {}", known.join(", ")))
                    .suggesting(&name, known)
                    .with_fix(meant.and_then(|meant| edit::rename(key, meant)))
                    .about(setting.topic(key)),
            );
        }
    }
}
