//! Reads a tree as a reader does: finds each key, and gives each value its type.

mod from_ini;
mod from_yaml;

use std::collections::HashMap;

use serde_json::Value as Json;

use super::data::{KeySchema, Reader, Syntax};
use super::{Fault, FaultKind, Readers, names};
use crate::yaml::Node;

/// A path with the names that the reader's data file has.
pub type Path = Vec<String>;

/// A file as its reader gets it.
#[derive(Default)]
pub struct Config {
    /// Without unknown keys, nulls and empty text. An unknown value is some text.
    pub json: Json,
    pub places: HashMap<Path, Place>,
    /// The values that are placeholders, or of the wrong type.
    pub unknowns: Vec<Path>,
    /// A key, or a whole section, is unknown.
    pub is_partial: bool,
}

/// Where a part of the config is written.
pub struct Place {
    pub keys: Vec<Node>,
    pub at: Node,
}

struct Builder<'a> {
    readers: &'a Readers,
    reader: &'static Reader,
    config: Config,
    faults: Vec<Fault>,
}

pub fn read(readers: &Readers, reader: &'static Reader, tree: &Node) -> (Config, Vec<Fault>) {
    let mut builder = Builder {
        readers,
        reader,
        config: Config::default(),
        faults: Vec::new(),
    };
    builder.record(&[], &[], tree);
    builder.config.json = match readers.syntax {
        Syntax::Ini => builder.ini(tree),
        Syntax::Yaml => builder.yaml(tree),
    };
    (builder.config, builder.faults)
}

impl Builder<'_> {
    fn record(&mut self, path: &[String], keys: &[Node], at: &Node) {
        let place = Place {
            keys: keys.to_vec(),
            at: at.clone(),
        };
        self.config.places.insert(path.to_vec(), place);
    }

    /// The value counts as set, and no check may look at it.
    fn unknown_value(&mut self, path: &[String]) -> Option<Json> {
        self.config.unknowns.push(path.to_vec());
        Some("unknown".into())
    }

    fn is_removed(&self, schema: &KeySchema) -> bool {
        schema.removed.is_some() && !self.readers.may_be_old()
    }

    /// The reader drops an optional section that is faulty, and starts.
    fn report_wrong_type(&mut self, keys: &[Node], at: &Node, wanted: &str, is_optional: bool) {
        let (kind, help) = if is_optional {
            (
                FaultKind::Misread,
                "correct it: the reader drops the whole section",
            )
        } else {
            (
                FaultKind::Malformed,
                "correct it: the reader refuses the whole file",
            )
        };
        let fault = Fault::new(kind, keys, at, format!("must be {wanted}"));
        self.faults.push(fault.with_help(help));
    }

    fn report_unknown(&mut self, unknown: &names::Unknown<'_>) {
        self.faults.extend(unknown.fault(self.reader));
    }
}

fn below(path: &[String], step: impl ToString) -> Path {
    [path, &[step.to_string()]].concat()
}

/// What a value of this Go type must be.
fn integer_phrase(format: Option<&str>) -> String {
    let format = format.unwrap_or("int");
    let sign = if format.starts_with('u') {
        " without a sign"
    } else {
        ""
    };
    match format.trim_start_matches(char::is_alphabetic) {
        "" | "64" => format!("an integer{sign}"),
        bits => format!("an integer of {bits} bits{sign}"),
    }
}
