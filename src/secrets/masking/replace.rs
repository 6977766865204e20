//! Puts stand-ins in place of everything that came from a variable.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::index::StandInIndex;
use crate::bosh::interpolate::references;
use crate::bosh::release::Job;
use crate::bosh::stand_ins::{Seed, StandInSet, ValueShape, json_collection, stand_in};
use crate::yaml::{Filling, Map, Node, Origin, Value, key_name};

/// Serves one job. A scalar of a variable gets the same two stand-ins wherever it occurs.
pub struct StandInReplacer<'a> {
    job: &'a Job,
    exceptions: Exceptions,
    /// The words of the job's spec and templates, once they are needed.
    vocabulary: Option<HashSet<String>>,
    stand_ins: IndexMap<VariableScalar, [Node; 2]>,
    /// The spec's public defaults, for the scalars whose stand-ins a template refused.
    defaults: HashMap<VariableScalar, Node>,
}

/// The values that are not simply replaced.
#[derive(Default)]
pub struct Exceptions {
    /// The variables whose value is itself a stand-in. True if a template accepts no other.
    pub stand_ins: HashMap<Arc<str>, bool>,
    /// Given values that stay as they are.
    pub public_words: HashSet<String>,
    /// All given values do.
    pub shows_given_values: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct VariableScalar {
    /// The variable, with any sub-keys that may be shown.
    name: Arc<str>,
    real: Node,
}

impl<'a> StandInReplacer<'a> {
    pub fn new(job: &'a Job, exceptions: Exceptions) -> Self {
        Self {
            job,
            exceptions,
            vocabulary: None,
            stand_ins: IndexMap::new(),
            defaults: HashMap::new(),
        }
    }

    /// A copy of `node` with nothing of any variable in it.
    pub fn replace(&mut self, node: &Node, set: StandInSet) -> Node {
        self.replace_at(node, "", set)
    }

    /// Uses the spec's default, `public`, for the variable that filled `node`, since a template has
    /// refused its stand-ins. False if `node` is no whole variable, or either value has no shape.
    pub fn fall_back_to_default(&mut self, node: &Node, public: &Node) -> bool {
        let Some(Origin::Whole(filling)) = node.origin.as_deref() else {
            return false;
        };
        if let Some(is_needed) = self.exceptions.stand_ins.get_mut(&filling.name) {
            self.stand_ins.clear();
            return !std::mem::replace(is_needed, true);
        }
        if ValueShape::of(&node.value).is_none() || ValueShape::of(&public.value).is_none() {
            return false;
        }
        let scalar = VariableScalar {
            name: Arc::clone(&filling.name),
            real: node.clone(),
        };
        self.defaults.insert(scalar, public.clone());
        self.stand_ins.clear();
        true
    }

    /// Whether nothing has been replaced, so that the job depends on no variable.
    pub fn has_replaced_nothing(&self) -> bool {
        self.stand_ins.is_empty()
    }

    /// Whether this variable, or the one that it is a part of, has only a stand-in for a value. If
    /// so, whether the templates need that very one.
    fn as_stand_in(&self, mut name: &str) -> Option<bool> {
        loop {
            if let Some(is_needed) = self.exceptions.stand_ins.get(name) {
                return Some(*is_needed);
            }
            (name, _) = name.rsplit_once('.')?;
        }
    }

    pub fn index(&self) -> StandInIndex {
        let mut index = StandInIndex::default();
        for (scalar, stand_ins) in &self.stand_ins {
            if self.is_public(scalar) {
                index.add_public(&scalar.name, &scalar.real);
            } else {
                index.add(&scalar.name, &scalar.real, stand_ins);
            }
        }
        index
    }

    /// `keys` lead from the top of a variable's map to `node`, as in `.ca`.
    fn replace_at(&mut self, node: &Node, keys: &str, set: StandInSet) -> Node {
        match (&node.value, node.origin.as_deref()) {
            (Value::List(items), _) => {
                Node::list(items.iter().map(|item| self.replace_at(item, keys, set)))
            }
            (Value::Map(_), _) => self.map(node, keys, set),
            (_, None) => node.clone(),
            (Value::Unknown(_), Some(origin)) => Value::Unknown(origin.written().into()).into(),
            (_, Some(Origin::Whole(filling))) => {
                self.scalar(&format!("{}{keys}", filling.name), node, set)
            }
            (Value::Str(_), Some(Origin::Text { written, parts })) => {
                self.text(written, parts, set)
            }
            // The Director has retyped the text.
            (_, Some(Origin::Text { parts, .. })) => {
                let name = parts.first().map_or("", |part| &part.name);
                self.scalar(name, node, set)
            }
        }
    }

    fn map(&mut self, node: &Node, keys: &str, set: StandInSet) -> Node {
        let mut map = Map::new();
        for (key, value) in node.entries() {
            let text = key.key_text();
            let is_part = key_name::is_credential_part(&text);
            if node.origin.is_some()
                && key.origin.is_some()
                && (is_part || self.job_mentions(&text))
            {
                let value = self.replace_at(value, &format!("{keys}.{text}"), set);
                map.insert(key.value.clone().into(), value);
            } else {
                map.insert(
                    self.replace_at(key, keys, set),
                    self.replace_at(value, keys, set),
                );
            }
        }
        map.into()
    }

    fn text(&mut self, written: &str, parts: &[Filling], set: StandInSet) -> Node {
        let mut text = String::new();
        let mut rest = written;
        for reference in references(written) {
            let (before, after) = rest.split_once(reference.written).unwrap_or_default();
            // `render --stand-ins` fills a reference and leaves no part.
            let part = parts.iter().find(|part| *part.name == *reference.name);
            let real = part.map_or_else(|| reference.written.into(), |part| part.value.clone());
            text += before;
            text += &self.scalar(reference.name, &real, set).key_text();
            rest = after;
        }
        (text + rest).into()
    }

    fn scalar(&mut self, name: &str, real: &Node, set: StandInSet) -> Node {
        let scalar = VariableScalar {
            name: name.into(),
            real: real.clone(),
        };
        if let Some(stand_ins) = self.stand_ins.get(&scalar) {
            return stand_ins[set as usize].clone();
        }
        let stand_ins = StandInSet::BOTH.map(|set| self.new_stand_in(&scalar, set));
        let stand_in = stand_ins[set as usize].clone();
        self.stand_ins.insert(scalar, stand_ins);
        stand_in
    }

    fn is_public(&self, scalar: &VariableScalar) -> bool {
        let is_word = scalar
            .real
            .as_str()
            .is_some_and(|text| self.exceptions.public_words.contains(text));
        (is_word || self.exceptions.shows_given_values) && self.as_stand_in(&scalar.name).is_none()
    }

    fn new_stand_in(&mut self, scalar: &VariableScalar, set: StandInSet) -> Node {
        let real = Node::from(scalar.real.value.clone());
        match (self.as_stand_in(&scalar.name), real.as_bool()) {
            _ if self.is_public(scalar) => return real,
            (Some(true), _) => return real,
            // A given boolean is shown, but a made-up one must not be.
            (Some(false), Some(flag)) => return (flag == (set == StandInSet::A)).into(),
            _ => {}
        }
        if let Some(public) = self.defaults.get(scalar) {
            return public.clone();
        }
        let Some(shape) = ValueShape::of(&scalar.real.value) else {
            return real;
        };
        let text = scalar.real.as_str().unwrap_or_default();
        let stand_in = match json_collection(text) {
            Some(data) => {
                let json = self.json(&scalar.name, &data, set).to_json();
                json.to_string().into()
            }
            None => Node::from(stand_in(shape, Seed::Masking(self.stand_ins.len(), set))),
        };
        if text.ends_with('\n') {
            return format!("{}\n", stand_in.key_text()).into();
        }
        stand_in
    }

    fn json(&mut self, name: &str, data: &Node, set: StandInSet) -> Node {
        if let Some(items) = data.as_list() {
            return Node::list(items.iter().map(|item| self.json(name, item, set)));
        }
        if !data.is_collection() {
            return self.scalar(name, data, set);
        }
        let mut map = Map::new();
        for (key, value) in data.entries() {
            let key = if self.job_mentions(&key.key_text()) {
                key.clone()
            } else {
                self.scalar(name, key, set)
            };
            map.insert(key, self.json(name, value, set));
        }
        map.into()
    }

    fn job_mentions(&mut self, word: &str) -> bool {
        let known = self.vocabulary.get_or_insert_with(|| vocabulary(self.job));
        known.contains(word)
    }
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
