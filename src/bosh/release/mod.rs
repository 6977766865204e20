//! Job specs, schemas and templates, from the binary, a folder or a tarball.

mod job;
pub mod schema;
mod shelf;
pub mod tarball;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use rayon::prelude::*;

pub use job::{Consumed, Engine, Job, Property, Provided, Template, is_inside};
pub use shelf::Shelf;

use crate::base::files;
use crate::diagnostic::{Diagnostic, Error};
use crate::yaml::{self, Node};

static BUILT_IN_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/jobs");

pub static BUILT_IN: LazyLock<Release> = LazyLock::new(|| {
    let jobs = BUILT_IN_FILES
        .dirs()
        .map(|folder| (folder.path().to_string_lossy().into_owned(), Files::BuiltIn));
    Release::new("jobsmith".to_owned(), Path::new("<built-in>"), jobs)
});

pub type LoadedJob = Result<Arc<Job>, Vec<Diagnostic>>;

enum Files {
    BuiltIn,
    Folder,
    Archive(Vec<u8>),
}

pub struct Release {
    pub name: String,
    pub path: PathBuf,
    /// Only a tarball knows its version and its packages.
    pub version: Option<String>,
    /// What makes each package differ from another of its name.
    pub packages: HashMap<String, String>,
    jobs: BTreeMap<String, (Files, OnceLock<LoadedJob>)>,
}

impl Release {
    fn new(name: String, path: &Path, jobs: impl Iterator<Item = (String, Files)>) -> Self {
        let jobs = jobs
            .map(|(name, files)| (name, (files, OnceLock::new())))
            .collect();
        Self {
            name,
            path: path.to_owned(),
            version: None,
            packages: HashMap::new(),
            jobs,
        }
    }

    fn open(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Self::open_folder(path);
        }
        let file = fs::File::open(path).map_err(|cause| Error::reading(path, &cause))?;
        let tarball::Contents { manifest, jobs } =
            tarball::read_release(file, &path.to_string_lossy())?;
        let text =
            |node: &Node, key: &str| node.get(key).and_then(Node::spelling).map(String::from);
        let mut release = Self::new(
            text(&manifest, "name").unwrap_or_default(),
            path,
            jobs.into_iter()
                .map(|(name, archive)| (name, Files::Archive(archive))),
        );
        release.version = text(&manifest, "version");
        for package in [
            manifest.items_of("packages"),
            manifest.items_of("compiled_packages"),
        ]
        .concat()
        {
            let dependencies: Vec<&str> = package
                .items_of("dependencies")
                .iter()
                .filter_map(Node::as_str)
                .collect();
            let identity = format!("{:?} {dependencies:?}", text(&package, "fingerprint"));
            release
                .packages
                .extend(text(&package, "name").map(|name| (name, identity)));
        }
        Ok(release)
    }

    fn open_folder(path: &Path) -> Result<Self, Error> {
        let jobs = list(&path.join("jobs"))?
            .into_iter()
            .filter(|job| job.is_dir())
            .map(|job| (file_name(&job), Files::Folder));
        let config = path.join("config/final.yml");
        let config = if config.is_file() {
            yaml::load(&config, &mut Vec::new())?
        } else {
            Node::default()
        };
        let name = ["name", "final_name"]
            .iter()
            .find_map(|key| config.get(key)?.as_str())
            .map_or_else(
                || {
                    let folder =
                        file_name(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()));
                    folder
                        .trim_end_matches("-release")
                        .trim_end_matches("-boshrelease")
                        .to_owned()
                },
                str::to_owned,
            );
        Ok(Self::new(name, path, jobs))
    }

    pub fn job_names(&self) -> impl Iterator<Item = &str> {
        self.jobs.keys().map(String::as_str)
    }

    pub fn has_job(&self, name: &str) -> bool {
        self.jobs.contains_key(name)
    }

    /// Reads the job the first time that it is asked for.
    pub fn job(&self, name: &str) -> Option<&LoadedJob> {
        let (files, loaded) = self.jobs.get(name)?;
        let folder = self.path.join("jobs").join(name);
        let folder = folder.strip_prefix(".").unwrap_or(&folder);
        let absent = || io::Error::from(io::ErrorKind::NotFound);
        Some(loaded.get_or_init(|| match files {
            Files::Folder => Job::load(name, folder, "spec", &|file| {
                files::read_file(&folder.join(file))
            }),
            Files::BuiltIn => Job::load(name, folder, "spec", &|file| {
                BUILT_IN_FILES
                    .get_file(Path::new(name).join(file))
                    .map(|file| file.contents().to_vec())
                    .ok_or_else(absent)
            }),
            Files::Archive(archive) => {
                let members = tarball::read_job(archive, &folder.to_string_lossy())
                    .map_err(|finding| vec![finding])?;
                Job::load(name, folder, "job.MF", &|file| {
                    members
                        .get(&tarball::member_name(Path::new(file)))
                        .cloned()
                        .ok_or_else(absent)
                })
            }
        }))
    }
}

/// The releases that the user supplied.
#[derive(Default)]
pub struct Releases {
    /// From `--release`, in order.
    pub named: Vec<Release>,
    /// From `--releases-dir`.
    found: Vec<Release>,
}

impl Releases {
    pub fn open(named: &[(Option<String>, PathBuf)], folders: &[PathBuf]) -> Result<Self, Error> {
        let mut found = Vec::new();
        for folder in folders {
            let is_tarball = |path: &Path| {
                [".tgz", ".tar.gz", ".tar"]
                    .iter()
                    .any(|suffix| file_name(path).ends_with(suffix))
            };
            found.extend(
                list(folder)?
                    .into_iter()
                    .filter(|path| is_tarball(path) || path.join("jobs").is_dir()),
            );
        }
        let open_named = |(name, path): &(Option<String>, PathBuf)| {
            let release = Release::open(path)?;
            Ok(Release {
                name: name.clone().unwrap_or_else(|| release.name.clone()),
                ..release
            })
        };
        // Collected in order, so that the first fault reported is always the same.
        let found: Vec<Result<Release, Error>> = if found.is_empty() {
            Vec::new()
        } else {
            found.par_iter().map(|path| Release::open(path)).collect()
        };
        Ok(Self {
            named: named.iter().map(open_named).collect::<Result<_, Error>>()?,
            found: found.into_iter().collect::<Result<_, _>>()?,
        })
    }

    /// `--release` wins. Among the others it is the wanted version, else a folder, else the highest version.
    pub fn get(&self, name: &str, version: Option<&str>) -> Option<&Release> {
        let numbers = |version: &str| {
            version
                .split(|c: char| !c.is_ascii_digit())
                .map(|part| part.parse().unwrap_or(0))
                .collect::<Vec<u64>>()
        };
        let rank = |release: &&Release| {
            (
                release.version.as_deref() == version,
                release.version.is_none(),
                release.version.as_deref().map(numbers),
            )
        };
        self.named
            .iter()
            .rfind(|release| release.name == name)
            .or_else(|| {
                self.found
                    .iter()
                    .filter(|release| release.name == name)
                    .max_by_key(rank)
            })
    }

    /// Reads the jobs that a manifest seems to use and compiles their schemas, so that other work can go on meanwhile.
    pub fn warm_up(&self, manifest: &Node) {
        let entries = ["instance_groups", "addons"]
            .iter()
            .flat_map(|list| manifest.items_of(list))
            .flat_map(|owner| owner.items_of("jobs"));
        let jobs: BTreeSet<(&str, &str)> = entries
            .filter_map(|entry| {
                Some((
                    entry
                        .get("release")
                        .and_then(Node::as_str)
                        .unwrap_or_default(),
                    entry.get("name")?.as_str()?,
                ))
            })
            .collect();
        jobs.par_iter().for_each(|(release, name)| {
            if let Some(Ok(job)) = self.get(release, None).unwrap_or(&BUILT_IN).job(name) {
                job.schema.iter().for_each(|schema| _ = schema.validator());
            }
        });
    }

    /// The supplied releases, strongest first, and then the built-in jobs.
    pub fn all(&self) -> impl Iterator<Item = &Release> {
        self.named
            .iter()
            .rev()
            .chain(&self.found)
            .chain([&*BUILT_IN])
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| Error::reading(folder, &cause))?;
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
