//! Keys such as `8080` or a bare `n` in a free map, which create-env cannot turn into JSON.

use crate::bosh::manifest::shape::Shape;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{go, key_name};

#[derive(Default)]
pub struct NonStringKey;

impl InputRule for NonStringKey {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let is_json = matches!(
            setting.key.as_str(),
            Some("properties" | "cloud_properties" | "env")
        );
        if !is_json || !matches!(setting.shape, Shape::FreeMap) {
            return;
        }
        for key in go::non_string_keys(setting.node) {
            let message = format!(
                "create-env refuses {} in {}, since the key is {}",
                key_name::phrase(key),
                setting.what,
                key.kind()
            );
            findings.push(
                key.finding(Rule::WrongType, message)
                    .with_help("quote the key"),
            );
        }
    }
}
