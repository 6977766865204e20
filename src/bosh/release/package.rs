//! The packages of a release folder: their specs, their files and their fingerprints.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use globset::GlobBuilder;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::sorted_entries;
use crate::base::hex;
use crate::diagnostic::Error;
use crate::yaml::{self, Node};

pub struct FolderPackages {
    release: PathBuf,
    /// By the `name` in the spec, which need not be that of the folder.
    pub by_name: BTreeMap<String, Package>,
    /// The specs that cannot be read.
    pub errors: Vec<Error>,
    /// The digest of each blob that `config/blobs.yml` lists. It need not be downloaded.
    blobs: HashMap<String, String>,
}

pub struct Package {
    pub folder: PathBuf,
    /// Its `spec`, or the `spec.lock` of a vendored package.
    pub spec: Node,
    pub is_vendored: bool,
    fingerprint: OnceLock<Option<String>>,
}

enum SourceFile<'a> {
    OnDisk(PathBuf),
    /// By its digest.
    Blob(&'a str),
}

impl FolderPackages {
    pub fn read(release: &Path) -> Self {
        let mut packages = Self {
            release: release.to_owned(),
            by_name: BTreeMap::new(),
            errors: Vec::new(),
            blobs: HashMap::new(),
        };
        for folder in sorted_entries(&release.join("packages")).unwrap_or_default() {
            if folder.is_dir()
                && let Err(error) = packages.add(folder)
            {
                packages.errors.push(error);
            }
        }
        let blobs =
            yaml::load(&release.join("config/blobs.yml"), &mut Vec::new()).unwrap_or_default();
        for (path, blob) in blobs.entries() {
            let digest = blob.get("sha").map(Node::key_text).unwrap_or_default();
            packages
                .blobs
                .insert(path.key_text().into_owned(), digest.into_owned());
        }
        packages
    }

    fn add(&mut self, folder: PathBuf) -> Result<(), Error> {
        let is_vendored = folder.join("spec.lock").exists();
        let file = folder.join(if is_vendored { "spec.lock" } else { "spec" });
        let spec = yaml::load(&file, &mut Vec::new())?;
        let name = spec
            .get("name")
            .and_then(Node::spelling)
            .unwrap_or_default()
            .into_owned();
        let fingerprint = OnceLock::new();
        self.by_name.insert(
            name,
            Package {
                folder,
                spec,
                is_vendored,
                fingerprint,
            },
        );
        Ok(())
    }

    /// As `bosh create-release` computes it. None if a file cannot be read.
    pub fn fingerprint<'a>(&self, package: &'a Package) -> Option<&'a str> {
        let compute = || match package.spec.get("fingerprint") {
            Some(given) if package.is_vendored => given.spelling().map(String::from),
            _ => self.digest_of(package).ok(),
        };
        package.fingerprint.get_or_init(compute).as_deref()
    }

    fn digest_of(&self, package: &Package) -> io::Result<String> {
        let mut files = BTreeMap::new();
        for pattern in package.spec.items_of("files") {
            files.extend(self.matching(&pattern.key_text()));
        }
        for pattern in package.spec.items_of("excluded_files") {
            for path in self.matching(&pattern.key_text()).keys() {
                files.remove(path);
            }
        }
        let mut chunks = BTreeMap::new();
        for (path, file) in files {
            chunks.insert(path, file.chunk()?);
        }
        for script in ["packaging", "pre_packaging"] {
            let path = package.folder.join(script);
            if path.exists() {
                chunks.insert(script.to_owned(), file_digest(&path)?);
            }
        }
        let mut text = "v2".to_owned();
        for (path, chunk) in chunks {
            text.extend([path, chunk]);
        }
        let mut dependencies = package.dependencies();
        dependencies.sort();
        Ok(hex::sha256(text + &dependencies.join(",")))
    }

    pub fn has_file_for(&self, pattern: &str) -> bool {
        !self.matching(pattern).is_empty()
    }

    /// The files of `src/` and the blobs that a pattern names, by their paths in there.
    fn matching(&self, pattern: &str) -> BTreeMap<String, SourceFile<'_>> {
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        let mut found = BTreeMap::new();
        let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else {
            return found;
        };
        let glob = glob.compile_matcher();
        for (path, digest) in self.blobs.iter().filter(|(path, _)| glob.is_match(path)) {
            found.insert(path.clone(), SourceFile::Blob(digest));
        }
        let fixed_start = fixed_start(pattern);
        for folder in ["blobs", "src"] {
            let root = self.release.join(folder);
            let entries = WalkDir::new(root.join(&fixed_start)).follow_links(true);
            for entry in entries
                .into_iter()
                .flatten()
                .filter(|entry| !entry.file_type().is_dir())
            {
                let relative = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                if glob.is_match(relative) {
                    let name = relative
                        .components()
                        .as_path()
                        .to_string_lossy()
                        .into_owned();
                    found.insert(name.clone(), SourceFile::OnDisk(root.join(name)));
                }
            }
        }
        found
    }
}

/// The components of a pattern before the first with a wildcard.
pub fn fixed_start(pattern: &str) -> String {
    let fixed = pattern
        .split('/')
        .take_while(|part| !part.contains(['*', '?', '[', '{']));
    Vec::from_iter(fixed).join("/")
}

impl Package {
    pub fn dependencies(&self) -> Vec<String> {
        let listed = self.spec.items_of("dependencies").iter();
        listed.map(|name| name.key_text().into_owned()).collect()
    }
}

impl SourceFile<'_> {
    /// What a fingerprint has after the file's path: its digest and its mode.
    fn chunk(&self) -> io::Result<String> {
        let path = match self {
            Self::Blob(digest) => return Ok(format!("{digest}100644")),
            Self::OnDisk(path) => path,
        };
        // An absolute symlink is one of those that `diff --base` makes for unchanged files.
        if let Some(target) = path.read_link().ok().filter(|target| target.is_relative()) {
            return Ok(format!(
                "sha256:{}symlink",
                hex::sha256(target.as_os_str().as_bytes())
            ));
        }
        let is_executable = fs::metadata(path)?.permissions().mode() & 0o111 != 0;
        Ok(file_digest(path)? + if is_executable { "100755" } else { "100644" })
    }
}

/// A blob may be larger than the memory.
fn file_digest(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut hasher = Sha256::new();
    while let block @ [_, ..] = reader.fill_buf()? {
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(format!("sha256:{}", hex::encode(&hasher.finalize())))
}
