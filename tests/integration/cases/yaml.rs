//! Reads YAML 1.1 with the types of PyYAML's `safe_load`, for which the suites were written.
//!
//! serde_yaml follows YAML 1.2, where `yes` and `"yes"` are the same string. A case must fail if
//! jobsmith drops those quotes. jobsmith's own reader is what the cases test, so it cannot judge.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use libyaml_safer::{EventData, Parser, ScalarStyle};
use regex::Regex;

use super::data::Data;

/// The type of a plain scalar is that of the first pattern that matches all of it.
static PLAIN_TYPES: LazyLock<[(&str, Regex); 5]> = LazyLock::new(|| {
    [
        ("null", "| ~ | null | Null | NULL"),
        (
            "bool",
            "yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF",
        ),
        (
            "int",
            r"[-+]? (0b[01_]+ | 0x[0-9a-fA-F_]+ | 0[0-7_]* | [1-9][0-9_]* (:[0-5]?[0-9])*)",
        ),
        (
            "float",
            r"([-+]?[0-9][0-9_]*\.[0-9_]* | \.[0-9][0-9_]*) ([eE][-+][0-9]+)?
              | [-+]?[0-9][0-9_]* (:[0-5]?[0-9])+ \.[0-9_]*
              | [-+]?\.(inf|Inf|INF) | \.(nan|NaN|NAN)",
        ),
        (
            "timestamp",
            r"[0-9]{4}-[0-9]{2}-[0-9]{2}
              | [0-9]{4}-[0-9]{1,2}-[0-9]{1,2} ([Tt]|[\ \t]+) [0-9]{1,2}:[0-9]{2}:[0-9]{2}
                (\.[0-9]*)? ([\ \t]* (Z | [-+][0-9]{1,2}(:[0-9]{2})?))?",
        ),
    ]
    .map(|(name, pattern)| (name, Regex::new(&format!("(?x)^({pattern})$")).unwrap()))
});

/// The data of the only document in `text`, or null if there is none.
pub fn load(text: &str) -> Result<Data, String> {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let mut loader = Loader {
        parser,
        anchors: HashMap::new(),
    };
    let mut document = None;
    loop {
        match loader.next_event()? {
            EventData::StreamEnd => return Ok(document.unwrap_or(Data::Null)),
            EventData::DocumentStart { .. } if document.is_some() => {
                return Err("more than one YAML document".to_owned());
            }
            EventData::DocumentStart { .. } => document = Some(loader.next_node()?),
            _ => {}
        }
    }
}

struct Loader<'a> {
    parser: Parser<&'a [u8]>,
    anchors: HashMap<String, Data>,
}

impl Loader<'_> {
    fn next_event(&mut self) -> Result<EventData, String> {
        match self.parser.parse() {
            Ok(event) => Ok(event.data),
            Err(error) => Err(format!("not YAML: {error}")),
        }
    }

    fn next_node(&mut self) -> Result<Data, String> {
        let event = self.next_event()?;
        self.node(event)
    }

    /// Reads the rest of the node that starts with `event`.
    fn node(&mut self, event: EventData) -> Result<Data, String> {
        let (anchor, data) = match event {
            EventData::Alias { anchor } => {
                let data = self.anchors.get(&anchor).cloned();
                return data.ok_or_else(|| format!("no anchor `{anchor}`"));
            }
            EventData::Scalar {
                anchor,
                tag,
                value,
                style,
                ..
            } => (anchor, scalar(value, tag.as_deref(), style)?),
            EventData::SequenceStart {
                anchor, tag: None, ..
            } => (anchor, self.list()?),
            EventData::MappingStart {
                anchor, tag: None, ..
            } => (anchor, self.map()?),
            other => return Err(format!("unsupported YAML: {other:?}")),
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, data.clone());
        }
        Ok(data)
    }

    fn list(&mut self) -> Result<Data, String> {
        let mut items = Vec::new();
        loop {
            match self.next_event()? {
                EventData::SequenceEnd => return Ok(Data::List(items)),
                event => items.push(self.node(event)?),
            }
        }
    }

    fn map(&mut self) -> Result<Data, String> {
        let mut map = BTreeMap::new();
        loop {
            match self.next_event()? {
                EventData::MappingEnd => return Ok(Data::Map(map)),
                EventData::Scalar {
                    value,
                    style: ScalarStyle::Plain,
                    ..
                } if value == "<<" => merge(&mut map, self.next_node()?)?,
                event => {
                    let key = self.node(event)?;
                    map.insert(key, self.next_node()?);
                }
            }
        }
    }
}

/// Applies `<<`, whose value is a map or a list of maps. Keys that are there already stay.
fn merge(map: &mut BTreeMap<Data, Data>, merged: Data) -> Result<(), String> {
    match merged {
        Data::Map(entries) => {
            for (key, value) in entries {
                map.entry(key).or_insert(value);
            }
        }
        Data::List(items) => {
            for item in items {
                merge(map, item)?;
            }
        }
        other => return Err(format!("cannot merge {other:?}")),
    }
    Ok(())
}

fn scalar(text: String, tag: Option<&str>, style: ScalarStyle) -> Result<Data, String> {
    let type_name = match tag {
        Some(tag) => tag.trim_start_matches("tag:yaml.org,2002:"),
        None if style == ScalarStyle::Plain => plain_type(&text),
        None => "str",
    };
    let data = match type_name {
        "str" => return Ok(Data::Text(text)),
        "timestamp" => return Ok(Data::Timestamp(text)),
        "null" => Some(Data::Null),
        "bool" => match text.to_lowercase().as_str() {
            "yes" | "true" | "on" => Some(Data::Bool(true)),
            "no" | "false" | "off" => Some(Data::Bool(false)),
            _ => None,
        },
        "int" => integer(&text.replace('_', "")).map(Data::Integer),
        "float" => float(&text.replace('_', "").to_lowercase()).map(Data::float),
        "binary" => {
            let encoded: String = text.split_whitespace().collect();
            BASE64_STANDARD.decode(encoded).ok().map(Data::Bytes)
        }
        _ => None,
    };
    data.ok_or_else(|| format!("cannot read {text:?} as `{type_name}`"))
}

fn plain_type(text: &str) -> &'static str {
    for (name, pattern) in PLAIN_TYPES.iter() {
        if pattern.is_match(text) {
            return name;
        }
    }
    "str"
}

fn integer(text: &str) -> Option<i128> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return Some(-integer(magnitude)?);
    }
    let text = text.trim_start_matches('+');
    if let Some((high, low)) = text.rsplit_once(':') {
        return Some(integer(high)? * 60 + low.parse::<i128>().ok()?);
    }
    for (prefix, radix) in [("0b", 2), ("0x", 16), ("0", 8)] {
        if let Some(digits) = text.strip_prefix(prefix)
            && !digits.is_empty()
        {
            return i128::from_str_radix(digits, radix).ok();
        }
    }
    text.parse().ok()
}

fn float(text: &str) -> Option<f64> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return Some(-float(magnitude)?);
    }
    if let Some((high, low)) = text.rsplit_once(':') {
        return Some(float(high)? * 60.0 + float(low)?);
    }
    text.replace(".inf", "inf")
        .replace(".nan", "nan")
        .parse()
        .ok()
}
