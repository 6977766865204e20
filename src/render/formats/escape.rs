//! Writes a value so that the reader of its destination gets it back as it was.

use std::borrow::Cow;

use crate::yaml::{Node, Value};

/// The syntax of a rendered file, told by its destination.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Ini,
    Json,
    Yaml,
    Shell,
    Text,
}

impl Syntax {
    pub fn of(destination: &str) -> Self {
        match std::path::Path::new(destination)
            .extension()
            .and_then(|extension| extension.to_str())
        {
            Some("ini") => Self::Ini,
            Some("json") => Self::Json,
            Some("yml" | "yaml") => Self::Yaml,
            Some("sh" | "bash") => Self::Shell,
            None if destination.starts_with("bin/") => Self::Shell,
            _ => Self::Text,
        }
    }

    /// The error says why this syntax cannot hold the value.
    pub fn escape(self, value: &Node) -> Result<String, String> {
        match self {
            // Azure reads its JSON as YAML.
            Self::Json => Ok(fit_for_yaml(&format!("{:#}", value.to_json()))),
            Self::Yaml => Ok(yaml_flow(value)),
            Self::Ini => ini(&text(value)?),
            Self::Shell => shlex::try_quote(&text(value)?)
                .map(String::from)
                .map_err(|_| "a shell script cannot hold a NUL".to_owned()),
            Self::Text => text(value).map(String::from),
        }
    }
}

fn text(value: &Node) -> Result<Cow<'_, str>, String> {
    value
        .text()
        .ok_or_else(|| format!("cannot write {} as text", value.kind()))
}

/// Adds quotes only if gcfg would misread the bare text, since kubo writes values bare.
fn ini(text: &str) -> Result<String, String> {
    let is_safe = !text.contains(['"', '\\', '#', ';', '\n', '\r', '\0'])
        && text.trim_matches([' ', '\t']) == text;
    if is_safe {
        Ok(text.to_owned())
    } else {
        ini_quoted(text)
    }
}

pub fn ini_quoted(text: &str) -> Result<String, String> {
    if text.contains(['\r', '\0']) {
        return Err("an ini file cannot hold a carriage return or a NUL".to_owned());
    }
    Ok(format!(
        "\"{}\"",
        text.replace('\\', r"\\")
            .replace('"', r#"\""#)
            .replace('\n', r"\n")
            .replace('\t', r"\t")
    ))
}

/// JSON on one line.
fn yaml_flow(value: &Node) -> String {
    if let Value::Float(_) = value.value {
        return value.key_text().into_owned();
    }
    fit_for_yaml(&value.to_json().to_string())
}

/// JSON is valid YAML, once the characters that YAML forbids or takes for line breaks are escaped.
fn fit_for_yaml(json: &str) -> String {
    let mut flow = String::new();
    for c in json.chars() {
        if yaml_misreads(c) {
            flow.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            flow.push(c);
        }
    }
    flow
}

fn yaml_misreads(c: char) -> bool {
    matches!(
        c,
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    )
}
