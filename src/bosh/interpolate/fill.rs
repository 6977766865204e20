//! Fills `((variables))` into a document, generating declared ones on the way.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::pointer::{Pointer, Step};
use super::reference::{Reference, references};
use super::{Variables, patch};
use crate::base::limits;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::yaml::{self, Filling, Map, Node, Origin, Value};

/// An entry of the manifest's `variables:`.
#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub kind: String,
    pub options: Node,
    pub span: Span,
}

/// Makes a value for a declared variable that has none. The options are already filled in.
pub type Generate<'a> =
    &'a mut dyn FnMut(&Declaration, &Variables) -> Result<Option<Node>, Diagnostic>;

pub struct Filled {
    /// Text with a variable left in it is `Value::Unknown`.
    pub document: Node,
    pub declarations: Vec<Declaration>,
    /// Variables without a value, each with its first use or its declaration.
    pub missing: BTreeMap<String, Span>,
    /// For each variable that was asked for, its value if it could be used.
    pub asked: HashMap<String, Option<Node>>,
}

/// Generated values are added to `variables.stored`, also when filling fails later.
pub fn fill(
    document: &Node,
    variables: &mut Variables,
    generate: Generate<'_>,
) -> Result<Filled, Error> {
    let declarations = declarations(document)?;
    let mut filler = Filler {
        variables,
        generate,
        declared: declarations
            .iter()
            .rev()
            .map(|declaration| (declaration.name.as_str(), declaration))
            .collect(),
        resolving: HashSet::new(),
        asked: HashMap::new(),
        missing: BTreeMap::new(),
        weight: 0,
        errors: Vec::new(),
    };
    for declaration in &declarations {
        filler.variable(&declaration.name, &declaration.span, 0)?;
    }
    let document = filler.node(document, 0)?;
    let Filler {
        missing,
        asked,
        errors,
        ..
    } = filler;
    if errors.is_empty() {
        Ok(Filled {
            document,
            declarations,
            missing,
            asked,
        })
    } else {
        Err(Error::invalid(errors))
    }
}

fn declarations(document: &Node) -> Result<Vec<Declaration>, Diagnostic> {
    let wrong = |node: &Node, what: &str, expected: &str| {
        node.finding(
            Rule::WrongType,
            format!("{what} must be {expected}, not {}", node.kind()),
        )
    };
    let Some(list) = document.get("variables").filter(|list| !list.is_null()) else {
        return Ok(Vec::new());
    };
    let entries = list
        .as_list()
        .ok_or_else(|| wrong(list, "`variables`", "a list"))?;
    let declaration = |entry: &Node| {
        entry
            .as_map()
            .ok_or_else(|| wrong(entry, "an entry of `variables`", "a map"))?;
        let text = |key: &str| match entry.get(key).filter(|value| !value.is_null()) {
            Some(value) => value
                .text()
                .map(String::from)
                .ok_or_else(|| wrong(value, &format!("a variable's `{key}`"), "a string")),
            None => Ok(String::new()),
        };
        let span = entry.get("name").unwrap_or(entry).span.clone();
        Ok(Declaration {
            name: text("name")?,
            kind: text("type")?,
            options: entry.get("options").cloned().unwrap_or_default(),
            span,
        })
    };
    entries
        .iter()
        .filter(|entry| !entry.is_null())
        .map(declaration)
        .collect()
}

/// A method's `Err` stops the run. Faults that leave the rest meaningful go to `errors`.
struct Filler<'a, 'g> {
    variables: &'a mut Variables,
    generate: Generate<'g>,
    declared: HashMap<&'a str, &'a Declaration>,
    resolving: HashSet<&'a str>,
    asked: HashMap<String, Option<Node>>,
    missing: BTreeMap<String, Span>,
    weight: usize,
    errors: Vec<Diagnostic>,
}

impl Filler<'_, '_> {
    fn node(&mut self, node: &Node, depth: usize) -> Result<Node, Diagnostic> {
        self.spend(node, depth)?;
        Ok(match &node.value {
            Value::Str(text) if text.contains("((") => self.text(node, text, depth)?,
            Value::List(items) => node.with_value(
                items
                    .iter()
                    .map(|item| self.node(item, depth + 1))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            Value::Map(map) => {
                let mut filled = Map::with_capacity(map.len());
                for (key, value) in map.iter() {
                    let key = self.node(key, depth + 1)?;
                    if key.height() > 0 {
                        return Err(key.finding(
                            Rule::VariableInvalid,
                            format!("this variable is {}, which cannot be a map key", key.kind()),
                        ));
                    }
                    filled.insert(key, self.node(value, depth + 1)?);
                }
                node.with_value(filled)
            }
            _ => node.clone(),
        })
    }

    fn spend(&mut self, node: &Node, depth: usize) -> Result<(), Diagnostic> {
        self.weight += node.weight();
        if self.weight > limits::NODES {
            return Err(yaml::too_many_nodes(&node.span));
        }
        if depth > limits::DEPTH {
            Err(yaml::too_deep(&node.span))
        } else {
            Ok(())
        }
    }

    fn text(&mut self, node: &Node, written: &str, depth: usize) -> Result<Node, Diagnostic> {
        let mut text = written.to_owned();
        let mut parts = Vec::new();
        let mut complete = true;
        for reference in references(written) {
            let Some(value) = self.lookup(&reference, &node.span, depth)? else {
                complete = false;
                continue;
            };
            if reference.written == written {
                return self.placed(&value, &reference.name.into(), &node.span, depth);
            }
            let Some(part) = value
                .text()
                .filter(|_| matches!(value.value, Value::Str(_) | Value::Int(_)))
            else {
                let message = format!(
                    "`{}` is {}, but only a string or an integer can go inside a string",
                    reference.name,
                    value.kind()
                );
                self.errors.push(
                    node.finding(Rule::VariableInvalid, message)
                        .with_related(&value.span, "set here")
                        .with_help("quote the value where it is set"),
                );
                continue;
            };
            // Names are replaced in turn, so a later one also hits text that an earlier one brought in.
            for form in [
                format!("(({}))", reference.name),
                format!("((!{}))", reference.name),
            ] {
                self.weight +=
                    text.matches(&form).count().saturating_mul(part.len()) / limits::BYTES_PER_NODE;
                self.spend(node, depth)?;
                text = text.replace(&form, &part);
            }
            parts.push(Filling {
                name: reference.name.into(),
                value,
            });
        }
        let mut origin = None;
        if !parts.is_empty() {
            origin = Some(Arc::new(Origin::Text {
                written: written.into(),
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

    /// A copy of a variable's value in which every node stands at `span` and remembers where it came from.
    fn placed(
        &mut self,
        value: &Node,
        variable: &Arc<str>,
        span: &Span,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let origin = Some(Arc::new(Origin::Whole(Filling {
            name: Arc::clone(variable),
            value: value.clone(),
        })));
        let node = Node {
            value: value.value.clone(),
            span: span.clone(),
            origin,
        };
        self.spend(&node, depth)?;
        let mut inner = |child: &Node| self.placed(child, variable, span, depth + 1);
        Ok(match &value.value {
            Value::List(items) => {
                node.with_value(items.iter().map(inner).collect::<Result<Vec<_>, _>>()?)
            }
            Value::Map(map) => node.with_value(
                map.iter()
                    .map(|(key, value)| Ok((inner(key)?, inner(value)?)))
                    .collect::<Result<Map, Diagnostic>>()?,
            ),
            _ => node,
        })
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
        let mut path =
            Pointer::parse(&reference.name[reference.variable().len()..].replace('.', "/"))
                .map_err(|why| {
                    Diagnostic::new(
                        Rule::VariableInvalid,
                        span,
                        format!("{subject} is invalid: {why}"),
                    )
                })?;
        let found = patch::find(&value, &path).or_else(|_| {
            for segment in &mut path.segments {
                if let Step::Index(index) = segment.step {
                    segment.step = Step::Key(index.to_string());
                }
            }
            patch::find(&value, &path)
        });
        Ok(found
            .map_err(|misfit| {
                self.errors
                    .push(misfit.explain(Rule::VariableInvalid, span, &subject, &path))
            })
            .ok())
    }

    fn variable(
        &mut self,
        name: &str,
        span: &Span,
        depth: usize,
    ) -> Result<Option<Node>, Diagnostic> {
        if let Some(known) = self.asked.get(name) {
            return Ok(known.clone());
        }
        let mut blocked = false;
        if let Some(&declaration) = self.declared.get(name) {
            if !self.resolving.insert(&declaration.name) {
                return Err(Diagnostic::new(
                    Rule::VariableInvalid,
                    span,
                    format!("the options of `{name}` lead back to `{name}` itself"),
                ));
            }
            let options = self.node(&declaration.options, depth + 1)?;
            self.resolving.remove(name);
            // While its options are unknown, the bosh CLI leaves a variable alone, even a given one.
            blocked = !options.unknowns().is_empty();
            if !blocked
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
            }
        }
        let value = self.variables.get(name).cloned();
        if value.is_none() && !blocked {
            self.missing.insert(name.to_owned(), span.clone());
        }
        Ok(self
            .asked
            .entry(name.to_owned())
            .or_insert(value.filter(|_| !blocked))
            .clone())
    }
}
