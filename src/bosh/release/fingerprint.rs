//! A job's fingerprint, by which a release's record tells its files from any others.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::Job;
use super::loader::SCHEMA_FILE;
use crate::base::{files, hex};

const SHA256_DIGITS: usize = 64;

/// One of the files that a job is made of.
pub struct Part {
    /// Its path in the job's folder.
    pub path: String,
    pub content: Vec<u8>,
    /// A symlink counts as executable, whatever it points at.
    pub is_executable: bool,
}

/// The templates in the spec's order, then `monit`, `spec` and the schema.
pub fn parts_in(folder: &Path, job: &Job) -> io::Result<Vec<Part>> {
    let mut paths = Vec::new();
    for (source, _) in job.spec.entries_of("templates") {
        paths.push(format!("templates/{}", source.key_text()));
    }
    paths.extend(["monit", "spec"].map(String::from));
    if job.schema.is_some() {
        paths.push(SCHEMA_FILE.to_owned());
    }
    let mut parts = Vec::new();
    for path in paths {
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

/// Whether some version of the bosh CLI would give `parts` this fingerprint.
pub fn matches(parts: &[Part], fingerprint: &str) -> bool {
    let all = Vec::from_iter(parts);
    // CLIs from before February 2025 leave the schema out.
    let mut without_schema = all.clone();
    without_schema.retain(|part| part.path != SCHEMA_FILE);

    if fingerprint.len() == SHA256_DIGITS {
        let both = [&all, &without_schema];
        return both
            .iter()
            .any(|parts| digest::<Sha256>(&by_archive_name(parts), "sha256:") == fingerprint);
    }
    let schemes = [
        by_archive_name(&all),
        by_archive_name(&without_schema),
        by_base_name(&without_schema),
    ];
    schemes
        .iter()
        .any(|named| digest::<Sha1>(named, "") == fingerprint)
}

struct Named<'a> {
    name: &'a str,
    part: &'a Part,
}

fn by_archive_name<'a>(parts: &[&'a Part]) -> Vec<Named<'a>> {
    let mut named = Vec::new();
    for part in parts {
        let name = match part.path.as_str() {
            "spec" => "job.MF",
            path => path,
        };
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
