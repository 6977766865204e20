//! Pairs each part of the manifest and the configs with the shape that the Director expects.

use crate::bosh::Target;
use crate::bosh::interpolate::pointer;
use crate::bosh::manifest::Name;
use crate::bosh::manifest::shape::{self, Field, Requirement, Shape};
use crate::bosh::plan::PlanInput;
use crate::diagnostic::Topic;
use crate::yaml::{Node, Value, key_name};

pub struct SettingVisit<'a> {
    /// Where to point for a block value, whose own span starts on the next line.
    pub key: &'a Node,
    pub node: &'a Node,
    /// Never `Any`, `Nullable` or `ByType`.
    pub shape: Shape,
    /// For messages: "instance group `web`", or "`azs`".
    pub what: String,
    /// With names as they are written: `/instance_groups/name=web/azs`.
    pub path: String,
    /// Whether the setting is in a sketch, which may leave out the keys that only a deploy needs.
    pub is_sketch: bool,
    pub target: Target,
}

impl<'a> SettingVisit<'a> {
    pub fn root(document: &'a Node, shape: Shape, what: &str) -> Self {
        Self {
            key: document,
            node: document,
            shape,
            what: what.to_owned(),
            path: String::new(),
            is_sketch: false,
            target: Target::Director,
        }
    }

    /// The keys that the Director knows here. None unless this is a map with fixed keys.
    pub fn fields(&self) -> Option<&'static [Field]> {
        match (self.shape, &self.node.value) {
            (
                Shape::Object(fields) | Shape::ClosedObject(fields) | Shape::Link(fields),
                Value::Map(_),
            ) => Some(fields),
            _ => None,
        }
    }

    /// The names of the [`fields`](Self::fields) that the Director does not refuse.
    pub fn accepted_keys(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for field in self.fields().unwrap_or_default() {
            if !matches!(field.requirement, Requirement::Refused(_)) {
                names.push(field.name);
            }
        }
        names
    }

    pub fn field(&self, key: &Node) -> Option<&'static Field> {
        let name = key.as_str()?;
        self.fields()?.iter().find(|field| field.name == name)
    }

    /// The topic for one of this map's keys.
    pub fn topic(&self, key: &Node) -> Topic {
        Topic::Path(self.path_to(key))
    }

    fn path_to(&self, key: &Node) -> String {
        let step = match &key.origin {
            Some(origin) if self.node.origin.is_none() => origin.written(),
            Some(_) if self.field(key).is_some() => key.key_text().into_owned(),
            _ if key_name::is_public(key) => pointer::escape(&key.key_text()),
            _ => key_name::path_step(key).into_owned(),
        };
        format!("{}/{step}", self.path)
    }

    fn children(&self) -> Vec<Self> {
        let mut children = Vec::new();
        match self.shape {
            Shape::Object(_) | Shape::ClosedObject(_) | Shape::Link(_) => {
                for (key, node) in self.node.entries() {
                    if let Some(field) = self.field(key)
                        && !matches!(field.requirement, Requirement::Refused(_))
                    {
                        children.push(Self {
                            key,
                            node,
                            shape: field.shape,
                            what: format!("`{}`", field.name),
                            path: format!("{}/{}", self.path, field.name),
                            ..*self
                        });
                    }
                }
            }
            Shape::Entries(inner) => {
                for (key, node) in self.node.entries() {
                    children.push(Self {
                        key,
                        node,
                        shape: *inner,
                        what: format!("{} under {}", key_name::phrase(key), self.what),
                        path: self.path_to(key),
                        ..*self
                    });
                }
            }
            Shape::List(_) | Shape::Addresses => {
                for (index, item) in self.node.items().iter().enumerate() {
                    children.push(Self {
                        key: item,
                        node: item,
                        shape: self.shape.inner(None),
                        what: item_name(item, &self.key.key_text()),
                        path: item_path(&self.path, index, item),
                        ..*self
                    });
                }
            }
            _ => {}
        }
        children
    }
}

pub fn all(plan_input: &PlanInput) -> Vec<SettingVisit<'_>> {
    let deployment = &plan_input.deployment;
    let mut settings = Vec::new();
    let manifest = SettingVisit {
        is_sketch: deployment.is_sketch,
        target: deployment.target,
        ..SettingVisit::root(
            &deployment.root,
            shape::of_manifest(deployment.target),
            "the manifest",
        )
    };
    descend(manifest, &mut settings);
    for file in &deployment.runtime_configs {
        if !file.is_null() {
            let config = SettingVisit::root(file, shape::RUNTIME_CONFIG, "the runtime config");
            descend(config, &mut settings);
        }
    }
    for file in plan_input.cloud.iter().flat_map(|cloud| &cloud.files) {
        if !file.is_null() {
            let config = SettingVisit::root(file, shape::CLOUD_CONFIG, "the cloud config");
            descend(config, &mut settings);
        }
    }
    for file in &plan_input.cpi_configs {
        descend(
            SettingVisit::root(file, shape::CPI_CONFIG, "the CPI config"),
            &mut settings,
        );
    }
    settings
}

/// Adds what lies below the setting, and then the setting.
fn descend<'a>(mut setting: SettingVisit<'a>, settings: &mut Vec<SettingVisit<'a>>) {
    setting.shape = setting.shape.chosen_by(setting.node);
    match (setting.shape, &setting.node.value) {
        (_, Value::Unknown(_)) | (Shape::Any, _) | (Shape::Nullable(_), Value::Null) => {}
        (_, Value::Null) if setting.target == Target::CreateEnv => {}
        (Shape::Nullable(inner), _) => {
            setting.shape = *inner;
            descend(setting, settings);
        }
        _ => {
            for child in setting.children() {
                descend(child, settings);
            }
            settings.push(setting);
        }
    }
}

/// `/releases/name=bpm`, or `/azs/0` for an item that has no name written in the document.
pub fn item_path(list_path: &str, index: usize, item: &Node) -> String {
    match Name::at(item, "name") {
        Some(name) if item.origin.is_none() => format!("{list_path}/name={name}"),
        _ => format!("{list_path}/{index}"),
    }
}

/// "instance group `web`", or "an entry of `azs`".
fn item_name(item: &Node, list: &str) -> String {
    match Name::at(item, "name").or_else(|| Name::at(item, "alias")) {
        Some(name) if list.ends_with('s') => {
            format!("{} `{name}`", list.trim_end_matches('s').replace('_', " "))
        }
        _ => format!("an entry of `{list}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    #[test]
    fn a_path_names_an_item_where_it_can() {
        let root = parse("instance_groups: [{name: web, azs: [z1], other: 1}]");
        let mut settings = Vec::new();
        descend(
            SettingVisit::root(&root, shape::MANIFEST, ""),
            &mut settings,
        );
        let paths: Vec<&str> = settings.iter().map(|setting| &*setting.path).collect();
        let expected = [
            "/instance_groups/name=web/name",
            "/instance_groups/name=web/azs/0",
            "/instance_groups/name=web/azs",
            "/instance_groups/name=web",
            "/instance_groups",
            "",
        ];
        assert_eq!(paths, expected);
    }

    #[test]
    fn a_topic_holds_no_fragment_of_a_value() {
        let root = parse("{name: sec,ret}");
        let setting = SettingVisit::root(&root, shape::MANIFEST, "");
        let (key, _) = root.entry("ret").unwrap();
        assert_eq!(setting.topic(key), Topic::Path("/***".to_owned()));
    }
}
