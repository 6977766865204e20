//! Keys that BOSH ignores.

use crate::bosh::manifest::shape::Shape;
use crate::diagnostic::{Diagnostic, Rule, slip, wording};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{Node, edit, key_name};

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
            let holds_anchor = value.span.text().starts_with('&') || holds_used_anchor(value);
            if holds_anchor && wording::nearest(&name, known.iter().copied()).is_none() {
                continue;
            }
            let meant = wording::only_typo_match(&name, known.iter().copied()).filter(|meant| {
                setting.node.get(meant).is_none() && slip::is_slip_or_plural(&name, meant)
            });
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

/// Such a key cannot be removed, since an alias needs what is inside it.
fn holds_used_anchor(value: &Node) -> bool {
    let mut is_used = false;
    value.walk(&mut |node| {
        if let Some(source) = node.span.source()
            && let Some(rest) = node.span.text().strip_prefix('&')
            && node.span.alias().is_none()
        {
            let is_end = |c: char| c.is_whitespace() || ",[]{}".contains(c);
            let alias = format!("*{}", rest.split(is_end).next().unwrap_or_default());
            let mut after_each = source.text.split(&alias).skip(1);
            is_used |= after_each.any(|after| after.is_empty() || after.starts_with(is_end));
        }
    });
    is_used
}
