//! Gets the jobs of a release from where its manifest entry says, by the cheapest way.

mod bundle;
mod cache;
mod checksum;
mod download;
mod git;
#[cfg(feature = "http")]
mod http;
mod repository;
mod retry;
mod source;
mod tree;

use std::path::{Path, PathBuf};

use bundle::Bundle;
use checksum::Checksum;
use sha1::{Digest, Sha1};
use source::{Source, Tarball};

use super::Release;
use crate::base::hex;
use crate::inputs::Fetching;

/// An entry of `releases`. Its URL may hold credentials, so no message quotes it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub name: String,
    pub version: String,
    pub url: String,
    pub digest: Option<String>,
    /// Stands for the release's folder in the paths that findings show.
    pub label: String,
    pub fetching: Fetching,
}

#[derive(Clone)]
pub struct Fetched {
    pub release: Release,
    /// By the manifest's digest, or by the fingerprints of the release's own record.
    pub is_verified: bool,
    /// Why it could not be kept for the next run.
    pub cache_fault: Option<String>,
}

#[derive(Clone)]
pub enum Trouble {
    /// The whole tarball came, and is not the one that the manifest means.
    WrongDigest,
    /// Another attempt may go better.
    Passing(String),
    Lasting(String),
}

impl Wanted {
    /// Makes a relative `file://` start in the manifest's folder, as create-env does.
    pub fn start_beside(&mut self, manifest: &Path) {
        if let Some(path) = self.url.strip_prefix(source::FILE_SCHEME)
            && !path.starts_with('~')
        {
            let joined = manifest.with_file_name(path);
            self.url = format!("{}{}", source::FILE_SCHEME, joined.display());
        }
    }

    /// Whether the URL names a file or a folder on this machine.
    pub fn is_local(&self) -> bool {
        self.url.starts_with(source::FILE_SCHEME)
    }
}

impl Trouble {
    fn lasting(cause: impl ToString) -> Self {
        Self::Lasting(cause.to_string())
    }

    pub fn cause(&self) -> &str {
        match self {
            Self::WrongDigest => "its tarball does not have the digest under `sha1`",
            Self::Passing(cause) | Self::Lasting(cause) => cause,
        }
    }
}

pub fn fetch(wanted: &Wanted) -> Result<Fetched, Trouble> {
    let source = Source::of(&wanted.url)?;
    if let Source::Tarball(Tarball::File(path)) = &source
        && path.is_dir()
    {
        return open_folder(wanted, path);
    }
    let is_offline = wanted.fetching == Fetching::Offline;
    // Without a digest, nothing would show that a local file was built again.
    let may_be_stale = wanted.is_local() && wanted.digest.is_none();
    if (is_offline || !may_be_stale)
        && let Some(bundle) = cache::read(wanted)
    {
        return Ok(bundle.into_fetched(wanted));
    }
    if is_offline {
        return Err(Trouble::lasting("it is not in the cache"));
    }
    let bundle = from_source(wanted, &source)?;
    let cache_fault = cache::write(wanted, &bundle).err();
    Ok(Fetched {
        cache_fault,
        ..bundle.into_fetched(wanted)
    })
}

fn open_folder(wanted: &Wanted, path: &Path) -> Result<Fetched, Trouble> {
    let mut release = Release::open(path).map_err(Trouble::lasting)?;
    release.name.clone_from(&wanted.name);
    Ok(Fetched {
        release,
        is_verified: false,
        cache_fault: None,
    })
}

fn from_source(wanted: &Wanted, source: &Source) -> Result<Bundle, Trouble> {
    let checksum = wanted.digest.as_deref().map(Checksum::parse).transpose()?;
    let checksum = checksum.as_ref();
    if let Some(path) = download_of_bosh_cli(wanted)
        && let Ok(bundle) = download::read(&Tarball::File(path), wanted, checksum)
    {
        return Ok(bundle);
    }
    match source {
        Source::Tarball(tarball) => download::read(tarball, wanted, checksum),
        Source::Repository(url) => repository::read(url, wanted),
        Source::Both(url, tarball) => {
            let of_git = match repository::read(url, wanted) {
                Ok(bundle) => return Ok(bundle),
                Err(trouble) => trouble,
            };
            download::read(tarball, wanted, checksum).map_err(|trouble| both(&of_git, trouble))
        }
    }
}

fn both(of_git: &Trouble, of_download: Trouble) -> Trouble {
    if matches!(of_download, Trouble::WrongDigest) {
        return of_download;
    }
    Trouble::Lasting(format!("{}; and {}", of_git.cause(), of_download.cause()))
}

/// Where `bosh create-env` keeps the tarball.
fn download_of_bosh_cli(wanted: &Wanted) -> Option<PathBuf> {
    let url = hex::encode(&Sha1::digest(&wanted.url));
    let file = format!("{url}-{}", wanted.digest.as_ref()?);
    Some(std::env::home_dir()?.join(".bosh/downloads").join(file))
}
