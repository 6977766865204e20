//! What a Jinja template sees, and a trace of what it reads and asks for.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use minijinja::value::{Enumerator, Object, ObjectRepr, Rest, ValueKind};
use minijinja::{ErrorKind, Value};

use super::{JinjaResult, invalid};
use crate::bosh::plan::{Instance, properties};
use crate::diagnostic::Rule;
use crate::render::{Failure, Outcome, Task};
use crate::yaml::{self, Node};

/// The members that depend on the cloud config.
const ADDRESS_MEMBERS: [&str; 5] = ["address", "instances", "ip", "networks", "persistent_disk"];

pub fn context(task: &Task<'_>, links: &Node, instance: &Instance, trace: &Trace) -> Value {
    let mut spec = instance.spec.clone();
    if let Some(members) = spec.as_map_mut() {
        members.insert("properties".into(), task.properties().clone());
        members.insert("links".into(), links.clone());
        members.insert("release".into(), task.planned.release.clone());
    }
    Value::from_pairs([
        ("spec", trace.instance_view(spec)),
        ("vm", trace.instance_view(instance.vm.clone())),
        ("p", trace.property_reader(task.properties(), None)),
        ("link", link_function(trace.clone(), links.clone())),
        ("fail", stop_function(trace.clone(), Rule::TemplateFailed)),
        (
            "unavailable",
            stop_function(trace.clone(), Rule::NotChecked),
        ),
        ("unique", unique_function(trace.clone())),
        ("omit", omit_function(trace.clone())),
    ])
}

fn link_function(trace: Trace, links: Node) -> Value {
    Value::from_function(move |name: &str| match links.get(name) {
        Some(link) => trace.link(name, link),
        None => Value::from(()),
    })
}

fn stop_function(trace: Trace, rule: Rule) -> Value {
    Value::from_function(
        move |message: String, property: Option<String>| -> JinjaResult {
            let rule = if rule == Rule::TemplateFailed && property.is_some() {
                Rule::PropertyInvalid
            } else {
                rule
            };
            trace.fail(Failure {
                property,
                is_own_wording: false,
                ..Failure::new(rule, message)
            })
        },
    )
}

fn unique_function(trace: Trace) -> Value {
    Value::from_function(move |what: String, value: String| {
        trace.with(|data| data.outcome.identities.push((what, value.clone())));
        value
    })
}

fn omit_function(trace: Trace) -> Value {
    Value::from_function(move || {
        trace.with(|data| data.omitted = true);
        Value::from_safe_string(String::new())
    })
}

#[derive(Default)]
pub struct TraceData {
    pub outcome: Outcome,
    pub omitted: bool,
    pub read_instance: bool,
    /// The names given to `p`, the latest last.
    pub reads: IndexSet<String>,
}

/// Records what one run of a template does besides printing.
#[derive(Clone, Default)]
pub struct Trace(Arc<Mutex<TraceData>>);

impl Trace {
    pub fn with<T>(&self, action: impl FnOnce(&mut TraceData) -> T) -> T {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `member` is a key of `spec` or of a link.
    fn record_address_read(&self, member: &Value) {
        if member
            .as_str()
            .is_some_and(|name| ADDRESS_MEMBERS.contains(&name))
        {
            self.with(|data| data.outcome.used_addresses = true);
        }
    }

    fn fail(&self, failure: Failure) -> JinjaResult {
        self.with(|data| data.outcome.failure = Some(failure));
        Err(invalid("stopped"))
    }

    fn view(&self, node: &Node) -> Value {
        match &node.value {
            yaml::Value::Null => Value::from(()),
            yaml::Value::Bool(flag) => Value::from(*flag),
            yaml::Value::Int(number) => {
                i64::try_from(*number).map_or_else(|_| Value::from(*number), Value::from)
            }
            yaml::Value::Float(number) => Value::from(*number),
            yaml::Value::Str(text) | yaml::Value::Symbol(text) => Value::from(text.as_ref()),
            yaml::Value::Bytes(bytes) => Value::from_bytes(bytes.to_vec()),
            yaml::Value::Unknown(text) => {
                let unknown = text.to_string();
                self.with(|data| _ = data.outcome.unresolved.get_or_insert(unknown));
                Value::from(text.as_ref())
            }
            yaml::Value::List(_) | yaml::Value::Map(_) => Value::from_object(NodeView {
                node: node.clone(),
                trace: self.clone(),
                of_instance: false,
            }),
        }
    }

    fn instance_view(&self, node: Node) -> Value {
        Value::from_object(NodeView {
            node,
            trace: self.clone(),
            of_instance: true,
        })
    }

    /// `p(name)` and `p(name, fallback)`.
    fn property_reader(&self, values: &Node, link: Option<&str>) -> Value {
        let trace = self.clone();
        let values = values.clone();
        let link = link.map(str::to_owned);
        Value::from_function(move |name: &str, fallback: Rest<Value>| {
            if link.is_none() {
                trace.with(|data| {
                    data.reads.shift_remove(name);
                    data.reads.insert(name.to_owned());
                });
            }
            if let Some(value) = properties::given_value(&values, name) {
                return Ok(trace.view(&value));
            }
            if let Some(fallback) = fallback.first() {
                return Ok(fallback.clone());
            }
            if let Some(link) = &link {
                return Err(invalid(format!("link `{link}` has no property `{name}`")));
            }
            trace.fail(Failure {
                property: Some(name.to_owned()),
                ..Failure::new(Rule::PropertyMissing, "")
            })
        })
    }

    fn link(&self, name: &str, link: &Node) -> Value {
        if link.is_unknown() {
            self.view(link);
            return Value::from(());
        }
        let address = query_address(&member(link, "query"));
        let members = Node::map([
            ("instances", member(link, "instances")),
            ("properties", member(link, "properties")),
            (
                "address",
                address.unwrap_or_else(|| member(link, "address")),
            ),
        ]);
        Value::from_object(LinkView {
            members: NodeView {
                node: members,
                trace: self.clone(),
                of_instance: false,
            },
            p: self.property_reader(&member(link, "properties"), Some(name)),
        })
    }
}

/// Whether the value is a part of the properties, the links or the instance.
pub fn is_input(value: &Value) -> bool {
    value.downcast_object_ref::<NodeView>().is_some()
        || value.downcast_object_ref::<LinkView>().is_some()
}

fn member(link: &Node, key: &str) -> Node {
    link.get(key).cloned().unwrap_or_default()
}

/// As in `q-s0.db.default.cf.bosh`. A manual link has no query, and gives `None`.
fn query_address(query: &Node) -> Option<Node> {
    if let Some(unknown) = query.items_of("unresolved").first() {
        return Some(unknown.clone());
    }
    let terms = query.items_of("terms");
    let terms: String = terms.iter().filter_map(Node::as_str).collect();
    let suffix = query.get("suffix")?.as_str()?;
    Some(format!("q-{terms}s0.{suffix}").into())
}

/// A map or list whose children are converted when read, so that reading an unknown one is noticed.
struct NodeView {
    node: Node,
    trace: Trace,
    of_instance: bool,
}

impl NodeView {
    fn child(&self, key: &Value) -> Option<Value> {
        if self.of_instance {
            self.trace.with(|data| data.read_instance = true);
            self.trace.record_address_read(key);
        }
        let child = match self.node.as_map() {
            Some(map) => map.get(&to_node(key).ok()?),
            None => self.node.items().get(key.as_usize()?),
        };
        child.map(|child| self.trace.view(child))
    }
}

impl Object for NodeView {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.node.as_map().is_some() {
            ObjectRepr::Map
        } else {
            ObjectRepr::Seq
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.child(key)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match self.node.as_map() {
            Some(map) => Enumerator::Values(map.keys().map(|key| self.trace.view(key)).collect()),
            None => Enumerator::Seq(self.node.items().len()),
        }
    }
}

#[derive(Debug)]
struct LinkView {
    members: NodeView,
    p: Value,
}

impl Object for LinkView {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        if key.as_str() == Some("p") {
            return Some(self.p.clone());
        }
        self.members.trace.record_address_read(key);
        self.members.child(key)
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

impl std::fmt::Debug for NodeView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.node.kind())
    }
}

pub fn to_node(value: &Value) -> Result<Node, minijinja::Error> {
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Node::default(),
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number if value.is_integer() => i128::try_from(value.clone())?.into(),
        ValueKind::Number => yaml::Value::Float(f64::try_from(value.clone())?).into(),
        ValueKind::String => value.as_str().into(),
        ValueKind::Map => {
            let mut map = yaml::Map::default();
            for key in value.try_iter()? {
                map.insert(to_node(&key)?, to_node(&value.get_item(&key)?)?);
            }
            map.into()
        }
        ValueKind::Seq | ValueKind::Iterable => {
            let mut items = Vec::new();
            for item in value.try_iter()? {
                items.push(to_node(&item)?);
            }
            items.into()
        }
        other => return Err(invalid(format!("cannot write a value of type {other}"))),
    })
}
