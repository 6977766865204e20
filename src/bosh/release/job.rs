//! One job: its spec, its templates and its schema.

use std::sync::Arc;

use indexmap::IndexMap;

use super::schema::Schema;
use crate::base::source::{Exposure, Source, Span};
use crate::bosh::Target;
use crate::yaml::{Node, Origin};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    Erb,
    Jinja,
}

/// What happens to a manifest's value on its way to a template.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Typing {
    Unchanged,
    /// The bosh CLI writes it, and the Director reads it with Ruby's YAML.
    Psych,
    /// create-env hands it to Ruby as JSON.
    GoJson,
}

pub struct Job {
    pub name: String,
    pub engine: Engine,
    /// The Director and create-env read a spec differently. This says which way it was read.
    pub target: Target,
    /// By dotted name, in spec order.
    pub properties: IndexMap<String, Property>,
    /// `monit` comes first, and the others follow in spec order.
    pub templates: Vec<Template>,
    pub provides: Vec<ProvidedLink>,
    pub consumes: Vec<ConsumedLink>,
    pub schema: Option<Schema>,
    /// The whole spec, for the keys that are only passed on.
    pub spec: Node,
    /// A Director gave the spec, and the templates are not known.
    pub is_spec_only: bool,
}

pub struct Property {
    pub span: Span,
    pub default: Node,
    pub example: Node,
    pub description: String,
    pub renamed_from: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Template {
    /// The file's path, for messages.
    pub path: String,
    pub destination: String,
    pub content: Arc<[u8]>,
}

#[derive(Clone)]
pub struct ProvidedLink {
    pub name: String,
    /// The variables that gave the name of a custom provider.
    pub name_origin: Option<Arc<Origin>>,
    pub kind: String,
    /// The dotted names of the properties that the link carries.
    pub properties: Vec<Node>,
    pub span: Span,
}

pub struct ConsumedLink {
    pub name: String,
    pub kind: String,
    pub optional: bool,
    pub span: Span,
}

/// Whether a relative path stays below its folder and names something in it.
pub fn is_inside(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Whether one dotted name is the other, or lies below it.
pub fn overlap(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b)
}

impl Job {
    pub fn has_same_source(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|job| job.templates.iter().map(|one| &one.content));
        let specs = [self, other].map(|job| job.spec.span.source().map(|source| &source.text));
        let schemas = [self, other].map(|job| job.schema.as_ref().map(|schema| &schema.document));
        specs[0] == specs[1] && schemas[0] == schemas[1] && own.eq(others)
    }

    pub fn typing(&self) -> Typing {
        match (self.engine, self.target) {
            (Engine::Jinja, _) => Typing::Unchanged,
            (Engine::Erb, Target::Director) => Typing::Psych,
            (Engine::Erb, Target::CreateEnv) => Typing::GoJson,
        }
    }

    /// Whether the spec declares this dotted name, one of its parents or one of its children.
    pub fn declares(&self, name: &str) -> bool {
        self.properties.contains_key(name) || self.properties.keys().any(|own| overlap(own, name))
    }

    /// Whether a link of the spec carries the property, or a part of it.
    pub fn provides_property(&self, name: &str) -> bool {
        let mut listed = self.provides.iter().flat_map(|link| &link.properties);
        listed.any(|own| overlap(&own.key_text(), name))
    }

    /// The `type` that the spec notes for a property.
    pub fn type_of(&self, name: &str) -> Option<String> {
        let definition = self.spec.get("properties")?.get(name)?;
        Some(definition.get("type")?.text()?.into_owned())
    }
}

impl Template {
    /// The agent loads `monit`, and each `*.monit` beside it.
    pub fn is_for_monit(&self) -> bool {
        let name = self.destination.as_str();
        !name.contains('/') && name.rsplit('.').next() == Some("monit")
    }

    pub fn mentions(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.content).contains(text)
    }

    pub fn line_span(&self, line: usize) -> Span {
        Source::new(
            &self.path,
            String::from_utf8_lossy(&self.content),
            Exposure::Open,
        )
        .line_span(line)
    }
}

impl ProvidedLink {
    /// The name for a message, with each variable as it is written.
    pub fn shown_name(&self) -> String {
        self.name_origin
            .as_ref()
            .map_or_else(|| self.name.clone(), |origin| origin.written())
    }

    /// Reads an entry of a spec's `provides` or of a manifest's `custom_provider_definitions`.
    pub fn of(entry: &Node) -> Option<Self> {
        Some(Self {
            name: entry.get("name")?.text()?.into_owned(),
            name_origin: entry.get("name")?.origin.clone(),
            kind: entry.get("type")?.text()?.into_owned(),
            properties: entry.items_of("properties").to_vec(),
            span: entry.span.clone(),
        })
    }
}
