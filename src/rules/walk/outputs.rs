//! Shows the rules each rendered file as it arrives, and at the end the files that meet on a VM.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::{FileVisit, ValueVisit, add_with_job, values};
use crate::bosh::plan::PlannedGroup;
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, JobId};
use crate::render::{Evaluated, Run, Task};
use crate::rules::{OUTPUT_RULES, Subject};

pub const BPM_CONFIG: &str = "config/bpm.yml";
pub const DNS_ALIASES: &str = "dns/aliases.json";

/// A rule on rendered files. It overrides the visits that it needs, which come from any thread.
#[expect(unused_variables)]
pub trait OutputRule: Sync {
    /// Each distinct file. A finding gets the file's job, unless it names one.
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// In place of `visit_file`, if the template read an unknown value. Parts of it are made up.
    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {}

    /// Whether `visit_vm` must see this file. It sees all files of a group's first instance, and
    /// the monit, bpm and alias files of every instance, without asking.
    fn needs_on_vm(&self, file: &FileVisit<'_>) -> bool {
        false
    }

    /// A group's first instance, and each that differs from the one before in a needed file.
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {}
}

pub struct VmVisit<'a> {
    pub subject: &'a Subject<'a>,
    pub group: &'a PlannedGroup,
    /// It is the first instance of its group.
    pub is_first: bool,
    /// Those whose templates read no unknown value.
    pub files: Vec<&'a FileVisit<'a>>,
    /// The monit files of all its jobs are among them.
    pub has_all_services: bool,
}

impl<'a> VmVisit<'a> {
    pub fn files_at(&self, destination: &str) -> impl Iterator<Item = &'a FileVisit<'a>> {
        self.files
            .iter()
            .copied()
            .filter(move |file| file.template.destination == destination)
    }
}

/// The rule's position, the job, and the instance's index. Files arrive in any order, and findings
/// must not.
type Position = (usize, JobId, usize);

/// The output rules at work on one deployment.
pub struct OutputCheck<'a> {
    subject: &'a Subject<'a>,
    rules: Vec<&'static dyn OutputRule>,
    /// The strings that each job is given, by group and job.
    values: Vec<Vec<OnceLock<Vec<ValueVisit<'a>>>>>,
    findings: Mutex<BTreeMap<Position, Vec<Diagnostic>>>,
}

impl<'a> OutputCheck<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let mut rules = Vec::new();
        for (targets, rule) in OUTPUT_RULES {
            if targets.contains(&subject.plan_input.deployment.target) {
                rules.push(*rule);
            }
        }
        let mut values = Vec::new();
        for group in &subject.plan.groups {
            values.push(group.jobs.iter().map(|_| OnceLock::new()).collect());
        }
        Self {
            subject,
            rules,
            values,
            findings: Mutex::default(),
        }
    }

    /// Checks a file, and says whether [`finish`](Self::finish) needs it again.
    pub fn add_file(&self, task: &Task<'_>, run: Run<'_>) -> bool {
        let Some(file) = self.file(task, run) else {
            return false;
        };
        for (number, rule) in self.rules.iter().enumerate() {
            let mut new_findings = Vec::new();
            if file.is_fully_known {
                rule.visit_file(&file, &mut new_findings);
            } else {
                rule.visit_unfinished_file(&file, &mut new_findings);
            }
            let mut findings = Vec::new();
            add_with_job(&task.planned.identity, &mut new_findings, &mut findings);
            self.record(number, task, run.instance.index, findings);
        }
        self.is_needed_on_vm(&file, run.instance.index == task.instances[0].index)
    }

    /// Checks the VMs, and gives all findings.
    pub fn finish(&self, jobs: &[Evaluated<'_>]) -> Vec<Diagnostic> {
        let group_of = |job: &Evaluated<'_>| job.task.planned.identity.id.group;
        jobs.par_chunk_by(|a, b| group_of(a) == group_of(b))
            .for_each(|jobs| self.check_vms(jobs));
        let mut findings = self.findings.lock().unwrap_or_else(PoisonError::into_inner);
        let by_position = std::mem::take(&mut *findings);
        by_position.into_values().flatten().collect()
    }

    /// `jobs` are those of one group.
    fn check_vms(&self, jobs: &[Evaluated<'_>]) {
        let first = &jobs[0].task;
        let has_all_jobs = !self.subject.is_one_job
            && jobs.len() == first.group.jobs.len()
            && first.group.unknowns.is_empty();
        let templates = jobs.iter().flat_map(|job| &job.task.job.templates);
        // A file that equals that of the instance before stays here, and so is parsed once.
        let mut files: Vec<(&Template, Option<FileVisit<'_>>)> =
            templates.map(|template| (template, None)).collect();
        for (row, instance) in first.instances.iter().enumerate() {
            let mut differs = row == 0;
            let runs = jobs
                .iter()
                .flat_map(|job| job.runs_on(row).map(|run| (&job.task, run)));
            for ((task, run), (_, slot)) in runs.zip(&mut files) {
                if !run.is_repeat {
                    let file = self.file(task, run);
                    *slot = file.filter(|file| self.is_needed_on_vm(file, row == 0));
                    differs |= slot.is_some();
                }
            }
            if !differs {
                continue;
            }
            let mut lacking = files.iter().filter(|(_, file)| file.is_none());
            let vm = VmVisit {
                subject: self.subject,
                group: first.group,
                is_first: row == 0,
                files: files.iter().filter_map(|(_, file)| file.as_ref()).collect(),
                has_all_services: has_all_jobs && !lacking.any(|(one, _)| one.is_for_monit()),
            };
            for (number, rule) in self.rules.iter().enumerate() {
                let mut findings = Vec::new();
                rule.visit_vm(&vm, &mut findings);
                self.record(number, first, instance.index, findings);
            }
        }
    }

    fn file<'f>(&'f self, task: &Task<'f>, run: Run<'f>) -> Option<FileVisit<'f>> {
        if !self
            .subject
            .selection
            .has_destination(&run.template.destination)
        {
            return None;
        }
        let id = task.planned.identity.id;
        let planned = &self.subject.plan.groups[id.group].jobs[id.job];
        let values = &self.values[id.group][id.job];
        let values = values.get_or_init(|| values::given_strings(planned, task.job));
        FileVisit::of(self.subject, task, run, values)
    }

    fn is_needed_on_vm(&self, file: &FileVisit<'_>, is_on_first: bool) -> bool {
        file.is_fully_known
            && (is_on_first
                || file.template.is_for_monit()
                || [BPM_CONFIG, DNS_ALIASES].contains(&file.template.destination.as_str())
                || self.rules.iter().any(|rule| rule.needs_on_vm(file)))
    }

    fn record(&self, rule: usize, task: &Task<'_>, index: usize, findings: Vec<Diagnostic>) {
        if !findings.is_empty() {
            let mut all = self.findings.lock().unwrap_or_else(PoisonError::into_inner);
            let position = (rule, task.planned.identity.id, index);
            all.entry(position).or_default().extend(findings);
        }
    }
}
