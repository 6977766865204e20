//! Which files differ between two renders, and on which instances.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;

use super::changes::{self, Change};
use super::{Diff, FileChange, InstanceChange, Status};
use crate::output::Rendered;
use crate::secrets::redact::Redactor;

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

/// What happens to a file, which several instances may have in common.
#[derive(PartialEq, Eq, Hash)]
struct SharedChange<'a> {
    job: &'a str,
    destination: &'a str,
    status: Status,
    changes: Vec<Change>,
}

type FileContents<'a> = BTreeMap<FileName<'a>, &'a [u8]>;

pub fn compare(old: &Rendered, new: &Rendered, redactor: &Redactor, diff: &mut Diff) {
    let before = contents(old);
    let after = contents(new);
    let mut known = HashMap::new();
    let mut shared: IndexMap<SharedChange<'_>, Vec<String>> = IndexMap::new();
    let mut touched = BTreeSet::new();
    let files: BTreeSet<&FileName<'_>> = before.keys().chain(after.keys()).collect();
    for file @ &FileName {
        job,
        destination,
        instance,
    } in files
    {
        let (status, changes) = match (before.get(file), after.get(file)) {
            (Some(old), Some(new)) if old == new => continue,
            (Some(old), Some(new)) => {
                let changes = known
                    .entry((destination, old, new))
                    .or_insert_with(|| changes::between(destination, old, new, redactor));
                (Status::Updated, changes.clone())
            }
            (None, _) => (Status::Added, Vec::new()),
            (_, None) => (Status::Removed, Vec::new()),
        };
        let change = SharedChange {
            job,
            destination,
            status,
            changes,
        };
        shared
            .entry(change)
            .or_default()
            .push(instance.shown(redactor));
        touched.insert(instance);
    }

    let were = instances(&before);
    let are = instances(&after);
    for instance in touched {
        let status = match (were.contains(&instance), are.contains(&instance)) {
            (false, _) => Status::Added,
            (_, false) => Status::Removed,
            _ => Status::Updated,
        };
        diff.instances.push(InstanceChange {
            instance: instance.shown(redactor),
            status,
        });
    }
    for (change, instances) in shared {
        diff.files.push(FileChange {
            job: change.job.to_owned(),
            destination: change.destination.to_owned(),
            status: change.status,
            instances,
            changes: change.changes,
        });
    }
}

impl InstanceName<'_> {
    fn shown(self, redactor: &Redactor) -> String {
        format!("{}/{}", redactor.apply(self.group), self.index)
    }
}

fn contents(rendered: &Rendered) -> FileContents<'_> {
    let mut contents = FileContents::new();
    for job in &rendered.jobs {
        let instance = InstanceName {
            group: &job.group,
            index: job.index,
        };
        for (destination, content) in &job.files {
            contents.insert(
                FileName {
                    job: &job.name,
                    destination,
                    instance,
                },
                content,
            );
        }
    }
    contents
}

fn instances<'a>(contents: &FileContents<'a>) -> BTreeSet<InstanceName<'a>> {
    contents.keys().map(|file| file.instance).collect()
}
