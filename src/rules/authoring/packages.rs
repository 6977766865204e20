//! What `bosh create-release` refuses in the packages of a release folder.

use std::path::Path;

use walkdir::WalkDir;

use crate::base::git;
use crate::bosh::release::Release;
use crate::bosh::release::package::{FolderPackages, fixed_start};
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::Node;

pub fn check(release: &Release) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let Some(all) = release.folder_packages() else {
        return findings;
    };
    for error in &all.errors {
        match error.diagnostics() {
            [] => findings.push(Diagnostic::without_span(
                Rule::ReleaseInvalid,
                error.to_string(),
            )),
            own => findings.extend_from_slice(own),
        }
    }
    for (name, package) in &all.by_name {
        for dependency in package.spec.items_of("dependencies") {
            let wanted = dependency.key_text();
            if !all.by_name.contains_key(&*wanted) {
                let message = format!(
                    "package `{name}` needs the package `{wanted}`, which the release lacks"
                );
                let finding = dependency.finding(Rule::ReleaseInvalid, message);
                findings.push(finding.suggesting(&wanted, all.by_name.keys().map(String::as_str)));
            }
        }
        if package.is_vendored {
            continue;
        }
        let script = package.folder.join("packaging");
        if !script.exists() {
            let message = format!(
                "package `{name}` needs the file {}, which does not exist",
                script.display()
            );
            let place = package.spec.get("name").unwrap_or(&package.spec);
            findings.push(place.finding(Rule::ReleaseInvalid, message));
        }
        for pattern in package.spec.items_of("files") {
            findings.extend(unmatched(release, all, name, pattern));
        }
    }
    findings
}

fn unmatched(
    release: &Release,
    all: &FolderPackages,
    name: &str,
    pattern: &Node,
) -> Option<Diagnostic> {
    let text = pattern.key_text();
    if all.has_file_for(&text) {
        return None;
    }
    let start = Path::new("src").join(fixed_start(text.trim_start_matches('/')));
    let reason = if is_in_empty_submodule(&release.path, &start) {
        "it is in a submodule that is not checked out"
    } else if is_ignored(&release.path, &start) {
        "git ignores these files, so a build may make them"
    } else {
        let message = format!("`{text}` of package `{name}` matches no file in src/, and no blob");
        return Some(
            pattern
                .finding(Rule::ReleaseInvalid, message)
                .with_help("add the file or the blob, or correct the pattern"),
        );
    };
    let message = format!("`{text}` of package `{name}` is not checked, since {reason}");
    Some(pattern.finding(Rule::NotChecked, message))
}

/// git leaves an empty folder in place of such a submodule, and symlinks into it lead nowhere.
fn is_in_empty_submodule(release: &Path, start: &Path) -> bool {
    let is_empty_or_dangling = |path: &Path| match path.read_dir() {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => path.is_symlink() && !path.exists(),
    };
    let mut above = start.ancestors().map(|path| release.join(path));
    let mut below = WalkDir::new(release.join(start)).into_iter().flatten();
    release.join(".gitmodules").exists()
        && (above.any(|path| is_empty_or_dangling(&path))
            || below.any(|entry| is_empty_or_dangling(entry.path())))
}

fn is_ignored(release: &Path, start: &Path) -> bool {
    let mut command = git::command();
    command.arg("-C").arg(release).args(["check-ignore", "--"]);
    // A pattern for folders fits a path that does not exist only if it ends with a slash.
    command.arg(start).arg(start.join(""));
    command.output().is_ok_and(|output| output.status.success())
}
