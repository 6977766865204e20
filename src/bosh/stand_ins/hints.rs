//! Other stand-ins to try, for a template that refuses the first.

use super::{Seed, ValueShape, stand_in};
use crate::base::source::{Exposure, Source};
use crate::bosh::credentials::made_up;
use crate::bosh::release::Job;
use crate::yaml::{self, Dialect, Map, Node};

/// What the spec suggests for a property: its default, its example, and its schema's choices.
pub fn of_property(job: &Job, name: &str) -> Vec<Node> {
    let Some(property) = job.properties.get(name) else {
        return Vec::new();
    };
    let mut hints = vec![property.default.clone()];
    // An example may show the property among its siblings, and may stand at any of them.
    let (parent, key) = name.rsplit_once('.').unwrap_or(("", name));
    for (other, sibling) in &job.properties {
        if other.rsplit_once('.').map_or("", |(parent, _)| parent) == parent {
            hints.extend(parsed(&sibling.example).get(key).cloned());
        }
    }
    hints.push(parsed(&property.example));
    if let Some(schema) = &job.schema {
        hints.extend(schema.describe(name).choices.into_iter().map(Node::from));
    }
    hints.retain(is_plain_data);
    hints
}

/// A short value that suits a property's name, for a file that a person will edit.
#[cfg(feature = "cli")]
pub fn plain_example(name: &str) -> Node {
    use ValueShape::{Ca, Certificate, PrivateKey, PublicKey};
    let key = name.rsplit('.').next().unwrap_or(name);
    let guessed = super::guess(key, key);
    let is_pem = matches!(
        ValueShape::guess(key, key),
        Ca | Certificate | PrivateKey | PublicKey
    );
    if is_pem || guessed.as_map().is_some() {
        return format!("example-{key}").into();
    }
    guessed.map_scalars(&|scalar| match scalar.as_str() {
        Some(text) => text.replace("stand-in", "example").into(),
        None => scalar.clone(),
    })
}

/// Many specs write the example of a map or a list as text.
fn parsed(example: &Node) -> Node {
    let Some(text) = example.as_str() else {
        return example.clone();
    };
    let source = Source::new("", text, Exposure::Hidden);
    match yaml::parse(&source, Dialect::Go, &mut Vec::new()) {
        Ok(data) if data.is_collection() => data,
        _ => example.clone(),
    }
}

/// A choice comes back from Ruby as JSON.
fn is_plain_data(hint: &Node) -> bool {
    !hint.is_null() && Node::from_json(&hint.to_json()) == *hint
}

/// One value of each common shape.
pub fn shapes() -> Vec<Node> {
    use ValueShape::{Certificate, Cidr, Host, Integer, Ipv4, Port, PrivateKey, Url, Word};
    let of = |shape: ValueShape| Node::from(stand_in(shape, Seed::Name("value")));
    let mut all = Vec::from([Word, Integer, Port, Url, Ipv4, Cidr, Host].map(of));
    all.extend([true, false].map(Node::from));
    all.extend([
        Map::new().into(),
        Node::list([of(Word)]),
        Node::list([of(Ipv4)]),
    ]);
    all.push(Vec::<Node>::new().into());
    all.extend([Certificate, PrivateKey].map(of));
    all.push(made_up::certificate("stand-in-value"));
    all.push(format!("{}:8443", of(Ipv4).key_text()).into());
    all
}
