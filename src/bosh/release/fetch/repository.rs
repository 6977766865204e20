//! Finds a version's jobs in the release's git repository, and checks each by its fingerprint.

use std::collections::HashMap;
use std::io;

use super::git::Git;
use super::release_data::ReleaseData;
use super::tree::Tree;
use super::{FetchError, ReleaseRequest};
use crate::base::source::Exposure;
use crate::bosh::release::fingerprint::{self, JobFile};
use crate::bosh::release::is_safe_name;
use crate::bosh::release::record::VersionRecord;
use crate::bosh::release::release_manifest::ReleaseManifest;
use crate::bosh::release::tarball::Contents;
use crate::yaml::{self, Dialect, Node};

const DEFAULT_BRANCH: &str = "refs/default";
const HISTORY: &str = "+HEAD:refs/default\n+refs/heads/*:refs/heads/*\n+refs/tags/*:refs/tags/*\n";
/// Unlike `--unshallow`, this also works in a clone that is still empty.
const FULL_DEPTH: &str = "--depth=2147483647";

pub fn read(url: &str, wanted: &ReleaseRequest) -> Result<ReleaseData, FetchError> {
    if !is_safe_name(&wanted.name) || !is_safe_name(&wanted.version) {
        return Err(no_record());
    }
    let git = Git::new(url)?;
    let record_paths = VersionRecord::paths(&wanted.name, &wanted.version);

    // Most releases need no history: the tag has the record and its jobs.
    let mut commits = fetch_tags(&git, &wanted.version)?;
    if let Some(record) = find_record(&git, &commits, &record_paths)
        && let Ok(data) = first_verified(&git, &commits, &record)
    {
        return Ok(data);
    }

    git.fetch(&[FULL_DEPTH], HISTORY)?;
    commits.extend(commit_that_added(&git, &record_paths));
    let with_default = [&commits[..], &[DEFAULT_BRANCH.to_owned()]].concat();
    let record = find_record(&git, &with_default, &record_paths).ok_or_else(no_record)?;
    commits.splice(..0, recorded_commit(&git, &record));
    first_verified(&git, &commits, &record)
}

fn no_record() -> FetchError {
    FetchError::permanent("its repository has no record of that version")
}

/// The version's tags that exist, each fetched without its history.
fn fetch_tags(git: &Git, version: &str) -> Result<Vec<String>, FetchError> {
    let mut tags = vec![
        format!("refs/tags/v{version}"),
        format!("refs/tags/{version}"),
    ];
    let listing =
        git.run_with_retries(&["ls-remote", "--tags", "origin", &tags[0], &tags[1]], "")?;
    let listing = String::from_utf8_lossy(&listing);
    tags.retain(|tag| listing.split_whitespace().any(|word| word == tag));
    if !tags.is_empty() {
        let refspecs: String = tags.iter().map(|tag| format!("+{tag}:{tag}\n")).collect();
        git.fetch(&["--depth=1"], &refspecs)?;
    }
    Ok(tags)
}

fn commit_that_added(git: &Git, [one, other]: &[String; 2]) -> Option<String> {
    let additions = [
        "log",
        "--all",
        "--reverse",
        "--no-renames",
        "--diff-filter=A",
    ];
    git.line(&[&additions[..], &["--format=%H", "--", one, other]].concat())
}

/// `commit_hash` is abbreviated, so only the history can tell what it means.
fn recorded_commit(git: &Git, record: &ReleaseManifest) -> Option<String> {
    let hash = record
        .commit_hash
        .as_ref()
        .filter(|hash| is_safe_name(hash))?;
    let commit = format!("{hash}^{{commit}}");
    git.line(&["rev-parse", "--verify", "--quiet", &commit])
}

fn find_record(git: &Git, commits: &[String], paths: &[String]) -> Option<ReleaseManifest> {
    for commit in commits {
        for path in paths {
            if let Ok(bytes) = git.run(&["cat-file", "blob", &format!("{commit}:{path}")], "") {
                return ReleaseManifest::parse(path, &bytes).ok();
            }
        }
    }
    None
}

fn parse_spec(bytes: &[u8]) -> Option<Node> {
    let source = yaml::decode("", bytes, Exposure::Hidden).ok()?;
    yaml::parse(&source, Dialect::Psych, &mut Vec::new()).ok()
}

/// The jobs of the first commit in which they all match the record.
fn first_verified(
    git: &Git,
    commits: &[String],
    record: &ReleaseManifest,
) -> Result<ReleaseData, FetchError> {
    let fingerprints = record.job_fingerprints();
    let mut error = no_record();
    if fingerprints.is_empty() {
        return Err(error);
    }
    for commit in commits {
        match verified_jobs(Tree::of(git, commit)?, &fingerprints) {
            Ok(jobs) => {
                let manifest = record.clone();
                return Ok(ReleaseData::new(Contents { manifest, jobs }, true));
            }
            Err(latest) => error = latest,
        }
    }
    Err(error)
}

/// Packs an archive for each job, if every job in the tree has its recorded fingerprint.
fn verified_jobs(
    mut tree: Tree<'_>,
    fingerprints: &HashMap<String, String>,
) -> Result<HashMap<String, Vec<u8>>, FetchError> {
    let mut names = Vec::from_iter(fingerprints.keys());
    names.sort();
    let specs = Vec::from_iter(names.iter().map(|name| format!("jobs/{name}/spec")));
    tree.load(&specs)?;
    let paths_by_job = Vec::from_iter(names.iter().map(|name| paths_of(&tree, name)));
    let mut paths = Vec::new();
    for (name, job_paths) in names.iter().zip(&paths_by_job) {
        paths.extend(job_paths.iter().map(|path| format!("jobs/{name}/{path}")));
    }
    tree.load(&paths)?;

    let mut jobs = HashMap::new();
    for (name, job_paths) in names.into_iter().zip(paths_by_job) {
        let mut files = Vec::new();
        for path in job_paths {
            files.extend(tree.file(&format!("jobs/{name}"), &path));
        }
        let Some(covered) = fingerprint::covered(&files, &fingerprints[name]) else {
            let cause = format!("job `{name}` in its repository lacks the recorded fingerprint");
            return Err(FetchError::Permanent(cause));
        };
        jobs.insert(
            name.clone(),
            archive(&covered).map_err(FetchError::permanent)?,
        );
    }
    Ok(jobs)
}

fn paths_of(tree: &Tree<'_>, job: &str) -> Vec<String> {
    let spec = tree.file(&format!("jobs/{job}"), "spec");
    let spec = spec.and_then(|file| parse_spec(&file.content));
    fingerprint::paths(&spec.unwrap_or_default())
}

fn archive(files: &[&JobFile]) -> io::Result<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.content.len() as u64);
        builder.append_data(&mut header, file.archive_name(), &file.content[..])?;
    }
    builder.into_inner()
}
