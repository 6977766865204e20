//! Finds the text with `((` in it, and whether the Director would try to fill it in.

use std::collections::HashSet;

use crate::bosh::release::Engine;
use crate::rules::Subject;
use crate::yaml::Node;

/// Below these, a key named `properties` holds no job's properties.
const OTHER_CONTENT: [&str; 5] = ["consumes", "env", "tags", "variables", "cloud_properties"];

pub struct Placeholder<'a> {
    pub node: &'a Node,
    /// False in a property that no job takes, or that only jobsmith renders.
    pub is_read: bool,
}

/// Those of the manifest and the runtime configs.
pub fn all<'a>(subject: &Subject<'a>) -> Vec<Placeholder<'a>> {
    let mut taken = HashSet::new();
    for (_, planned) in subject.plan.jobs() {
        let properties = match planned.job() {
            Some(job) if job.engine == Engine::Jinja => continue,
            Some(_) => &planned.properties,
            None => &planned.given,
        };
        for node in bracketed(properties) {
            taken.insert(node.span.key());
        }
    }
    let mut found = Vec::new();
    for file in subject.world.deployment.files() {
        let mut properties = Vec::new();
        split(file, &mut properties, &mut found);
        for node in properties.into_iter().flat_map(bracketed) {
            let is_read = taken.contains(&node.span.key());
            found.push(Placeholder { node, is_read });
        }
    }
    found
}

/// Sets the maps of properties aside, and gathers the placeholders of the rest.
fn split<'a>(node: &'a Node, properties: &mut Vec<&'a Node>, found: &mut Vec<Placeholder<'a>>) {
    if !node.is_collection() {
        return found.extend(read_ones(node));
    }
    for item in node.items() {
        split(item, properties, found);
    }
    for (key, value) in node.entries() {
        found.extend(read_ones(key));
        match key.as_str() {
            Some("properties") => properties.push(value),
            Some(name) if OTHER_CONTENT.contains(&name) => found.extend(read_ones(value)),
            _ => split(value, properties, found),
        }
    }
}

pub fn read_ones(root: &Node) -> impl Iterator<Item = Placeholder<'_>> {
    bracketed(root).into_iter().map(|node| Placeholder {
        node,
        is_read: true,
    })
}

fn bracketed(root: &Node) -> Vec<&Node> {
    let mut found = Vec::new();
    root.walk(&mut |node| {
        if node.is_unknown() || node.as_str().is_some_and(|text| text.contains("((")) {
            found.push(node);
        }
    });
    found
}
