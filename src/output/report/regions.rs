//! Finds the file and region at which a CI service shows a finding, with the repository's paths.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Report;
use crate::base::source::{Exposure, Span};
use crate::diagnostic::{Diagnostic, wording};

/// The file at which to show a finding that has no file of its own, such as the manifest.
#[derive(Clone, Debug)]
pub struct FallbackFile {
    pub deployment: Option<String>,
    pub file: String,
}

impl FallbackFile {
    pub fn at(path: &Path) -> Self {
        Self {
            deployment: None,
            file: path.to_string_lossy().into_owned(),
        }
    }
}

pub struct FileRegion {
    /// Relative to the repository's root, or absolute if the file is outside it.
    pub path: String,
    /// Line and column, from 1.
    pub start: (usize, usize),
    pub end: (usize, usize),
}

pub struct RegionFinder<'a> {
    fallbacks: &'a [FallbackFile],
    root: PathBuf,
    /// The repository's path for each source name. None if the source is no file, such as a flag.
    paths: HashMap<String, Option<String>>,
}

impl<'a> RegionFinder<'a> {
    pub fn new(report: &'a Report) -> Self {
        let here = fs::canonicalize(".").unwrap_or_default();
        let repository = here.ancestors().find(|folder| folder.join(".git").exists());
        Self {
            fallbacks: &report.fallback_files,
            root: repository.unwrap_or(&here).to_owned(),
            paths: HashMap::new(),
        }
    }

    /// The first of the finding's spans that is in a file, or else the start of the fallback file.
    /// If the finding is really in a flag or a tarball, a line that says so is added to `message`.
    pub fn of_finding(&mut self, finding: &Diagnostic, message: &mut String) -> Option<FileRegion> {
        let own = finding.span();
        if let Some(region) = self.in_file(own) {
            return Some(region);
        }
        let mut others = finding.related().iter();
        let substitute = others.find_map(|related| self.in_file(&related.span));
        let fallback = self.fallback_for(finding);
        if let Some(region) = substitute.or_else(|| self.path(fallback?).map(FileRegion::top_of)) {
            if finding.file().is_some() {
                *message += &format!("\nat {}", wording::printable(&own.to_string()));
            }
            return Some(region);
        }
        // The manifest came from standard input, or as text.
        match own.file() {
            Some(name) => FileRegion::of(own, name.to_owned()),
            None => Some(FileRegion::top_of(fallback?.to_owned())),
        }
    }

    pub fn in_file(&mut self, span: &Span) -> Option<FileRegion> {
        FileRegion::of(span, self.path(span.file()?)?)
    }

    fn fallback_for(&self, finding: &Diagnostic) -> Option<&'a str> {
        let deployment = finding.deployments().first();
        let own = self
            .fallbacks
            .iter()
            .find(|fallback| fallback.deployment.as_ref() == deployment);
        Some(&own.or(self.fallbacks.first())?.file)
    }

    fn path(&mut self, name: &str) -> Option<String> {
        let known = self.paths.entry(name.to_owned());
        known
            .or_insert_with(|| repository_path(name, &self.root))
            .clone()
    }
}

fn repository_path(name: &str, root: &Path) -> Option<String> {
    let path = fs::canonicalize(name).ok()?;
    let shown = path.strip_prefix(root).unwrap_or(&path);
    path.is_file().then(|| shown.to_string_lossy().into_owned())
}

impl FileRegion {
    fn top_of(path: String) -> Self {
        Self {
            path,
            start: (1, 1),
            end: (1, 2),
        }
    }

    fn of(span: &Span, path: String) -> Option<Self> {
        let start = span.position()?;
        let mut end = (start.0, start.1 + 1);
        // In a vars file the end would tell a secret's length.
        if span.source()?.exposure != Exposure::Hidden {
            end = end.max(span.end_position()?);
        }
        Some(Self { path, start, end })
    }
}
