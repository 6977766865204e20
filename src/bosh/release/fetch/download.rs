//! Streams a release's tarball through its digest, and keeps only the jobs.

use std::fs::File;
use std::io::{self, Read};

use sha2::digest::DynDigest;

use super::checksum::Checksum;
use super::location::Tarball;
use super::release_data::ReleaseData;
use super::retry::retrying;
use super::{FetchError, ReleaseRequest};
use crate::base::{files, limits};
use crate::bosh::release::tarball;

pub fn read(
    tarball: &Tarball,
    wanted: &ReleaseRequest,
    checksum: Option<&Checksum>,
) -> Result<ReleaseData, FetchError> {
    retrying(|| read_stream(open(tarball)?, wanted, checksum))
}

fn open(tarball: &Tarball) -> Result<Box<dyn Read>, FetchError> {
    match tarball {
        Tarball::File(path) => match File::open(path) {
            Ok(file) => Ok(Box::new(file)),
            Err(cause) => Err(FetchError::Permanent(format!(
                "its file cannot be read: {cause}"
            ))),
        },
        #[cfg(feature = "http")]
        Tarball::Web(url) => super::http::get(url),
        #[cfg(not(feature = "http"))]
        Tarball::Web(_) => Err(FetchError::Permanent(
            "jobsmith was built without `http`".to_owned(),
        )),
    }
}

fn read_stream(
    inner: Box<dyn Read>,
    wanted: &ReleaseRequest,
    checksum: Option<&Checksum>,
) -> Result<ReleaseData, FetchError> {
    let mut stream = HashingReader {
        inner,
        hasher: checksum.map(Checksum::hasher),
        length: 0,
        error: None,
    };
    let contents = tarball::read_release(&mut stream, &wanted.label);
    // The digest covers the packages too. Without a digest, the packages need not be downloaded.
    if checksum.is_some() && stream.error.is_none() {
        // A failure is recorded in `stream.error`.
        _ = io::copy(&mut stream, &mut io::sink());
    }
    if let Some(error) = stream.error {
        return Err(error);
    }
    let contents = contents.map_err(|finding| FetchError::permanent(finding.message()))?;
    let matches = checksum
        .zip(stream.hasher)
        .map(|(checksum, hasher)| checksum.matches(hasher));
    if matches == Some(false) && wanted.must_match_digest {
        return Err(FetchError::WrongDigest);
    }
    if contents.manifest.name.as_ref() != Some(&wanted.name) {
        return Err(FetchError::permanent("its tarball holds another release"));
    }
    Ok(ReleaseData::new(contents, matches == Some(true)))
}

struct HashingReader {
    inner: Box<dyn Read>,
    hasher: Option<Box<dyn DynDigest>>,
    length: u64,
    /// Set if reading failed, so that a broken connection is not reported as a broken archive.
    error: Option<FetchError>,
}

impl Read for HashingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).inspect_err(|cause| {
            if cause.kind() != io::ErrorKind::Interrupted {
                let message = format!("the download broke off: {cause}");
                self.error = Some(FetchError::Transient(message));
            }
        })?;
        self.length += count as u64;
        if self.length > limits::DOWNLOAD_BYTES {
            let cause = files::too_large(limits::DOWNLOAD_BYTES);
            self.error = Some(FetchError::permanent(&cause));
            return Err(cause);
        }
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}
