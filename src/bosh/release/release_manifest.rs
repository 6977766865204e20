//! A release's manifest: `release.MF` in a tarball, or a version's record under `releases/`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::libyaml::{Event, Parser};
use crate::yaml::{self, Dialect};

/// serde_yaml gives a `String` the scalar's written text and ignores its tag, so that `1.10` stays
/// `1.10`.
#[derive(Clone, Default, Deserialize)]
#[serde(expecting = "a map")]
pub struct ReleaseManifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub commit_hash: Option<String>,
    pub jobs: Option<Vec<Artifact>>,
    packages: Option<Vec<Artifact>>,
    compiled_packages: Option<Vec<Artifact>>,
}

/// A job or a package.
#[derive(Clone, Deserialize)]
#[serde(expecting = "a map")]
pub struct Artifact {
    pub name: Option<String>,
    fingerprint: Option<String>,
    dependencies: Option<Vec<String>>,
}

impl ReleaseManifest {
    /// Reads the first document, as the bosh CLI does. `file` names it in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source = yaml::decode(file, bytes, Exposure::Masked)?;
        check_limits(&source)?;
        let Some(document) = serde_yaml::Deserializer::from_str(&source.text).next() else {
            return Ok(Self::default());
        };
        Self::deserialize(document).map_err(|error| invalid(&source, &error))
    }

    /// Each job's fingerprint, by the job's name.
    pub fn job_fingerprints(&self) -> HashMap<String, String> {
        let mut fingerprints = HashMap::new();
        for job in self.jobs.iter().flatten() {
            if let Some(name) = &job.name
                && let Some(fingerprint) = job.fingerprint.as_deref().and_then(as_hex)
            {
                fingerprints.insert(name.clone(), fingerprint);
            }
        }
        fingerprints
    }

    /// Each package's fingerprint and dependencies as one text. The cache stores that text, and
    /// [`super::Release::package_fingerprints`] reads it.
    pub fn packages(&self) -> HashMap<String, String> {
        let mut packages = HashMap::new();
        let lists = self.packages.iter().chain(&self.compiled_packages);
        for package in lists.flatten() {
            if let Some(name) = &package.name {
                let dependencies = package.dependencies.as_deref().unwrap_or_default();
                let text = package_text(package.fingerprint.as_deref(), dependencies);
                packages.insert(name.clone(), text);
            }
        }
        packages
    }
}

pub fn package_text(fingerprint: Option<&str>, dependencies: &[String]) -> String {
    format!("{fingerprint:?} {dependencies:?}")
}

/// The Ruby CLI wrote some fingerprints as `!binary`, in base64.
fn as_hex(fingerprint: &str) -> Option<String> {
    if fingerprint.chars().all(|c| c.is_ascii_hexdigit()) {
        return Some(fingerprint.to_owned());
    }
    let base64: String = fingerprint.split_whitespace().collect();
    String::from_utf8(BASE64_STANDARD.decode(base64).ok()?).ok()
}

/// serde_yaml limits how often aliases are followed, but not the size that they expand to, and it
/// parses a whole document before it checks the depth. So jobsmith's own parser goes first.
fn check_limits(source: &Arc<Source>) -> Result<(), Diagnostic> {
    yaml::parse(source, Dialect::Go, &mut Vec::new())?;
    // Once an anchor is defined twice, serde_yaml resolves its aliases to the next anchor's value,
    // which is wrong and escapes the limits.
    let mut anchors = HashSet::new();
    let mut parser = Parser::new(&source.text);
    while let Ok((event, range)) = parser.next_event() {
        let anchor = match event {
            Event::DocumentEnd | Event::StreamEnd => break,
            Event::Scalar { anchor, .. }
            | Event::ListStart { anchor }
            | Event::MapStart { anchor } => anchor,
            _ => None,
        };
        if anchor.is_some_and(|name| !anchors.insert(name)) {
            let message = format!("{} is invalid: it defines an anchor twice", source.name);
            return Err(Diagnostic::new(
                Rule::ReleaseInvalid,
                &source.span(range),
                message,
            ));
        }
    }
    Ok(())
}

fn invalid(source: &Arc<Source>, error: &serde_yaml::Error) -> Diagnostic {
    // serde quotes a scalar of the wrong type, and this may be any file that has the right name.
    let quoted = yaml::pattern(r"(?s)invalid (type|value): .*, expected");
    let cause = error.to_string();
    let cause = quoted.replace(&cause, "expected");
    let line = error.location().map_or(1, |location| location.line());
    let message = format!("{} is invalid: {cause}", source.name);
    Diagnostic::new(Rule::ReleaseInvalid, &source.line_span(line), message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<ReleaseManifest, Diagnostic> {
        ReleaseManifest::parse("r/release.MF", text.as_bytes())
    }

    #[test]
    fn scalars_keep_their_written_text_whatever_the_tags_and_line_endings() {
        let text = "--- !ruby/hash:Release\nversion: 1.10\ncommit_hash: 00012e45\njobs:\n\
            - !ruby/object:Job {name: a, fingerprint: 0012345678901234567890123456789012345678}\n\
            - name: b\n  fingerprint: !binary |-\n    YWJj\n    MTIz\n\
            packages: [{name: p, fingerprint: 1e3, dependencies: &d [q]}, {name: q}]\n\
            compiled_packages: [{name: c, dependencies: *d}]\n---\nversion: 2\n";
        for text in [text, &format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let manifest = parse(text).unwrap();
            assert_eq!(manifest.version.as_deref(), Some("1.10"));
            assert_eq!(manifest.commit_hash.as_deref(), Some("00012e45"));
            let (jobs, packages) = (manifest.job_fingerprints(), manifest.packages());
            assert_eq!(jobs["a"], "0012345678901234567890123456789012345678");
            assert_eq!(jobs["b"], "abc123");
            assert_eq!(packages["p"], r#"Some("1e3") ["q"]"#);
            assert_eq!(packages["q"], "None []");
            assert_eq!(packages["c"], r#"None ["q"]"#);
        }
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_refused() {
        let (names, aliases) = ("q, ".repeat(3000), "*p, ".repeat(3000));
        let bomb = format!("packages: [&p {{dependencies: [{names}]}}, {aliases}]");
        for text in [&bomb, &"[".repeat(100_000)] {
            assert_eq!(parse(text).err().unwrap().kind(), Rule::LimitExceeded);
        }
        let hidden = format!("a: [&p {{}}, &p {{}}]\n{}", bomb.replace("&p", "&big"));
        let error = parse(&hidden).err().unwrap();
        assert!(error.message().ends_with("it defines an anchor twice"));
    }

    #[test]
    fn an_error_names_the_file_and_the_cause_but_no_value() {
        let error = parse("name: r\njobs: s3cret").err().unwrap();
        let expected = "r/release.MF is invalid: jobs: expected a sequence at line 2 column 7";
        assert_eq!((error.message(), error.line()), (expected, Some(2)));
    }
}
