//! What `--json` makes of the output of `interpolate`, byte for byte as the bosh CLI writes it.

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use super::Exit;
use crate::diagnostic::Error;

/// Go's JSON encoder escapes these too.
const ESCAPED: [char; 5] = ['<', '>', '&', '\u{2028}', '\u{2029}'];

pub fn success(output: &[u8]) -> String {
    let block = String::from_utf8_lossy(output);
    to_go_json(&json!({"Tables": null, "Blocks": [block], "Lines": ["Succeeded"]}))
}

pub fn failure(error: &Error) -> String {
    let status = format!("Exit code {}", Exit::of(error) as u8);
    to_go_json(&json!({"Tables": null, "Blocks": null, "Lines": [error.to_string(), status]}))
}

fn to_go_json(envelope: &Value) -> String {
    let mut bytes = Vec::new();
    let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    "));
    envelope
        .serialize(&mut writer)
        .expect("JSON can be written to memory");
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    for c in ESCAPED {
        text = text.replace(c, &format!("\\u{:04x}", u32::from(c)));
    }
    text
}
