//! Where a CI service is to show a finding: in a real file, named as the repository names it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Report;
use crate::base::source::{Exposure, Span};
use crate::diagnostic::{Diagnostic, wording};

/// The file that stands for a deployment or a release, where a finding has no file of its own.
#[derive(Clone, Debug)]
pub struct Home {
    pub deployment: Option<String>,
    pub file: String,
}

impl Home {
    pub fn at(path: &Path) -> Self {
        Self {
            deployment: None,
            file: path.to_string_lossy().into_owned(),
        }
    }
}

pub struct Place {
    /// From the repository's root, or absolute if it is outside.
    pub path: String,
    /// Line and column, from 1.
    pub start: (usize, usize),
    pub end: (usize, usize),
}

pub struct Places<'a> {
    homes: &'a [Home],
    root: PathBuf,
    /// By the name in the inputs. None for what is no file.
    paths: HashMap<String, Option<String>>,
}

impl<'a> Places<'a> {
    pub fn new(report: &'a Report) -> Self {
        let here = fs::canonicalize(".").unwrap_or_default();
        let repository = here.ancestors().find(|folder| folder.join(".git").exists());
        Self {
            homes: &report.homes,
            root: repository.unwrap_or(&here).to_owned(),
            paths: HashMap::new(),
        }
    }

    /// The first of the finding's places that is in a file, or else the start of its home. If the
    /// finding is really elsewhere, as in a flag or a tarball, a line in `message` says where.
    pub fn anchor(&mut self, finding: &Diagnostic, message: &mut String) -> Option<Place> {
        let own = finding.span();
        if let Some(place) = self.in_file(own) {
            return Some(place);
        }
        let mut others = finding.related().iter();
        let substitute = others.find_map(|related| self.in_file(&related.span));
        let home = self.home_of(finding);
        if let Some(place) = substitute.or_else(|| self.path(home?).map(Place::top_of)) {
            if finding.file().is_some() {
                *message += &format!("\nat {}", wording::printable(&own.to_string()));
            }
            return Some(place);
        }
        // The manifest came from standard input, or as text.
        match own.file() {
            Some(name) => Place::of(own, name.to_owned()),
            None => Some(Place::top_of(home?.to_owned())),
        }
    }

    pub fn in_file(&mut self, span: &Span) -> Option<Place> {
        Place::of(span, self.path(span.file()?)?)
    }

    fn home_of(&self, finding: &Diagnostic) -> Option<&'a str> {
        let deployment = finding.deployments().first();
        let own = self
            .homes
            .iter()
            .find(|home| home.deployment.as_ref() == deployment);
        Some(&own.or(self.homes.first())?.file)
    }

    fn path(&mut self, name: &str) -> Option<String> {
        let known = self.paths.entry(name.to_owned());
        known
            .or_insert_with(|| normal_path(name, &self.root))
            .clone()
    }
}

fn normal_path(name: &str, root: &Path) -> Option<String> {
    let path = fs::canonicalize(name).ok()?;
    let shown = path.strip_prefix(root).unwrap_or(&path);
    path.is_file().then(|| shown.to_string_lossy().into_owned())
}

impl Place {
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
