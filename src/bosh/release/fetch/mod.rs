//! Fetches a release's jobs from the URL in its manifest entry. It tries the cheapest way first:
//! the cache, the bosh CLI's downloads, git, and then the tarball.

mod cache;
mod checksum;
mod download;
mod git;
#[cfg(feature = "http")]
mod http;
mod location;
#[cfg(feature = "http")]
mod proxy;
mod release_data;
mod repository;
mod retry;
mod tree;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use checksum::Checksum;
use location::{Location, Tarball};
use release_data::ReleaseData;
use sha1::{Digest, Sha1};

use super::Release;
use crate::base::hex;
use crate::inputs::Fetching;

/// An entry of `releases`. Its URL may hold credentials, so no message quotes it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ReleaseRequest {
    pub name: String,
    pub version: String,
    pub url: String,
    pub digest: Option<String>,
    /// False for a local file that `bosh deploy` would upload, since it does not check one.
    pub must_match_digest: bool,
    /// Replaces the release's folder in the paths that findings show.
    pub label: String,
    pub fetching: Fetching,
}

#[derive(Clone)]
pub struct Fetched {
    pub release: Release,
    /// Whether it matched the manifest's digest, or the fingerprints in the release's own record.
    pub is_verified: bool,
    /// Why the release could not be written to the cache.
    pub cache_error: Option<String>,
}

#[derive(Clone)]
pub enum FetchError {
    /// The whole tarball arrived, and its digest is not the one in the manifest.
    WrongDigest,
    /// A retry may succeed.
    Transient(String),
    /// A retry may succeed after this pause, for which the server has asked.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Busy(String, Duration),
    Permanent(String),
}

impl ReleaseRequest {
    /// Resolves a relative `file://` URL against the manifest's folder, as create-env does.
    pub fn resolve_relative_to(&mut self, manifest: &Path) {
        if let Some(path) = self.url.strip_prefix(location::FILE_SCHEME)
            && !path.starts_with('~')
        {
            self.set_local_path(&manifest.with_file_name(path));
        }
    }

    pub fn local_path(&self) -> Option<PathBuf> {
        match Location::of(&self.url) {
            Ok(Location::Tarball(Tarball::File(path))) => Some(path),
            _ => None,
        }
    }

    pub fn set_local_path(&mut self, path: &Path) {
        self.url = format!("{}{}", location::FILE_SCHEME, path.display());
    }

    /// Whether the URL names a file or a folder on this machine.
    pub fn is_local(&self) -> bool {
        self.local_path().is_some()
    }
}

impl FetchError {
    fn permanent(cause: impl ToString) -> Self {
        Self::Permanent(cause.to_string())
    }

    pub fn cause(&self) -> &str {
        match self {
            Self::WrongDigest => "its tarball does not have the digest under `sha1`",
            Self::Transient(cause) | Self::Busy(cause, _) | Self::Permanent(cause) => cause,
        }
    }
}

pub fn fetch(wanted: &ReleaseRequest) -> Result<Fetched, FetchError> {
    let location = Location::of(&wanted.url)?;
    if let Location::Tarball(Tarball::File(path)) = &location
        && path.is_dir()
    {
        return open_folder(wanted, path);
    }
    let is_offline = wanted.fetching == Fetching::Offline;
    // Unless something verified it, the URL may have another release by now.
    if let Some(data) = cache::read(wanted)
        && (is_offline || data.is_verified && wanted.must_match_digest)
    {
        return Ok(data.into_fetched(wanted));
    }
    if is_offline {
        return Err(FetchError::permanent("it is not in the cache"));
    }
    let data = download(wanted, &location)?;
    let cache_error = cache::write(wanted, &data).err();
    Ok(Fetched {
        cache_error,
        ..data.into_fetched(wanted)
    })
}

fn open_folder(wanted: &ReleaseRequest, path: &Path) -> Result<Fetched, FetchError> {
    let mut release = Release::open(path).map_err(FetchError::permanent)?;
    release.name.clone_from(&wanted.name);
    Ok(Fetched {
        release,
        is_verified: false,
        cache_error: None,
    })
}

fn download(wanted: &ReleaseRequest, location: &Location) -> Result<ReleaseData, FetchError> {
    let checksum = match wanted.digest.as_deref().map(Checksum::parse) {
        Some(Err(error)) if wanted.must_match_digest => return Err(error),
        parsed => parsed.and_then(Result::ok),
    };
    let checksum = checksum.as_ref();
    if let Some(path) = bosh_cli_download(wanted)
        && let Ok(data) = download::read(&Tarball::File(path), wanted, checksum)
    {
        return Ok(data);
    }
    match location {
        Location::Tarball(tarball) => download::read(tarball, wanted, checksum),
        Location::Repository(url) => repository::read(url, wanted),
        Location::Both(url, tarball) => {
            let git_error = match repository::read(url, wanted) {
                Ok(data) => return Ok(data),
                Err(error) => error,
            };
            download::read(tarball, wanted, checksum)
                .map_err(|error| combined_error(&git_error, error))
        }
    }
}

fn combined_error(git_error: &FetchError, download_error: FetchError) -> FetchError {
    if matches!(download_error, FetchError::WrongDigest) {
        return download_error;
    }
    FetchError::Permanent(format!(
        "{}; and {}",
        git_error.cause(),
        download_error.cause()
    ))
}

/// Where `bosh create-env` keeps the tarball.
fn bosh_cli_download(wanted: &ReleaseRequest) -> Option<PathBuf> {
    let url = hex::encode(&Sha1::digest(&wanted.url));
    let file = format!("{url}-{}", wanted.digest.as_ref()?);
    Some(std::env::home_dir()?.join(".bosh/downloads").join(file))
}
