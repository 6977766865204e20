//! Streams a release's tarball through its digest, and keeps only the jobs.

use std::fs::File;
use std::io::{self, Read};

use sha2::digest::DynDigest;

use super::bundle::Bundle;
use super::checksum::Checksum;
use super::retry::retrying;
use super::source::Tarball;
use super::{Trouble, Wanted};
use crate::base::{files, limits};
use crate::bosh::release::{spelling_of, tarball};

pub fn read(
    tarball: &Tarball,
    wanted: &Wanted,
    checksum: Option<&Checksum>,
) -> Result<Bundle, Trouble> {
    retrying(|| read_stream(open(tarball)?, wanted, checksum))
}

fn open(tarball: &Tarball) -> Result<Box<dyn Read>, Trouble> {
    match tarball {
        Tarball::File(path) => match File::open(path) {
            Ok(file) => Ok(Box::new(file)),
            Err(cause) => Err(Trouble::Lasting(format!(
                "its file cannot be read: {cause}"
            ))),
        },
        #[cfg(feature = "http")]
        Tarball::Web(url) => super::http::get(url),
        #[cfg(not(feature = "http"))]
        Tarball::Web(_) => Err(Trouble::lasting("jobsmith was built without `http`")),
    }
}

fn read_stream(
    inner: Box<dyn Read>,
    wanted: &Wanted,
    checksum: Option<&Checksum>,
) -> Result<Bundle, Trouble> {
    let mut stream = Stream {
        inner,
        hasher: checksum.map(Checksum::hasher),
        length: 0,
        trouble: None,
    };
    let contents = tarball::read_release(&mut stream, &wanted.label);
    // The digest covers the packages too. Without one, they are never downloaded.
    if checksum.is_some() && stream.trouble.is_none() {
        // A failure is kept in the stream.
        _ = io::copy(&mut stream, &mut io::sink());
    }
    if let Some(trouble) = stream.trouble {
        return Err(trouble);
    }
    let contents = contents.map_err(|finding| Trouble::lasting(finding.message()))?;
    if let (Some(checksum), Some(hasher)) = (checksum, stream.hasher)
        && !checksum.is_of(hasher)
    {
        return Err(Trouble::WrongDigest);
    }
    if spelling_of(&contents.manifest, "name").as_ref() != Some(&wanted.name) {
        return Err(Trouble::lasting("its tarball holds another release"));
    }
    Ok(match checksum {
        Some(_) => Bundle::verified(contents),
        None => Bundle::unverified(contents),
    })
}

struct Stream {
    inner: Box<dyn Read>,
    hasher: Option<Box<dyn DynDigest>>,
    length: u64,
    /// Tells a broken connection from a broken archive.
    trouble: Option<Trouble>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).inspect_err(|cause| {
            if cause.kind() != io::ErrorKind::Interrupted {
                let message = format!("the download broke off: {cause}");
                self.trouble = Some(Trouble::Passing(message));
            }
        })?;
        self.length += count as u64;
        if self.length > limits::DOWNLOAD_BYTES {
            let cause = files::too_large(limits::DOWNLOAD_BYTES);
            self.trouble = Some(Trouble::lasting(&cause));
            return Err(cause);
        }
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}
