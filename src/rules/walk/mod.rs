//! Walks a deployment once, and shows each rule what it met. What is unknown is left out.

mod files;
mod keys;
mod outputs;
mod settings;
mod values;

use rayon::prelude::*;

pub use files::FileVisit;
pub use keys::{KeyStatus, KeyVisit, PropertyScope};
pub use outputs::{BPM_CONFIG, DNS_ALIASES, OutputCheck, OutputRule, VmVisit};
pub use settings::{SettingVisit, item_path};
pub use values::{ValueVisit, all_values};

use super::Subject;
use crate::bosh::manifest::{CloudConfig, Group, Network};
use crate::bosh::plan::{Instance, PlannedGroup, PlannedJob};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, JobRef, Topic};
use crate::yaml::Node;

/// A rule on the manifest, the configs and the plan. It overrides the visits that it needs, which
/// come in the order below.
///
/// A finding from the visit of a job, a key or a value gets that job, unless it names one.
/// A finding from the visit of a setting is about that setting's path, unless it has a topic.
#[expect(unused_variables)]
pub trait InputRule: Default {
    /// The deployment as a whole.
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each part of the manifest and the configs that has a shape.
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each network of the cloud configs.
    fn visit_network(&mut self, visit: &NetworkVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each instance group.
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each job whose spec is at hand, addons' jobs included.
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each key of the `properties` that a job is offered.
    fn visit_key(&mut self, visit: &KeyVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Each scalar that the manifest gives a job.
    fn visit_value(
        &mut self,
        subject: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
    }

    /// In place of `visit_value`, if a variable in it has no value.
    fn visit_unknown_value(
        &mut self,
        subject: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
    }

    /// For a rule that reports on what it gathered.
    fn finish(self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {}
}

pub struct NetworkVisit<'a> {
    pub cloud: &'a CloudConfig,
    pub network: &'a Network,
}

impl NetworkVisit<'_> {
    /// The topic for a key of a subnet: `/networks/name=net/subnets/0/range`.
    pub fn topic(&self, subnet: usize, key: &str) -> Topic {
        Topic::Path(format!("{}/subnets/{subnet}/{key}", self.network.path()))
    }
}

pub struct GroupVisit<'a> {
    pub subject: &'a Subject<'a>,
    pub group: &'a Group,
    pub instances: &'a [Instance],
    pub jobs: &'a [PlannedJob],
}

impl GroupVisit<'_> {
    /// The topic for something below the group: `azs` gives `/instance_groups/name=web/azs`.
    pub fn topic(&self, below: &str) -> Topic {
        Topic::Path(format!("{}/{below}", self.path()))
    }

    pub fn path(&self) -> String {
        if self.group.is_cloud_provider {
            return self.group.ops_path.clone();
        }
        format!("/instance_groups/name={}", self.group.name)
    }
}

pub struct JobVisit<'a> {
    pub subject: &'a Subject<'a>,
    pub group: &'a Group,
    pub planned_group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    pub spec: &'a Job,
}

impl JobVisit<'_> {
    pub fn has_instances(&self) -> bool {
        !self.planned_group.instances.is_empty()
    }

    /// The `properties` around the job: its addon's, or else its group's and the manifest's.
    pub fn outer_properties(&self) -> Vec<&Node> {
        keys::outer_properties(self.subject, self.group, self.planned)
    }
}

/// The result of the walk. It is kept, so that the rules can go through it in parallel.
pub struct Visits<'a> {
    pub subject: &'a Subject<'a>,
    settings: Vec<SettingVisit<'a>>,
    properties: Vec<JobProperties<'a>>,
}

struct JobProperties<'a> {
    job: &'a JobRef,
    keys: Vec<KeyVisit<'a>>,
    values: Vec<ValueVisit<'a>>,
}

impl<'a> Visits<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let (settings, properties) = rayon::join(
            || settings::all(subject.plan_input),
            || {
                let groups = subject.plan.groups.par_iter();
                groups
                    .flat_map_iter(|group| JobProperties::of_group(subject, group))
                    .collect()
            },
        );
        Self {
            subject,
            settings,
            properties,
        }
    }
}

impl<'a> JobProperties<'a> {
    fn of_group(subject: &Subject<'a>, planned_group: &'a PlannedGroup) -> Vec<Self> {
        let mut all = Vec::new();
        for planned in &planned_group.jobs {
            all.push(Self {
                job: &planned.identity,
                keys: keys::offered(subject, &planned_group.group, planned),
                values: values::received(planned, subject.plan_input.deployment.target),
            });
        }
        all
    }
}

/// Shows the visits to one rule.
pub fn run<R: InputRule>(visits: &Visits<'_>) -> Vec<Diagnostic> {
    let subject = visits.subject;
    let mut rule = R::default();
    let mut findings = Vec::new();
    let mut new_findings = Vec::new();

    rule.visit_manifest(subject, &mut findings);
    for setting in &visits.settings {
        rule.visit_setting(setting, &mut new_findings);
        if !new_findings.is_empty() {
            add_with_path(&setting.path, &mut new_findings, &mut findings);
        }
    }
    if let Some(cloud) = &subject.plan_input.cloud {
        for network in &cloud.networks {
            rule.visit_network(&NetworkVisit { cloud, network }, &mut findings);
        }
    }
    for planned_group in &subject.plan.groups {
        let visit = GroupVisit {
            subject,
            group: &planned_group.group,
            instances: &planned_group.instances,
            jobs: &planned_group.jobs,
        };
        rule.visit_group(&visit, &mut findings);
    }
    for (planned_group, planned) in subject.plan.jobs() {
        let Some(spec) = planned.job() else { continue };
        let visit = JobVisit {
            subject,
            group: &planned_group.group,
            planned_group,
            planned,
            spec,
        };
        rule.visit_job(&visit, &mut new_findings);
        add_with_job(&planned.identity, &mut new_findings, &mut findings);
    }
    for properties in &visits.properties {
        for key in &properties.keys {
            rule.visit_key(key, &mut new_findings);
        }
        for value in &properties.values {
            if value.node.is_unknown() {
                rule.visit_unknown_value(subject, value, &mut new_findings);
            } else {
                rule.visit_value(subject, value, &mut new_findings);
            }
        }
        add_with_job(properties.job, &mut new_findings, &mut findings);
    }
    rule.finish(subject, &mut findings);
    findings
}

fn add_with_job(job: &JobRef, new_findings: &mut Vec<Diagnostic>, findings: &mut Vec<Diagnostic>) {
    for mut finding in std::mem::take(new_findings) {
        if finding.jobs().is_empty() {
            finding = finding.in_job(job);
        }
        findings.push(finding);
    }
}

/// The path cannot come from the span, since all the parts of one variable's value share a span.
fn add_with_path(path: &str, new_findings: &mut Vec<Diagnostic>, findings: &mut Vec<Diagnostic>) {
    for mut finding in std::mem::take(new_findings) {
        if finding.topic().is_none() {
            finding = finding.about(Topic::Path(path.to_owned()));
        }
        findings.push(finding);
    }
}
