//! What Ruby sends back: one frame for each template on each instance, in order.
//!
//! A frame is `=` (the same as this template gave last time), or `+`, two little-endian 32-bit
//! lengths, that many bytes of JSON notes (none if there is nothing to note), and that many bytes
//! of output.

use std::collections::BTreeMap;
use std::io::{self, Read};

use serde::Deserialize;

use crate::base::files;
use crate::base::limits;
use crate::diagnostic::Rule;
use crate::render::{Branch, Failure, Literal, Outcome};
use crate::yaml::Node;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Notes {
    unknown_read: Option<String>,
    unresolved: Option<String>,
    used_addresses: bool,
    used_az_numbers: bool,
    failure: Option<FailureNotes>,
    missed_branches: Option<Vec<Branch>>,
    choices: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct FailureNotes {
    rule: String,
    message: String,
    raised: bool,
    line: Option<usize>,
    property: Option<String>,
    link: Option<String>,
    reads: Vec<String>,
    link_read: Option<(String, String)>,
    wanted: Option<String>,
    #[serde(default)]
    literals: Vec<Literal>,
}

impl From<FailureNotes> for Failure {
    fn from(notes: FailureNotes) -> Self {
        Self {
            rule: Rule::named(&notes.rule).unwrap_or(Rule::TemplateFailed),
            message: notes.message,
            is_own_wording: !notes.raised,
            line: notes.line,
            property: notes.property,
            link: notes.link,
            reads: notes.reads,
            link_read: notes.link_read,
            wanted: notes.wanted,
            literals: notes.literals,
        }
    }
}

/// `None` for a repeat.
pub fn read_frame(reader: &mut impl Read) -> io::Result<Option<Outcome>> {
    match read_array(reader)? {
        [b'='] => return Ok(None),
        [b'+'] => {}
        _ => return Err(io::ErrorKind::InvalidData.into()),
    }
    let lengths = [
        u32::from_le_bytes(read_array(reader)?),
        u32::from_le_bytes(read_array(reader)?),
    ];
    if lengths
        .iter()
        .any(|&length| u64::from(length) > limits::FILE_BYTES)
    {
        return Err(files::too_large(limits::FILE_BYTES));
    }
    let [mut notes, mut content] = lengths.map(|length| vec![0; length as usize]);
    reader.read_exact(&mut notes)?;
    reader.read_exact(&mut content)?;
    let notes: Notes = if notes.is_empty() {
        Notes::default()
    } else {
        serde_json::from_slice(&notes)?
    };
    let failure = notes.failure.map(Failure::from);
    let choices = notes.choices.into_iter();
    Ok(Some(Outcome {
        choices: choices
            .map(|(text, value)| (text, Node::from_json(&value)))
            .collect(),
        content: failure.is_none().then(|| content.into()),
        failure,
        unknown_read: notes.unknown_read.or(notes.unresolved.clone()),
        unresolved: notes.unresolved,
        used_addresses: notes.used_addresses,
        used_az_numbers: notes.used_az_numbers,
        identities: Vec::new(),
        missed_branches: notes.missed_branches,
    }))
}

fn read_array<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}
