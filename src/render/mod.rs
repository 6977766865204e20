//! Evaluates templates: Jinja in this process, ERB in the user's Ruby.

mod erb;
pub mod formats;
mod jinja;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

pub use erb::needs_ruby;
#[cfg(fuzzing)]
pub use erb::reply::read_frame;

use crate::base::progress::{Meter, Progress};
use crate::bosh::plan::{Instance, Plan, PlannedGroup, PlannedJob, Resolution};
use crate::bosh::release::{Engine, Job, Template};
use crate::diagnostic::{Error, Rule};
use crate::yaml::{Node, Value};

/// One job of one group, on some of that group's instances.
pub struct Task<'a> {
    pub plan: &'a Plan,
    pub group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    pub job: &'a Job,
    pub instances: Vec<&'a Instance>,
}

pub struct Options<'a> {
    pub ruby: &'a Path,
    /// An optional link that an unsupplied release might provide is unknown, not absent.
    pub doubt_absent_links: bool,
    /// Tasks of one job share no Ruby process, so nothing that one defines reaches another.
    pub isolate_tasks: bool,
    pub progress: Progress<'a>,
}

/// What one template gave on one instance. Equal outcomes are shared.
#[derive(Default)]
pub struct Outcome {
    /// None if the template failed, or asked for no file.
    pub content: Option<Arc<[u8]>>,
    pub failure: Option<Failure>,
    /// The first unknown value that the template read.
    pub unresolved: Option<String>,
    pub used_az_numbers: bool,
    /// What must differ between instances: a description, and the value.
    pub identities: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// `NotChecked` if the cause is something that this machine lacks, not a fault of the input.
    pub rule: Rule,
    /// Unless it is jobsmith's own, it may hold values and must be scrubbed before it is shown.
    pub message: String,
    /// The message is jobsmith's, and holds no value.
    pub is_own_wording: bool,
    pub line: Option<usize>,
    /// The property at fault, if the template named it.
    pub property: Option<String>,
    /// The link that lacks a property.
    pub link: Option<String>,
    /// The properties that the template read last, the latest first.
    pub reads: Vec<String>,
}

impl Failure {
    fn too_large() -> Self {
        Self::new(
            Rule::LimitExceeded,
            format!(
                "its output is past the limit of {} MiB",
                crate::base::limits::FILE_BYTES >> 20
            ),
        )
    }

    fn new(rule: Rule, message: impl Into<String>) -> Self {
        Self {
            rule,
            message: message.into(),
            is_own_wording: true,
            line: None,
            property: None,
            link: None,
            reads: Vec::new(),
        }
    }
}

/// For each instance of a task, the outcome of each of its job's templates.
pub type Outcomes = Vec<Vec<Arc<Outcome>>>;

pub struct Evaluation {
    /// In the order of the tasks.
    pub outcomes: Vec<Outcomes>,
    /// Set if Ruby ran.
    pub ruby_version: Option<String>,
}

pub fn evaluate(tasks: &[Task<'_>], options: &Options<'_>) -> Result<Evaluation, Error> {
    let meter = Meter::new(
        options.progress,
        "rendering",
        tasks.iter().map(|task| task.instances.len()).sum(),
    );
    let erb_tasks: Vec<&Task<'_>> = tasks
        .iter()
        .filter(|task| task.job.engine == Engine::Erb)
        .collect();
    let Evaluation {
        outcomes,
        ruby_version,
    } = erb::evaluate(&erb_tasks, options, &meter)?;
    let jinja_tasks = tasks
        .par_iter()
        .filter(|task| task.job.engine == Engine::Jinja);
    let jinja_outcomes: Vec<Outcomes> = jinja_tasks
        .map(|task| jinja::evaluate(task, options, &meter))
        .collect();
    let (mut erb_outcomes, mut jinja_outcomes) = (outcomes.into_iter(), jinja_outcomes.into_iter());
    let outcomes_of = |task: &Task<'_>| match task.job.engine {
        Engine::Erb => erb_outcomes.next().unwrap_or_default(),
        Engine::Jinja => jinja_outcomes.next().unwrap_or_default(),
    };
    Ok(Evaluation {
        outcomes: tasks.iter().map(outcomes_of).collect(),
        ruby_version,
    })
}

impl Task<'_> {
    /// The links that templates can ask for.
    fn links(&self, options: &Options<'_>) -> impl Iterator<Item = (&str, Node)> {
        self.planned
            .links
            .iter()
            .filter_map(|(name, link)| match link.resolution {
                Resolution::PresumedAbsent if options.doubt_absent_links => Some((
                    name.as_str(),
                    Value::Unknown(format!("the link {name}").into()).into(),
                )),
                _ => (!link.content.is_null()).then(|| (name.as_str(), link.content.clone())),
            })
    }

    /// Like [`each`](Self::each), but an outcome that instances share comes once.
    pub fn distinct<'o>(
        &'o self,
        outcomes: &'o Outcomes,
    ) -> impl Iterator<Item = (&'o Instance, &'o Template, &'o Arc<Outcome>)> {
        let mut seen = HashSet::new();
        self.each(outcomes)
            .filter(move |(_, _, outcome)| seen.insert(Arc::as_ptr(outcome)))
    }

    /// Every outcome of the task, with its instance and its template.
    pub fn each<'o>(
        &'o self,
        outcomes: &'o Outcomes,
    ) -> impl Iterator<Item = (&'o Instance, &'o Template, &'o Arc<Outcome>)> {
        self.instances
            .iter()
            .zip(outcomes)
            .flat_map(|(&instance, row)| {
                self.job
                    .templates
                    .iter()
                    .zip(row)
                    .map(move |(template, outcome)| (instance, template, outcome))
            })
    }
}
