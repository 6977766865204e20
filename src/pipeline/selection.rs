//! Finds the jobs and instances of a plan that the selection names.

use indexmap::IndexSet;

use super::Planned;
use crate::bosh::plan::{Instance, PlannedGroup, PlannedJob};
use crate::diagnostic::{Error, wording};
use crate::inputs::Selection;

pub struct SelectedJob<'a> {
    pub group: &'a PlannedGroup,
    pub planned: &'a PlannedJob,
    /// The selected instances. There is at least one.
    pub instances: Vec<&'a Instance>,
}

impl Planned<'_> {
    pub fn selected_jobs(&self) -> Vec<SelectedJob<'_>> {
        let selection = &self.loaded.member.inputs.selection;
        let mut jobs = Vec::new();
        for (group, planned) in self.plan.jobs() {
            if !selection.has_job(planned.entry.name.as_str())
                || self.skipped_groups.contains(group.name().as_str())
            {
                continue;
            }
            let instances = selected_instances(selection, group);
            if !instances.is_empty() {
                jobs.push(SelectedJob {
                    group,
                    planned,
                    instances,
                });
            }
        }
        // Once a known job has the file, the other jobs' releases and variables are not needed.
        if selection.destinations.is_some() && jobs.iter().any(|job| has_file(selection, job)) {
            jobs.retain(|job| has_file(selection, job));
        }
        jobs
    }

    /// Fails if the selection names something that the deployment lacks.
    pub(super) fn check_selection(&self) -> Result<(), Error> {
        let selection = &self.loaded.member.inputs.selection;
        let mut groups: Vec<&PlannedGroup> = self.plan.groups.iter().collect();
        if let Some(name) = &selection.group {
            groups.retain(|group| group.name().as_str() == name);
            let Some(group) = groups.first() else {
                let known = wording::names(self.plan.groups.iter().map(PlannedGroup::name));
                let message =
                    format!("there is no instance group `{name}`; the groups are {known}");
                return Err(Error::usage(message));
            };
            if selected_instances(selection, group).is_empty() {
                let known = wording::list(group.instances.iter().map(|instance| instance.index));
                let message = format!("`{name}` has no such instance; its indexes are: {known}");
                return Err(Error::usage(message));
            }
        }
        let Some(name) = selection.job.as_deref() else {
            return Ok(());
        };
        let jobs = groups.iter().flat_map(|group| &group.jobs);
        let names: IndexSet<&str> = jobs.map(|planned| planned.entry.name.as_str()).collect();
        if names.contains(name) {
            return Ok(());
        }
        let nearest = wording::names(wording::by_similarity(name, names).iter().take(5));
        Err(Error::usage(format!(
            "there is no job `{name}`; the nearest are {nearest}"
        )))
    }
}

fn selected_instances<'a>(selection: &Selection, group: &'a PlannedGroup) -> Vec<&'a Instance> {
    let name = group.name().as_str();
    group
        .instances
        .iter()
        .filter(|instance| selection.has_instance(name, instance.index))
        .collect()
}

fn has_file(selection: &Selection, selected: &SelectedJob<'_>) -> bool {
    let Some(job) = selected.planned.job() else {
        return false;
    };
    job.templates
        .iter()
        .any(|template| selection.has_destination(&template.destination))
}
