//! Streams release tarballs. Nothing is unpacked to disk, so no member name or link can lead anywhere.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path};

use flate2::bufread::MultiGzDecoder;

use crate::base::files;
use crate::base::limits;
use crate::base::source::Exposure;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{self, Dialect, Node};

/// What tar may read between two members: headers, long names and padding.
const HEADER_BYTES: u64 = 1 << 20;

pub struct Contents {
    /// `release.MF`.
    pub manifest: Node,
    /// Each job's archive, still packed.
    pub jobs: HashMap<String, Vec<u8>>,
}

/// Stops as soon as it has `release.MF` and every job, which is usually before the first package.
pub fn read_release(reader: impl Read, name: &str) -> Result<Contents, Diagnostic> {
    let failed = |cause: io::Error| unreadable(name, "release tarball", &cause);
    let allowance = Cell::new(HEADER_BYTES);
    let mut archive = tar::Archive::new(Metered {
        inner: unzipped(BufReader::new(reader)).map_err(failed)?,
        allowance: &allowance,
        limit: HEADER_BYTES,
    });
    let (mut manifest, mut jobs, mut job_bytes) = (None::<Node>, HashMap::new(), 0);
    for entry in archive.entries().map_err(failed)? {
        let entry = entry.map_err(failed)?;
        allowance.set(entry.size().saturating_add(HEADER_BYTES));
        let member = member_name(&entry.path().map_err(failed)?);
        let job = member
            .strip_prefix("jobs/")
            .and_then(|file| file.strip_suffix(".tgz"))
            .filter(|job| !job.contains('/'));
        let read = |entry| {
            files::read_limited(entry)
                .map_err(|cause| unreadable(&format!("{name}/{member}"), "archive member", &cause))
        };
        if member == "release.MF" {
            let source =
                yaml::decode(&format!("{name}/{member}"), &read(entry)?, Exposure::Masked)?;
            manifest = Some(yaml::parse(&source, Dialect::Go, &mut Vec::new())?);
        } else if let Some(job) = job {
            let packed = read(entry)?;
            job_bytes += packed.len() as u64;
            if job_bytes > limits::RELEASE_JOB_BYTES {
                return Err(unreadable(
                    name,
                    "set of job archives",
                    &files::too_large(limits::RELEASE_JOB_BYTES),
                ));
            }
            jobs.insert(job.to_owned(), packed);
        } else {
            continue;
        }
        let is_read = |job: &Node| {
            job.get("name")
                .and_then(Node::spelling)
                .is_some_and(|name| jobs.contains_key(&*name))
        };
        if manifest
            .as_ref()
            .and_then(|manifest| manifest.get("jobs"))
            .is_some_and(|all| all.items().len() <= jobs.len() && all.items().iter().all(is_read))
        {
            break;
        }
    }
    let manifest = manifest.ok_or_else(|| {
        Diagnostic::unplaced(
            Rule::ReleaseInvalid,
            format!("{name} is no release tarball: it has no release.MF"),
        )
    })?;
    Ok(Contents { manifest, jobs })
}

/// The files of one job archive.
pub fn read_job(packed: &[u8], name: &str) -> Result<HashMap<String, Vec<u8>>, Diagnostic> {
    let allowance = Cell::new(limits::FILE_BYTES);
    let read = || {
        let (mut files, mut total) = (HashMap::new(), 0_u64);
        for entry in tar::Archive::new(Metered {
            inner: unzipped(packed)?,
            allowance: &allowance,
            limit: limits::FILE_BYTES,
        })
        .entries()?
        {
            let entry = entry?;
            let member = member_name(&entry.path()?);
            total = total.saturating_add(entry.size());
            if total > limits::FILE_BYTES {
                return Err(files::too_large(limits::FILE_BYTES));
            }
            match entry.header().entry_type() {
                _ if !member.is_empty() && !super::is_inside(&member) => {
                    return Err(io::Error::other(format!(
                        "`{member}` leads outside the archive"
                    )));
                }
                kind if kind.is_symlink() || kind.is_hard_link() => {
                    return Err(io::Error::other(format!(
                        "`{member}` is a link, which is not followed"
                    )));
                }
                kind if kind.is_file() => files.insert(member, files::read_limited(entry)?),
                _ => None,
            };
        }
        Ok(files)
    };
    read().map_err(|cause| unreadable(name, "job archive", &cause))
}

/// A path without its `./` parts.
pub fn member_name(path: &Path) -> String {
    path.components()
        .filter(|part| *part != Component::CurDir)
        .collect::<std::path::PathBuf>()
        .to_string_lossy()
        .into_owned()
}

/// A release with `no_compression` is a plain tar under the same name.
fn unzipped<'a>(mut reader: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(if reader.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        Box::new(MultiGzDecoder::new(reader))
    } else {
        Box::new(reader)
    })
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
    Diagnostic::unplaced(rule, format!("cannot read the {what} {name}: {cause}"))
}

/// Fails once more is read than was allowed, which defuses an archive bomb.
struct Metered<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
    limit: u64,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.allowance.set(
            self.allowance
                .get()
                .checked_sub(count as u64)
                .ok_or_else(|| files::too_large(self.limit))?,
        );
        Ok(count)
    }
}
