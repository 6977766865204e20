//! The YAML files of one run, each parsed once however many deployments name it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Dialect, Node, decode, parse};
use crate::base::files::FileCache;
use crate::base::memo::Memo;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Error};

#[derive(Default)]
pub struct Documents {
    files: FileCache,
    configs: Memo<PathBuf, Parsed>,
    vars_files: Memo<PathBuf, Parsed>,
}

#[derive(Clone)]
struct Parsed {
    root: Result<Node, Error>,
    warnings: Vec<Diagnostic>,
}

impl Documents {
    /// Makes the file read as `content`. This has no effect once the file has been read.
    pub fn override_content(&self, path: &Path, content: &[u8]) {
        self.files.override_content(path, content);
    }

    /// Why the file cannot be read, if it cannot.
    pub fn read_error(&self, path: &Path) -> Option<Arc<io::Error>> {
        self.files.read(path).err()
    }

    pub fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, Error> {
        self.files
            .read(path)
            .map_err(|cause| Error::reading(path, &cause))
    }

    pub fn source(&self, path: &Path, exposure: Exposure) -> Result<Arc<Source>, Error> {
        let bytes = self.bytes(path)?;
        Ok(decode(&path.to_string_lossy(), &bytes, exposure)?)
    }

    /// A manifest, an ops file or a config, as the bosh CLI reads it.
    pub fn config(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
        let parsed = self.configs.get(path.to_owned(), || {
            self.parse(path, Exposure::Masked, Dialect::Go)
        });
        warnings.extend(parsed.warnings);
        parsed.root
    }

    pub fn vars_file(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
        let parsed = self.vars_files.get(path.to_owned(), || {
            self.parse(path, Exposure::Hidden, Dialect::GoVars)
        });
        warnings.extend(parsed.warnings);
        parsed.root
    }

    fn parse(&self, path: &Path, exposure: Exposure, dialect: Dialect) -> Parsed {
        let mut warnings = Vec::new();
        let root = match self.source(path, exposure) {
            Ok(source) => parse(&source, dialect, &mut warnings).map_err(Error::from),
            Err(error) => Err(error),
        };
        Parsed { root, warnings }
    }
}
