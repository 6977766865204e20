//! Keys that BOSH requires.

use crate::bosh::Target;
use crate::bosh::manifest::shape::Requirement;
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{Node, key_name};

#[derive(Default)]
pub struct MissingKey;

impl InputRule for MissingKey {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(fields) = setting.fields() else {
            return;
        };
        if has_unknown_key(setting.node) {
            return;
        }
        let named = NamedMap {
            map: setting.node,
            what: &setting.what,
            path: &setting.path,
        };
        let mut missing = Vec::new();
        for field in fields {
            let is_needed = field.requirement == Requirement::Always
                || (field.requirement == Requirement::ToDeploy && !setting.is_sketch);
            let value = match setting.target {
                Target::Director => setting.node.get(field.name),
                Target::CreateEnv => setting
                    .node
                    .get_non_null(field.name)
                    .filter(|value| value.as_str() != Some("")),
            };
            if is_needed && value.is_none() {
                missing.push(field.name);
            }
        }
        match stub(setting, &missing) {
            Some(finding) => findings.push(finding),
            None => findings.extend(
                missing
                    .iter()
                    .map(|key| named.missing_key(key, &setting.accepted_keys())),
            ),
        }
    }
}

/// An op with `name=old?` in its path adds an entry if none has that name, as after a rename.
fn stub(setting: &SettingVisit<'_>, missing: &[&str]) -> Option<Diagnostic> {
    let name = name_given_by_op(setting.node).filter(|_| !missing.is_empty())?;
    let message = format!(
        "this op finds no {}, and so adds one that has no {}",
        setting.what,
        wording::names(missing)
    );
    let help = "if it was renamed or removed, change the name in the path, or drop the op";
    let topic = Topic::Path(format!("{}/{}", setting.path, missing[0]));
    Some(
        name.finding(Rule::MissingKey, message)
            .with_help(help)
            .about(topic),
    )
}

/// The entry's name, if an op made the entry from its path. Such a name has the span of that path.
pub fn name_given_by_op(entry: &Node) -> Option<&Node> {
    let name = entry.get("name")?;
    let step = format!("name={}", name.as_str()?);
    name.span.text().contains(&step).then_some(name)
}

/// An unresolved key might be any key.
pub fn has_unknown_key(map: &Node) -> bool {
    map.entries().any(|(key, _)| key.is_unknown())
}

/// A map of the manifest or a config, with its names for messages and topics.
pub struct NamedMap<'a> {
    pub map: &'a Node,
    /// For messages: "the manifest".
    pub what: &'a str,
    pub path: &'a str,
}

impl<'a> NamedMap<'a> {
    pub fn manifest(root: &'a Node) -> Self {
        Self {
            map: root,
            what: "the manifest",
            path: "",
        }
    }

    /// Points at a misspelling of `key`, if the map has one. A `known` key is never taken for one.
    pub fn missing_key(&self, key: &str, known: &[&str]) -> Diagnostic {
        let mut place = self.map.entry("name").map_or(self.map, |(name, _)| name);
        let mut help = format!("add `{key}`");
        if let Some(misspelt) = misspelling(self.map, key, |name| known.contains(&name)) {
            place = misspelt;
            help = match key_name::description(misspelt) {
                Some(_) => format!("did you mean `{key}`?"),
                None => format!(
                    "did you mean `{key}` by `{}`?",
                    key_name::path_step(misspelt)
                ),
            };
        }
        place
            .finding(Rule::MissingKey, format!("{} has no `{key}`", self.what))
            .with_help(help)
            .about(Topic::Path(format!("{}/{key}", self.path)))
    }
}

/// The key of `map` that is most like `wanted`, leaving out the valid keys.
pub fn misspelling<'a>(
    map: &'a Node,
    wanted: &str,
    is_valid: impl Fn(&str) -> bool,
) -> Option<&'a Node> {
    let names = map.entries().filter_map(|(key, _)| key.as_str());
    let nearest = wording::nearest(wanted, names.filter(|name| !is_valid(name)))?;
    let (key, _) = map.entry(nearest)?;
    Some(key)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bosh::manifest::shape;
    use crate::inputs::Inputs;
    use crate::test_support::{Folder, messages, parse};

    #[test]
    fn an_op_that_makes_a_stub_of_a_renamed_group_is_one_finding() {
        let folder = Folder::new();
        let manifest = "name: d
releases: []
stemcells: []
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1, update_watch_time: 1}
instance_groups: []";
        let op = "[{type: replace, path: '/instance_groups/name=old?/instances', value: 2}]";
        let found = messages(
            "missing-key",
            &Inputs::from_text("m.yml", manifest).ops_file(folder.write("op.yml", op)),
        );
        assert!(
            matches!(&found[..], [one] if one.starts_with("this op finds no")),
            "{found:?}"
        );
    }

    #[test]
    fn the_keys_that_one_map_lacks_have_a_topic_each() {
        let root = parse("{}");
        let mut findings = Vec::new();
        let setting = SettingVisit::root(&root, shape::MANIFEST, "the manifest");
        MissingKey.visit_setting(&setting, &mut findings);
        assert_eq!(findings[0].topic(), Some(&Topic::Path("/name".to_owned())));
        assert_ne!(findings[0].topic(), findings[1].topic());
    }
}
