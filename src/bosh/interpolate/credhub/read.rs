//! Reads what `credhub export` writes, as YAML or as JSON.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Rule};
use crate::yaml::{self, Dialect, Documents, Map, Node, Value};

const FORM: &str = "`credhub export` writes `credentials`, a list of `name`, `type` and `value`";

/// Matches what a JSON string may hold and a YAML string may not: a surrogate pair, or a character
/// that YAML refuses or takes for a line break. `\\` is matched so that its second half starts no
/// escape.
static JSON_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(concat!(
        r"\\\\|\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})",
        r"|[\x7f-\x9f\u2028\u2029\ufffe\uffff]",
    ))
});

pub struct Export {
    /// The start of the file.
    pub span: Span,
    pub credentials: Vec<Credential>,
}

pub struct Credential {
    /// Absolute, and spelt as in the file.
    pub name: String,
    /// The place of the name.
    pub span: Span,
    pub kind: Kind,
    pub value: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A `password` or a `value`.
    Text,
    Certificate,
    Rsa,
    Ssh,
    User,
    /// Also a type that a later CredHub may add.
    Json,
}

impl Export {
    pub fn load(
        path: &Path,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Error> {
        let mut found = Vec::new();
        let root = tree(path, documents, &mut found).map_err(as_invalid_file)?;
        let export = Self::of(&root)?;
        // A duplicate-key warning names the key, which may be secret if it is inside a value.
        found.retain(|warning| warning.kind() != Rule::DuplicateKey || is_about_the_list(warning));
        warnings.extend(found);
        Ok(export)
    }

    pub fn of(root: &Node) -> Result<Self, Diagnostic> {
        let Some(list) = field(root, "credentials") else {
            let message = "this is no CredHub export: it has no `credentials`";
            return Err(invalid(root, message));
        };
        if list.as_list().is_none() && !list.is_null() {
            let message = format!("`credentials` must be a list, not {}", list.kind());
            return Err(invalid(list, &message));
        }
        let credentials = list.items().iter().map(Credential::of);
        Ok(Self {
            span: root.span.clone(),
            credentials: credentials.collect::<Result<_, _>>()?,
        })
    }
}

impl Credential {
    fn of(entry: &Node) -> Result<Self, Diagnostic> {
        if entry.as_map().is_none() {
            let message = format!("a credential must be a map, not {}", entry.kind());
            return Err(invalid(entry, &message));
        }
        let name = text_field(entry, "name")?;
        let kind = Kind::named(&text_field(entry, "type")?.key_text());
        let value = required(entry, "value")?;
        // CredHub adds the leading slash if a name lacks it.
        let written = name.key_text();
        Ok(Self {
            name: format!("/{}", written.strip_prefix('/').unwrap_or(&written)),
            span: name.span.clone(),
            kind,
            value: kind.typed(value)?,
        })
    }
}

impl Kind {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "password" | "value" => Self::Text,
            "certificate" => Self::Certificate,
            "rsa" => Self::Rsa,
            "ssh" => Self::Ssh,
            "user" => Self::User,
            _ => Self::Json,
        }
    }

    /// The value as CredHub holds it, where only `json` has anything but text.
    fn typed(self, value: &Node) -> Result<Node, Diagnostic> {
        match (self, value.as_map()) {
            (Self::Json, _) => Ok(value.map_scalars(&as_number)),
            (Self::Text, _) if value.is_collection() => Err(wrong_value_type(value, "text")),
            (Self::Text, _) => Ok(as_text(value)),
            (_, None) => Err(wrong_value_type(value, "a map")),
            (_, Some(parts)) => {
                let mut typed = Map::with_capacity(parts.len());
                for (key, part) in parts {
                    typed.insert(key.clone(), as_text(part));
                }
                Ok(value.with_value(typed))
            }
        }
    }
}

fn tree(path: &Path, documents: &Documents, warnings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
    let source = documents.source(path, Exposure::Hidden)?;
    let text = json_as_yaml(&source.text);
    let mut found = Vec::new();
    let tree = if text == source.text {
        documents.vars_file(path, &mut found)?
    } else {
        let source = Source::new(source.name.as_str(), text, Exposure::Hidden);
        yaml::parse(&source, Dialect::GoVars, &mut found)?
    };
    // The bosh CLI never reads an export, so YAML that it would refuse is accepted here.
    found.retain(|finding| finding.kind() != Rule::YamlSyntax);
    warnings.extend(found);
    Ok(tree)
}

/// Escapes what the YAML parser cannot read in JSON. Line numbers and other text stay the same.
pub fn json_as_yaml(text: &str) -> Cow<'_, str> {
    match text.trim_start().strip_prefix('{') {
        Some(rest) if rest.trim_start().starts_with('"') => JSON_ONLY.replace_all(text, escaped),
        _ => text.into(),
    }
}

fn escaped(found: &Captures<'_>) -> String {
    let mut pair = Vec::new();
    for half in found.iter().skip(1).flatten() {
        pair.extend(u16::from_str_radix(half.as_str(), 16));
    }
    let decoded = char::decode_utf16(pair).flatten();
    match decoded.chain(found[0].chars()).next() {
        None | Some('\\') => found[0].to_owned(),
        Some(character) => format!("\\U{:08x}", u32::from(character)),
    }
}

fn as_invalid_file(error: Error) -> Error {
    match error.diagnostics() {
        [fault] if error.kind() == ErrorKind::Invalid && fault.kind() == Rule::YamlSyntax => {
            fault.clone().with_rule(Rule::FileInvalid).into()
        }
        _ => error,
    }
}

/// Two exports that were joined into one file have the list twice.
fn is_about_the_list(warning: &Diagnostic) -> bool {
    warning.span().text() == "credentials"
}

/// JSON has `Name` where YAML has `name`.
fn field<'a>(map: &'a Node, name: &str) -> Option<&'a Node> {
    let mut entries = map.entries();
    let (_, value) = entries.find(|(key, _)| key.key_text().eq_ignore_ascii_case(name))?;
    Some(value)
}

fn required<'a>(entry: &'a Node, name: &str) -> Result<&'a Node, Diagnostic> {
    match field(entry, name) {
        Some(value) if !value.is_null() => Ok(value),
        _ => Err(invalid(entry, &format!("this credential has no `{name}`"))),
    }
}

fn text_field<'a>(entry: &'a Node, name: &str) -> Result<&'a Node, Diagnostic> {
    let value = required(entry, name)?;
    if value.as_str().is_none() {
        let message = format!("a credential's `{name}` must be text, not {}", value.kind());
        return Err(invalid(value, &message));
    }
    Ok(value)
}

/// An unquoted `0123` is the text `0123`.
fn as_text(node: &Node) -> Node {
    match node.value {
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
            node.with_value(node.spelling().as_deref())
        }
        _ => node.clone(),
    }
}

/// The credhub CLI writes a million as `1e+06`, which becomes an integer again here. The span is
/// made empty, so that no rule reports the spelling as a retyped value.
fn as_number(node: &Node) -> Node {
    let (Value::Float(number), Some(source)) = (&node.value, node.span.source()) else {
        return node.clone();
    };
    let start = node.span.range().start;
    let place = source.span(start..start);
    if number.fract() == 0.0 && number.abs() < 1e19 {
        return Node::new(*number as i128, &place);
    }
    Node::new(Value::Float(*number), &place)
}

fn wrong_value_type(value: &Node, expected: &str) -> Diagnostic {
    let found = value.kind();
    let message = format!("the `value` of this type of credential must be {expected}, not {found}");
    invalid(value, &message)
}

fn invalid(node: &Node, message: &str) -> Diagnostic {
    node.finding(Rule::FileInvalid, message).with_help(FORM)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    fn value_of(kind: &str, value: &str) -> Node {
        let text = format!("credentials: [{{name: /a, type: {kind}, value: {value}}}]");
        let mut export = Export::of(&parse(&text)).unwrap();
        export.credentials.remove(0).value
    }

    #[test]
    fn only_json_holds_anything_but_text() {
        assert_eq!(value_of("password", "'yes'"), "yes".into());
        assert_eq!(value_of("value", "0123"), "0123".into());
        assert_eq!(
            value_of("user", "{password: 1e3}"),
            parse("password: '1e3'")
        );
        let json = value_of("json", "{a: 1e+06, b: 1.5, c: '1', d: true}");
        assert_eq!(json, parse("{a: 1000000, b: 1.5, c: '1', d: true}"));
        assert_eq!(json.get("a").unwrap().spelling().unwrap(), "1000000");
    }

    #[test]
    fn json_keeps_the_characters_that_yaml_would_refuse_or_fold() {
        let json = "{\"a\": \"\\ud83d\\ude00 \u{85} \u{7f} \\\\ud83d\\\\ude00 \\u003c\\/\"}";
        let expected: serde_json::Value = serde_json::from_str(json).unwrap();
        let read = parse(&json_as_yaml(json));
        assert_eq!(read.get("a").unwrap().as_str(), expected["a"].as_str());
    }
}
