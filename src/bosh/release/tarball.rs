//! Streams release tarballs. Nothing is unpacked to disk, so no member name or link can lead
//! anywhere.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;

use super::release_manifest::ReleaseManifest;
use crate::base::files;
use crate::base::limits;
use crate::diagnostic::{Diagnostic, Rule};

/// What tar may read between two members: headers, long names and padding.
const HEADER_BYTES: u64 = 1 << 20;

pub struct Contents {
    pub manifest: ReleaseManifest,
    /// Each job's archive, still packed.
    pub jobs: HashMap<String, Vec<u8>>,
}

/// Stops as soon as it has `release.MF` and every job, which is usually before the first package.
pub fn read_release(reader: impl Read, name: &str) -> Result<Contents, Diagnostic> {
    let allowance = Cell::new(HEADER_BYTES);
    let mut archive = tar::Archive::new(LimitedReader {
        inner: decompressed(BufReader::new(reader)).map_err(unreadable_tarball(name))?,
        allowance: &allowance,
        limit: HEADER_BYTES,
    });
    let mut manifest = None;
    let mut jobs = HashMap::new();
    let mut job_bytes = 0;
    for entry in archive.entries().map_err(unreadable_tarball(name))? {
        let entry = entry.map_err(unreadable_tarball(name))?;
        allowance.set(entry.size().saturating_add(HEADER_BYTES));
        let member = member_name(&entry.path().map_err(unreadable_tarball(name))?);
        let path = format!("{name}/{member}");
        if member == "release.MF" {
            manifest = Some(ReleaseManifest::parse(&path, &read_member(entry, &path)?)?);
        } else if let Some(job) = job_name(&member) {
            let packed = read_member(entry, &path)?;
            job_bytes += unpacked_size(&packed).max(packed.len() as u64);
            if job_bytes > limits::RELEASE_JOB_BYTES {
                let cause = files::too_large(limits::RELEASE_JOB_BYTES);
                return Err(unreadable(name, "set of job archives", &cause));
            }
            jobs.insert(job.to_owned(), packed);
        } else {
            continue;
        }
        if let Some(manifest) = &manifest
            && has_every_job(manifest, &jobs)
        {
            break;
        }
    }
    let Some(manifest) = manifest else {
        let message = format!("{name} is no release tarball: it has no release.MF");
        return Err(Diagnostic::without_span(Rule::ReleaseInvalid, message));
    };
    Ok(Contents { manifest, jobs })
}

/// The unpacked size, up to the limit or the first error. [`read_job`] reports either of those.
fn unpacked_size(packed: &[u8]) -> u64 {
    let Ok(reader) = decompressed(packed) else {
        return 0;
    };
    let mut reader = reader.take(limits::FILE_BYTES);
    _ = io::copy(&mut reader, &mut io::sink());
    limits::FILE_BYTES - reader.limit()
}

/// `nats`, for `jobs/nats.tgz`.
fn job_name(member: &str) -> Option<&str> {
    let name = member.strip_prefix("jobs/")?.strip_suffix(".tgz")?;
    if name.contains('/') { None } else { Some(name) }
}

fn read_member(entry: impl Read, path: &str) -> Result<Vec<u8>, Diagnostic> {
    files::read_limited(entry).map_err(|cause| unreadable(path, "archive member", &cause))
}

fn has_every_job(manifest: &ReleaseManifest, read: &HashMap<String, Vec<u8>>) -> bool {
    let Some(listed) = &manifest.jobs else {
        return false;
    };
    let mut names = listed.iter().map(|job| job.name.as_ref());
    listed.len() <= read.len() && names.all(|name| name.is_some_and(|name| read.contains_key(name)))
}

/// Each file's content by its path. The content is shared, since a spec may list a file many times.
type Members = HashMap<String, Arc<[u8]>>;

/// The files of one job archive.
pub fn read_job(packed: &[u8], name: &str) -> Result<Members, Diagnostic> {
    unpack(packed).map_err(|cause| unreadable(name, "job archive", &cause))
}

fn unpack(packed: &[u8]) -> io::Result<Members> {
    let allowance = Cell::new(limits::FILE_BYTES);
    let mut archive = tar::Archive::new(LimitedReader {
        inner: decompressed(packed)?,
        allowance: &allowance,
        limit: limits::FILE_BYTES,
    });
    let mut members = HashMap::new();
    let mut total = 0_u64;
    for entry in archive.entries()? {
        let entry = entry?;
        let member = member_name(&entry.path()?);
        total = total.saturating_add(entry.size());
        if total > limits::FILE_BYTES {
            return Err(files::too_large(limits::FILE_BYTES));
        }
        if !member.is_empty() && !super::is_inside(&member) {
            let message = format!("`{member}` leads outside the archive");
            return Err(io::Error::other(message));
        }
        let kind = entry.header().entry_type();
        if kind.is_symlink() || kind.is_hard_link() {
            let message = format!("`{member}` is a link, which is not followed");
            return Err(io::Error::other(message));
        }
        if kind.is_file() {
            members.insert(member, files::read_limited(entry)?.into());
        }
    }
    Ok(members)
}

/// A path without its `./` parts.
pub fn member_name(path: &Path) -> String {
    path.components()
        .filter(|part| *part != Component::CurDir)
        .collect::<PathBuf>()
        .to_string_lossy()
        .into_owned()
}

/// A release with `no_compression` is a plain tar under the same name.
fn decompressed<'a>(mut reader: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(if reader.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        Box::new(MultiGzDecoder::new(reader))
    } else {
        Box::new(reader)
    })
}

fn unreadable_tarball(name: &str) -> impl FnOnce(io::Error) -> Diagnostic {
    move |cause| unreadable(name, "release tarball", &cause)
}

fn unreadable(name: &str, what: &str, cause: &io::Error) -> Diagnostic {
    let rule = if cause.kind() == io::ErrorKind::FileTooLarge {
        Rule::LimitExceeded
    } else {
        Rule::ReleaseInvalid
    };
    // tar quotes the bytes of a header that it cannot parse, and those may be any file's content.
    let cause = cause.to_string();
    let cause = if cause.contains(" when getting ") {
        "it is not in tar format"
    } else {
        &cause
    };
    Diagnostic::without_span(rule, format!("cannot read the {what} {name}: {cause}"))
}

/// Fails as soon as more than `allowance` is read, which stops an archive bomb.
struct LimitedReader<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
    limit: u64,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let Some(left) = self.allowance.get().checked_sub(count as u64) else {
            return Err(files::too_large(self.limit));
        };
        self.allowance.set(left);
        Ok(count)
    }
}
