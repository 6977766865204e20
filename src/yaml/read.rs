//! Builds the tree from libyaml's events. It resolves aliases, records spans and enforces limits.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::go_refusals::GoRefusals;
use super::libyaml::{Event, Parser, Style};
use super::merge::MapBuilder;
use super::verbatim::{Pair, Verbatim, WrittenEntry};
use super::{Map, Node, Value, fragment, go, key_name, psych, syntax};
use crate::base::limits;
use crate::base::source::{Exposure, KeyForm, Source, Span};
use crate::diagnostic::{Diagnostic, Rule, Topic};

/// Whose reading of YAML to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The bosh CLI's.
    Go,
    /// The bosh CLI's for a vars file, whose top-level keys stay text: `no: 1` sets `((no))`.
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
    Reader::new(source, dialect, warnings).document()
}

/// Reads every document, as `kubectl` does.
pub fn parse_stream(source: &Arc<Source>) -> Result<Vec<Node>, Diagnostic> {
    let mut warnings = Vec::new();
    let mut reader = Reader::new(source, Dialect::Go, &mut warnings);
    let mut documents = Vec::new();
    while !matches!(reader.next()?.0, Event::StreamEnd) {
        let (event, range) = reader.next()?;
        documents.push(reader.node(event, source.span(range), 0)?);
        reader.next()?;
    }
    Ok(documents)
}

/// Reads as [`Dialect::Go`], and also returns the spellings and merges that the tree loses.
pub fn parse_verbatim(
    source: &Arc<Source>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Node, Verbatim), Diagnostic> {
    let mut reader = Reader::new(source, Dialect::Go, warnings);
    reader.verbatim = Some(Verbatim::default());
    reader.refusals = None;
    let root = reader.document()?;
    Ok((root, reader.verbatim.unwrap_or_default()))
}

pub fn too_deep(span: &Span) -> Diagnostic {
    let message = format!("nesting is past the limit of {} levels", limits::DEPTH);
    Diagnostic::new(Rule::LimitExceeded, span, message)
}

pub fn too_many_nodes(span: &Span) -> Diagnostic {
    let message = format!(
        "with aliases and variables expanded, the document is past the limit of {} nodes",
        limits::NODES
    );
    Diagnostic::new(Rule::LimitExceeded, span, message)
}

/// The node that an anchor names, and what each alias of it counts towards the limits.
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
    /// The offset past the last thing read that is no blank line or comment.
    content_end: usize,
    verbatim: Option<Verbatim>,
    /// In a vars file, the variable whose value is being read, if its name may be shown.
    variable: Option<Node>,
    /// None for a file that the bosh CLI never reads.
    refusals: Option<GoRefusals>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>, dialect: Dialect, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            source,
            parser: Parser::new(&source.text),
            dialect,
            anchors: BTreeMap::new(),
            weight: 0,
            deepest: 0,
            content_end: 0,
            verbatim: None,
            variable: None,
            refusals: (dialect != Dialect::Psych).then(GoRefusals::default),
            warnings,
        }
    }

    fn document(&mut self) -> Result<Node, Diagnostic> {
        if matches!(self.next()?.0, Event::StreamEnd) {
            return Ok(Node::new(Value::Null, &self.source.span(0..0)));
        }
        let (event, range) = self.next()?;
        let root = self.node(event, self.source.span(range), 0)?;
        let (_, end) = self.next()?;
        self.warn_of_ignored_text(end.end);
        Ok(root)
    }

    fn next(&mut self) -> Result<(Event, Range<usize>), Diagnostic> {
        let (event, range) = match self.parser.next_event() {
            Ok(next) => next,
            Err(error) => return Err(syntax::finding(self.source, error)),
        };
        if let Some(refusals) = &mut self.refusals {
            self.warnings
                .extend(refusals.check(self.source, &event, &range));
        }
        let read = self.source.text.as_bytes().get(..range.end);
        let read = read.unwrap_or_default();
        // The event for the end of a block or a missing value has an empty range at the next token,
        // so it is not content. The exception is a missing value right after its `:` or `-`.
        let is_blank_value =
            matches!(event, Event::Scalar { .. }) && matches!(read.last(), Some(b':' | b'-'));
        if !range.is_empty() || is_blank_value {
            self.content_end = read.trim_ascii_end().len();
        }
        Ok((event, range))
    }

    fn node(&mut self, mut event: Event, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let anchor = match &mut event {
            Event::Scalar { anchor, .. }
            | Event::ListStart { anchor }
            | Event::MapStart { anchor } => anchor.take(),
            _ => None,
        };
        if let Some(name) = &anchor {
            self.anchors.insert(name.clone(), None);
        }
        let weight_before = self.weight;
        let deepest_before = mem::replace(&mut self.deepest, depth);
        let node = match event {
            Event::Alias(name) => self.alias(&name, &span, depth)?,
            Event::Scalar {
                text, style, tag, ..
            } => {
                let value = self.scalar(&text, style, tag.as_deref(), &span)?;
                if tag.is_some()
                    && let Some(verbatim) = &mut self.verbatim
                {
                    verbatim.tagged.insert(span.range().start, text);
                }
                self.finish_node(value, &span)
            }
            Event::ListStart { .. } => {
                let items = self.list(&span, depth + 1)?;
                self.finish_node(items.into(), &span)
            }
            _ => {
                let map = self.map(&span, depth + 1)?;
                self.finish_node(map.into(), &span)
            }
        };
        self.weight += node.weight();
        if self.weight > limits::NODES {
            return Err(too_many_nodes(&span));
        }
        // If a child node reused this anchor's name, the child's anchor is the later one and wins.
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

    /// The node that starts at `span`, and whose end has just been read.
    fn finish_node(&self, value: Value, span: &Span) -> Node {
        Node {
            value,
            span: span.clone().ending_at(self.content_end),
            origin: None,
        }
    }

    fn descend_to(&mut self, depth: usize, span: &Span) -> Result<(), Diagnostic> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::DEPTH {
            return Err(too_deep(span));
        }
        Ok(())
    }

    fn alias(&mut self, name: &str, span: &Span, depth: usize) -> Result<Node, Diagnostic> {
        let Some(slot) = self.anchors.get(name) else {
            // The name stays out of the message: it may be a password that starts with `*`.
            let message = "this alias has no anchor before it";
            return Err(Diagnostic::new(Rule::YamlSyntax, span, message)
                .with_help("define the anchor first, or quote a value that starts with `*`")
                .suggesting(name, self.anchors.keys().map(String::as_str)));
        };
        let Some(anchored) = slot else {
            let message = format!("anchor `{name}` holds its own alias");
            return Err(Diagnostic::new(Rule::YamlSyntax, span, message));
        };
        let node = anchored.node.through_alias(span);
        self.weight += anchored.weight;
        self.descend_to(depth + anchored.height, span)?;
        Ok(node)
    }

    fn scalar(
        &self,
        text: &str,
        style: Style,
        tag: Option<&str>,
        span: &Span,
    ) -> Result<Value, Diagnostic> {
        if let Some(tag) = tag {
            return go::tagged(tag, text).map_err(|kind| {
                let message = format!("the tag asks for {kind}, which this is not");
                Diagnostic::new(Rule::YamlSyntax, span, message)
            });
        }
        if style != Style::Plain {
            return Ok(text.into());
        }
        if self.dialect != Dialect::Psych {
            return Ok(go::plain(text));
        }
        if psych::is_date(text) {
            let message = "the Director refuses an unquoted date in a job spec";
            return Err(Diagnostic::new(Rule::YamlSyntax, span, message).with_help("quote it"));
        }
        Ok(psych::plain(text))
    }

    fn list(&mut self, span: &Span, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        self.descend_to(depth, span)?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::CollectionEnd, _) => return Ok(items),
                (event, range) => items.push(self.node(event, self.source.span(range), depth)?),
            }
        }
    }

    fn map(&mut self, span: &Span, depth: usize) -> Result<Map, Diagnostic> {
        self.descend_to(depth, span)?;
        let mut builder = MapBuilder::default();
        let mut written = Vec::new();
        let mut has_merge = false;
        loop {
            let (event, range) = self.next()?;
            if matches!(event, Event::CollectionEnd) {
                break;
            }
            let is_merge = is_merge_key(&event);
            let key = self.key(event, range, depth)?;
            let value = self.value_of(&key, depth)?;
            let pair = Pair { key, value };
            if is_merge {
                has_merge = true;
                builder.merge(&pair)?;
                written.push(WrittenEntry::Merge(pair.value));
                continue;
            }
            if self.verbatim.is_some() {
                written.push(WrittenEntry::Pair(pair.clone()));
            }
            if let Some((key, dropped)) = builder.add(pair) {
                self.warn_of_duplicate(key, &dropped, depth);
            }
        }
        if let Some(verbatim) = &mut self.verbatim
            && (has_merge || written.len() > builder.map.len())
        {
            verbatim.maps.insert(span.range().start, written);
        }
        Ok(builder.map)
    }

    fn key(&mut self, event: Event, range: Range<usize>, depth: usize) -> Result<Node, Diagnostic> {
        let form = fragment::key_form(&self.source.text, &range);
        let key = self.node(event, self.source.span(range).of_key(form), depth)?;
        if key.is_collection() {
            let message = format!("{} cannot be a map key", key.kind());
            return Err(key
                .finding(Rule::YamlSyntax, message)
                .with_help("quote a value that starts with `{` or `[`"));
        }
        if depth == 1
            && self.dialect == Dialect::GoVars
            && let Some(name) = key.spelling()
        {
            return Ok(key.with_value(name.as_ref()));
        }
        Ok(key)
    }

    fn value_of(&mut self, key: &Node, depth: usize) -> Result<Node, Diagnostic> {
        let (event, range) = self.next()?;
        if depth == 1 && self.dialect == Dialect::GoVars {
            let is_shown = key.span.key_form() == Some(KeyForm::Ordinary);
            self.variable = is_shown.then(|| key.clone());
        }
        self.node(event, self.source.span(range), depth)
    }

    fn warn_of_duplicate(&mut self, key: &Node, dropped: &Node, depth: usize) {
        // A key inside a variable's value is a part of that value, so the warning must not name it.
        let is_in_value = match self.dialect {
            Dialect::GoVars => depth > 1,
            _ => self.source.exposure == Exposure::Hidden,
        };
        let name = if !is_in_value || key_name::is_credential_part(&key.key_text()) {
            key_name::phrase(key)
        } else if let Some(variable) = &self.variable {
            format!("a key of `(({}))`", variable.key_text())
        } else {
            "this key".to_owned()
        };
        let message = format!("{name} is given twice, and only this one counts");
        let mut warning = key
            .finding(Rule::DuplicateKey, message)
            .with_related(&dropped.span, "this one is dropped")
            .with_help("merge the two, or delete one");
        // The default topic, the key's path, names it too. A vars file's paths end at the variable.
        if is_in_value
            && self.dialect != Dialect::GoVars
            && let Some(file) = Path::new(&self.source.name).file_name()
        {
            warning = warning.about(Topic::Path(format!("{}#", file.display())));
        }
        self.warnings.push(warning);
    }

    fn warn_of_ignored_text(&mut self, end: usize) {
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

fn is_merge_key(event: &Event) -> bool {
    let Event::Scalar {
        text, style, tag, ..
    } = event
    else {
        return false;
    };
    text == "<<"
        && match tag {
            Some(tag) => tag == "tag:yaml.org,2002:merge",
            None => *style == Style::Plain,
        }
}
