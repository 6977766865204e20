//! Reads a job from its files, and refuses one that BOSH would refuse.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::schema::Schema;
use super::{ConsumedLink, Engine, Job, LoadedJob, Property, ProvidedLink, Template, is_inside};
use crate::base::limits;
use crate::base::source::{Exposure, Span};
use crate::bosh::Target;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{self, Dialect, Map, Node, go, psych};

pub const SCHEMA_FILE: &str = "properties_schema.json";

/// Each key of a spec that holds a collection, with the collection's kind.
const COLLECTIONS: [(&str, &str); 4] = [
    ("templates", "a map"),
    ("properties", "a map"),
    ("provides", "a list"),
    ("consumes", "a list"),
];

/// Gives the content at a path in the job's folder.
type ReadFile<'a> = &'a dyn Fn(&str) -> io::Result<Arc<[u8]>>;

pub fn load(
    target: Target,
    name: &str,
    folder: &Path,
    spec_file: &str,
    read: ReadFile<'_>,
) -> LoadedJob {
    let mut loader = Loader {
        target,
        name,
        folder,
        read,
        errors: Vec::new(),
    };
    match loader.job(spec_file) {
        Ok(job) if loader.errors.is_empty() => return Ok(Arc::new(job)),
        Ok(_) => {}
        Err(error) => loader.errors.push(error),
    }
    Err(loader.errors)
}

/// The job with its spec alone. Its templates are listed, but empty.
pub fn load_spec(
    target: Target,
    name: &str,
    folder: &Path,
    read_spec: &dyn Fn() -> io::Result<Arc<[u8]>>,
) -> LoadedJob {
    let mut job = load(target, name, folder, "spec", &|file| match file {
        "spec" => read_spec(),
        SCHEMA_FILE => Err(io::ErrorKind::NotFound.into()),
        _ => Ok(Arc::default()),
    })?;
    if let Some(job) = Arc::get_mut(&mut job) {
        job.is_spec_only = true;
    }
    Ok(job)
}

struct Loader<'a> {
    target: Target,
    name: &'a str,
    folder: &'a Path,
    read: ReadFile<'a>,
    errors: Vec<Diagnostic>,
}

/// A template that the spec lists, before it is read.
struct ListedTemplate<'a> {
    file: String,
    destination: String,
    key: &'a Node,
}

/// A valid entry of `provides` or `consumes`.
struct ListedLink {
    link: ProvidedLink,
    optional: bool,
}

impl Loader<'_> {
    fn job(&mut self, spec_file: &str) -> Result<Job, Diagnostic> {
        let bytes = self.file(spec_file, &Span::default())?;
        let source = yaml::decode(&self.path(spec_file), &bytes, Exposure::Open)?;
        let spec = match self.target {
            Target::Director => {
                psych::stored_as_json(&yaml::parse(&source, Dialect::Psych, &mut Vec::new())?)
            }
            Target::CreateEnv => {
                self.as_create_env_reads(yaml::parse(&source, Dialect::Go, &mut Vec::new())?)
            }
        };
        self.check_top_level(&spec);
        let engine = match spec.get("engine").and_then(Node::as_str) {
            Some("jinja") => Engine::Jinja,
            _ => Engine::Erb,
        };
        // A Jinja job's schema is what makes its fields required, whoever deploys it.
        let schema = match (self.target, engine) {
            (Target::CreateEnv, Engine::Erb) => None,
            _ => self.schema()?,
        };
        let properties = spec
            .entries_of("properties")
            .map(|(key, definition)| (key.key_text().into_owned(), self.property(key, definition)))
            .collect();
        let templates = self.templates(&spec);
        let provides = self.links(&spec, "provides");
        let consumes = self.links(&spec, "consumes");
        Ok(Job {
            name: self.name.to_owned(),
            engine,
            target: self.target,
            properties,
            templates,
            provides: provides.into_iter().map(|listed| listed.link).collect(),
            consumes: consumes.into_iter().map(consumed).collect(),
            schema,
            spec,
            is_spec_only: false,
        })
    }

    /// create-env ignores links, takes null for an empty definition, and sorts properties by name.
    fn as_create_env_reads(&mut self, mut spec: Node) -> Node {
        let Some(map) = spec.as_map_mut() else {
            return spec;
        };
        map.retain(|key, _| !matches!(key.as_str(), Some("provides" | "consumes")));
        if let Some(properties) = map.get_mut("properties").and_then(Node::as_map_mut) {
            properties.sort_by(|a, _, b, _| a.key_text().cmp(&b.key_text()));
            for definition in properties.values_mut() {
                self.define_for_create_env(definition);
            }
        }
        spec
    }

    fn define_for_create_env(&mut self, definition: &mut Node) {
        if definition.is_null() {
            definition.value = Map::new().into();
        }
        if let Some(map) = definition.as_map_mut()
            && let Some(default) = map.get_mut("default")
        {
            for key in go::non_string_keys(default) {
                let why = "create-env refuses a default with a key that is no string";
                self.error(key, why);
            }
            *default = go::through_json(default);
        }
    }

    fn check_top_level(&mut self, spec: &Node) {
        if spec.get("name").and_then(Node::text).as_deref() != Some(self.name) {
            let name = spec.get("name").unwrap_or(spec);
            self.error(name, "its spec's `name` must be the name of its folder");
        }
        for (key, kind) in COLLECTIONS {
            let Some(value) = spec.get(key) else {
                continue;
            };
            let is_empty = value.is_null() || (key != "properties" && value.as_list() == Some(&[]));
            if !is_empty && value.kind() != kind {
                let why = format!("`{key}` must be {kind}, not {}", value.kind());
                self.error(value, &why);
            }
        }
    }

    fn schema(&self) -> Result<Option<Schema>, Diagnostic> {
        let bytes = match (self.read)(SCHEMA_FILE) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(self.unreadable(SCHEMA_FILE, &Span::default(), &cause)),
        };
        let source = yaml::decode(&self.path(SCHEMA_FILE), &bytes, Exposure::Hidden)?;
        Schema::parse(&source).map(Some)
    }

    fn property(&mut self, key: &Node, definition: &Node) -> Property {
        let name = key.key_text();
        if definition.as_map().is_none() {
            let why = format!("property `{name}` must be defined by a map, even an empty one");
            self.error(key, &why);
        }
        if name.split('.').count() > limits::DEPTH {
            self.errors.push(yaml::too_deep(&key.span));
        }
        let description = definition.get("description").and_then(Node::text);
        Property {
            span: key.span.clone(),
            default: definition.get("default").cloned().unwrap_or_default(),
            example: definition.get("example").cloned().unwrap_or_default(),
            description: description.unwrap_or_default().trim().to_owned(),
            renamed_from: old_names(definition),
        }
    }

    fn templates(&mut self, spec: &Node) -> Vec<Template> {
        let listed = self.listed_templates(spec);
        let keys: HashMap<&str, &Node> = listed
            .iter()
            .map(|template| (template.destination.as_str(), template.key))
            .collect();
        let mut templates = Vec::new();
        for template in &listed {
            let (file, destination) = (&template.file, &template.destination);
            let mut slashes = destination.match_indices('/');
            if let Some(clash) = slashes.find_map(|(at, _)| keys.get(&destination[..at])) {
                let why =
                    format!("this destination is a file, and also a folder of `{destination}`");
                self.error(clash, &why);
            }
            match self.file(file, &template.key.span) {
                Ok(content) => templates.push(Template {
                    path: self.path(file),
                    destination: destination.clone(),
                    content,
                }),
                Err(error) => self.errors.push(error),
            }
        }
        templates
    }

    fn listed_templates<'n>(&mut self, spec: &'n Node) -> Vec<ListedTemplate<'n>> {
        let mut listed = vec![ListedTemplate {
            file: "monit".to_owned(),
            destination: "monit".to_owned(),
            key: spec.get("name").unwrap_or(spec),
        }];
        for (key, target) in spec.entries_of("templates") {
            let file = key.key_text();
            let destination = normalized(&target.text().unwrap_or_default());
            if is_inside(&destination) {
                let file = format!("templates/{file}");
                listed.push(ListedTemplate {
                    file,
                    destination,
                    key,
                });
            } else {
                let why =
                    format!("the destination of `{file}` must be a path inside the job's folder");
                self.error(target, &why);
            }
        }
        listed
    }

    fn links(&mut self, spec: &Node, list: &str) -> Vec<ListedLink> {
        let mut links = Vec::new();
        let mut names = HashSet::new();
        for entry in spec.items_of(list) {
            let Some(link) = ProvidedLink::of(entry) else {
                let why = format!("each entry of `{list}` needs `name` and `type`");
                self.error(entry, &why);
                continue;
            };
            let optional = entry.get("optional");
            if !names.insert(link.name.clone()) {
                let why = format!("`{list}` has two links named `{}`", link.name);
                self.error(entry, &why);
            } else if list == "provides" && optional.is_some() {
                self.error(entry, "a provided link cannot be `optional`");
            } else {
                let optional = optional.and_then(Node::as_bool) == Some(true);
                links.push(ListedLink { link, optional });
            }
        }
        links
    }

    fn file(&self, file: &str, listed_at: &Span) -> Result<Arc<[u8]>, Diagnostic> {
        (self.read)(file).map_err(|cause| self.unreadable(file, listed_at, &cause))
    }

    fn unreadable(&self, file: &str, listed_at: &Span, cause: &io::Error) -> Diagnostic {
        let path = self.path(file);
        let rule = match cause.kind() {
            io::ErrorKind::FileTooLarge => Rule::LimitExceeded,
            _ => Rule::ReleaseInvalid,
        };
        let name = self.name;
        let message = if cause.kind() == io::ErrorKind::NotFound {
            format!("job `{name}` needs the file {path}, which does not exist")
        } else {
            format!("cannot read {path}: {cause}")
        };
        Diagnostic::new(rule, listed_at, message)
    }

    fn path(&self, file: &str) -> String {
        self.folder.join(file).to_string_lossy().into_owned()
    }

    fn error(&mut self, at: &Node, why: &str) {
        let message = format!("job `{}` is invalid: {why}", self.name);
        self.errors.push(at.finding(Rule::ReleaseInvalid, message));
    }
}

fn consumed(ListedLink { link, optional }: ListedLink) -> ConsumedLink {
    ConsumedLink {
        name: link.name,
        kind: link.kind,
        optional,
        span: link.span,
    }
}

/// `renamed_from` is one name, or a list.
fn old_names(definition: &Node) -> Vec<String> {
    let Some(written) = definition.get("renamed_from") else {
        return Vec::new();
    };
    let names = written.one_or_many();
    names
        .iter()
        .filter_map(Node::text)
        .map(String::from)
        .collect()
}

/// The Director joins a destination to the job's folder, so `/a/b`, `./a/b` and `a//b` are `a/b`.
fn normalized(destination: &str) -> String {
    let parts: Vec<&str> = destination
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    parts.join("/")
}
