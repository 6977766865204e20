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

#[cfg(test)]
mod tests {
    use crate::rules::create_env::testing::replacing;
    use crate::rules::testing::NONE;

    #[test]
    fn a_free_map_has_only_string_keys() {
        assert_eq!(
            replacing("properties: {}", "properties: {a: [{8080: web}]}"),
            ["wrong-type:7"]
        );
        assert_eq!(
            replacing("network: net", "network: net, env: {n: 1}"),
            ["wrong-type:4"]
        );
        assert_eq!(
            replacing(
                "properties: {}",
                "properties: {a: {'8080': web, ((key)): x}}"
            ),
            NONE
        );
    }
}
