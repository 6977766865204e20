//! The files of one commit of a partial clone. Blobs are fetched in batches, since git on its own
//! would make a request for each.

use std::collections::{BTreeSet, HashMap};

use super::FetchError;
use super::git::Git;
use crate::base::limits;
use crate::bosh::release::fingerprint::JobFile;

const SYMLINK: &str = "120000";
const REGULAR_FILE: &str = "100644";

struct TreeEntry {
    mode: String,
    id: String,
}

pub struct Tree<'a> {
    git: &'a Git,
    /// By path.
    entries: HashMap<String, TreeEntry>,
    /// By id.
    blobs: HashMap<String, Vec<u8>>,
}

impl<'a> Tree<'a> {
    /// Lists the commit's files, and loads every symlink and everything under `jobs/`.
    pub fn of(git: &'a Git, commit: &str) -> Result<Self, FetchError> {
        let listing = git.run(&["ls-tree", "-r", "-z", commit], "")?;
        let mut entries = HashMap::new();
        let mut needed = BTreeSet::new();
        for line in String::from_utf8_lossy(&listing).split('\0') {
            let Some((path, entry)) = blob_entry(line) else {
                continue;
            };
            if entry.mode == SYMLINK || path.starts_with("jobs/") {
                needed.insert(entry.id.clone());
            }
            entries.insert(path.to_owned(), entry);
        }
        let mut tree = Self {
            git,
            entries,
            blobs: HashMap::new(),
        };
        tree.load_blobs(&needed)?;
        Ok(tree)
    }

    /// Loads the files at `paths`, which is needed where a symlink leads out of `jobs/`.
    pub fn load(&mut self, paths: &[String]) -> Result<(), FetchError> {
        let mut needed = BTreeSet::new();
        for path in paths {
            if let Some(entry) = self.follow(path)
                && !self.blobs.contains_key(&entry.id)
            {
                needed.insert(entry.id.clone());
            }
        }
        self.load_blobs(&needed)
    }

    /// A loaded file of the job in `folder`.
    pub fn file(&self, folder: &str, path: &str) -> Option<JobFile> {
        let full_path = format!("{folder}/{path}");
        let target = self.follow(&full_path)?;
        let own = self.entries.get(&full_path).unwrap_or(target);
        Some(JobFile {
            path: path.to_owned(),
            content: self.blobs.get(&target.id)?.clone(),
            is_executable: own.mode != REGULAR_FILE,
        })
    }

    /// Resolves symlinks. None if the path leads nowhere, or out of the repository.
    fn follow(&self, path: &str) -> Option<&TreeEntry> {
        let mut remaining: Vec<&str> = path.rsplit('/').collect();
        let mut walked = Vec::new();
        let mut symlinks = 0;
        while let Some(step) = remaining.pop() {
            match step {
                "" | "." => continue,
                ".." => _ = walked.pop()?,
                step => walked.push(step),
            }
            if let Some(entry) = self.entries.get(&walked.join("/"))
                && entry.mode == SYMLINK
            {
                let target = str::from_utf8(self.blobs.get(&entry.id)?).ok()?;
                symlinks += 1;
                if target.starts_with('/') || symlinks > limits::SYMLINKS {
                    return None;
                }
                walked.pop();
                remaining.extend(target.rsplit('/'));
            }
        }
        self.entries.get(&walked.join("/"))
    }

    fn load_blobs(&mut self, ids: &BTreeSet<String>) -> Result<(), FetchError> {
        if ids.is_empty() {
            return Ok(());
        }
        let lines: String = ids.iter().map(|id| format!("{id}\n")).collect();
        self.git.fetch(&["--no-write-fetch-head"], &lines)?;
        let output = self
            .git
            .run(&["cat-file", "--batch=%(objectsize)"], &lines)?;
        let mut rest = &output[..];
        for id in ids {
            let blob = take_blob(&mut rest);
            let blob =
                blob.ok_or_else(|| FetchError::permanent("git does not give a job's file"))?;
            self.blobs.insert(id.clone(), blob.to_vec());
        }
        Ok(())
    }
}

/// Reads `100644 blob ID<tab>PATH`.
fn blob_entry(line: &str) -> Option<(&str, TreeEntry)> {
    let (head, path) = line.split_once('\t')?;
    let (mode, id) = head.split_once(" blob ")?;
    let entry = TreeEntry {
        mode: mode.to_owned(),
        id: id.to_owned(),
    };
    Some((path, entry))
}

/// Reads a line with the size, that many bytes, and a line break.
fn take_blob<'o>(rest: &mut &'o [u8]) -> Option<&'o [u8]> {
    let end = rest.iter().position(|&byte| byte == b'\n')?;
    let size: usize = str::from_utf8(&rest[..end]).ok()?.parse().ok()?;
    let (blob, after) = rest[end + 1..].split_at_checked(size)?;
    *rest = after.get(1..)?;
    Some(blob)
}
