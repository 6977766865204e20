//! Which cases a test run is asked for, and what it may write.

use std::path::PathBuf;

use crate::inputs::Inputs;

/// The cases for [`test`](crate::test()). A method that has the name of a flag of `jobsmith test`
/// stands for that flag.
#[derive(Clone, Debug)]
#[must_use]
pub struct TestInputs {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) filter: Option<String>,
    pub(crate) job: Option<String>,
    pub(crate) goldens: Goldens,
    pub(crate) coverage: bool,
    /// The releases and the Ruby that every case gets.
    pub(crate) shared: Inputs,
}

/// What a test run may do to golden files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goldens {
    /// Writes nothing. A missing golden file fails its case.
    Compare,
    /// Writes the golden files that are missing, as the command line does outside CI.
    WriteMissing,
    /// Also replaces the golden files that differ, as `--update` does.
    Rewrite,
}

impl TestInputs {
    /// The cases in these files, and in the `*_spec.yml` files below these folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            filter: None,
            job: None,
            goldens: Goldens::Compare,
            coverage: false,
            shared: Inputs::new(""),
        }
    }

    /// Runs only the cases whose [title](crate::CaseResult::title) contains this text.
    pub fn filter(mut self, text: impl Into<String>) -> Self {
        self.filter = Some(text.into());
        self
    }

    /// Runs only the cases of this job, and measures only its coverage.
    pub fn job(mut self, name: impl Into<String>) -> Self {
        self.job = Some(name.into());
        self
    }

    /// Lets the run write golden files. The default is [`Goldens::Compare`].
    pub fn goldens(mut self, goldens: Goldens) -> Self {
        self.goldens = goldens;
        self
    }

    /// Fails the run while a template or a property has no case among those that run.
    pub fn coverage(mut self) -> Self {
        self.coverage = true;
        self
    }

    /// Supplies a release to every case, as [`Inputs::release`] does.
    pub fn release(mut self, name: Option<&str>, path: impl Into<PathBuf>) -> Self {
        self.shared = self.shared.release(name, path);
        self
    }

    /// Shows the values of variables in a failure. The text may then hold secrets.
    pub fn no_redact(mut self) -> Self {
        self.shared = self.shared.no_redact();
        self
    }

    /// Confines the templates, as [`Inputs::sandbox`] does.
    pub fn sandbox(mut self) -> Self {
        self.shared = self.shared.sandbox();
        self
    }

    /// Evaluates ERB with this Ruby, and not the one on `PATH`.
    pub fn ruby(mut self, path: impl Into<PathBuf>) -> Self {
        self.shared = self.shared.ruby(path);
        self
    }
}
