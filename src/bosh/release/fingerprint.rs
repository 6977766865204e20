//! A job's fingerprint, by which a release's record tells its files from any others.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::Job;
use super::loader::SCHEMA_FILE;
use crate::base::{files, hex};
use crate::yaml::Node;

const SHA256_DIGITS: usize = 64;

/// One of the files that a job is made of.
pub struct Part {
    /// Its path in the job's folder.
    pub path: String,
    pub content: Vec<u8>,
    /// A symlink counts as executable, whatever it points at.
    pub is_executable: bool,
}

impl Part {
    /// Its name in the job's archive.
    pub fn archive_name(&self) -> &str {
        match self.path.as_str() {
            "spec" => "job.MF",
            path => path,
        }
    }
}

/// The files that count, if they exist: the templates in the spec's order, and then the rest.
pub fn paths(spec: &Node) -> Vec<String> {
    let mut paths = Vec::new();
    for (source, _) in spec.entries_of("templates") {
        paths.push(format!("templates/{}", source.key_text()));
    }
    paths.extend(["monit", "spec", SCHEMA_FILE].map(String::from));
    paths
}

pub fn parts_in(folder: &Path, job: &Job) -> io::Result<Vec<Part>> {
    let mut parts = Vec::new();
    for path in paths(&job.spec) {
        if path == SCHEMA_FILE && job.schema.is_none() {
            continue;
        }
        let file = folder.join(&path);
        let found = fs::symlink_metadata(&file)?;
        parts.push(Part {
            path,
            content: files::read_file(&file)?,
            is_executable: found.is_symlink() || found.permissions().mode() & 0o111 != 0,
        });
    }
    Ok(parts)
}

/// Those of `parts` to which some version of the bosh CLI would give this fingerprint.
pub fn covered<'a>(parts: &'a [Part], fingerprint: &str) -> Option<Vec<&'a Part>> {
    let all = Vec::from_iter(parts);
    // CLIs from before February 2025 leave the schema out.
    let mut without_schema = all.clone();
    without_schema.retain(|part| part.path != SCHEMA_FILE);
    [all, without_schema]
        .into_iter()
        .find(|parts| matches(parts, fingerprint))
}

fn matches(parts: &[&Part], fingerprint: &str) -> bool {
    if fingerprint.len() == SHA256_DIGITS {
        return digest::<Sha256>(&by_archive_name(parts), "sha256:") == fingerprint;
    }
    digest::<Sha1>(&by_archive_name(parts), "") == fingerprint
        || digest::<Sha1>(&by_base_name(parts), "") == fingerprint
}

struct Named<'a> {
    name: &'a str,
    part: &'a Part,
}

fn by_archive_name<'a>(parts: &[&'a Part]) -> Vec<Named<'a>> {
    let mut named = Vec::new();
    for part in parts {
        let name = part.archive_name();
        named.push(Named { name, part });
    }
    named.sort_by_key(|entry| entry.name);
    named
}

/// The Ruby CLI's scheme, which keeps the order.
fn by_base_name<'a>(parts: &[&'a Part]) -> Vec<Named<'a>> {
    let mut named = Vec::new();
    for part in parts {
        let name = part.path.rsplit('/').next().unwrap_or_default();
        named.push(Named { name, part });
    }
    named
}

/// `prefix` stands before each file's own digest.
fn digest<H: Digest>(named: &[Named<'_>], prefix: &str) -> String {
    let mut text = "v2".to_owned();
    for Named { name, part } in named {
        let own = hex::encode(&H::digest(&part.content));
        let mode = if part.is_executable { 755 } else { 644 };
        text.push_str(&format!("{name}{prefix}{own}100{mode}"));
    }
    hex::encode(&H::digest(text))
}
