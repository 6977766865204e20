//! Finds case files, and the golden files that no case names.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use walkdir::WalkDir;

use super::case::{self, Case};
use crate::diagnostic::Error;

/// A file in `paths` is a case file whatever its name. In a folder, only `*_spec.yml` files are.
pub fn case_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = IndexSet::new();
    for path in paths {
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|cause| unreadable(path, cause))?;
            let has_suffix = entry.file_name().to_string_lossy().ends_with(case::SUFFIX);
            if entry.path().is_file() && (entry.depth() == 0 || has_suffix) {
                files.insert(entry.into_path());
            }
        }
    }
    Ok(files.into_iter().collect())
}

fn unreadable(path: &Path, cause: walkdir::Error) -> Error {
    let cause = cause
        .into_io_error()
        .unwrap_or_else(|| io::ErrorKind::Other.into());
    Error::reading(path, &cause)
}

/// The golden files that no case names, and that belong to one of `files` or to a case file that no
/// longer exists.
pub fn stale_goldens(files: &[PathBuf], cases: &[Case]) -> Vec<PathBuf> {
    let mut named = HashSet::new();
    for case in cases {
        named.extend(
            case.expected
                .golden
                .iter()
                .map(|file| case.golden_file(file)),
        );
    }
    let folders: BTreeSet<PathBuf> = files.iter().map(|file| case::golden_folder(file)).collect();
    let mut stale = Vec::new();
    for folder in folders {
        for entry in WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let owner = case_file_of(&folder, entry.path());
            let is_of_another_file = owner.exists() && !files.contains(&owner);
            if !entry.file_type().is_dir() && !named.contains(entry.path()) && !is_of_another_file {
                stale.push(entry.into_path());
            }
        }
    }
    stale
}

/// `spec/web_spec.yml` for `spec/golden/web/CASE/FILE`.
fn case_file_of(golden_folder: &Path, golden: &Path) -> PathBuf {
    let inside = golden.strip_prefix(golden_folder).unwrap_or(Path::new(""));
    let suite = inside.iter().next().unwrap_or_default().to_string_lossy();
    golden_folder.with_file_name(format!("{suite}{}", case::SUFFIX))
}
