//! Finds a version's jobs in the release's git repository, and checks each by its fingerprint.

use std::collections::HashMap;
use std::io;

use super::bundle::Bundle;
use super::git::Git;
use super::tree::Tree;
use super::{Trouble, Wanted};
use crate::base::source::Exposure;
use crate::bosh::release::fingerprint::{self, Part};
use crate::bosh::release::record::Record;
use crate::bosh::release::tarball::Contents;
use crate::bosh::release::{is_plain, spelling_of};
use crate::yaml::{self, Dialect, Node};

const DEFAULT_BRANCH: &str = "refs/default";
const HISTORY: &str = "+HEAD:refs/default\n+refs/heads/*:refs/heads/*\n+refs/tags/*:refs/tags/*\n";
/// Unlike `--unshallow`, this also serves a clone that is still empty.
const FULL_DEPTH: &str = "--depth=2147483647";

pub fn read(url: &str, wanted: &Wanted) -> Result<Bundle, Trouble> {
    if !is_plain(&wanted.name) || !is_plain(&wanted.version) {
        return Err(no_record());
    }
    let git = Git::new(url)?;
    let places = Record::places(&wanted.name, &wanted.version);

    // Most releases need no history: the tag has the record and its jobs.
    let mut commits = fetch_tags(&git, &wanted.version)?;
    if let Some(record) = find_record(&git, &commits, &places)
        && let Ok(bundle) = first_verified(&git, &commits, &record)
    {
        return Ok(bundle);
    }

    git.fetch(&[FULL_DEPTH], HISTORY)?;
    commits.extend(commit_that_added(&git, &places));
    let with_default = [&commits[..], &[DEFAULT_BRANCH.to_owned()]].concat();
    let record = find_record(&git, &with_default, &places).ok_or_else(no_record)?;
    commits.splice(..0, recorded_commit(&git, &record));
    first_verified(&git, &commits, &record)
}

fn no_record() -> Trouble {
    Trouble::lasting("its repository has no record of that version")
}

/// The version's tags that exist, each fetched without its history.
fn fetch_tags(git: &Git, version: &str) -> Result<Vec<String>, Trouble> {
    let mut tags = vec![
        format!("refs/tags/v{version}"),
        format!("refs/tags/{version}"),
    ];
    let listing = git.ask_remote(&["ls-remote", "--tags", "origin", &tags[0], &tags[1]], "")?;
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
fn recorded_commit(git: &Git, record: &Node) -> Option<String> {
    let hash = spelling_of(record, "commit_hash").filter(|hash| is_plain(hash))?;
    git.line(&[
        "rev-parse",
        "--verify",
        "--quiet",
        &format!("{hash}^{{commit}}"),
    ])
}

fn find_record(git: &Git, commits: &[String], places: &[String]) -> Option<Node> {
    for commit in commits {
        for place in places {
            if let Ok(bytes) = git.run(&["cat-file", "blob", &format!("{commit}:{place}")], "") {
                return parse(&bytes, Dialect::Go);
            }
        }
    }
    None
}

fn parse(bytes: &[u8], dialect: Dialect) -> Option<Node> {
    let source = yaml::decode("", bytes, Exposure::Hidden).ok()?;
    yaml::parse(&source, dialect, &mut Vec::new()).ok()
}

fn first_verified(git: &Git, commits: &[String], record: &Node) -> Result<Bundle, Trouble> {
    let fingerprints = Record::of(record).fingerprints;
    let mut trouble = no_record();
    if fingerprints.is_empty() {
        return Err(trouble);
    }
    for commit in commits {
        match verified_jobs(Tree::of(git, commit)?, &fingerprints) {
            Ok(jobs) => {
                let manifest = record.clone();
                return Ok(Bundle::verified(Contents { manifest, jobs }));
            }
            Err(latest) => trouble = latest,
        }
    }
    Err(trouble)
}

/// Each job's archive.
fn verified_jobs(
    mut tree: Tree<'_>,
    fingerprints: &HashMap<String, String>,
) -> Result<HashMap<String, Vec<u8>>, Trouble> {
    let mut names = Vec::from_iter(fingerprints.keys());
    names.sort();
    let specs = Vec::from_iter(names.iter().map(|name| format!("jobs/{name}/spec")));
    tree.load(&specs)?;
    let own_paths = Vec::from_iter(names.iter().map(|name| paths_of(&tree, name)));
    let mut paths = Vec::new();
    for (name, own) in names.iter().zip(&own_paths) {
        paths.extend(own.iter().map(|path| format!("jobs/{name}/{path}")));
    }
    tree.load(&paths)?;

    let mut jobs = HashMap::new();
    for (name, own) in names.into_iter().zip(own_paths) {
        let mut parts = Vec::new();
        for path in own {
            parts.extend(tree.part(&format!("jobs/{name}"), &path));
        }
        let Some(covered) = fingerprint::covered(&parts, &fingerprints[name]) else {
            let cause = format!("job `{name}` in its repository lacks the recorded fingerprint");
            return Err(Trouble::Lasting(cause));
        };
        jobs.insert(name.clone(), archive(&covered).map_err(Trouble::lasting)?);
    }
    Ok(jobs)
}

fn paths_of(tree: &Tree<'_>, job: &str) -> Vec<String> {
    let spec = tree.part(&format!("jobs/{job}"), "spec");
    let spec = spec.and_then(|part| parse(&part.content, Dialect::Psych));
    fingerprint::paths(&spec.unwrap_or_default())
}

fn archive(parts: &[&Part]) -> io::Result<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for part in parts {
        let mut header = tar::Header::new_gnu();
        header.set_size(part.content.len() as u64);
        builder.append_data(&mut header, part.archive_name(), &part.content[..])?;
    }
    builder.into_inner()
}
