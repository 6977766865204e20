//! Which files differ between two renders, and on which instances.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::changes::{self, Change, Version};
use super::{Diff, FileChange, InstanceChange, Status, Values};
use crate::diagnostic::{Error, JobId};
use crate::output::Rendered;
use crate::pipeline::{self, FileOf, Planned, Workspace};
use crate::secrets::shadow::Veil;

/// One deployment's files.
pub struct Files<'a> {
    planned: &'a Planned<'a>,
    by_name: BTreeMap<FileName<'a>, File<'a>>,
    /// Each group's name as it is written.
    groups: BTreeMap<&'a str, &'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InstanceName<'a> {
    group: &'a str,
    index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FileName<'a> {
    job: &'a str,
    destination: &'a str,
    instance: InstanceName<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct File<'a> {
    job: JobId,
    content: &'a [u8],
}

/// Two versions of a file, which several instances of a group may have.
#[derive(PartialEq, Eq, Hash)]
struct Update<'a> {
    destination: &'a str,
    old: File<'a>,
    new: File<'a>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Details {
    changes: Vec<Change>,
    variables: Vec<String>,
}

/// What happens to a file, which several instances may have in common.
#[derive(PartialEq, Eq, Hash)]
struct SharedChange<'a> {
    job: &'a str,
    destination: &'a str,
    status: Status,
    details: Details,
}

pub struct Sides<'a> {
    pub old: Files<'a>,
    pub new: Files<'a>,
    pub values: Values,
}

impl<'a> Sides<'a> {
    pub fn compare(&self, workspace: &Workspace<'_>, diff: &mut Diff) -> Result<(), Error> {
        let updates = self.updates(workspace)?;
        let mut shared: IndexMap<SharedChange<'_>, Vec<String>> = IndexMap::new();
        let mut touched = BTreeSet::new();
        let names = self.old.by_name.keys().chain(self.new.by_name.keys());
        for name in names.collect::<BTreeSet<_>>() {
            let (status, details) = match self.update(name) {
                Some(update) => (Status::Updated, updates[&update].clone()),
                None if !self.old.by_name.contains_key(name) => (Status::Added, Details::default()),
                None if self.new.by_name.contains_key(name) => continue,
                None => (Status::Removed, Details::default()),
            };
            let change = SharedChange {
                job: name.job,
                destination: name.destination,
                status,
                details,
            };
            let instances = shared.entry(change).or_default();
            instances.push(self.shown(name.instance));
            touched.insert(name.instance);
        }
        diff.instances = self.instance_changes(touched);
        for (change, instances) in shared {
            diff.files.push(FileChange {
                job: change.job.to_owned(),
                destination: change.destination.to_owned(),
                status: change.status,
                instances,
                changes: change.details.changes,
                variables: change.details.variables,
            });
        }
        Ok(())
    }

    fn update(&self, name: &FileName<'a>) -> Option<Update<'a>> {
        let old = *self.old.by_name.get(name)?;
        let new = *self.new.by_name.get(name)?;
        (old.content != new.content).then_some(Update {
            destination: name.destination,
            old,
            new,
        })
    }

    fn updates(&self, workspace: &Workspace<'_>) -> Result<IndexMap<Update<'a>, Details>, Error> {
        let mut updates = IndexMap::new();
        let mut wanted = Vec::new();
        for name in self.new.by_name.keys() {
            if let Some(update) = self.update(name)
                && updates.insert(update, Details::default()).is_none()
            {
                wanted.extend([self.old.file_of(name), self.new.file_of(name)]);
            }
        }
        let veils = pipeline::veils(workspace, &wanted)?;
        for ((update, details), [old, new]) in updates.iter_mut().zip(veils.as_chunks().0) {
            let mut changes = update.changes(old, new);
            details.variables = changes.variables(old, new);
            if self.values == Values::Shown {
                changes = update.changes(&Veil::Open, &Veil::Open);
            }
            details.changes = changes.list.into_iter().collect();
        }
        Ok(updates)
    }

    fn instance_changes(&self, touched: BTreeSet<InstanceName<'a>>) -> Vec<InstanceChange> {
        let were = self.old.instances();
        let are = self.new.instances();
        let mut changes = Vec::new();
        for instance in touched {
            let status = match (were.contains(&instance), are.contains(&instance)) {
                (false, _) => Status::Added,
                (_, false) => Status::Removed,
                _ => Status::Updated,
            };
            changes.push(InstanceChange {
                instance: self.shown(instance),
                status,
            });
        }
        changes
    }

    /// With a variable in the group's name, if either side has one there.
    fn shown(&self, InstanceName { group, index }: InstanceName<'_>) -> String {
        if self.values == Values::Masked {
            for side in [&self.new, &self.old] {
                if let Some(&written) = side.groups.get(group)
                    && written != group
                {
                    return format!("{written}/{index}");
                }
            }
        }
        format!("{group}/{index}")
    }
}

impl Update<'_> {
    fn changes(&self, old: &Veil, new: &Veil) -> changes::Changes {
        changes::between(self.destination, self.old.behind(old), self.new.behind(new))
    }
}

impl<'a> File<'a> {
    fn behind(self, veil: &'a Veil) -> Version<'a> {
        Version {
            content: self.content,
            veil,
        }
    }
}

impl<'a> Files<'a> {
    pub fn of(planned: &'a Planned<'a>, rendered: &'a Rendered) -> Self {
        let mut by_name = BTreeMap::new();
        let mut groups = BTreeMap::new();
        for job in &rendered.jobs {
            groups.insert(job.group.as_str(), job.written_group.as_str());
            let instance = InstanceName {
                group: &job.group,
                index: job.index,
            };
            for (destination, content) in &job.files {
                let name = FileName {
                    job: &job.name,
                    destination,
                    instance,
                };
                let job = job.id;
                by_name.insert(name, File { job, content });
            }
        }
        Self {
            planned,
            by_name,
            groups,
        }
    }

    fn file_of(&self, name: &FileName<'a>) -> FileOf<'a> {
        FileOf {
            planned: self.planned,
            job: self.by_name[name].job,
            index: name.instance.index,
            destination: name.destination,
        }
    }

    fn instances(&self) -> BTreeSet<InstanceName<'a>> {
        self.by_name.keys().map(|file| file.instance).collect()
    }
}
