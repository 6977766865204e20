//! A job's fingerprint: the digest of its files that a release's record holds.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::Job;
use super::loader::SCHEMA_FILE;
use crate::base::files::read_file;
use crate::base::hex;
use crate::yaml::Node;

const SHA256_DIGITS: usize = 64;

/// One of the files that a job is made of.
pub struct JobFile {
    /// Its path in the job's folder.
    pub path: String,
    pub content: Vec<u8>,
    /// A symlink counts as executable, whatever it points at.
    pub is_executable: bool,
}

impl JobFile {
    /// Its name in the job's archive.
    pub fn archive_name(&self) -> &str {
        match self.path.as_str() {
            "spec" => "job.MF",
            path => path,
        }
    }
}

/// The paths that a fingerprint covers: the templates in the spec's order, and then the rest.
pub fn paths(spec: &Node) -> Vec<String> {
    let mut paths = Vec::new();
    for (source, _) in spec.entries_of("templates") {
        paths.push(format!("templates/{}", source.key_text()));
    }
    paths.extend(["monit", "spec", SCHEMA_FILE].map(String::from));
    paths
}

pub fn files_in(folder: &Path, job: &Job) -> io::Result<Vec<JobFile>> {
    let mut files = Vec::new();
    for path in paths(&job.spec) {
        if path == SCHEMA_FILE && job.schema.is_none() {
            continue;
        }
        let full_path = folder.join(&path);
        let found = fs::symlink_metadata(&full_path)?;
        files.push(JobFile {
            path,
            content: read_file(&full_path)?,
            is_executable: found.is_symlink() || found.permissions().mode() & 0o111 != 0,
        });
    }
    Ok(files)
}

/// The files that the fingerprint covers, or None if no version of the bosh CLI would compute it
/// from `files`.
pub fn covered<'a>(files: &'a [JobFile], fingerprint: &str) -> Option<Vec<&'a JobFile>> {
    let all = Vec::from_iter(files);
    // CLIs from before February 2025 leave the schema out.
    let mut without_schema = all.clone();
    without_schema.retain(|file| file.path != SCHEMA_FILE);
    [all, without_schema]
        .into_iter()
        .find(|files| matches(files, fingerprint))
}

fn matches(files: &[&JobFile], fingerprint: &str) -> bool {
    let mut sorted = files.to_vec();
    sorted.sort_by_key(|file| file.archive_name());
    if fingerprint.len() == SHA256_DIGITS {
        return digest::<Sha256>(&sorted, JobFile::archive_name, "sha256:") == fingerprint;
    }
    // The old Ruby CLI named each file by its base name, and did not sort them.
    digest::<Sha1>(&sorted, JobFile::archive_name, "") == fingerprint
        || digest::<Sha1>(files, base_name, "") == fingerprint
}

fn base_name(file: &JobFile) -> &str {
    file.path.rsplit('/').next().unwrap_or_default()
}

/// `prefix` stands before each file's own digest.
fn digest<H: Digest>(files: &[&JobFile], name_of: fn(&JobFile) -> &str, prefix: &str) -> String {
    let mut text = "v2".to_owned();
    for file in files {
        let own = hex::encode(&H::digest(&file.content));
        let mode = if file.is_executable { 755 } else { 644 };
        text.push_str(&format!("{}{prefix}{own}100{mode}", name_of(file)));
    }
    hex::encode(&H::digest(text))
}
