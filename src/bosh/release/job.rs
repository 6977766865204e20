//! One job: its spec, its templates and its schema.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::LoadedJob;
use super::schema::Schema;
use crate::base::limits;
use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{self, Dialect, Node, psych};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    Erb,
    Jinja,
}

pub struct Job {
    pub name: String,
    pub engine: Engine,
    /// By dotted name, in spec order.
    pub properties: IndexMap<String, Property>,
    /// `monit` first, then in spec order.
    pub templates: Vec<Template>,
    pub provides: Vec<Provided>,
    pub consumes: Vec<Consumed>,
    pub schema: Option<Schema>,
    /// The whole spec, for the keys that are only passed on.
    pub spec: Node,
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
pub struct Provided {
    pub name: String,
    pub kind: String,
    /// Dotted names, each with its place.
    pub properties: Vec<Node>,
    pub span: Span,
}

pub struct Consumed {
    pub name: String,
    pub kind: String,
    pub optional: bool,
    pub span: Span,
}

/// Whether a relative path stays below its folder and names something in it.
pub fn is_inside(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

type ReadFile<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

impl Job {
    pub(super) fn load(
        name: &str,
        folder: &Path,
        spec_file: &str,
        read: ReadFile<'_>,
    ) -> LoadedJob {
        let mut loader = Loader {
            name,
            folder,
            read,
            faults: Vec::new(),
        };
        match loader.job(spec_file) {
            Ok(job) if loader.faults.is_empty() => Ok(Arc::new(job)),
            outcome => Err(loader.faults.into_iter().chain(outcome.err()).collect()),
        }
    }

    /// Whether any template may read facts about its instance.
    pub fn mentions_spec(&self) -> bool {
        self.templates
            .iter()
            .any(|template| template.mentions("spec.") || template.mentions("spec["))
    }
}

impl Template {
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

impl Provided {
    /// Reads an entry of a spec's `provides` or of a manifest's `custom_provider_definitions`.
    pub fn of(entry: &Node) -> Option<Self> {
        let text = |key: &str| entry.get(key)?.text().map(String::from);
        Some(Self {
            name: text("name")?,
            kind: text("type")?,
            properties: entry.items_of("properties").to_vec(),
            span: entry.span.clone(),
        })
    }
}

struct Loader<'a> {
    name: &'a str,
    folder: &'a Path,
    read: ReadFile<'a>,
    faults: Vec<Diagnostic>,
}

impl Loader<'_> {
    fn job(&mut self, spec_file: &str) -> Result<Job, Diagnostic> {
        let source = yaml::decode(
            &self.path(spec_file),
            &self.file(spec_file, &Span::default())?,
            Exposure::Open,
        )?;
        let spec = psych::stored(&yaml::parse(&source, Dialect::Psych, &mut Vec::new())?);
        if spec.get("name").and_then(Node::text).as_deref() != Some(self.name) {
            self.fault(
                spec.get("name").unwrap_or(&spec),
                "its spec's `name` must be the name of its folder",
            );
        }
        for (key, kind) in [
            ("templates", "a map"),
            ("properties", "a map"),
            ("provides", "a list"),
            ("consumes", "a list"),
        ] {
            if let Some(value) = spec.get(key).filter(|value| {
                !value.is_null() && value.kind() != kind && value.as_list() != Some(&[])
            }) {
                self.fault(
                    value,
                    &format!("`{key}` must be {kind}, not {}", value.kind()),
                );
            }
        }
        let schema = match (self.read)("properties_schema.json") {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            bytes => {
                let bytes = bytes.map_err(|cause| {
                    self.unreadable("properties_schema.json", &Span::default(), &cause)
                })?;
                Some(Schema::parse(&yaml::decode(
                    &self.path("properties_schema.json"),
                    &bytes,
                    Exposure::Hidden,
                )?)?)
            }
        };
        let consumed = |(link, entry): (Provided, &Node)| Consumed {
            name: link.name,
            kind: link.kind,
            optional: entry.get("optional").and_then(Node::as_bool) == Some(true),
            span: link.span,
        };
        Ok(Job {
            name: self.name.to_owned(),
            engine: if spec.get("engine").and_then(Node::as_str) == Some("jinja") {
                Engine::Jinja
            } else {
                Engine::Erb
            },
            properties: spec
                .entries_of("properties")
                .map(|(name, definition)| self.property(name, definition))
                .collect(),
            templates: self.templates(&spec),
            provides: self
                .links(&spec, "provides")
                .into_iter()
                .map(|(link, _)| link)
                .collect(),
            consumes: self
                .links(&spec, "consumes")
                .into_iter()
                .map(consumed)
                .collect(),
            schema,
            spec,
        })
    }

    fn property(&mut self, key: &Node, definition: &Node) -> (String, Property) {
        let name = key.key_text().into_owned();
        if definition.as_map().is_none() {
            self.fault(
                key,
                &format!("property `{name}` must be defined by a map, even an empty one"),
            );
        }
        if name.split('.').count() > limits::DEPTH {
            self.faults.push(yaml::too_deep(&key.span));
        }
        let field = |key: &str| definition.get(key).cloned().unwrap_or_default();
        let old_names = field("renamed_from");
        let property = Property {
            span: key.span.clone(),
            default: field("default"),
            example: field("example"),
            description: field("description")
                .text()
                .unwrap_or_default()
                .trim()
                .to_owned(),
            renamed_from: old_names
                .items()
                .iter()
                .chain([&old_names])
                .filter_map(|old| old.text().map(String::from))
                .collect(),
        };
        (name, property)
    }

    fn templates(&mut self, spec: &Node) -> Vec<Template> {
        let mut wanted = vec![(
            "monit".to_owned(),
            "monit".to_owned(),
            spec.get("name").unwrap_or(spec),
        )];
        for (file, target) in spec.entries_of("templates") {
            // The Director joins the destination to the job's folder, so `/a`, `./a` and `a//b` all stay inside.
            let written = target.text().unwrap_or_default();
            let destination = written
                .split('/')
                .filter(|part| !matches!(*part, "" | "."))
                .collect::<Vec<_>>()
                .join("/");
            if is_inside(&destination) {
                wanted.push((format!("templates/{}", file.key_text()), destination, file));
            } else {
                self.fault(
                    target,
                    &format!(
                        "the destination of `{}` must be a path inside the job's folder",
                        file.key_text()
                    ),
                );
            }
        }
        let destinations: HashMap<&str, &Node> = wanted
            .iter()
            .map(|(_, destination, key)| (destination.as_str(), *key))
            .collect();
        let mut templates = Vec::new();
        for (file, destination, key) in &wanted {
            if let Some(clash) = destination
                .match_indices('/')
                .find_map(|(at, _)| destinations.get(&destination[..at]))
            {
                self.fault(
                    clash,
                    &format!("this destination is a file, and also a folder of `{destination}`"),
                );
            }
            match self.file(file, &key.span) {
                Ok(content) => templates.push(Template {
                    path: self.path(file),
                    destination: destination.clone(),
                    content: content.into(),
                }),
                Err(fault) => self.faults.push(fault),
            }
        }
        templates
    }

    fn links<'n>(&mut self, spec: &'n Node, list: &str) -> Vec<(Provided, &'n Node)> {
        let (mut links, mut names) = (Vec::new(), HashSet::new());
        for entry in spec.items_of(list) {
            match Provided::of(entry) {
                None => self.fault(
                    entry,
                    &format!("each entry of `{list}` needs `name` and `type`"),
                ),
                Some(link) if !names.insert(link.name.clone()) => self.fault(
                    entry,
                    &format!("`{list}` has two links named `{}`", link.name),
                ),
                Some(_) if list == "provides" && entry.get("optional").is_some() => {
                    self.fault(entry, "a provided link cannot be `optional`")
                }
                Some(link) => links.push((link, entry)),
            }
        }
        links
    }

    fn file(&self, file: &str, listed_at: &Span) -> Result<Vec<u8>, Diagnostic> {
        (self.read)(file).map_err(|cause| self.unreadable(file, listed_at, &cause))
    }

    fn unreadable(&self, file: &str, listed_at: &Span, cause: &io::Error) -> Diagnostic {
        let (job, path) = (self.name, self.path(file));
        match cause.kind() {
            io::ErrorKind::NotFound => Diagnostic::new(
                Rule::ReleaseInvalid,
                listed_at,
                format!("job `{job}` needs the file {path}, which does not exist"),
            ),
            io::ErrorKind::FileTooLarge => Diagnostic::new(
                Rule::LimitExceeded,
                listed_at,
                format!("cannot read {path}: {cause}"),
            ),
            _ => Diagnostic::new(
                Rule::ReleaseInvalid,
                listed_at,
                format!("cannot read {path}: {cause}"),
            ),
        }
    }

    fn path(&self, file: &str) -> String {
        self.folder.join(file).to_string_lossy().into_owned()
    }

    fn fault(&mut self, at: &Node, why: &str) {
        self.faults.push(at.finding(
            Rule::ReleaseInvalid,
            format!("job `{}` is invalid: {why}", self.name),
        ));
    }
}
