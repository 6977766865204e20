//! Asks git how a work tree differs from a commit. No command here writes to the repository.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use sha1::{Digest, Sha1};

use crate::base::{files, git, hex};
use crate::diagnostic::Error;

const NO_MODE: &str = "000000";
const SYMLINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

#[derive(Clone)]
pub struct Repository {
    /// Absolute, with no symlink.
    pub root: PathBuf,
}

/// What a commit has at a path where the work tree has something else.
pub enum Earlier {
    Absent,
    File(Blob),
    Symlink(PathBuf),
    /// A submodule whose commit cannot be read.
    Unreadable(Error),
}

pub struct Blob {
    repository: Repository,
    id: String,
    /// From the repository's root. It decides which filters apply.
    path: PathBuf,
}

pub struct TrackedFile {
    pub path: PathBuf,
    pub is_symlink: bool,
}

impl Repository {
    pub fn containing(folder: &Path) -> Result<Self, Error> {
        let root = run(folder, &["rev-parse", "--show-toplevel"])?;
        let root = path_of(root.strip_suffix(b"\n").unwrap_or(&root)).to_owned();
        Ok(Self { root })
    }

    /// With those of the submodules.
    pub fn tracked_files(&self) -> Result<Vec<TrackedFile>, Error> {
        let listing = run(
            &self.root,
            &["ls-files", "--stage", "-z", "--recurse-submodules"],
        )?;
        let mut tracked = Vec::new();
        for line in listing.split(|byte| *byte == 0) {
            if let Some(tab) = line.iter().position(|byte| *byte == b'\t') {
                tracked.push(TrackedFile {
                    path: self.root.join(path_of(&line[tab + 1..])),
                    is_symlink: line.starts_with(SYMLINK_MODE.as_bytes()),
                });
            }
        }
        Ok(tracked)
    }

    pub fn commit(&self, revision: &str) -> Result<String, Error> {
        let peeled = format!("{revision}^{{commit}}");
        match run(
            &self.root,
            &["rev-parse", "--verify", "--end-of-options", &peeled],
        ) {
            Ok(id) => Ok(String::from_utf8_lossy(&id).trim().to_owned()),
            Err(_) => Err(Error::usage(format!(
                "the git repository has no revision `{revision}`; in a shallow clone, fetch it first"
            ))),
        }
    }

    /// Adds each absolute path at which the work tree differs from `commit`.
    pub fn add_changes(
        &self,
        commit: &str,
        changes: &mut BTreeMap<PathBuf, Earlier>,
    ) -> Result<(), Error> {
        let listing = run(
            &self.root,
            &[
                "diff-index",
                "--raw",
                "-z",
                "--ignore-submodules=untracked",
                commit,
                "--",
            ],
        )?;
        let fields = Vec::from_iter(listing.split(|byte| *byte == 0));
        for [header, path] in fields.as_chunks().0 {
            // As in `:100644 100644 OLD_ID NEW_ID M`.
            let header = String::from_utf8_lossy(header);
            let words = Vec::from_iter(header.trim_start_matches(':').split(' '));
            let [old_mode, new_mode, id, ..] = words[..] else {
                continue;
            };
            let absolute = self.root.join(path_of(path));
            let earlier = match old_mode {
                NO_MODE => Earlier::Absent,
                SYMLINK_MODE => Earlier::Symlink(
                    path_of(&run(&self.root, &["cat-file", "blob", id])?).to_owned(),
                ),
                SUBMODULE_MODE => match add_submodule(&absolute, id, new_mode, changes) {
                    Ok(()) => continue,
                    Err(_) => Earlier::Unreadable(lacks_commit(path_of(path), id)),
                },
                // git also lists a file that was only touched or copied, as all are in some CI.
                _ if old_mode == new_mode && has_blob_id(&absolute, id) => continue,
                _ => Earlier::File(Blob {
                    repository: self.clone(),
                    id: id.to_owned(),
                    path: path_of(path).to_owned(),
                }),
            };
            changes.insert(absolute, earlier);
        }
        Ok(())
    }
}

impl Blob {
    /// As a checkout would write it, so decrypted or with CRLF where git is set up for that.
    pub fn content(&self) -> Result<Vec<u8>, Error> {
        let path = format!("--path={}", self.path.display());
        run(
            &self.repository.root,
            &["cat-file", "--filters", &path, &self.id],
        )
    }
}

fn add_submodule(
    folder: &Path,
    commit: &str,
    new_mode: &str,
    changes: &mut BTreeMap<PathBuf, Earlier>,
) -> Result<(), Error> {
    if folder.join(".git").exists() {
        let root = folder.to_owned();
        return Repository { root }.add_changes(commit, changes);
    }
    // One that is not checked out is equally empty on both sides.
    if new_mode == SUBMODULE_MODE {
        Ok(())
    } else {
        Err(Error::system("it is removed"))
    }
}

fn lacks_commit(submodule: &Path, commit: &str) -> Error {
    Error::system(format!(
        "the base needs the submodule {} at commit {commit}; check it out, and run `git fetch origin {commit}` in it",
        submodule.display()
    ))
}

fn has_blob_id(path: &Path, id: &str) -> bool {
    let Ok(content) = files::read_file(path) else {
        return false;
    };
    let header = format!("blob {}\0", content.len());
    hex::encode(
        &Sha1::new()
            .chain_update(header)
            .chain_update(content)
            .finalize(),
    ) == id
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Error> {
    let mut command = git::command();
    command.arg("-C").arg(folder).args(arguments);
    match command.env("GIT_OPTIONAL_LOCKS", "0").output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(Error::system(format!(
            "git failed: {}",
            git::error_line(&output.stderr)
        ))),
        Err(cause) => Err(Error::system(format!("git cannot run: {cause}"))),
    }
}
