//! Which files differ between two renders, and on which instances.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::changes::{self, Change, FileVersion};
use super::sides::{InstanceName, Sides};
use super::{FileChange, Status};
use crate::diagnostic::{Error, JobId};
use crate::output::Rendered;
use crate::pipeline::{self, Checked, FileToMask, Workspace};
use crate::secrets::masking::Redactor;

/// The result of comparing the files. Instances go by the names that NEW gives them.
#[derive(Default)]
pub struct FileComparison<'a> {
    pub changes: Vec<FileChange>,
    /// The jobs whose files differ.
    pub touched: HashMap<InstanceName<'a>, BTreeSet<&'a str>>,
    /// The jobs that did not render on one side, whose files are left out on both.
    pub uncompared: HashSet<(InstanceName<'a>, &'a str)>,
    /// The jobs whose values change in a way that the files do not show, by the name of the group.
    pub with_hidden_changes: HashSet<(&'a str, &'a str)>,
}

/// One deployment's files, each with the index that its instance has there.
struct SideFiles<'a> {
    checked: &'a Checked<'a>,
    by_name: BTreeMap<FileName<'a>, (File<'a>, usize)>,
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Update<'a> {
    destination: &'a str,
    old: File<'a>,
    new: File<'a>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct UpdateDetails {
    changes: Vec<Change>,
    variables: Vec<String>,
}

/// What happens to a file, which several instances may have in common.
#[derive(PartialEq, Eq, Hash)]
struct SharedChange<'a> {
    job: &'a str,
    destination: &'a str,
    status: Status,
    details: UpdateDetails,
}

struct BothSides<'a> {
    old: SideFiles<'a>,
    new: SideFiles<'a>,
}

pub fn compare<'a>(
    workspace: &Workspace<'_>,
    sides: &Sides<'a>,
    checked: &'a [Checked<'a>; 2],
    rendered: &'a [Rendered; 2],
) -> Result<FileComparison<'a>, Error> {
    let mut comparison = FileComparison::default();
    let mut pair = BothSides {
        old: SideFiles::of(sides, &checked[0], &rendered[0], &mut comparison),
        new: SideFiles::of(sides, &checked[1], &rendered[1], &mut comparison),
    };
    for files in [&mut pair.old, &mut pair.new] {
        files
            .by_name
            .retain(|name, _| !comparison.uncompared.contains(&(name.instance, name.job)));
    }
    let updates = pair.updates(workspace, sides)?;
    let mut shared: IndexMap<SharedChange<'_>, Vec<String>> = IndexMap::new();
    let names = pair.old.by_name.keys().chain(pair.new.by_name.keys());
    for name in names.collect::<BTreeSet<_>>() {
        let (status, details) = match pair.update(name) {
            Some(update) => (Status::Updated, updates[&update].clone()),
            None if !pair.old.by_name.contains_key(name) => {
                (Status::Added, UpdateDetails::default())
            }
            None if pair.new.by_name.contains_key(name) => continue,
            None => (Status::Removed, UpdateDetails::default()),
        };
        let change = SharedChange {
            job: name.job,
            destination: name.destination,
            status,
            details,
        };
        shared
            .entry(change)
            .or_default()
            .push(sides.label(name.instance));
        comparison
            .touched
            .entry(name.instance)
            .or_default()
            .insert(name.job);
    }
    for (change, instances) in shared {
        comparison.changes.push(FileChange {
            job: change.job.to_owned(),
            destination: change.destination.to_owned(),
            status: change.status,
            instances,
            changes: change.details.changes,
            variables: change.details.variables,
        });
    }
    Ok(comparison)
}

impl<'a> BothSides<'a> {
    fn update(&self, name: &FileName<'a>) -> Option<Update<'a>> {
        let (old, _) = *self.old.by_name.get(name)?;
        let (new, _) = *self.new.by_name.get(name)?;
        (old.content != new.content).then_some(Update {
            destination: name.destination,
            old,
            new,
        })
    }

    fn updates(
        &self,
        workspace: &Workspace<'_>,
        sides: &Sides<'_>,
    ) -> Result<IndexMap<Update<'a>, UpdateDetails>, Error> {
        // Files often differ between instances, but change alike. Then only one pair is masked.
        let mut first_of: HashMap<(JobId, &str, Vec<Change>), usize> = HashMap::new();
        let mut positions = IndexMap::new();
        let mut updates = Vec::new();
        let mut wanted = Vec::new();
        for name in self.new.by_name.keys() {
            if let Some(update) = self.update(name)
                && !positions.contains_key(&update)
            {
                let real = update.changes(&Redactor::Unmasked, &Redactor::Unmasked);
                let key = (update.new.job, name.destination, Vec::from_iter(real.list));
                let position = *first_of.entry(key).or_insert(updates.len());
                if position == updates.len() {
                    updates.push((update, UpdateDetails::default()));
                    wanted.extend([self.old.file_of(name), self.new.file_of(name)]);
                }
                positions.insert(update, position);
            }
        }
        for file in &mut wanted {
            file.literal_secrets = Some(&sides.literal_secrets);
        }
        let redactors = pipeline::redactors(workspace, &wanted)?;
        for ((update, details), [old, new]) in updates.iter_mut().zip(redactors.as_chunks().0) {
            let changes = update.changes(old, new);
            details.variables = changes.variables(old, new);
            details.changes = changes.list.into_iter().collect();
        }
        if !sides.redact {
            let redactors = of_stand_ins_alone(workspace, wanted)?;
            for ((update, details), [old, new]) in updates.iter_mut().zip(redactors.as_chunks().0) {
                details.changes = update.changes(old, new).list.into_iter().collect();
            }
        }
        let all = positions.into_iter();
        Ok(all
            .map(|(update, position)| (update, updates[position].1.clone()))
            .collect())
    }
}

/// For `--no-redact`, under which a stand-in is still no value to show.
fn of_stand_ins_alone(
    workspace: &Workspace<'_>,
    mut files: Vec<FileToMask<'_>>,
) -> Result<Vec<Redactor>, Error> {
    let has_stand_ins =
        |file: &FileToMask<'_>| file.stand_ins.as_ref().is_some_and(|own| !own.is_empty());
    let which = Vec::from_iter(files.iter().map(has_stand_ins));
    files.retain(has_stand_ins);
    for file in &mut files {
        file.literal_secrets = None;
        file.shows_given_values = true;
    }
    let mut masked = pipeline::redactors(workspace, &files)?.into_iter();
    let mut all = Vec::new();
    for is_masked in which {
        let redactor = if is_masked { masked.next() } else { None };
        all.push(redactor.unwrap_or(Redactor::Unmasked));
    }
    Ok(all)
}

impl Update<'_> {
    fn changes(&self, old: &Redactor, new: &Redactor) -> changes::Changes {
        changes::between(
            self.destination,
            self.old.with_redactor(old),
            self.new.with_redactor(new),
        )
    }
}

impl<'a> File<'a> {
    fn with_redactor(self, redactor: &'a Redactor) -> FileVersion<'a> {
        FileVersion {
            content: self.content,
            redactor,
        }
    }
}

impl<'a> SideFiles<'a> {
    /// Leaves out ignored instances, since no deploy touches them.
    fn of(
        sides: &Sides<'a>,
        checked: &'a Checked<'a>,
        rendered: &'a Rendered,
        comparison: &mut FileComparison<'a>,
    ) -> Self {
        let mut jobs = HashMap::new();
        for job in &rendered.jobs {
            jobs.insert((job.id, job.index), job);
        }
        let mut by_name = BTreeMap::new();
        for selected in checked.planned.selected_jobs() {
            let id = selected.planned.identity.id;
            let job = selected.planned.entry.name.as_str();
            for instance in selected
                .instances
                .into_iter()
                .filter(|instance| !instance.is_ignored)
            {
                let index = instance.index;
                let instance = sides.name_in_new(selected.group, instance);
                let Some(rendered) = jobs.get(&(id, index)) else {
                    comparison.uncompared.insert((instance, job));
                    continue;
                };
                for (destination, content) in &rendered.files {
                    by_name.insert(
                        FileName {
                            job,
                            destination,
                            instance,
                        },
                        (File { job: id, content }, index),
                    );
                }
            }
        }
        Self { checked, by_name }
    }

    fn file_of(&self, name: &FileName<'a>) -> FileToMask<'a> {
        let (file, index) = self.by_name[name];
        let job = self.checked.job(file.job);
        FileToMask {
            stand_ins: job.and_then(|job| job.stand_ins_of(index, name.destination)),
            ..FileToMask::new(self.checked.planned, file.job, index, name.destination)
        }
    }
}
