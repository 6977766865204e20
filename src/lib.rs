//! Renders and validates BOSH job configuration offline, as the Director would.
//!
//! Describe a deployment with [`Inputs`], and pass it to [`validate`], [`render()`] or
//! [`interpolate`]. A [`Project`] has the deployments of a `jobsmith.yml`. [`diff`] previews a
//! deploy, and [`test()`] and [`lint_release`] check a release. [`validate_provider_files`] checks
//! Kubernetes provider files, such as a `cloud.conf`.
//!
//! ```
//! let manifest = "
//! instance_groups:
//! - name: master
//!   jobs:
//!   - name: cloud-provider
//!     properties:
//!       cloud-provider:
//!         type: gce
//!         gce: {project-id: ((project)), network-name: k8s}
//! ";
//! let inputs = jobsmith::Inputs::from_text("manifest.yml", manifest).var("project", "acme");
//! assert_eq!(jobsmith::validate(&inputs)?.errors(), 0);
//!
//! let rendered = jobsmith::render(&inputs)?;
//! let ini = rendered.file("master/0/cloud-provider/config/cloud-provider.ini");
//! assert_eq!(ini, Some(&b"\n[Global]\nproject-id=acme\nnetwork-name=k8s\n\n\n"[..]));
//! # Ok::<(), jobsmith::Error>(())
//! ```

mod base;
mod bosh;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod commands;
mod diagnostic;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod inputs;
mod output;
mod pipeline;
mod readers;
mod render;
mod rules;
mod secrets;
#[cfg(test)]
mod test_support;
mod yaml;

use std::path::Path;

use base::progress::SILENT;
use pipeline::BaselineUse;

pub use commands::diff::{
    Action, Change, Diff, DiffFormat, DiffInputs, FileChange, InstanceChange, ProjectDiff, Status,
};
pub use commands::fix::Fixes;
pub use commands::release::lint::LintInputs;
pub use commands::test::{CaseResult, Goldens, TestInputs, TestRun};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Severity};
pub use inputs::Inputs;
pub use inputs::project::Project;
pub use output::Rendered;
pub use output::report::{Format, Report};

/// Runs the examples of the manual's page as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// Checks a deployment, or one Kubernetes provider file. Faults in it are the report's findings, so
/// the error is only for a file that cannot be read, a Ruby that cannot be started, or an unknown
/// name of a rule or a reader.
pub fn validate(inputs: &Inputs) -> Result<Report, Error> {
    Project::of(inputs.clone()).validate()
}

/// Checks Kubernetes provider files, or Secrets and ConfigMaps that hold some, as the programs that
/// read them would. Faults in them are the report's findings. It is an error to give no file.
///
/// ```
/// use jobsmith::Inputs;
///
/// let report = jobsmith::validate_provider_files([
///     Inputs::new("fixtures/providers/azure.json"),
///     Inputs::from_text("gce.conf", "[Global]\nmultizone = maybe\n").reader("gce"),
/// ])?;
/// assert_eq!((report.errors(), report.warnings()), (1, 0));
/// # Ok::<(), jobsmith::Error>(())
/// ```
pub fn validate_provider_files(files: impl IntoIterator<Item = Inputs>) -> Result<Report, Error> {
    let project = Project::of_provider_files(files);
    if project.provider_files.is_empty() {
        return Err(Error::usage("there is no provider file to check"));
    }
    project.validate()
}

/// Describes the keys that a [reader](Inputs::reader) of provider files knows, or only those that
/// match `key`. The text is for people.
///
/// ```
/// let text = jobsmith::explain_reader("gce", Some("multizone"))?;
/// assert!(text.contains("[global] multizone") && text.contains("type: boolean"));
/// # Ok::<(), jobsmith::Error>(())
/// ```
pub fn explain_reader(reader: &str, key: Option<&str>) -> Result<String, Error> {
    commands::explain::reader(reader, key)
}

/// Renders the selected jobs in memory. Any error in them, or any variable that they lack, fails
/// the whole call.
pub fn render(inputs: &Inputs) -> Result<Rendered, Error> {
    Project::of(inputs.clone()).render()
}

/// The manifest as `bosh interpolate` prints it. Missing credentials are generated into the vars
/// store, if there is one.
pub fn interpolate(inputs: &Inputs) -> Result<String, Error> {
    let document = commands::interpolate::run(inputs, &mut Vec::new(), SILENT)?;
    Ok(yaml::to_string(&document))
}

/// Says what a deploy would do, with the values of variables masked. Faults in a side are the
/// diff's [findings](Diff::diagnostics), unless they keep that side from loading at all.
///
/// ```
/// use jobsmith::{Action, DiffInputs, Project};
///
/// let shop = Project::open("fixtures/demo", None)?;
/// let diff = jobsmith::diff(&DiffInputs::new(shop.clone(), shop).rotate("session_secret"))?;
/// assert_eq!(diff.instances()[0].instance(), "web/0");
/// assert_eq!(diff.instances()[0].action(), Action::Restart);
/// assert_eq!(diff.files()[0].destination(), "config/web.json");
/// # Ok::<(), jobsmith::Error>(())
/// ```
pub fn diff(inputs: &DiffInputs) -> Result<Diff, Error> {
    commands::diff::run_one(inputs, SILENT)
}

/// Like [`diff`], for projects with any number of deployments, which are paired by name. One that
/// cannot be loaded has a diff with its errors.
pub fn diff_project(inputs: &DiffInputs) -> Result<ProjectDiff, Error> {
    commands::diff::run(inputs, SILENT)
}

/// Runs test cases, and writes no golden file unless [asked to](TestInputs::goldens). A case that
/// fails is no error, but a case file or a release that cannot be read is.
///
/// ```
/// let run = jobsmith::test(&jobsmith::TestInputs::new(["fixtures/demo/release/spec"]))?;
/// assert_eq!(run.cases()[0].title(), "db: a replica");
/// assert!(run.is_success(), "{}", run.to_text());
/// # Ok::<(), jobsmith::Error>(())
/// ```
pub fn test(inputs: &TestInputs) -> Result<TestRun, Error> {
    commands::test::run(inputs, SILENT)
}

/// Checks each job's spec against its templates, and runs no template. Faults in the release are
/// the report's findings.
///
/// ```
/// let report = jobsmith::lint_release(&jobsmith::LintInputs::new("fixtures/demo/release"))?;
/// assert_eq!((report.errors(), report.warnings()), (0, 0));
/// # Ok::<(), jobsmith::Error>(())
/// ```
pub fn lint_release(inputs: &LintInputs) -> Result<Report, Error> {
    commands::release::lint::run(inputs)
}

/// A Markdown reference of the jobs in a release folder or tarball.
pub fn release_docs(release: impl AsRef<Path>) -> Result<String, Error> {
    let mut reader = commands::release::needs::TemplateReader::new(Path::new("ruby"));
    commands::release::docs::run(release.as_ref(), &mut reader)
}

/// Writes the built-in jobs as a release that a Director can deploy, and returns the release's
/// name. Without `name`, that is the name of the release in `folder`, or else `cloud-provider`.
pub fn export_release(folder: impl AsRef<Path>, name: Option<&str>) -> Result<String, Error> {
    commands::release::export::run(folder.as_ref(), name)
}

impl Project {
    /// Like [`validate`], with the findings of all chosen deployments in one report.
    pub fn validate(&self) -> Result<Report, Error> {
        let validation = commands::validate::run(self, BaselineUse::Read, SILENT)?;
        Ok(validation.without_io_errors()?.report)
    }

    /// Like [`render()`]. Fails if more than one deployment is chosen.
    pub fn render(&self) -> Result<Rendered, Error> {
        commands::render::run(self, SILENT)
    }

    /// The `cloud-provider` job's files as the Kubernetes objects that its consumers mount, for
    /// `kubectl apply`. `name` is the `NAMESPACE/NAME` of one Secret that holds them all instead.
    ///
    /// ```
    /// let values = jobsmith::Inputs::new("fixtures/values/openstack.yml")
    ///     .vars_file("fixtures/values/vars.yml");
    /// let secret = jobsmith::Project::from(values).render_secret(Some("infra/cloud"))?;
    /// assert!(secret.contains("namespace: infra") && secret.contains("cloud.conf: |"));
    /// # Ok::<(), jobsmith::Error>(())
    /// ```
    pub fn render_secret(&self, name: Option<&str>) -> Result<String, Error> {
        let (objects, _) = commands::secret::run(self, name, SILENT)?;
        Ok(objects)
    }

    /// Works out the edits for the findings that have one certain remedy, and writes nothing.
    pub fn fixes(&self) -> Result<Fixes, Error> {
        let validation = commands::validate::run(self, BaselineUse::Read, SILENT)?;
        commands::fix::run(self, validation.without_io_errors()?, SILENT)
    }

    /// Describes a job that the chosen deployments use, or one of its properties, and says where
    /// each value comes from. The text is for people, and shows no value of the manifest.
    pub fn explain_job(&self, job: &str, property: Option<&str>) -> Result<String, Error> {
        let (text, _) = commands::explain::job(&commands::explain::JobRequest {
            job,
            property,
            releases: &self.releases(),
            project: Some(self),
            is_project_named: true,
        })?;
        Ok(text)
    }

    /// Says where a variable comes from, what it signs and what uses it, but not its value.
    pub fn explain_variable(&self, name: &str) -> Result<String, Error> {
        commands::explain::variable(self, name)
    }
}
