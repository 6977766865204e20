//! YAML as BOSH reads and writes it, in one tree with a span on each key and value.

mod documents;
pub mod go;
pub mod key_order;
pub mod libyaml;
mod node;
mod origin;
pub mod psych;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::de::DeserializeOwned;

pub use documents::Documents;
pub use node::{Map, Node, Value};
pub use origin::{Filling, Origin};
pub use read::{Dialect, check_syntax, parse, too_deep, too_many_nodes};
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
        Diagnostic::new(
            Rule::YamlSyntax,
            &span,
            "the file is not UTF-8, nor UTF-16 with a byte order mark",
        )
        .with_help("save it as UTF-8")
    })
}

pub fn read_source(path: &Path, exposure: Exposure) -> Result<Arc<Source>, Error> {
    let bytes = files::read_file(path).map_err(|cause| Error::reading(path, &cause))?;
    Ok(decode(&path.to_string_lossy(), &bytes, exposure)?)
}

/// Reads a manifest, an ops file or a config as the bosh CLI does.
pub fn load(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
    Ok(parse(
        &read_source(path, Exposure::Masked)?,
        Dialect::Go,
        warnings,
    )?)
}

/// Reads one of jobsmith's own file formats, as a struct and as a tree for the free-form parts.
/// `version` is the newest that the file's own `version` may be.
pub fn load_typed<T: DeserializeOwned>(path: &Path, version: i128) -> Result<(T, Node), Error> {
    // serde quotes the value that it did not expect, which may be a secret.
    static QUOTED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)(invalid (?:type|value): [a-z ]*[a-z]) ["`].*["`](, expected)"#)
    });
    let source = read_source(path, Exposure::Masked)?;
    let tree = parse(&source, Dialect::Go, &mut Vec::new())?;
    if let Some(stated) = tree.get("version").filter(|stated| {
        !stated
            .as_int()
            .is_some_and(|stated| (1..=version).contains(&stated))
    }) {
        let finding = stated.finding(
            Rule::FileInvalid,
            format!("this jobsmith reads the format up to version {version}"),
        );
        return Err(finding.with_help("upgrade jobsmith").into());
    }
    let typed = serde_yaml::from_str(&source.text).map_err(|error| {
        let at = error.location().map_or(0, |place| place.index());
        let message = error.to_string();
        let message = message
            .rsplit_once(" at line ")
            .map_or(message.as_str(), |(cause, _)| cause);
        Diagnostic::new(
            Rule::FileInvalid,
            &source.span(at..at),
            QUOTED_VALUE.replace(message, "$1$2"),
        )
    })?;
    Ok((typed, tree))
}
