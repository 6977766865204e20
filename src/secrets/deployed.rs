//! Hides the values of a Director's documents. The bosh CLI sent them with the values of `-v` in
//! clear, so a value counts as public only if the user's own files have it as a literal.

use indexmap::IndexSet;
use std::sync::Arc;

use crate::bosh::interpolate::{Filled, references, whole_reference};
use crate::yaml::{Filling, Map, Node, Origin, Value};

/// A hidden value is shown as a variable of this name.
const NAME: &str = "deployed-value";
/// Below these keys, the format defines no key, and a number may be a secret too.
const FREE_FORM: [&str; 5] = ["properties", "env", "tags", "cloud_properties", "options"];
/// Outside those, these keys name what the Director lists anyway, and a plan cannot do without.
const IDENTIFIERS: [&str; 19] = [
    "name",
    "alias",
    "version",
    "os",
    "release",
    "stemcell",
    "az",
    "azs",
    "vm_type",
    "vm_extensions",
    "persistent_disk_type",
    "lifecycle",
    "cpi",
    "type",
    "range",
    "gateway",
    "static",
    "reserved",
    "static_ips",
];

pub struct PublicValues<'a> {
    own: &'a Filled,
    /// The literals of the user's manifest, and the values of its public variables.
    literals: IndexSet<&'a Node>,
}

impl<'a> PublicValues<'a> {
    pub fn of(own: &'a Filled) -> Self {
        let mut literals = IndexSet::new();
        own.document.walk(&mut |node| {
            if node.origin.is_none() && !node.is_collection() && !node.is_unknown() {
                literals.insert(node);
            }
        });
        Self { own, literals }
    }

    pub fn hide_in_manifest(&self, deployed: &Node) -> Node {
        self.hide("", false, deployed, Some(&self.own.document))
    }

    pub fn hide_in_config(&self, config: &Node) -> Node {
        self.hide("", false, config, None)
    }

    /// `node` is the value of `key`. `own` is what the user's manifest has in the same place.
    fn hide(&self, key: &str, is_free_form: bool, node: &Node, own: Option<&Node>) -> Node {
        let is_reference = node
            .as_str()
            .is_some_and(|text| references(text).next().is_some());
        if let Some(own) = own.filter(|_| whole_reference(&node.key_text()).is_none()) {
            // The user gives this variable only when deploying, so it is taken to stay the same.
            if self.is_undeclared(own) {
                return node.with_value(own.written());
            }
            if let Some(Origin::Whole(filling)) = own.origin.as_deref() {
                return hidden(node, &filling.name);
            }
        }
        match &node.value {
            Value::Map(map) => {
                let mut result = Map::with_capacity(map.len());
                for (name, value) in map.iter() {
                    let text = name.key_text();
                    let inner = own.and_then(|own| own.get(&text));
                    // The CPI defines the keys of `cloud_properties`.
                    let is_secret_key =
                        is_free_form && key != "cloud_properties" && !self.literals.contains(name);
                    let value = self.hide(
                        &text,
                        is_free_form || FREE_FORM.contains(&&*text),
                        value,
                        inner,
                    );
                    result.insert(
                        if is_secret_key {
                            hidden(name, NAME)
                        } else {
                            name.clone()
                        },
                        value,
                    );
                }
                node.with_value(result)
            }
            Value::List(items) => {
                let items = items.iter().enumerate();
                node.with_value(Vec::from_iter(items.map(|(at, item)| {
                    self.hide(key, is_free_form, item, counterpart(own, at, item))
                })))
            }
            _ if node.is_null() || node.as_bool().is_some() || self.literals.contains(node) => {
                node.clone()
            }
            _ if !is_free_form
                && (node.as_str().is_none() || IDENTIFIERS.contains(&key))
                && own.is_none_or(|it| it.origin.is_none()) =>
            {
                node.clone()
            }
            _ if is_reference => self.hide_around_references(node, own),
            _ => hidden(node, NAME),
        }
    }

    /// Text with a variable of the Director in it is shown as it is written. So unless the user
    /// has the same text, all of it becomes an unknown value.
    fn hide_around_references(&self, node: &Node, own: Option<&Node>) -> Node {
        let text = node.key_text();
        let is_same = own.is_some_and(|own| own.key_text() == text || own.written() == text);
        match own {
            _ if whole_reference(&text).is_some() => node.clone(),
            Some(own) if is_same => node.with_value(own.written()),
            _ => node.with_value(format!("(({NAME}))")),
        }
    }

    /// Whether it has a variable without a value that the Director will not generate.
    fn is_undeclared(&self, own: &Node) -> bool {
        let is_declared = |name: &str| self.own.declarations.iter().any(|one| one.name == name);
        own.is_unknown()
            && references(&own.key_text()).any(|reference| !is_declared(reference.variable()))
    }
}

/// The item with the same `name`, or else the one at the same position.
fn counterpart<'a>(list: Option<&'a Node>, position: usize, item: &Node) -> Option<&'a Node> {
    let items = list?.items();
    let key = ["name", "alias"]
        .into_iter()
        .find(|key| item.get(key).is_some());
    let named = key.and_then(|key| items.iter().find(|other| other.get(key) == item.get(key)));
    let has_no_name = |other: &&Node| {
        key.and_then(|key| other.get(key))
            .is_none_or(Node::is_unknown)
    };
    named.or(items.get(position).filter(has_no_name))
}

/// The value, as if a variable had given it.
fn hidden(node: &Node, name: &str) -> Node {
    let filling = Filling {
        name: name.into(),
        value: node.clone(),
        is_fetched: false,
    };
    node.with_origin(&Arc::new(Origin::Whole(filling)))
}
