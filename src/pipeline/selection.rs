//! Finds the selected part in a plan.

use crate::bosh::plan::{Instance, Plan, PlannedGroup, PlannedJob};
use crate::diagnostic::{Error, wording};
use crate::inputs::Selection;

impl Selection {
    /// Each selected job with its selected instances, of which there is at least one.
    pub fn jobs<'a>(
        &self,
        plan: &'a Plan,
    ) -> Vec<(&'a PlannedGroup, &'a PlannedJob, Vec<&'a Instance>)> {
        let with_instances = |(group, planned): (&'a PlannedGroup, &'a PlannedJob)| {
            let is_selected =
                |instance: &&Instance| self.has_instance(group.group.name.as_str(), instance.index);
            let instances: Vec<&Instance> = group.instances.iter().filter(is_selected).collect();
            (!instances.is_empty()).then_some((group, planned, instances))
        };
        let mut jobs: Vec<_> = plan
            .jobs()
            .filter(|(_, planned)| self.has_job(planned.entry.name.as_str()))
            .filter_map(with_instances)
            .collect();
        // Once a known job has the file, the other jobs' releases and variables are not needed.
        let has_file = |planned: &PlannedJob| {
            planned.job().is_some_and(|job| {
                job.templates
                    .iter()
                    .any(|template| self.has_destination(&template.destination))
            })
        };
        if self.destinations.is_some() && jobs.iter().any(|(_, planned, _)| has_file(planned)) {
            jobs.retain(|(_, planned, _)| has_file(planned));
        }
        jobs
    }

    /// Fails if the selection names something that the deployment lacks.
    pub fn verify(&self, plan: &Plan) -> Result<(), Error> {
        let groups: Vec<&PlannedGroup> = plan
            .groups
            .iter()
            .filter(|group| {
                self.group
                    .as_ref()
                    .is_none_or(|name| name == group.group.name.as_str())
            })
            .collect();
        if let Some(name) = &self.group {
            let Some(group) = groups.first() else {
                let known = wording::names(plan.groups.iter().map(|group| &group.group.name));
                return Err(Error::usage(format!(
                    "there is no instance group `{name}`; the groups are {known}"
                )));
            };
            if !group
                .instances
                .iter()
                .any(|instance| self.has_instance(name, instance.index))
            {
                let known = wording::list(group.instances.iter().map(|instance| instance.index));
                return Err(Error::usage(format!(
                    "`{name}` has no such instance; its indexes are: {known}"
                )));
            }
        }
        let jobs: indexmap::IndexSet<&str> = groups
            .iter()
            .flat_map(|group| &group.jobs)
            .map(|planned| planned.entry.name.as_str())
            .collect();
        match self.job.as_deref().filter(|name| !jobs.contains(name)) {
            Some(name) => Err(Error::usage(format!(
                "there is no job `{name}`; the nearest are {}",
                wording::names(wording::by_likeness(name, jobs).iter().take(5))
            ))),
            None => Ok(()),
        }
    }
}
