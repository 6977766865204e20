//! Turns an ini file into a tree with spans: a map from each header to its keys. That is also the
//! form of the job's `cloud-config` property.

use std::ops::Range;
use std::sync::Arc;

use super::{Fault, FaultKind, placeholders};
use crate::base::source::Source;
use crate::render::formats::gcfg::{self, Line, SyntaxFault};
use crate::yaml::{Map, Node, Value};

/// Quotes that gcfg takes for a part of the value.
const PLAIN_QUOTES: [(char, char); 3] = [('\'', '\''), ('“', '”'), ('‘', '’')];

pub struct Ini {
    /// A header is `Name` or `Name "subsection"`. A repeated key has a list, and a name alone null.
    pub tree: Node,
    pub faults: Vec<Fault>,
    /// The lines that do not parse, since a placeholder stands for some of them.
    pub template_lines: Vec<Node>,
}

impl Ini {
    /// Whether the tree has every line.
    pub fn is_whole(&self) -> bool {
        self.template_lines.is_empty() && !self.faults.iter().any(Fault::is_error)
    }
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    /// None before the first header, and after a faulty one.
    header: Option<Node>,
    sections: Map,
    faults: Vec<Fault>,
    template_lines: Vec<Node>,
}

pub fn read(source: &Arc<Source>) -> Ini {
    let mut builder = Builder {
        source,
        header: None,
        sections: Map::new(),
        faults: Vec::new(),
        template_lines: Vec::new(),
    };
    for line in gcfg::parse(&source.text) {
        match line {
            Line::Header {
                name, subsection, ..
            } => builder.add_header(name, subsection),
            Line::Entry { key, value } => builder.add_entry(key, value),
            Line::Fault { at, key, fault } => builder.add_fault(at, key, fault),
        }
    }
    Ini {
        tree: Node::new(builder.sections, &source.span(0..0)),
        faults: builder.faults,
        template_lines: builder.template_lines,
    }
}

/// The name and the subsection of a header in the tree.
pub fn split_header(header: &str) -> (&str, Option<&str>) {
    match header.split_once(' ') {
        Some((name, rest)) => (name, Some(rest.trim().trim_matches('"'))),
        None => (header, None),
    }
}

impl Builder<'_> {
    fn node(&self, range: Range<usize>) -> Node {
        Node::new(&self.source.text[range.clone()], &self.source.span(range))
    }

    fn add_header(&mut self, name: Range<usize>, subsection: Option<String>) {
        let mut header = self.node(name);
        if let Some(subsection) = subsection {
            header = header.with_value(format!("{} \"{subsection}\"", header.key_text()));
        }
        let body = header.with_value(Map::new());
        self.sections.entry(header.clone()).or_insert(body);
        self.header = Some(header);
    }

    fn add_entry(&mut self, key: Range<usize>, value: Option<gcfg::Value>) {
        let key = self.node(key);
        let Some(header) = self.header.clone() else {
            return;
        };
        let node = match value {
            Some(value) => {
                let node = Node::new(value.text.as_str(), &self.source.span(value.range.clone()));
                if let Some((predicate, help)) =
                    misreading(&value, &self.source.text[value.range.end..])
                {
                    let keys = [header.clone(), key.clone()];
                    let fault = Fault::new(FaultKind::Misread, &keys, &node, predicate);
                    self.faults.push(fault.with_help(help));
                }
                node
            }
            None => key.with_value(Value::Null),
        };
        let body = self.sections[&header].as_map_mut();
        let body = body.expect("a section is a map");
        match body.get_mut(&key) {
            None => _ = body.insert(key, node),
            Some(earlier) => match earlier.as_list_mut() {
                Some(items) => items.push(node),
                None => *earlier = earlier.with_value(vec![earlier.clone(), node]),
            },
        }
    }

    fn add_fault(&mut self, at: Range<usize>, key: Option<Range<usize>>, fault: SyntaxFault) {
        let at = self.node(at);
        let line = at.span.line_text().trim();
        let mut keys = Vec::new();
        if fault.is_in_header() {
            self.header = None;
            keys.extend(key.map(|name| self.node(name)));
        } else if let Some(key) = key.filter(|key| is_assigned(&self.source.text[key.end..])) {
            // Above the first header, an empty one stands for none.
            keys.push(self.header.clone().unwrap_or_else(|| "".into()));
            keys.push(self.node(key));
        }
        if placeholders::is_in(line) && (keys.len() < 2 || !is_fault_of_key(fault)) {
            return self.template_lines.push(at);
        }
        let mut fault =
            Fault::new(FaultKind::Malformed, &keys, &at, fault.problem()).with_help(fault.remedy());
        fault.hides_key = keys.is_empty();
        self.faults.push(fault);
    }
}

/// Whether a name before this text is meant as a key. Any other may be a stray part of a secret.
fn is_assigned(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t']);
    let value = rest.strip_prefix('=').or(rest.strip_prefix(": "));
    value.is_some_and(|value| !value.starts_with(['=', '\r', '\n']) && !value.is_empty())
}

/// No placeholder in the line's value can mend such a fault.
fn is_fault_of_key(fault: SyntaxFault) -> bool {
    use SyntaxFault::{Colon, KeyAboveHeader, UnderscoreOrDot};
    matches!(fault, Colon | KeyAboveHeader | UnderscoreOrDot)
}

/// How gcfg silently gives another value than the one that is written, and the remedy.
fn misreading(value: &gcfg::Value, after: &str) -> Option<(&'static str, &'static str)> {
    let text = value.text.as_str();
    if placeholders::is_in(text) {
        return None;
    }
    // As in `password=#abc`.
    let rest = after
        .strip_prefix(['#', ';'])
        .filter(|_| value.range.is_empty());
    if value.is_cut || rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace())) {
        let predicate = "is cut off at a `#` or `;`, which starts a comment";
        return Some((
            predicate,
            "put the value in double quotes, or a blank before the comment",
        ));
    }
    if value.has_inner_quotes {
        let predicate = "has double quotes inside its value, which the reader drops";
        return Some((
            predicate,
            r#"put the whole value in double quotes, and write \" inside"#,
        ));
    }
    let is_bare = value.range.len() == text.len();
    for (opening, closing) in PLAIN_QUOTES {
        if is_bare
            && text.chars().count() > 1
            && text.starts_with(opening)
            && text.ends_with(closing)
        {
            let predicate = "is in single or curly quotes, which stay a part of the value";
            return Some((predicate, "use straight double quotes, or none"));
        }
    }
    None
}
