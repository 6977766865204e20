//! Gives findings their keys, by which `diff` and a baseline match them from one run to the next.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::base::source::{Exposure, Source, SourceId, Span};
use crate::bosh::interpolate::pointer;
use crate::bosh::manifest::Name;
use crate::bosh::manifest::shape::{self, Shape};
use crate::bosh::plan::World;
use crate::diagnostic::{Diagnostic, JobRef, Key, Topic};
use crate::yaml::{self, Dialect, Node, fragment};

type SpanId = (SourceId, Range<usize>);

/// Knows the path of each place that some findings point at.
pub struct Keys {
    wanted: HashSet<SpanId>,
    paths: HashMap<SpanId, String>,
}

impl Keys {
    pub fn new(world: &World, findings: &[Diagnostic]) -> Self {
        let wanted = findings.iter().filter_map(|finding| place(finding.span()));
        let mut keys = Self {
            wanted: wanted.collect(),
            paths: HashMap::new(),
        };
        // A path in the final document stays the same when a value moves into an ops file.
        let manifest = shape::of_manifest(world.deployment.target);
        keys.visit(&world.deployment.root, manifest, &mut String::new());
        for config in &world.deployment.runtime_configs {
            keys.visit(config, shape::RUNTIME_CONFIG, &mut String::new());
        }
        for config in world.cloud.iter().flat_map(|cloud| &cloud.files) {
            keys.visit(config, shape::CLOUD_CONFIG, &mut String::new());
        }
        let mut searched = HashSet::new();
        for finding in findings {
            if let Some(source) = finding.span().source()
                && finding.topic().is_none()
                && keys.path(finding.span()).is_none()
                && searched.insert(source.id())
            {
                keys.visit_file(source);
            }
        }
        keys
    }

    /// One key for each of the finding's jobs, or one without a job.
    pub fn of(&self, finding: &Diagnostic) -> Vec<Key> {
        if finding.jobs().is_empty() || finding.is_outside_jobs() {
            return vec![self.in_job(finding, None)];
        }
        finding
            .jobs()
            .iter()
            .map(|job| self.in_job(finding, Some(job)))
            .collect()
    }

    /// The finding as far as its keys are not `known`. None if all are.
    pub fn unless(&self, finding: &Diagnostic, known: impl Fn(&Key) -> bool) -> Option<Diagnostic> {
        if self.of(finding).iter().all(&known) {
            return None;
        }
        if finding.is_outside_jobs() {
            return Some(finding.clone());
        }
        Some(
            finding
                .clone()
                .retaining_jobs(|job| !known(&self.in_job(finding, Some(job)))),
        )
    }

    fn in_job(&self, finding: &Diagnostic, job: Option<&JobRef>) -> Key {
        let topic = match (finding.topic(), finding.property(), job) {
            (Some(topic), ..) => Some(topic.clone()),
            (None, Some(name), Some(_)) => Some(Topic::Property(name.to_owned())),
            _ => self.path_topic(finding.span()),
        };
        Key {
            rule: finding.kind(),
            job: job.map(JobRef::to_string),
            topic,
        }
    }

    fn path(&self, span: &Span) -> Option<&String> {
        self.paths.get(&place(span)?)
    }

    fn path_topic(&self, span: &Span) -> Option<Topic> {
        Some(Topic::Path(match self.path(span) {
            Some(path) if path.is_empty() => "/".to_owned(),
            Some(path) => path.clone(),
            None => file_name(span.source()?),
        }))
    }

    /// For what reaches no document, such as a key of a vars file: `vars.yml#/name`.
    fn visit_file(&mut self, source: &Arc<Source>) {
        let Ok(root) = yaml::parse(source, Dialect::Go, &mut Vec::new()) else {
            return;
        };
        let mut path = format!("{}#", file_name(source));
        if source.exposure != Exposure::Hidden {
            return self.visit(&root, Shape::Any, &mut path);
        }
        // Below a variable's name, even a key is a part of its value.
        for (name, value) in root.entries() {
            let path = format!("{path}/{}", key_step(name));
            self.note(name, &path);
            value.walk(&mut |inner| self.note(inner, &path));
        }
    }

    fn visit(&mut self, node: &Node, shape: Shape, path: &mut String) {
        self.note(node, path);
        let length = path.len();
        for (key, value) in node.entries() {
            path.push('/');
            path.push_str(&key_step(key));
            self.note(key, path);
            self.visit(value, shape.inner(Some(&key.key_text())), path);
            path.truncate(length);
        }
        for item in node.items() {
            path.push('/');
            path.push_str(&item_step(item, shape.inner(None)));
            self.visit(item, shape.inner(None), path);
            path.truncate(length);
        }
    }

    /// The first path wins. All that a variable brings stands at its use, and so has that path.
    fn note(&mut self, node: &Node, path: &str) {
        if let Some(place) = place(&node.span)
            && self.wanted.contains(&place)
        {
            self.paths.entry(place).or_insert_with(|| path.to_owned());
        }
    }
}

fn place(span: &Span) -> Option<SpanId> {
    Some((span.source()?.id(), span.range()))
}

/// Without its folder, which depends on where jobsmith is run.
fn file_name(source: &Source) -> String {
    let name = Path::new(&source.name).file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

fn key_step(key: &Node) -> String {
    if let Some(origin) = &key.origin {
        return pointer::escape(&origin.written());
    }
    if fragment::is_fragment(key) {
        return fragment::MASK.to_owned();
    }
    pointer::escape(&key.key_text())
}

/// An index would change with every insertion. A name counts only where it cannot be a secret.
fn item_step(item: &Node, shape: Shape) -> String {
    for field in ["alias", "name"] {
        if !matches!(shape.inner(Some(field)), Shape::Any)
            && let Some(name) = Name::at(item, field)
        {
            return format!("{field}={}", pointer::escape(&name.to_string()));
        }
    }
    "*".to_owned()
}
