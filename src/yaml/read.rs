//! Builds the tree from libyaml's events: anchors, merge keys and limits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use indexmap::map::MutableKeys;

use super::libyaml::{Event, Parser, Style, SyntaxError};
use super::{Map, Node, Value, go, psych};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::diagnostic::{Diagnostic, Rule};

/// Whose reading of YAML to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The bosh CLI's.
    Go,
    /// The bosh CLI's for a vars file, whose top-level keys are names as written.
    GoVars,
    /// The Director's, for job specs.
    Psych,
}

/// Reads the first document. What BOSH would silently drop is added to `warnings`.
pub fn parse(
    source: &Arc<Source>,
    dialect: Dialect,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Node, Diagnostic> {
    let mut reader = Reader {
        source,
        parser: Parser::new(&source.text),
        dialect,
        anchors: BTreeMap::new(),
        weight: 0,
        deepest: 0,
        warnings,
    };
    if matches!(reader.next()?.0, Event::StreamEnd) {
        return Ok(Node::new(Value::Null, &source.span(0..0)));
    }
    let (event, range) = reader.next()?;
    let root = reader.node(event, range, 0)?;
    let (_, end) = reader.next()?;
    reader.warn_of_the_rest(end.end);
    Ok(root)
}

/// Reads every document, only to find a syntax error.
pub fn check_syntax(text: &str) -> Result<(), SyntaxError> {
    let mut parser = Parser::new(text);
    let mut depth = 0;
    // libyaml slows down with depth, and past the limit there is nothing left to learn.
    while depth <= limits::DEPTH {
        match parser.next_event()?.0 {
            Event::StreamEnd => break,
            Event::ListStart { .. } | Event::MapStart { .. } => depth += 1,
            Event::CollectionEnd => depth -= 1,
            _ => {}
        }
    }
    Ok(())
}

pub fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::new(
        Rule::LimitExceeded,
        span,
        format!("nesting is past the limit of {} levels", limits::DEPTH),
    )
}

pub fn too_many_nodes(span: &Span) -> Diagnostic {
    let message = format!(
        "with aliases and variables expanded, the document is past the limit of {} nodes",
        limits::NODES
    );
    Diagnostic::new(Rule::LimitExceeded, span, message)
}

struct Anchored {
    node: Node,
    weight: usize,
    height: usize,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    parser: Parser<'a>,
    dialect: Dialect,
    /// `None` while the anchored node is still being read.
    anchors: BTreeMap<String, Option<Anchored>>,
    weight: usize,
    deepest: usize,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Range<usize>), Diagnostic> {
        self.parser.next_event().map_err(|error| {
            let span = self.source.span(error.offset..error.offset);
            let finding = Diagnostic::new(Rule::YamlSyntax, &span, error.problem).with_help(match span.line_text() {
                line if line.starts_with('\t') => "indent with spaces, not tabs",
                line if line.starts_with("```") => "remove the Markdown fence",
                _ if self.source.text.contains(":\u{a0}") => {
                    "a colon in this file is followed by a no-break space: use a plain one"
                }
                line if line.contains('\0') => "save the file as UTF-8, or as UTF-16 with a byte order mark",
                _ => "check the indentation, and quote a value that starts with a sign or holds `: `",
            });
            match error.context {
                Some((context, at)) if at != error.offset => finding.with_related(&self.source.span(at..at), context),
                _ => finding,
            }
        })
    }

    fn node(
        &mut self,
        mut event: Event,
        range: Range<usize>,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let span = self.source.span(range);
        let anchor = match &mut event {
            Event::Scalar { anchor, .. }
            | Event::ListStart { anchor }
            | Event::MapStart { anchor } => anchor.take(),
            _ => None,
        };
        if let Some(name) = &anchor {
            self.anchors.insert(name.clone(), None);
        }
        let (weight_before, deepest_before) =
            (self.weight, std::mem::replace(&mut self.deepest, depth));
        let node = match event {
            Event::Alias(name) => self.alias(&name, &span, depth)?,
            Event::Scalar {
                text, style, tag, ..
            } => Node::new(self.scalar(&text, style, tag.as_deref(), &span)?, &span),
            Event::ListStart { .. } => Node::new(self.list(&span, depth + 1)?, &span),
            _ => Node::new(self.map(&span, depth + 1)?, &span),
        };
        self.weight += node.weight();
        if self.weight > limits::NODES {
            return Err(too_many_nodes(&span));
        }
        // An inner anchor of the same name is the later one, and stays.
        if let Some(slot @ None) = anchor.and_then(|name| self.anchors.get_mut(&name)) {
            let weight = self.weight - weight_before - node.weight();
            *slot = Some(Anchored {
                node: node.clone(),
                weight,
                height: self.deepest - depth,
            });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn descend_to(&mut self, depth: usize, span: &Span) -> Result<(), Diagnostic> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::DEPTH {
            Err(too_deep(span))
        } else {
            Ok(())
        }
    }

    fn alias(&mut self, name: &str, span: &Span, depth: usize) -> Result<Node, Diagnostic> {
        match self.anchors.get(name) {
            Some(Some(anchored)) => {
                let (node, height) = (anchored.node.clone(), anchored.height);
                self.weight += anchored.weight;
                self.descend_to(depth + height, span)?;
                Ok(node)
            }
            Some(None) => Err(Diagnostic::new(
                Rule::YamlSyntax,
                span,
                format!("anchor `{name}` holds its own alias"),
            )),
            // The name stays out of the message: it may be an unquoted password that starts with `*`.
            None => {
                Err(
                    Diagnostic::new(Rule::YamlSyntax, span, "this alias has no anchor before it")
                        .with_help("define the anchor first, or quote a value that starts with `*`")
                        .suggesting(name, self.anchors.keys().map(String::as_str)),
                )
            }
        }
    }

    fn scalar(
        &self,
        text: &str,
        style: Style,
        tag: Option<&str>,
        span: &Span,
    ) -> Result<Value, Diagnostic> {
        match (tag, style, self.dialect) {
            (Some(tag), ..) => go::tagged(tag, text).map_err(|kind| {
                Diagnostic::new(
                    Rule::YamlSyntax,
                    span,
                    format!("the tag asks for {kind}, which this is not"),
                )
            }),
            (None, Style::Plain, Dialect::Psych) if psych::is_date(text) => Err(Diagnostic::new(
                Rule::YamlSyntax,
                span,
                "the Director refuses an unquoted date in a job spec",
            )
            .with_help("quote it")),
            (None, Style::Plain, Dialect::Psych) => Ok(psych::plain(text)),
            (None, Style::Plain, _) => Ok(go::plain(text)),
            _ => Ok(text.into()),
        }
    }

    fn list(&mut self, span: &Span, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        self.descend_to(depth, span)?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::CollectionEnd, _) => return Ok(items),
                (event, range) => items.push(self.node(event, range, depth)?),
            }
        }
    }

    fn map(&mut self, span: &Span, depth: usize) -> Result<Map, Diagnostic> {
        self.descend_to(depth, span)?;
        let mut map = Map::new();
        // Overriding a merged key is the point of a merge, and no duplicate.
        let mut merged = IndexSet::new();
        loop {
            let (event, range) = self.next()?;
            let is_merge = match &event {
                Event::CollectionEnd => return Ok(map),
                Event::Scalar {
                    text, style, tag, ..
                } if text == "<<" => tag.as_ref().map_or(*style == Style::Plain, |tag| {
                    tag == "tag:yaml.org,2002:merge"
                }),
                _ => false,
            };
            let key = self.key(event, range, depth)?;
            let (event, range) = self.next()?;
            let value = self.node(event, range, depth)?;
            if is_merge {
                merge(&mut map, &key, &value, &mut merged)?;
            } else if let Some(first) = insert(&mut map, key.clone(), value)
                && !merged.swap_remove(&first)
            {
                self.warn_of_duplicate(&key, &first);
            }
        }
    }

    fn key(&mut self, event: Event, range: Range<usize>, depth: usize) -> Result<Node, Diagnostic> {
        let key = self.node(event, range, depth)?;
        if matches!(key.value, Value::List(_) | Value::Map(_)) {
            return Err(key
                .finding(
                    Rule::YamlSyntax,
                    format!("{} cannot be a map key", key.kind()),
                )
                .with_help("quote a value that starts with `{` or `[`"));
        }
        Ok(match key.spelling() {
            Some(name) if depth == 1 && self.dialect == Dialect::GoVars => {
                key.with_value(name.as_ref())
            }
            _ => key,
        })
    }

    fn warn_of_duplicate(&mut self, key: &Node, first: &Node) {
        let message = format!(
            "`{}` is given twice, and only this one counts",
            key.key_text()
        );
        let finding = key
            .finding(Rule::DuplicateKey, message)
            .with_related(&first.span, "this one is dropped");
        self.warnings
            .push(finding.with_help("merge the two, or delete one"));
    }

    fn warn_of_the_rest(&mut self, end: usize) {
        let at = loop {
            match self.parser.next_event() {
                Ok((Event::StreamEnd, _)) => return,
                Ok((Event::DocumentStart | Event::DocumentEnd, _)) => {}
                Ok((Event::Scalar { .. }, range)) if range.is_empty() => {}
                Ok((_, range)) => break range.start,
                Err(error) => break error.offset.max(end),
            }
        };
        let message =
            "BOSH reads only the first YAML document, so everything from here on is dropped";
        let finding = Diagnostic::new(Rule::IgnoredText, &self.source.span(at..at), message);
        self.warnings.push(
            finding.with_help("remove the `---` before it, or indent it like the lines above"),
        );
    }
}

/// Inserts so that the new key's place counts. Returns the key that it replaced.
fn insert(map: &mut Map, key: Node, value: Node) -> Option<Node> {
    let (index, replaced) = map.insert_full(key.clone(), value);
    replaced
        .and_then(|_| map.get_index_mut2(index))
        .map(|(slot, _)| std::mem::replace(slot, key))
}

/// A merge overwrites the keys above it, and the first map of a list wins.
fn merge(
    map: &mut Map,
    merge_key: &Node,
    value: &Node,
    merged: &mut IndexSet<Node>,
) -> Result<(), Diagnostic> {
    for part in value
        .as_list()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .rev()
    {
        let Some(entries) = part.as_map() else {
            return Err(merge_key.finding(
                Rule::YamlSyntax,
                format!("`<<` merges maps, but this is {}", part.kind()),
            ));
        };
        for (key, value) in entries {
            merged.insert(key.clone());
            insert(map, key.clone(), value.clone());
        }
    }
    Ok(())
}
