//! Evaluates templates: Jinja in this process, ERB in the user's Ruby.

mod erb;
mod evaluated;
pub mod formats;
mod jinja;
mod room;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

#[cfg(fuzzing)]
pub use erb::reply::read_frame;
pub use erb::{Rubies, Survey, needs_ruby};
pub use evaluated::{Evaluated, Run};
pub use room::Room;

use crate::base::progress::{self, Meter, Progress};
use crate::bosh::plan::{self, Instance, Plan, PlannedGroup, PlannedJob, Resolution};
use crate::bosh::release::Template;
use crate::bosh::release::{Engine, Job};
use crate::diagnostic::{Error, Rule};
use crate::yaml::Node;

/// One job of one group, on some of that group's instances.
#[derive(Clone)]
pub struct Task<'a> {
    pub plan: &'a Plan,
    pub group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    pub job: &'a Job,
    pub instances: Vec<&'a Instance>,
    /// What ERB templates get in place of the job's unknown values.
    pub stand_ins: Option<StoodIn>,
    /// Only the templates with these destinations run. The others give no file.
    pub destinations: Option<&'a [String]>,
    /// No value is a secret, so messages need no mask.
    pub is_public: bool,
}

/// A job's properties and links, with a stand-in for each unknown value.
#[derive(Clone)]
pub struct StoodIn {
    pub properties: Node,
    /// Only those that have an unknown value in them.
    pub links: HashMap<String, Node>,
    /// By the text of the unknown. Nothing is certain of one that is not here.
    pub likeness: BTreeMap<String, Likeness>,
}

/// How much a stand-in is like the real value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// Both are strings, and not empty.
    SameClass,
    /// The Director generates the real one, so a file that is well-formed with either is with both.
    SameForm,
}

pub struct Options<'a> {
    /// An optional link that an unsupplied release might provide is unknown, not absent.
    pub doubt_absent_links: bool,
    /// Even equal tasks share neither a Ruby process nor a result.
    pub isolate_tasks: bool,
    /// ERB outcomes say which branches were not reached.
    pub follow_branches: bool,
    pub room: Room,
    pub progress: Progress<'a>,
}

impl Options<'_> {
    /// For a further run that only the rules of `validate` look at. It keeps every file.
    pub fn for_rules() -> Self {
        Self {
            doubt_absent_links: true,
            isolate_tasks: false,
            follow_branches: false,
            room: Room::unlimited(),
            progress: progress::SILENT,
        }
    }
}

/// What one template gave on one instance. Equal outcomes are shared.
#[derive(Default)]
pub struct Outcome {
    /// None if the template failed or asked for no file, or if there was no [`Room`].
    pub content: Option<Arc<[u8]>>,
    /// The size of the file for which there was no room.
    pub dropped_bytes: usize,
    pub failure: Option<Failure>,
    /// The first unknown value that the template read. With stand-ins, only one that may have
    /// caused its failure, or that leaves the form of its file open.
    pub unresolved: Option<String>,
    pub used_az_numbers: bool,
    /// What must differ between instances: a description, and the value.
    pub identities: Vec<(String, String)>,
    /// None unless branches are followed.
    pub missed_branches: Option<Vec<Branch>>,
}

/// The body of an `if`, an `else`, a `when`, a `rescue` or a block in an ERB template.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub struct Branch {
    pub line: usize,
    /// Tells those of one line apart.
    number: usize,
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

/// The results are in the order of the tasks, which may come from several plans. Where two plans
/// give an ERB job equal properties, links and instances, they get the same outcomes.
pub fn evaluate<'a>(
    tasks: Vec<Task<'a>>,
    rubies: &Rubies,
    options: &Options<'_>,
) -> Result<Vec<Evaluated<'a>>, Error> {
    let instances = tasks.iter().map(|task| task.instances.len()).sum();
    let meter = Meter::new(options.progress, "rendering", instances);
    let (erb_tasks, jinja_tasks): (Vec<&Task<'_>>, Vec<&Task<'_>>) = tasks
        .iter()
        .partition(|task| task.job.engine == Engine::Erb);
    let mut erb_outcomes = erb::evaluate(&erb_tasks, rubies, options, &meter)?.into_iter();
    let jinja_outcomes: Vec<Outcomes> = jinja_tasks
        .par_iter()
        .map(|task| jinja::evaluate(task, options, &meter))
        .collect();
    let mut jinja_outcomes = jinja_outcomes.into_iter();

    let mut evaluated = Vec::new();
    for task in tasks {
        let outcomes = match task.job.engine {
            Engine::Erb => erb_outcomes.next(),
            Engine::Jinja => jinja_outcomes.next(),
        };
        evaluated.push(Evaluated {
            task,
            outcomes: outcomes.unwrap_or_default(),
        });
    }
    Ok(evaluated)
}

/// For a rule that compares with a built-in job, which needs no Ruby and shows no progress.
pub fn evaluate_built_in(task: Task<'_>) -> Evaluated<'_> {
    let options = Options::for_rules();
    let meter = Meter::new(options.progress, "rendering", task.instances.len());
    Evaluated {
        outcomes: jinja::evaluate(&task, &options, &meter),
        task,
    }
}

impl<'a> Task<'a> {
    pub fn new(
        plan: &'a Plan,
        group: &'a PlannedGroup,
        planned: &'a PlannedJob,
        job: &'a Job,
        instances: Vec<&'a Instance>,
    ) -> Self {
        Self {
            plan,
            group,
            planned,
            job,
            instances,
            stand_ins: None,
            destinations: None,
            is_public: false,
        }
    }

    fn runs(&self, template: &Template) -> bool {
        self.destinations
            .is_none_or(|wanted| wanted.contains(&template.destination))
    }

    /// The links that templates can ask for.
    fn links(&self, options: &Options<'_>) -> Vec<(&str, Node)> {
        let mut links = Vec::new();
        for (name, link) in &self.planned.links {
            if options.doubt_absent_links && matches!(link.resolution, Resolution::PresumedAbsent) {
                links.push((name.as_str(), plan::unknown_link(name)));
            } else if !link.content.is_null() {
                links.push((name.as_str(), link.content.clone()));
            }
        }
        links
    }
}
