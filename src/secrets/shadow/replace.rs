//! Puts fakes in place of everything that came from a variable.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::fakes::{Shape, Twin};
use super::legend::Legend;
use crate::bosh::interpolate::references;
use crate::bosh::release::Job;
use crate::yaml::{Filling, Map, Node, Origin, Value, key_name};

/// For one job. It gives one scalar of one variable the same fakes wherever that occurs.
pub struct Replacer<'a> {
    job: &'a Job,
    /// The words of the job's spec and templates, once they are needed.
    vocabulary: Option<HashSet<String>>,
    fakes: IndexMap<Scalar, [Node; 2]>,
    /// Public values that serve in place of fakes.
    conceded: HashMap<Scalar, Node>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Scalar {
    /// The variable, with any sub-keys that may be shown.
    name: Arc<str>,
    real: Node,
}

impl<'a> Replacer<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            vocabulary: None,
            fakes: IndexMap::new(),
            conceded: HashMap::new(),
        }
    }

    /// A copy of `node` with nothing of any variable in it.
    pub fn replace(&mut self, node: &Node, twin: Twin) -> Node {
        self.below(node, "", twin)
    }

    /// From now on, the variable that is `node` gets a value from the job's spec, since a template
    /// has refused its fakes. False if that cannot be done.
    pub fn concede(&mut self, node: &Node, public: &Node) -> bool {
        let Some(Origin::Whole(filling)) = node.origin.as_deref() else {
            return false;
        };
        if Shape::of(&node.value).is_none() || Shape::of(&public.value).is_none() {
            return false;
        }
        let scalar = Scalar {
            name: Arc::clone(&filling.name),
            real: node.clone(),
        };
        self.conceded.insert(scalar, public.clone());
        self.fakes.clear();
        true
    }

    /// Whether no variable has been met.
    pub fn is_idle(&self) -> bool {
        self.fakes.is_empty()
    }

    pub fn legend(&self) -> Legend {
        let mut legend = Legend::default();
        for (scalar, fakes) in &self.fakes {
            legend.add(&scalar.name, &scalar.real, fakes);
        }
        legend
    }

    /// `keys` lead from the top of a variable's map to `node`, as in `.ca`.
    fn below(&mut self, node: &Node, keys: &str, twin: Twin) -> Node {
        match (&node.value, node.origin.as_deref()) {
            (Value::List(items), _) => {
                Node::list(items.iter().map(|item| self.below(item, keys, twin)))
            }
            (Value::Map(_), _) => self.map(node, keys, twin),
            (_, None) => node.clone(),
            (Value::Unknown(_), Some(origin)) => Value::Unknown(origin.written().into()).into(),
            (_, Some(Origin::Whole(filling))) => {
                self.scalar(&format!("{}{keys}", filling.name), node, twin)
            }
            (Value::Str(_), Some(Origin::Text { written, parts })) => {
                self.text(written, parts, twin)
            }
            // The Director has retyped the text.
            (_, Some(Origin::Text { parts, .. })) => {
                let name = parts.first().map_or("", |part| &part.name);
                self.scalar(name, node, twin)
            }
        }
    }

    fn map(&mut self, node: &Node, keys: &str, twin: Twin) -> Node {
        let mut map = Map::new();
        for (key, value) in node.entries() {
            let text = key.key_text();
            let is_part = key_name::is_credential_part(&text);
            if node.origin.is_some() && key.origin.is_some() && (is_part || self.knows(&text)) {
                let value = self.below(value, &format!("{keys}.{text}"), twin);
                map.insert(key.value.clone().into(), value);
            } else {
                map.insert(self.below(key, keys, twin), self.below(value, keys, twin));
            }
        }
        map.into()
    }

    fn text(&mut self, written: &str, parts: &[Filling], twin: Twin) -> Node {
        let mut text = String::new();
        let mut rest = written;
        for reference in references(written) {
            let (before, after) = rest.split_once(reference.written).unwrap_or_default();
            // `--stand-ins` has filled a reference that has no part.
            let part = parts.iter().find(|part| *part.name == *reference.name);
            let real = part.map_or_else(|| reference.written.into(), |part| part.value.clone());
            text += before;
            text += &self.scalar(reference.name, &real, twin).key_text();
            rest = after;
        }
        (text + rest).into()
    }

    fn scalar(&mut self, name: &str, real: &Node, twin: Twin) -> Node {
        let scalar = Scalar {
            name: name.into(),
            real: real.clone(),
        };
        if let Some(fakes) = self.fakes.get(&scalar) {
            return fakes[twin as usize].clone();
        }
        let fakes = Twin::BOTH.map(|twin| self.new_fake(&scalar, twin));
        let fake = fakes[twin as usize].clone();
        self.fakes.insert(scalar, fakes);
        fake
    }

    fn new_fake(&mut self, scalar: &Scalar, twin: Twin) -> Node {
        if let Some(public) = self.conceded.get(scalar) {
            return public.clone();
        }
        let Some(shape) = Shape::of(&scalar.real.value) else {
            return scalar.real.value.clone().into();
        };
        let text = scalar.real.as_str().unwrap_or_default();
        let fake = match json_collection(text) {
            Some(data) => {
                let json = self.json(&scalar.name, &data, twin).to_json();
                json.to_string().into()
            }
            None => Node::from(shape.fake(self.fakes.len(), twin)),
        };
        if text.ends_with('\n') {
            return format!("{}\n", fake.key_text()).into();
        }
        fake
    }

    fn json(&mut self, name: &str, data: &Node, twin: Twin) -> Node {
        if let Some(items) = data.as_list() {
            return Node::list(items.iter().map(|item| self.json(name, item, twin)));
        }
        if !data.is_collection() {
            return self.scalar(name, data, twin);
        }
        let mut map = Map::new();
        for (key, value) in data.entries() {
            let key = if self.knows(&key.key_text()) {
                key.clone()
            } else {
                self.scalar(name, key, twin)
            };
            map.insert(key, self.json(name, value, twin));
        }
        map.into()
    }

    fn knows(&mut self, word: &str) -> bool {
        let known = self.vocabulary.get_or_insert_with(|| vocabulary(self.job));
        known.contains(word)
    }
}

fn json_collection(text: &str) -> Option<Node> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    Some(Node::from_json(&serde_json::from_str(text).ok()?))
}

fn vocabulary(job: &Job) -> HashSet<String> {
    let mut text = String::new();
    job.spec.walk(&mut |node| {
        text += node.as_str().unwrap_or_default();
        text.push(' ');
    });
    for template in &job.templates {
        text += &String::from_utf8_lossy(&template.content);
        text.push(' ');
    }
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    words.map(str::to_owned).collect()
}
