//! YAML as BOSH reads and writes it, in one tree with a span on each key and value.

mod deserialize;
mod documents;
pub mod edit;
pub mod fragment;
pub mod go;
mod go_refusals;
mod json;
pub mod key_name;
pub mod key_order;
pub mod libyaml;
mod merge;
mod node;
mod origin;
pub mod psych;
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod verbatim;
mod write;

use std::path::Path;
use std::sync::Arc;

use regex::Regex;

pub use deserialize::{load_typed, parse_typed};
pub use documents::Documents;
pub use node::Node;
pub use origin::{Filling, Origin};
pub use read::{Dialect, parse, parse_stream, too_deep, too_many_nodes};
pub use syntax::check_syntax;
pub use value::{Map, Value};
pub use write::to_string;

use crate::base::files;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Error, Rule};

/// Compiles a pattern that is written in this crate.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the crate's own patterns are valid")
}

pub fn decode(name: &str, bytes: &[u8], exposure: Exposure) -> Result<Arc<Source>, Diagnostic> {
    Source::decode(name, bytes, exposure).map_err(|span| {
        let message = "the file is not UTF-8, nor UTF-16 with a byte order mark";
        Diagnostic::new(Rule::YamlSyntax, &span, message).with_help("save it as UTF-8")
    })
}

pub fn read_source(path: &Path, exposure: Exposure) -> Result<Arc<Source>, Error> {
    let bytes = files::read_file(path).map_err(|cause| Error::reading(path, &cause))?;
    Ok(decode(&path.to_string_lossy(), &bytes, exposure)?)
}

/// Reads a manifest, an ops file or a config as the bosh CLI does.
pub fn load(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
    let source = read_source(path, Exposure::Masked)?;
    Ok(parse(&source, Dialect::Go, warnings)?)
}
