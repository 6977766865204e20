//! Writes a tree as the bosh CLI does: sorted keys, no anchors, go-yaml's choice of quotes.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::libyaml::{Emitter, Style};
use super::{Node, Value, go, key_order};

const BASE64_LINE: usize = 70;

pub fn to_string(node: &Node) -> String {
    let mut emitter = Emitter::new();
    emit(&mut emitter, node);
    emitter.finish()
}

fn emit(emitter: &mut Emitter, node: &Node) {
    match &node.value {
        Value::List(items) => emitter.list(|emitter| {
            for item in items.iter() {
                emit(emitter, item);
            }
        }),
        Value::Map(map) => emitter.map(|emitter| {
            for (key, value) in key_order::sorted(map) {
                emit(emitter, key);
                emit(emitter, value);
            }
        }),
        Value::Str(text) | Value::Symbol(text) | Value::Unknown(text) => {
            emitter.scalar(text, style_of(text), None)
        }
        Value::Bytes(bytes) => {
            let mut text = BASE64_STANDARD.encode(bytes);
            let mut style = Style::Plain;
            if text.len() >= BASE64_LINE {
                style = Style::Literal;
                text = text
                    .as_bytes()
                    .chunks(BASE64_LINE)
                    .map(|line| String::from_utf8_lossy(line) + "\n")
                    .collect();
            }
            emitter.scalar(&text, style, Some(c"tag:yaml.org,2002:binary"));
        }
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
            emitter.scalar(&node.key_text(), Style::Plain, None)
        }
    }
}

fn style_of(text: &str) -> Style {
    if text.contains('\n') {
        Style::Literal
    } else if go::needs_quotes(text) {
        Style::Quoted
    } else {
        Style::Plain
    }
}
