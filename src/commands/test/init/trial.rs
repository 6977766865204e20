//! Runs drafts as `jobsmith test` would, and tells what stops each.

use std::path::Path;

use super::draft::{Draft, Setting};
use crate::base::source::{Exposure, Source};
use crate::bosh::release::Job;
use crate::commands::test::{PlannedCase, case, limit_to_named_files, plan, setup, work_of};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::Inputs;
use crate::inputs::project::Project;
use crate::pipeline::{self, Checked, Files, Workspace};

pub struct TrialRunner<'a> {
    pub workspace: &'a Workspace<'a>,
    pub shared: &'a Inputs,
    /// Where the case file will be.
    pub path: &'a Path,
    pub job: &'a Job,
}

pub struct Trial {
    pub faults: Vec<Fault>,
    /// Each rendered file with its content.
    files: Vec<(String, Vec<u8>)>,
}

/// An error that a draft gives.
pub struct Fault {
    pub message: String,
    /// The template's destination, and its line.
    pub place: Option<(String, usize)>,
    /// What the error says is not set.
    pub missing: Option<Setting>,
    /// What may be at fault, the likeliest first.
    pub suspects: Vec<Setting>,
}

impl Fault {
    pub fn destination(&self) -> Option<&str> {
        self.place
            .as_ref()
            .map(|(destination, _)| destination.as_str())
    }
}

impl TrialRunner<'_> {
    /// Runs one template, or all.
    pub fn run(
        &self,
        drafts: &[Draft<'_>],
        destination: Option<&str>,
    ) -> Result<Vec<Trial>, Error> {
        let files = destination.map_or_else(|| self.destinations(), |one| vec![one.to_owned()]);
        let mut cases = Vec::new();
        let mut projects = Vec::new();
        for draft in drafts {
            let source = Source::new(
                self.path.to_string_lossy(),
                draft.to_text(&files),
                Exposure::Open,
            );
            for case in case::parse(self.path, &source)? {
                projects.push(Project::of(setup::inputs(&case, self.shared)?));
                cases.push(case);
            }
        }
        let mut plans = Vec::new();
        for (case, project) in cases.iter().zip(&projects) {
            let planned = plan(self.workspace, case, project);
            planned.only()?;
            plans.push(planned);
        }
        let all: Vec<PlannedCase<'_>> = cases.iter().zip(&plans).collect();
        let mut work = work_of(&all);
        for one in &mut work {
            limit_to_named_files(one, false);
        }
        let checked = pipeline::check(self.workspace, work, Files::Kept)?;
        Ok(checked.iter().map(|one| self.trial(one)).collect())
    }

    /// The files that two runs render alike. All of the job's, if the draft fails.
    pub fn stable_files(&self, draft: &Draft<'_>) -> Result<Vec<String>, Error> {
        let run = || Ok::<Trial, Error>(self.run(std::slice::from_ref(draft), None)?.remove(0));
        let (mut first, second) = (run()?, run()?);
        first.files.retain(|file| second.files.contains(file));
        if first.files.is_empty() || !first.faults.is_empty() {
            return Ok(self.destinations());
        }
        Ok(first.files.into_iter().map(|(name, _)| name).collect())
    }

    fn destinations(&self) -> Vec<String> {
        self.job
            .templates
            .iter()
            .map(|template| template.destination.clone())
            .collect()
    }

    fn trial(&self, checked: &Checked<'_>) -> Trial {
        let errors = checked.findings.iter().filter(|finding| finding.is_error());
        let jobs = checked.rendered().jobs.into_iter();
        Trial {
            faults: errors.map(|error| self.fault(error, checked)).collect(),
            files: jobs
                .flat_map(|job| job.files)
                .map(|(name, content)| (name.to_string(), content.to_vec()))
                .collect(),
        }
    }

    fn fault(&self, error: &Diagnostic, checked: &Checked<'_>) -> Fault {
        let named = error.property().map(Setting::own);
        let mut fault = Fault {
            message: error.message().to_owned(),
            place: self.place_of(error),
            missing: named
                .clone()
                .filter(|_| error.kind() == Rule::PropertyMissing),
            suspects: Vec::from_iter(named),
        };
        let mut runs = checked.jobs.iter().flat_map(|job| job.runs());
        let run = runs.find(|run| fault.destination() == Some(&run.template.destination));
        if let Some(failure) = run.and_then(|run| run.outcome.failure.as_ref()) {
            let of_link = failure.link_read.clone().map(|(link, name)| Setting {
                link: Some(link),
                name,
            });
            if failure.link.is_some() {
                fault.missing.clone_from(&of_link);
            }
            fault.suspects.extend(of_link);
            let reads = failure.reads.iter().filter(|name| self.job.declares(name));
            fault.suspects.extend(reads.map(|name| Setting::own(name)));
        }
        fault
    }

    fn place_of(&self, error: &Diagnostic) -> Option<(String, usize)> {
        for related in error.related() {
            let mut templates = self.job.templates.iter();
            if let Some(template) = templates.find(|one| related.span.file() == Some(&one.path)) {
                let line = related.span.position().map_or(0, |(line, _)| line);
                return Some((template.destination.clone(), line));
            }
        }
        None
    }
}
