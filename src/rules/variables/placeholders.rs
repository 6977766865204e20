//! Finds the text with `((` in it, and whether the Director would try to fill it in.

use std::collections::HashSet;

use crate::bosh::release::Engine;
use crate::rules::Subject;
use crate::yaml::Node;

/// Below these, a key named `properties` holds no job's properties.
const OTHER_CONTENT: [&str; 5] = ["consumes", "env", "tags", "variables", "cloud_properties"];

/// A key or a value with `((` in it.
pub struct Placeholder<'a> {
    pub node: &'a Node,
    /// Whether the Director scans it for variables. It does not in a property that no job takes, or
    /// that only jobsmith renders.
    pub is_scanned: bool,
}

/// The placeholders in the manifest and the runtime configs.
pub fn all<'a>(subject: &Subject<'a>) -> Vec<Placeholder<'a>> {
    let mut used = HashSet::new();
    for (_, planned) in subject.plan.jobs() {
        let properties = match planned.job() {
            Some(job) if job.engine == Engine::Jinja => continue,
            Some(_) => &planned.properties,
            None => &planned.given,
        };
        for node in with_brackets(properties) {
            used.insert(node.span.key());
        }
    }
    let mut found = Vec::new();
    for file in subject.plan_input.deployment.files() {
        let mut properties = Vec::new();
        split(file, &mut properties, &mut found);
        for node in properties.into_iter().flat_map(with_brackets) {
            let is_scanned = used.contains(&node.span.key());
            found.push(Placeholder { node, is_scanned });
        }
    }
    found
}

/// Collects the maps of job properties in `properties`, and all other placeholders in `found`.
fn split<'a>(node: &'a Node, properties: &mut Vec<&'a Node>, found: &mut Vec<Placeholder<'a>>) {
    if !node.is_collection() {
        return found.extend(all_scanned(node));
    }
    for item in node.items() {
        split(item, properties, found);
    }
    for (key, value) in node.entries() {
        found.extend(all_scanned(key));
        match key.as_str() {
            Some("properties") => properties.push(value),
            Some(name) if OTHER_CONTENT.contains(&name) => found.extend(all_scanned(value)),
            _ => split(value, properties, found),
        }
    }
}

/// The placeholders below `root`, for a part of a document that the Director always fills in.
pub fn all_scanned(root: &Node) -> impl Iterator<Item = Placeholder<'_>> {
    with_brackets(root).into_iter().map(|node| Placeholder {
        node,
        is_scanned: true,
    })
}

fn with_brackets(root: &Node) -> Vec<&Node> {
    let mut found = Vec::new();
    root.walk(&mut |node| {
        if node.is_unknown() || node.as_str().is_some_and(|text| text.contains("((")) {
            found.push(node);
        }
    });
    found
}
