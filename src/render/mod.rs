//! Evaluates templates: Jinja in this process, ERB in the user's Ruby.

mod collector;
mod erb;
mod evaluated;
pub mod formats;
mod jinja;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

#[cfg(fuzzing)]
pub use erb::reply::read_frame;
pub use erb::{JobSurvey, Need, Rubies, needs_ruby};
pub use evaluated::{Evaluated, Run};

use crate::base::progress::{self, Progress, ProgressCounter};
use crate::bosh::plan::{self, Instance, LinkResolution, Plan, PlannedGroup, PlannedJob};
use crate::bosh::release::Template;
use crate::bosh::release::{Engine, Job};
use crate::bosh::stand_ins::map_stand_ins;
use crate::diagnostic::{Error, Rule};
use crate::yaml::Node;
use collector::Collector;

/// One job of one group, on some of that group's instances.
#[derive(Clone)]
pub struct Task<'a> {
    pub plan: &'a Plan,
    pub group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    pub job: &'a Job,
    pub instances: Vec<&'a Instance>,
    /// What templates get in place of the job's unknown values.
    pub stand_ins: Option<JobStandIns>,
    /// Only the templates with these destinations run. The others give no file.
    pub destinations: Option<&'a [String]>,
    /// No value is a secret, so messages need no mask.
    pub is_public: bool,
    /// An optional link that an unsupplied release might provide is unknown, not absent.
    pub doubts_absent_links: bool,
    /// It shares neither a Ruby process nor a result with an equal task.
    pub is_isolated: bool,
    /// ERB outcomes say which branches were not reached.
    pub follows_branches: bool,
}

/// A job's properties and links, with a stand-in for each unknown value.
#[derive(Clone)]
pub struct JobStandIns {
    pub properties: Node,
    /// Only the links that have an unknown value in them.
    pub links: HashMap<String, Node>,
    /// By the text of the unknown value. A stand-in that is not listed is a mere guess.
    pub fidelity: BTreeMap<String, StandInFidelity>,
    /// For each guess, what the spec suggests if a template refuses it.
    pub hints: BTreeMap<String, Vec<Node>>,
    /// One value of each common shape, to try after those.
    pub shapes: Vec<Node>,
    /// The stand-ins that were taken over from other templates.
    pub choices: Choices,
}

/// Stand-ins that a template accepted in place of the first ones, by the text of the unknown value.
pub type Choices = BTreeMap<String, Node>;

/// How much a stand-in is known to be like the real value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandInFidelity {
    /// Both are strings, and not empty.
    SameClass,
    /// The Director generates the real value in the same form, such as a PEM block. A file that is
    /// well-formed with the stand-in is so with the real value too.
    SameForm,
}

/// What one template gave on one instance. Equal outcomes are shared.
#[derive(Clone, Default)]
pub struct Outcome {
    /// None if the template failed or asked for no file, or if the file was not kept.
    pub content: Option<Arc<[u8]>>,
    pub failure: Option<Failure>,
    /// The first unknown value that the template read. With one, the file is not the real file.
    pub unknown_read: Option<String>,
    /// The unknown value that may have caused the failure, or that leaves the form of the file
    /// open. Without stand-ins, any unknown value that was read may have.
    pub unresolved: Option<String>,
    pub choices: Choices,
    /// It read `spec`, or a link's address or instances.
    pub used_addresses: bool,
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
    /// Tells the branches of one line apart.
    number: usize,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// `NotChecked` if the cause is something that this machine lacks, not a fault of the input.
    pub rule: Rule,
    /// A template's own message may hold values, and must be scrubbed before it is shown.
    pub message: String,
    /// The message is jobsmith's, and holds no value.
    pub is_own_wording: bool,
    pub line: Option<usize>,
    /// The property at fault, if the template named it.
    pub property: Option<String>,
    /// The link that lacks a property.
    pub link: Option<String>,
    /// The properties that the template read last, the latest first. An empty name stands for all.
    pub reads: Vec<String>,
    /// The link and the name, if the last property that the template read is a link's.
    pub link_read: Option<(String, String)>,
    /// What Ruby needed of a value, such as "a list or a map". It is one of a few fixed phrases.
    pub wanted: Option<String>,
    /// The strings of all the job's templates.
    pub literals: Vec<Literal>,
}

/// A string in a template's code.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Literal {
    /// With a NUL wherever a value is put in.
    pub text: String,
    /// It is in the statement that failed.
    pub is_at_failure: bool,
}

impl JobStandIns {
    /// Whether the job has no unknown value.
    pub fn is_empty(&self) -> bool {
        self.fidelity.is_empty() && self.hints.is_empty()
    }

    /// Puts in the choices that concern this job.
    pub fn choose(&mut self, planned: &PlannedJob, choices: &Choices) {
        for (text, value) in choices {
            if self.hints.contains_key(text) {
                self.choices.insert(text.clone(), value.clone());
            }
        }
        let chosen = |unknown: &Node, first: &Node| match self.choices.get(&*unknown.key_text()) {
            Some(value) => unknown.with_value(value.value.clone()),
            None => first.clone(),
        };
        self.properties = map_stand_ins(&planned.properties, &self.properties, &chosen);
        for (name, content) in &mut self.links {
            *content = map_stand_ins(&planned.links[name].content, content, &chosen);
        }
    }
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
            link_read: None,
            wanted: None,
            literals: Vec::new(),
        }
    }
}

/// For each instance of a task, the outcome of each of its job's templates.
pub type Outcomes = Vec<Vec<Arc<Outcome>>>;

/// Is shown each distinct outcome as it arrives, with the number of its plan. It answers whether
/// the file is to be kept, so a large deployment's files need never be in memory together.
pub type Inspector<'a> = &'a (dyn Fn(usize, &Task<'_>, Run<'_>) -> bool + Sync);

pub const KEEP_ALL: Inspector<'static> = &|_, _, _| true;

/// Takes the tasks of each plan, and gives their results in the same order. Where two plans give
/// an ERB job equal properties, links and instances, they get the same outcomes.
pub fn evaluate<'a>(
    plans: Vec<Vec<Task<'a>>>,
    rubies: &Rubies,
    inspector: Inspector<'_>,
    progress: Progress<'_>,
) -> Result<Vec<Vec<Evaluated<'a>>>, Error> {
    let mut results: Vec<Vec<Evaluated<'a>>> = plans.iter().map(|_| Vec::new()).collect();
    let instances = plans.iter().flatten().map(|task| task.instances.len());
    let meter = ProgressCounter::new(progress, "rendering", instances.sum());
    let mut collectors = Vec::new();
    for (plan, tasks) in plans.into_iter().enumerate() {
        for task in tasks {
            collectors.push(Collector::new(plan, task, inspector, &meter));
        }
    }
    let (erb, jinja): (Vec<&Collector<'_, '_>>, Vec<&Collector<'_, '_>>) = collectors
        .iter()
        .partition(|collector| collector.task.job.engine == Engine::Erb);
    erb::evaluate(&erb, rubies)?;
    jinja.into_par_iter().for_each(jinja::evaluate);
    for collector in collectors {
        results[collector.plan].push(collector.finish());
    }
    Ok(results)
}

/// For a rule that compares with a built-in job, which needs no Ruby and shows no progress.
pub fn evaluate_built_in(task: Task<'_>) -> Evaluated<'_> {
    let meter = ProgressCounter::new(progress::SILENT, "rendering", task.instances.len());
    let collector = Collector::new(0, task, KEEP_ALL, &meter);
    jinja::evaluate(&collector);
    collector.finish()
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
            doubts_absent_links: false,
            is_isolated: false,
            follows_branches: false,
        }
    }

    /// As the templates get them.
    fn properties(&self) -> &Node {
        self.stand_ins
            .as_ref()
            .map_or(&self.planned.properties, |own| &own.properties)
    }

    fn runs(&self, template: &Template) -> bool {
        self.destinations
            .is_none_or(|wanted| wanted.contains(&template.destination))
    }

    /// As the templates get them.
    fn links_with_stand_ins(&self) -> Vec<(&str, Node)> {
        let mut links = self.links();
        for (name, content) in &mut links {
            if let Some(filled) = self.stand_ins.as_ref().and_then(|own| own.links.get(*name)) {
                *content = filled.clone();
            }
        }
        links
    }

    /// The links that templates can ask for.
    fn links(&self) -> Vec<(&str, Node)> {
        let mut links = Vec::new();
        for (name, link) in &self.planned.links {
            if self.doubts_absent_links && matches!(link.resolution, LinkResolution::PresumedAbsent)
            {
                links.push((name.as_str(), plan::unknown_link(name)));
            } else if !link.content.is_null() {
                links.push((name.as_str(), link.content.clone()));
            }
        }
        links
    }
}
