//! Adds to a loaded deployment the releases that it uses and that were not supplied.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Workspace;
use super::load::Loaded;
use crate::base::progress::ProgressCounter;
use crate::bosh::Target;
use crate::bosh::manifest::Name;
use crate::bosh::plan;
use crate::bosh::release::fetch::{FetchError, Fetched, ReleaseRequest};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::inputs::Fetching;
use crate::yaml::Node;

/// Fetching mostly waits for the network, so this does not depend on the number of cores.
const CONCURRENT_FETCHES: usize = 8;
const SUPPLY_HELP: &str = "supply it with --release NAME=PATH";

struct NamedRequest {
    name: Name,
    release: ReleaseRequest,
}

pub fn supply(workspace: &Workspace<'_>, loaded: &mut Loaded<'_>) {
    let fetching = loaded.member.inputs.fetching;
    if fetching == Fetching::Off {
        return;
    }
    let mut requests = Vec::new();
    for (name, entry) in missing_releases(loaded) {
        match request_for(loaded, &name, &entry) {
            Ok(release) => requests.push(NamedRequest { name, release }),
            Err(why) => {
                let note = finding(
                    &name,
                    Rule::NotChecked,
                    &format!("is not fetched, since {why}"),
                );
                // Another note counts the release's jobs as not checked.
                loaded
                    .warnings
                    .push(note.with_unchecked_count(0).with_help(SUPPLY_HELP));
            }
        }
    }
    fetch_all(workspace, &requests);

    let releases = Arc::make_mut(&mut loaded.plan_input.releases);
    for NamedRequest { name, release } in &requests {
        match workspace.fetch(release) {
            Ok(fetched) => {
                loaded.warnings.extend(caveats(name, &fetched));
                releases.fetched.push(fetched.release);
            }
            Err(error) => loaded.warnings.push(failure(name, &error, fetching)),
        }
    }
    releases.preload_jobs(&loaded.plan_input.deployment.root);
}

/// The entries of `releases` that a job uses and that were not supplied. They are read from the
/// documents without stand-ins, so that a made-up URL is never fetched.
fn missing_releases(loaded: &Loaded<'_>) -> Vec<(Name, Node)> {
    let mut used = HashSet::new();
    for job in plan::all_job_entries(&loaded.plan_input) {
        used.extend(job.release.as_ref().map(Name::as_str));
    }
    let mut entries = Vec::new();
    for filled in &loaded.documents {
        for entry in filled.document.items_of("releases") {
            if let Some(name) = Name::at(entry, "name")
                && name.is_known()
                && used.remove(name.as_str())
                && loaded.plan_input.release(&name).is_none()
            {
                entries.push((name, entry.clone()));
            }
        }
    }
    entries
}

/// The error says why the entry names nothing to fetch.
fn request_for(
    loaded: &Loaded<'_>,
    name: &Name,
    entry: &Node,
) -> Result<ReleaseRequest, &'static str> {
    let url = Name::at(entry, "url").filter(|url| !url.as_str().is_empty());
    let url = url.ok_or("it has no `url`")?;
    let is_create_env = loaded.plan_input.deployment.target == Target::CreateEnv;
    let version = match Name::at(entry, "version") {
        Some(version) => version,
        // create-env takes whatever version the URL leads to.
        None if is_create_env => Name::assumed("0", name.span()),
        None => return Err("it has no `version`"),
    };
    if !url.is_known() || !version.is_known() {
        return Err("a variable in its `url` or `version` has no value");
    }
    let digest = entry.get("sha1").filter(|digest| !digest.is_unknown());
    let digest = digest.and_then(Node::spelling).map(String::from);
    let mut release = ReleaseRequest {
        name: name.as_str().to_owned(),
        version: version.as_str().to_owned(),
        url: url.as_str().to_owned(),
        digest: digest.filter(|digest| !digest.is_empty()),
        must_match_digest: true,
        label: format!("<{name} {version}>"),
        fetching: loaded.member.inputs.fetching,
    };
    release.must_match_digest = is_create_env || !release.is_local();
    let inputs = &loaded.member.inputs;
    let manifest = inputs
        .revision
        .as_ref()
        .map_or(inputs.manifest.path(), |own| own.manifest.as_deref());
    if is_create_env && let Some(path) = manifest {
        release.resolve_relative_to(path);
    }
    if let (Some(revision), Some(path)) = (&inputs.revision, release.local_path()) {
        let earlier = revision.tree.on_disk(&path).ok().flatten();
        release.set_local_path(&earlier.ok_or("git cannot give it at the base revision")?);
    }
    if release.version.ends_with("latest") && !is_create_env && !release.is_local() {
        return Err("only a Director knows which version is `latest`");
    }
    Ok(release)
}

/// Fetches in parallel. The workspace caches each result, where the caller then finds it.
fn fetch_all(workspace: &Workspace<'_>, requests: &[NamedRequest]) {
    let counter = ProgressCounter::new(workspace.progress, "fetching releases", requests.len());
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..requests.len().min(CONCURRENT_FETCHES) {
            scope.spawn(|| {
                while let Some(named) = requests.get(next.fetch_add(1, Ordering::Relaxed)) {
                    _ = workspace.fetch(&named.release);
                    counter.advance(1);
                }
            });
        }
    });
}

fn caveats(name: &Name, fetched: &Fetched) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if !fetched.is_verified {
        let predicate = "is used unverified, since no digest covers it";
        let help = "its templates are code: give a tarball's digest under `sha1`";
        findings.push(finding(name, Rule::UnverifiedRelease, predicate).with_help(help));
    }
    if let Some(cause) = &fetched.cache_error {
        let predicate = format!("was fetched, but cannot be kept: {cause}");
        let help = "set JOBSMITH_CACHE_DIR to a folder that can be written";
        findings.push(finding(name, Rule::FetchFailed, &predicate).with_help(help));
    }
    findings
}

fn failure(name: &Name, error: &FetchError, fetching: Fetching) -> Diagnostic {
    if matches!(error, FetchError::WrongDigest) {
        let predicate = format!("is refused: {}", error.cause());
        let help = "a Director refuses it too; check `version`, `url` and `sha1`";
        return finding(name, Rule::ReleaseInvalid, &predicate).with_help(help);
    }
    let help = match fetching {
        Fetching::Offline => "run once with --fetch and without --offline",
        _ => SUPPLY_HELP,
    };
    let predicate = format!("cannot be fetched: {}", error.cause());
    finding(name, Rule::FetchFailed, &predicate).with_help(help)
}

fn finding(name: &Name, rule: Rule, predicate: &str) -> Diagnostic {
    name.finding(rule, format!("release `{name}` {predicate}"))
        .about(Topic::Release(name.to_string()))
}
