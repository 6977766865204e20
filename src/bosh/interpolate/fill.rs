//! Fills `((variables))` into a document, generating declared ones on the way.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::declarations::{self, Declaration};
use super::pointer::{Pointer, Step};
use super::reference::{Reference, references};
use super::{Variables, patch};
use crate::base::limits;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::yaml::{self, Filling, Map, Node, Origin, Value};

/// Makes a value for a declared variable that has none. The options are already filled in.
pub type Generate<'a> =
    &'a mut dyn FnMut(&Declaration, &Variables) -> Result<Option<Node>, Diagnostic>;

#[derive(Default)]
pub struct Filled {
    /// Text with a variable left in it is `Value::Unknown`.
    pub document: Node,
    pub declarations: Vec<Declaration>,
    /// Variables without a value, each with its first use or its declaration. A name with a dot,
    /// such as `tls.ca`, is a part that an export lacks.
    pub missing: BTreeMap<String, Span>,
    /// For each variable that was asked for, its value if it could be used.
    pub looked_up: HashMap<String, Option<Node>>,
    /// The declared variables that got their value in this run, as a stand-in or for a store.
    pub generated: Vec<String>,
}

/// Generated values are added to `variables.stored`, also when filling fails later.
pub fn fill(
    document: &Node,
    variables: &mut Variables,
    generate: Generate<'_>,
) -> Result<Filled, Error> {
    let declarations = declarations::read(document)?;
    let mut filler = Filler {
        variables,
        generate,
        declared: declarations
            .iter()
            .rev()
            .map(|declaration| (declaration.name.as_str(), declaration))
            .collect(),
        resolving: HashSet::new(),
        result: Filled::default(),
        is_inside_value: false,
        weight: 0,
        errors: Vec::new(),
    };
    for declaration in &declarations {
        filler.variable(&declaration.name, &declaration.span, 0)?;
    }
    let document = filler.node(document, 0)?;
    if !filler.errors.is_empty() {
        return Err(Error::invalid(filler.errors));
    }
    let result = filler.result;
    Ok(Filled {
        document,
        declarations,
        ..result
    })
}

/// A method's `Err` stops the run. An error after which filling can go on is added to `errors`.
struct Filler<'a, 'g> {
    variables: &'a mut Variables,
    generate: Generate<'g>,
    declared: HashMap<&'a str, &'a Declaration>,
    /// The variables whose options are being filled in, to detect a cycle.
    resolving: HashSet<&'a str>,
    /// Collects `missing`, `looked_up` and `generated`.
    result: Filled,
    /// True while references inside a variable's value are filled in. Only the Director does that,
    /// and only from CredHub.
    is_inside_value: bool,
    /// The size of the output so far, which [`limits::NODES`] bounds.
    weight: usize,
    errors: Vec<Diagnostic>,
}

impl Filler<'_, '_> {
    fn node(&mut self, node: &Node, depth: usize) -> Result<Node, Diagnostic> {
        self.charge_limits(node, depth)?;
        Ok(match &node.value {
            Value::Str(text) if self.needs_filling(text) => self.text(node, text, depth)?,
            Value::List(items) => {
                let filled = items.iter().map(|item| self.node(item, depth + 1));
                node.with_value(filled.collect::<Result<Vec<_>, _>>()?)
            }
            Value::Map(map) => {
                let mut filled = Map::with_capacity(map.len());
                for (key, value) in map.iter() {
                    let key = self.node(key, depth + 1)?;
                    if key.is_collection() {
                        let kind = key.kind();
                        let message = format!("this variable is {kind}, which cannot be a map key");
                        return Err(key.finding(Rule::VariableInvalid, message));
                    }
                    filled.insert(key, self.node(value, depth + 1)?);
                }
                node.with_value(filled)
            }
            _ => node.clone(),
        })
    }

    /// In a variable's value, `((x))` may be part of a password. It counts only if an export has
    /// `x`.
    fn needs_filling(&self, text: &str) -> bool {
        if !self.is_inside_value {
            return text.contains("((");
        }
        references(text).any(|found| self.variables.exported(found.variable()).is_some())
    }

    fn charge_limits(&mut self, node: &Node, depth: usize) -> Result<(), Diagnostic> {
        self.weight += node.weight();
        if self.weight > limits::NODES {
            return Err(yaml::too_many_nodes(&node.span));
        }
        if depth > limits::DEPTH {
            return Err(yaml::too_deep(&node.span));
        }
        Ok(())
    }

    fn text(&mut self, node: &Node, written: &str, depth: usize) -> Result<Node, Diagnostic> {
        let mut text = written.to_owned();
        // With only the public values filled in.
        let mut shown = written.to_owned();
        let mut parts = Vec::new();
        let mut complete = true;
        for reference in references(written) {
            let Some(value) = self.lookup(&reference, &node.span, depth)? else {
                complete = false;
                continue;
            };
            self.record_missing_parts(&value, &node.span);
            let is_public = self.is_public(&reference, &value);
            if reference.written == written && is_public {
                return self.as_literal(&value, depth);
            }
            if reference.written == written {
                return self.relocated(&value, &reference.name.into(), &node.span, depth);
            }
            if value.is_unknown() {
                complete = false;
            } else if !matches!(value.value, Value::Str(_) | Value::Int(_)) {
                self.errors.push(not_text_error(node, &reference, &value));
                continue;
            }
            let part = value.key_text();
            // Names are replaced in turn: if `a` is `((b))`, then `((a))-((b))` gets `b` twice.
            let name = reference.name;
            for form in [format!("(({name}))"), format!("((!{name}))")] {
                self.weight +=
                    text.matches(&form).count().saturating_mul(part.len()) / limits::BYTES_PER_NODE;
                self.charge_limits(node, depth)?;
                text = text.replace(&form, &part);
                if is_public {
                    shown = shown.replace(&form, &part);
                }
            }
            if !is_public {
                parts.push(Filling {
                    name: reference.name.into(),
                    is_fetched: self.is_fetched(reference.name),
                    value,
                });
            }
        }
        let mut origin = None;
        if !parts.is_empty() {
            origin = Some(Arc::new(Origin::Text {
                written: shown.into(),
                parts,
            }));
        }
        let value = if complete {
            text.into()
        } else {
            Value::Unknown(text.into())
        };
        Ok(Node {
            value,
            span: node.span.clone(),
            origin,
        })
    }

    /// A public value may itself refer to a secret in CredHub.
    fn is_public(&self, reference: &Reference<'_>, value: &Node) -> bool {
        let mut is_public =
            self.variables.is_public(reference.variable()) && !self.is_fetched(reference.name);
        if is_public {
            value.walk(&mut |node| is_public &= node.origin.is_none());
        }
        is_public
    }

    /// A public value keeps its own place, and has no origin that would get it masked.
    fn as_literal(&mut self, value: &Node, depth: usize) -> Result<Node, Diagnostic> {
        value.walk(&mut |node| self.weight += node.weight());
        self.charge_limits(value, depth + value.height())?;
        Ok(value.clone())
    }

    /// Whether the value of `name`, which may have sub-keys, came from a CredHub export.
    fn is_fetched(&self, name: &str) -> bool {
        let variable = name.split('.').next().unwrap_or_default();
        self.variables.fetched.contains_key(variable)
            && (self.is_inside_value || self.variables.cli_value(variable).is_none())
    }

    fn record_missing_parts(&mut self, value: &Node, span: &Span) {
        if self.variables.credhub.is_none() {
            return;
        }
        for unknown in value.unknowns() {
            for part in references(&unknown.key_text()) {
                let mut name = part.variable();
                if self.variables.exported(name).is_some() {
                    name = part.name;
                }
                self.result
                    .missing
                    .entry(name.to_owned())
                    .or_insert(span.clone());
            }
        }
    }

    /// A copy of a variable's value in which every node has `span`, and the variable as its origin.
    fn relocated(
        &mut self,
        value: &Node,
        variable: &Arc<str>,
        span: &Span,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let origin = Some(Arc::new(Origin::Whole(Filling {
            name: Arc::clone(variable),
            is_fetched: self.is_fetched(variable),
            value: value.clone(),
        })));
        let node = Node {
            value: value.value.clone(),
            span: span.clone(),
            origin,
        };
        self.charge_limits(&node, depth)?;
        match &value.value {
            Value::List(items) => {
                let mut relocated = Vec::with_capacity(items.len());
                for item in items.iter() {
                    relocated.push(self.relocated(item, variable, span, depth + 1)?);
                }
                Ok(node.with_value(relocated))
            }
            Value::Map(map) => {
                let mut relocated = Map::with_capacity(map.len());
                for (key, value) in map.iter() {
                    let key = self.relocated(key, variable, span, depth + 1)?;
                    relocated.insert(key, self.relocated(value, variable, span, depth + 1)?);
                }
                Ok(node.with_value(relocated))
            }
            _ => Ok(node),
        }
    }

    fn lookup(
        &mut self,
        reference: &Reference<'_>,
        span: &Span,
        depth: usize,
    ) -> Result<Option<Node>, Diagnostic> {
        let Some(value) = self.variable(reference.variable(), span, depth)? else {
            return Ok(None);
        };
        let subject = format!("`(({}))`", reference.name);
        let sub_keys = reference.name[reference.variable().len()..].replace('.', "/");
        let mut path = Pointer::parse(&sub_keys).map_err(|why| {
            let message = format!("{subject} is invalid: {why}");
            Diagnostic::new(Rule::VariableInvalid, span, message)
        })?;
        if let Ok(found) = patch::find(&value, &path) {
            return Ok(Some(found));
        }
        // The `0` of `((ports.0))` may also be a map's key.
        for segment in &mut path.segments {
            if let Step::Index(index) = segment.step {
                segment.step = Step::Key(index.to_string());
            }
        }
        match patch::find(&value, &path) {
            Ok(found) => Ok(Some(found)),
            Err(error) => {
                let finding = error.explain(Rule::VariableInvalid, span, &subject, &path);
                self.errors.push(finding);
                Ok(None)
            }
        }
    }

    fn variable(
        &mut self,
        name: &str,
        span: &Span,
        depth: usize,
    ) -> Result<Option<Node>, Diagnostic> {
        if self.is_inside_value {
            return Ok(self.fetch_nested(name));
        }
        if let Some(known) = self.result.looked_up.get(name) {
            return Ok(known.clone());
        }
        let mut has_unknown_options = false;
        if let Some(&declaration) = self.declared.get(name) {
            if !self.resolving.insert(&declaration.name) {
                let message = format!("the options of `{name}` lead back to `{name}` itself");
                return Err(Diagnostic::new(Rule::VariableInvalid, span, message));
            }
            let options = self.node(&declaration.options, depth + 1)?;
            self.resolving.remove(name);
            // While its options are unknown, the bosh CLI does not fill in a variable, even a given
            // one.
            has_unknown_options = !options.unknowns().is_empty();
            if !has_unknown_options
                && !declaration.kind.is_empty()
                && self.variables.get(name).is_none()
                && let Some(value) = (self.generate)(
                    &Declaration {
                        options,
                        ..declaration.clone()
                    },
                    self.variables,
                )?
            {
                self.variables.stored.insert(name.into(), value);
                self.result.generated.push(name.to_owned());
            }
        }
        let mut value = None;
        if has_unknown_options || self.variables.cli_value(name).is_none() {
            value = self.variables.fetch(name);
        }
        if value.is_none() && !has_unknown_options {
            match self.variables.get(name).cloned() {
                Some(given) => value = Some(self.fill_from_credhub(given, depth)?),
                None => _ = self.result.missing.insert(name.to_owned(), span.clone()),
            }
        }
        let value = value.map(|value| self.variables.rotation.applied(name, value));
        let entry = self.result.looked_up.entry(name.to_owned());
        Ok(entry.or_insert(value).clone())
    }

    /// Fills in a value such as `((/shared/password))`, which the bosh CLI leaves to the Director.
    fn fill_from_credhub(&mut self, value: Node, depth: usize) -> Result<Node, Diagnostic> {
        if self.variables.credhub.is_none() {
            return Ok(value);
        }
        self.is_inside_value = true;
        let filled = self.node(&value, depth);
        self.is_inside_value = false;
        filled
    }

    fn fetch_nested(&mut self, name: &str) -> Option<Node> {
        let value = self.variables.fetch(name)?;
        let value = self.variables.rotation.applied(name, value);
        if self.variables.cli_value(name).is_none() && !self.declared.contains_key(name) {
            self.result
                .looked_up
                .insert(name.to_owned(), Some(value.clone()));
        }
        Some(value)
    }
}

fn not_text_error(text: &Node, reference: &Reference<'_>, value: &Node) -> Diagnostic {
    let message = format!(
        "`{}` is {}, but only a string or an integer can go inside a string",
        reference.name,
        value.kind()
    );
    text.finding(Rule::VariableInvalid, message)
        .with_related(&value.span, "set here")
        .with_help("quote the value where it is set")
}
