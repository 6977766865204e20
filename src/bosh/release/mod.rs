//! Job specs, schemas and templates, from the binary, a folder, a tarball or a release's URL.

pub mod fetch;
pub mod fingerprint;
mod job;
mod loader;
mod open_releases;
pub mod package;
pub mod record;
mod release_manifest;
pub mod schema;
mod supplied;
pub mod tarball;
mod uploaded;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::{fs, io};

use include_dir::{Dir, include_dir};

pub use job::{
    ConsumedLink, Engine, Job, Property, ProvidedLink, Template, Typing, is_inside, overlap,
};
pub use open_releases::OpenReleases;
use package::FolderPackages;
pub use supplied::{Releases, version_fits, version_numbers};
pub use uploaded::UploadedRelease;

use crate::base::files;
use crate::bosh::Target;
use crate::diagnostic::{Diagnostic, Error};
use crate::yaml;

static BUILT_IN_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/jobs");

pub static BUILT_IN: LazyLock<Release> = LazyLock::new(|| {
    let names = BUILT_IN_FILES.dirs().map(|folder| file_name(folder.path()));
    let jobs = names.map(|name| (name, JobFiles::BuiltIn));
    Release::new("jobsmith".to_owned(), Path::new("<built-in>"), jobs)
});

/// A file in a built-in job's folder.
pub fn built_in_text(job: &str, file: &str) -> Option<&'static str> {
    let file = BUILT_IN_FILES.get_file(Path::new(job).join(file))?;
    file.contents_utf8()
}

pub type LoadedJob = Result<Arc<Job>, Vec<Diagnostic>>;

enum JobFiles {
    BuiltIn,
    Folder,
    Archive(Vec<u8>),
    /// The same job of this other release.
    InRelease(Box<Release>),
    /// Gets the spec from a Director, which does not give the templates.
    SpecOnly(Box<dyn Fn() -> io::Result<Arc<[u8]>> + Send + Sync>),
}

/// A clone shares the jobs, and so the work of reading them.
#[derive(Clone)]
pub struct Release {
    pub name: String,
    pub path: PathBuf,
    /// None for a folder, which records neither its version nor its packages' fingerprints.
    pub version: Option<String>,
    /// For each package, its fingerprint and dependencies as one text to compare.
    pub packages: HashMap<String, String>,
    /// As far as the release records them.
    pub job_fingerprints: HashMap<String, String>,
    jobs: Arc<BTreeMap<String, LazyJob>>,
    folder_packages: Arc<OnceLock<FolderPackages>>,
}

struct LazyJob {
    files: JobFiles,
    /// One for each [`Target`], since the Director and create-env read a spec differently.
    loaded: [OnceLock<LoadedJob>; 2],
}

impl Release {
    fn new(name: String, path: &Path, jobs: impl Iterator<Item = (String, JobFiles)>) -> Self {
        let mut by_name = BTreeMap::new();
        for (name, files) in jobs {
            let loaded = Default::default();
            by_name.insert(name, LazyJob { files, loaded });
        }
        Self {
            name,
            path: path.to_owned(),
            version: None,
            packages: HashMap::new(),
            job_fingerprints: HashMap::new(),
            jobs: Arc::new(by_name),
            folder_packages: Arc::default(),
        }
    }

    fn open(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            Self::open_folder(path)
        } else {
            Self::open_tarball(path)
        }
    }

    fn open_tarball(path: &Path) -> Result<Self, Error> {
        let file = fs::File::open(path).map_err(|cause| Error::reading(path, &cause))?;
        let tarball::Contents { manifest, jobs } =
            tarball::read_release(file, &path.to_string_lossy())?;
        let jobs = jobs
            .into_iter()
            .map(|(name, archive)| (name, JobFiles::Archive(archive)));
        Ok(Self {
            packages: manifest.packages(),
            job_fingerprints: manifest.job_fingerprints(),
            version: manifest.version,
            ..Self::new(manifest.name.unwrap_or_default(), path, jobs)
        })
    }

    fn open_folder(path: &Path) -> Result<Self, Error> {
        let jobs = sorted_entries(&path.join("jobs"))?
            .into_iter()
            .filter(|job| job.is_dir())
            .map(|job| (file_name(&job), JobFiles::Folder));
        let name = configured_name(path)?.unwrap_or_else(|| name_after_folder(path));
        Ok(Self::new(name, path, jobs))
    }

    pub fn job_names(&self) -> impl Iterator<Item = &str> {
        self.jobs.keys().map(String::as_str)
    }

    /// None unless it is a folder that has `packages`. A copy of the jobs alone has not.
    pub fn folder_packages(&self) -> Option<&FolderPackages> {
        let has_them = self.version.is_none() && self.path.join("packages").is_dir();
        has_them.then(|| {
            self.folder_packages
                .get_or_init(|| FolderPackages::read(&self.path))
        })
    }

    /// The fingerprints of a job's packages and all that they depend on. None if one is not known.
    pub fn package_fingerprints(&self, job: &Job) -> Option<BTreeMap<String, &str>> {
        let mut fingerprints = BTreeMap::new();
        let listed = job.spec.items_of("packages").iter();
        let mut pending = Vec::from_iter(listed.map(|name| name.key_text().into_owned()));
        while let Some(name) = pending.pop() {
            let (fingerprint, dependencies) = self.package(&name)?;
            if fingerprints.insert(name, fingerprint).is_none() {
                pending.extend(dependencies);
            }
        }
        Some(fingerprints)
    }

    /// Its fingerprint and its dependencies.
    fn package(&self, name: &str) -> Option<(&str, Vec<String>)> {
        if let Some(all) = self.folder_packages() {
            let package = all.by_name.get(name)?;
            return Some((all.fingerprint(package)?, package.dependencies()));
        }
        // `package_text` has quoted the fingerprint and each dependency.
        let mut quoted = self
            .packages
            .get(name)?
            .strip_prefix("Some")?
            .split('"')
            .skip(1)
            .step_by(2);
        Some((quoted.next()?, quoted.map(str::to_owned).collect()))
    }

    /// None for a folder that has no `packages` at all.
    pub fn has_package(&self, name: &str) -> Option<bool> {
        if self.version.is_some() {
            return Some(self.packages.contains_key(name));
        }
        Some(self.folder_packages()?.by_name.contains_key(name))
    }

    /// Whether its job of this name is the one with that fingerprint. None if that cannot be told.
    pub fn job_has_fingerprint(&self, name: &str, wanted: &str) -> Option<bool> {
        if let Some(recorded) = self.job_fingerprints.get(name) {
            return Some(recorded == wanted);
        }
        let job = self.job(name)?.as_ref().ok()?;
        let files = fingerprint::files_in(&self.path.join("jobs").join(name), job).ok()?;
        Some(fingerprint::covered(&files, wanted).is_some())
    }

    pub fn has_job(&self, name: &str) -> bool {
        self.jobs.contains_key(name)
    }

    /// The job as a Director reads it.
    pub fn job(&self, name: &str) -> Option<&LoadedJob> {
        self.job_for(Target::Director, name)
    }

    /// Reads the job the first time that it is asked for.
    pub fn job_for(&self, target: Target, name: &str) -> Option<&LoadedJob> {
        let LazyJob { files, loaded } = self.jobs.get(name)?;
        let slot = &loaded[target as usize];
        Some(slot.get_or_init(|| files.load(target, name, &jobs_folder(&self.path).join(name))))
    }
}

impl JobFiles {
    fn load(&self, target: Target, name: &str, folder: &Path) -> LoadedJob {
        match self {
            Self::Folder => loader::load(target, name, folder, "spec", &|file| {
                Ok(files::read_file(&folder.join(file))?.into())
            }),
            Self::InRelease(release) => release
                .job_for(target, name)
                .cloned()
                .unwrap_or(Err(Vec::new())),
            Self::SpecOnly(read_spec) => loader::load_spec(target, name, folder, read_spec),
            Self::BuiltIn => loader::load(target, name, folder, "spec", &|file| {
                let text = built_in_text(name, file).ok_or(io::ErrorKind::NotFound)?;
                Ok(text.as_bytes().into())
            }),
            Self::Archive(archive) => {
                let members = tarball::read_job(archive, &folder.to_string_lossy())
                    .map_err(|finding| vec![finding])?;
                loader::load(target, name, folder, "job.MF", &|file| {
                    let member = members.get(&tarball::member_name(Path::new(file)));
                    Ok(member.ok_or(io::ErrorKind::NotFound)?.clone())
                })
            }
        }
    }
}

/// As findings show it: `nats/jobs`, for each of `nats`, `nats/` and `./nats`.
fn jobs_folder(release: &Path) -> PathBuf {
    let folder = release.join("jobs");
    folder.strip_prefix(".").unwrap_or(&folder).to_owned()
}

/// Whether a name or a version is safe in a path and in a git ref, with no special characters.
pub fn is_safe_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_+.".contains(c))
}

/// The name in a release folder's `config/final.yml`.
pub fn configured_name(folder: &Path) -> Result<Option<String>, Error> {
    let path = folder.join("config/final.yml");
    if !path.is_file() {
        return Ok(None);
    }
    let config = yaml::load(&path, &mut Vec::new())?;
    let name = ["name", "final_name"]
        .iter()
        .find_map(|key| config.get(key)?.as_str());
    Ok(name.map(str::to_owned))
}

/// `nats`, for `../nats-release`.
fn name_after_folder(folder: &Path) -> String {
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    file_name(&folder)
        .trim_end_matches("-release")
        .trim_end_matches("-boshrelease")
        .to_owned()
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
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
