//! Reads the values of variables from their sources.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::credhub::read::Credential;
use super::credhub::{self, CredHub};
use super::fragment_name;
use super::rotation::Rotation;
use crate::base::limits;
use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Error, Rule, Topic};
use crate::inputs::{VariableLayers, VariableSource};
use crate::yaml::{self, Dialect, Documents, Map, Node, Value};

#[derive(Clone, Default)]
pub struct Variables {
    given: IndexMap<String, GivenValue>,
    /// The given variables of which every part comes from a public vars file.
    public: HashSet<String>,
    /// The vars store. It has lower priority than `given`, and higher than `credhub`.
    pub stored: Map,
    /// With a store, the bosh CLI generates the declared variables, and CredHub generates none.
    pub has_store: bool,
    /// The exports, for the variables that the bosh CLI leaves to the Director.
    pub credhub: Option<Arc<CredHub>>,
    pub credhub_scope: CredHubScope,
    pub rotation: Rotation,
    /// What documents took from `credhub`, under the names that they used.
    pub(super) fetched: IndexMap<String, GivenValue>,
    /// Values that were given for another deployment. They have the lowest priority.
    fallback: IndexMap<String, GivenValue>,
}

/// The names that are looked up in CredHub.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CredHubScope {
    #[default]
    AllNames,
    AbsoluteNames,
}

#[derive(Clone)]
pub(super) struct GivenValue {
    /// The place of the name.
    span: Span,
    value: Node,
    has_cut_name: bool,
}

impl Variables {
    /// Reads every source but the exports, which [`add_exports`](Self::add_exports) reads.
    pub fn load(
        layers: &VariableLayers,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let mut variables = Self::default();
        for source in layers.sources() {
            variables.read_source(source, documents, warnings)?;
        }
        if let Some(path) = &layers.store {
            variables.stored = store_in(documents, path, warnings)?;
            variables.has_store = true;
        }
        if let Some(fallback) = &layers.fallback {
            let others = Self::load(fallback, documents, warnings)?;
            for (name, span, value) in others.iter() {
                let given = GivenValue {
                    span: span.clone(),
                    value: value.clone(),
                    has_cut_name: others.has_cut_name(name),
                };
                if variables.cli_value(name).is_none() {
                    variables.fallback.insert(name.to_owned(), given);
                }
            }
        }
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        if let Some(value) = self.cli_value(name) {
            return Some(value);
        }
        match self.exported(name) {
            Some(credential) => Some(&credential.value),
            None => Some(&self.fallback.get(name)?.value),
        }
    }

    /// Runs `work` with `own` variables over the given ones, as a config with vars files needs.
    pub fn overridden_by<T>(&mut self, own: &Self, work: impl FnOnce(&mut Self) -> T) -> T {
        if own.given.is_empty() {
            return work(self);
        }
        let (given, public) = (self.given.clone(), self.public.clone());
        self.given.extend(own.given.clone());
        self.public.retain(|name| !own.given.contains_key(name));
        self.public.extend(own.public.clone());
        let result = work(self);
        (self.given, self.public) = (given, public);
        result
    }

    pub fn is_public(&self, name: &str) -> bool {
        self.public.contains(name)
    }

    /// Whether the bosh CLI has or makes a declared variable's value, and so drops its declaration.
    pub fn is_resolved_by_cli(&self, name: &str) -> bool {
        self.has_store || self.cli_value(name).is_some()
    }

    /// The value that the bosh CLI has for this deployment.
    pub(super) fn cli_value(&self, name: &str) -> Option<&Node> {
        match self.given.get(name) {
            Some(given) => Some(&given.value),
            None => self.stored.get(name),
        }
    }

    pub(super) fn exported(&self, name: &str) -> Option<&Credential> {
        if self.credhub_scope == CredHubScope::AbsoluteNames && !name.starts_with('/') {
            return None;
        }
        self.credhub.as_ref()?.get(name)
    }

    /// The value that the Director would get from CredHub. Also marks the credential as used.
    pub(super) fn fetch(&mut self, name: &str) -> Option<Node> {
        let credential = self.exported(name)?;
        let value = credhub::with_unknown_parts(name, credential);
        let given = GivenValue {
            span: credential.span.clone(),
            value: value.clone(),
            has_cut_name: false,
        };
        self.fetched.insert(name.to_owned(), given);
        Some(value)
    }

    /// Every variable's name, the place of that name, and its value. Of an export, only the
    /// variables that are used.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Span, &Node)> {
        let fetched = self.fetched.iter();
        let fetched = fetched.map(|(name, given)| (name.as_str(), &given.span, &given.value));
        self.supplied().chain(fetched)
    }

    /// Like [`iter`](Self::iter), without the exports.
    pub(super) fn supplied(&self) -> impl Iterator<Item = (&str, &Span, &Node)> {
        let mut all = Vec::new();
        for (name, given) in self.given.iter().chain(&self.fallback) {
            all.push((name.as_str(), &given.span, &given.value));
        }
        for (key, value) in &self.stored {
            if let Some(name) = key.as_str()
                && !self.given.contains_key(name)
            {
                all.push((name, &key.span, value));
            }
        }
        all.into_iter()
    }

    /// Whether the name may be the rest of the value before it, and so must not be shown.
    pub(super) fn has_cut_name(&self, name: &str) -> bool {
        if let Some(given) = self.given.get(name).or(self.fallback.get(name)) {
            return given.has_cut_name;
        }
        let stored = self.stored.get_key_value(name);
        stored.is_some_and(|(key, _)| fragment_name::may_be_part_of_secret(&key.span))
    }

    fn read_source(
        &mut self,
        source: &VariableSource,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Error> {
        match source {
            VariableSource::Environment(prefix) => self.read_environment(prefix, warnings)?,
            VariableSource::File(path) => {
                for (name, value) in vars_file(documents, path, warnings)? {
                    self.set_entry(&name, value)?;
                }
            }
            VariableSource::PublicFile { path, is_masked } => {
                for (name, value) in vars_file(documents, path, warnings)? {
                    let text = name.key_text();
                    let root = text.split('.').next().unwrap_or_default();
                    let is_public =
                        root == text || self.is_public(root) || !self.given.contains_key(root);
                    self.set_entry(&name, value)?;
                    if is_public && !is_masked {
                        self.public.insert(root.to_owned());
                    }
                }
            }
            VariableSource::Content { name, path } => {
                let bytes = file_content(name, path, documents)?;
                let span = Source::new(path.to_string_lossy(), "", Exposure::Hidden).span(0..0);
                warnings.extend(byte_order_mark(name, &bytes, &span));
                self.set(name, &span, Node::new(bytes.to_vec(), &span))?;
            }
            VariableSource::Text { name, text } => {
                let value = flag_value(name, text, warnings)?;
                self.set(name, &value.span.clone(), value)?;
            }
            VariableSource::Written { name, value } => self.set_entry(name, value.clone())?,
        }
        Ok(())
    }

    fn read_environment(
        &mut self,
        prefix: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let prefix = format!("{prefix}_");
        let sorted: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
        for (key, text) in sorted {
            let key = key.to_string_lossy();
            let Some(name) = key.strip_prefix(&prefix) else {
                continue;
            };
            let bytes = text.as_encoded_bytes();
            let source = yaml::decode(&format!("${key}"), bytes, Exposure::Hidden)?;
            let value = yaml::parse(&source, Dialect::Go, warnings)?;
            self.set(name, &source.span(0..0), value)?;
        }
        Ok(())
    }

    /// Sets a variable whose name is a key of a YAML map.
    fn set_entry(&mut self, key: &Node, value: Node) -> Result<(), Diagnostic> {
        let name = key.key_text();
        if !fragment_name::may_be_part_of_secret(&key.span) {
            return self.set(&name, &key.span, value);
        }
        if let Err(fault) = self.set(&name, &key.span, value) {
            return Err(fragment_name::finding(
                fault.kind(),
                &key.span,
                "cannot be set",
            ));
        }
        let root = name.split('.').next().unwrap_or_default();
        if let Some(given) = self.given.get_mut(root)
            && given.span.is_same_place(&key.span)
        {
            given.has_cut_name = true;
        }
        Ok(())
    }

    /// A dotted name sets a key inside a map.
    fn set(&mut self, name: &str, span: &Span, value: Node) -> Result<(), Diagnostic> {
        if name.split('.').count() + value.height() > limits::DEPTH + 1 {
            return Err(yaml::too_deep(span));
        }
        let mut parts = name.split('.');
        let root_name = parts.next().unwrap_or_default().to_owned();
        self.public.remove(&root_name);
        let root = self.given.entry(root_name).or_insert_with(|| GivenValue {
            span: span.clone(),
            value: Node::new(Map::new(), span),
            has_cut_name: false,
        });
        let mut slot = &mut root.value;
        for part in parts {
            let kind = slot.kind();
            let earlier = slot.span.clone();
            let Some(map) = slot.as_map_mut() else {
                let message = format!(
                    "cannot set `{name}`, since what should hold `{part}` is already {kind}"
                );
                let finding = Diagnostic::new(Rule::VariableInvalid, span, message);
                return Err(finding.with_related(&earlier, "set here"));
            };
            slot = map
                .entry(Node::new(part, span))
                .or_insert_with(|| Node::new(Map::new(), span));
        }
        *slot = value;
        Ok(())
    }
}

/// The store as it is on the disk now, whatever this run read before.
pub fn read_store(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Map, Error> {
    store_in(&Documents::default(), path, warnings)
}

/// A store that does not exist yet is empty.
fn store_in(
    documents: &Documents,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Map, Error> {
    match documents.read_error(path) {
        Some(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Map::new()),
        _ => vars_file(documents, path, warnings),
    }
}

fn vars_file(
    documents: &Documents,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Map, Error> {
    let mut found = Vec::new();
    let file = documents.vars_file(path, &mut found);
    warnings.extend(found.into_iter().map(fragment_name::without_name));
    let file = file?;
    match file.value {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(Arc::unwrap_or_clone(map)),
        _ => {
            let kind = file.kind();
            let message = format!("a vars file is a map of names to values, but this is {kind}");
            Err(file.finding(Rule::FileInvalid, message).into())
        }
    }
}

/// An error does not quote a doubtful path, which may be a secret that was given to the wrong flag.
fn file_content(name: &str, path: &Path, documents: &Documents) -> Result<Arc<[u8]>, Error> {
    match documents.read_error(path) {
        Some(cause) if !Error::is_surely_a_path(path) => Err(Error::system(format!(
            "cannot read the file for variable `{name}`: {cause}; --var-file and `var_files` take \
             a path, while -v and `vars` take a value"
        ))),
        _ => documents.bytes(path),
    }
}

/// A warning about a byte order mark. The mark stays, since the bosh CLI passes it on too.
fn byte_order_mark(name: &str, bytes: &[u8], span: &Span) -> Option<Diagnostic> {
    let encoding = encoding_rs::Encoding::for_bom(bytes)?.0.name();
    let message = format!(
        "the file for `{name}` starts with a {encoding} byte order mark, which stays in the value"
    );
    let finding = Diagnostic::new(Rule::StrayCharacters, span, message);
    let finding = finding.about(Topic::Variable(name.to_owned()));
    Some(finding.with_help("save it as UTF-8 without a byte order mark"))
}

/// A `-v` value is YAML, except that a string is kept as typed, less one pair of quotes.
fn flag_value(name: &str, text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Node, Diagnostic> {
    let source = Source::new(format!("--var {name}"), text, Exposure::Hidden);
    let advice = format!("to pass it as text, put quotes inside the argument: -v \"{name}='...'\"");
    if text.is_empty() {
        let message = format!("`{name}` is given no value");
        let finding = Diagnostic::new(Rule::VariableInvalid, &source.span(0..0), message);
        return Err(finding.with_help(advice));
    }
    let mut found = Vec::new();
    let parsed = yaml::parse(&source, Dialect::Go, &mut found)
        .map_err(|finding| finding.with_help(advice))?;
    found.retain(|finding| finding.kind() == Rule::YamlSyntax);
    warnings.extend(found);
    if parsed.as_str().is_none() {
        return Ok(parsed);
    }
    for quote in ['"', '\''] {
        if let Some(rest) = text.strip_prefix(quote)
            && let Some(inner) = rest.strip_suffix(quote)
        {
            return Ok(parsed.with_value(inner));
        }
    }
    Ok(parsed.with_value(text))
}
