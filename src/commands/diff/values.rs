//! The changed values of a job that its files do not show, since what a template makes of them
//! depends on a variable.

use indexmap::IndexSet;
use serde::Serialize;

use super::changes::{Change, Location};
use super::files::FileComparison;
use super::sides::{InstanceName, Sides};
use crate::bosh::release::Engine;
use crate::pipeline::{Checked, Workspace};
use crate::render::{Evaluated, Run};
use crate::secrets::MASK;
use crate::yaml::{Node, key_name};

/// The values of one job in one group.
#[derive(Serialize)]
pub struct ValueChanges {
    pub job: String,
    pub instances: Vec<String>,
    pub changes: Vec<Change>,
}

/// A scalar or a list that differs. Null stands for none.
struct ChangedValue {
    /// Empty for the job's own properties.
    link: String,
    keys: Vec<Node>,
    old: Node,
    new: Node,
}

pub fn hidden<'a>(
    workspace: &Workspace<'_>,
    sides: &Sides<'a>,
    [old, new]: &'a [Checked<'a>; 2],
    files: &mut FileComparison<'a>,
) -> Vec<ValueChanges> {
    let mut all = Vec::new();
    for after in &new.jobs {
        let (group, job) = (after.task.group.name(), &after.task.planned.entry.name);
        let mut earlier = old.jobs.iter();
        let Some(before) =
            earlier.find(|it| it.task.group.name() == group && it.task.planned.entry.name == *job)
        else {
            continue;
        };
        let values = changed_values(before, after);
        if values.is_empty() {
            continue;
        }
        let mut instances = Vec::new();
        for instance in after.task.instances.iter().filter(|one| !one.is_ignored) {
            let index = instance.index;
            instances.push(sides.label(InstanceName {
                group: group.as_str(),
                index,
            }));
        }
        let shown = shown_in_files(files, job.as_str(), &instances);
        let has_mask = shown.iter().any(|text| text.contains(MASK));
        let mut changes = Vec::new();
        for value in values {
            let change = value.to_change(sides);
            let text = change
                .new
                .as_ref()
                .or(change.old.as_ref())
                .map_or("", |it| it.trim_matches('"'));
            if !shown.iter().any(|line| line.contains(text))
                && [before, after]
                    .iter()
                    .any(|job| value.may_matter(workspace, job, has_mask))
            {
                changes.push(change);
            }
        }
        if !changes.is_empty() {
            files
                .with_hidden_changes
                .insert((group.as_str(), job.as_str()));
            let job = sides.shown(job);
            all.push(ValueChanges {
                job,
                instances,
                changes,
            });
        }
    }
    all
}

/// The old and new texts of the job's changed files on these instances.
fn shown_in_files(files: &FileComparison<'_>, job: &str, instances: &[String]) -> Vec<String> {
    let mut texts = Vec::new();
    for file in files.changes.iter().filter(|file| file.job == job) {
        if file.instances.iter().any(|one| instances.contains(one)) {
            for change in &file.changes {
                texts.extend([&change.old, &change.new].into_iter().flatten().cloned());
            }
        }
    }
    texts
}

fn changed_values(before: &Evaluated<'_>, after: &Evaluated<'_>) -> Vec<ChangedValue> {
    let [old, new] = [before.task.planned, after.task.planned];
    let mut found = Vec::new();
    compare("", &[], &old.properties, &new.properties, &mut found);
    for (name, link) in &new.links {
        if let Some(earlier) = old.links.get(name)
            && let Some(old) = earlier.content.get("properties")
            && let Some(new) = link.content.get("properties")
        {
            compare(name, &[], old, new, &mut found);
        }
    }
    found
}

fn compare(link: &str, keys: &[Node], old: &Node, new: &Node, found: &mut Vec<ChangedValue>) {
    if old == new {
        return;
    }
    let is_open =
        |node: &Node| node.origin.is_none() && (node.is_null() || node.as_map().is_some());
    let all_keys: IndexSet<&Node> = old
        .entries()
        .chain(new.entries())
        .map(|(key, _)| key)
        .collect();
    if !is_open(old) || !is_open(new) || all_keys.is_empty() {
        return found.push(ChangedValue {
            link: link.to_owned(),
            keys: keys.to_vec(),
            old: old.clone(),
            new: new.clone(),
        });
    }
    for key in all_keys {
        let [old, new] = [old, new].map(|map| map.as_map().and_then(|map| map.get(key)).cloned());
        let keys = [keys, std::slice::from_ref(key)].concat();
        compare(
            link,
            &keys,
            &old.unwrap_or_default(),
            &new.unwrap_or_default(),
            found,
        );
    }
}

impl ChangedValue {
    fn name(&self) -> String {
        Vec::from_iter(self.keys.iter().map(key_name::path_step)).join(".")
    }

    /// Whether a template reads it, and may write another file with the real values of variables.
    fn may_matter(&self, workspace: &Workspace<'_>, job: &Evaluated<'_>, has_mask: bool) -> bool {
        let task = &job.task;
        let is_unknown = !self.old.unknowns().is_empty() || !self.new.unknowns().is_empty();
        // A generated password or certificate decides no branch.
        let has_guesses = task.job.engine == Engine::Jinja
            || task
                .stand_ins
                .as_ref()
                .is_some_and(|own| !own.hints.is_empty());
        let is_open = |run: &Run<'_>| {
            run.outcome.unresolved.is_some() && (has_guesses || run.outcome.failure.is_some())
        };
        let name = self.name();
        let reads = |run: Run<'_>| match workspace.rubies.survey(run.template) {
            Ok(survey) if task.job.engine == Engine::Erb => {
                survey.may_read(&name) || !self.link.is_empty() && run.template.mentions(&name)
            }
            _ => true,
        };
        job.distinct_runs()
            .filter(|run| is_unknown || has_mask || is_open(run))
            .any(reads)
    }

    fn to_change(&self, sides: &Sides<'_>) -> Change {
        let mut name = self.name();
        if !self.link.is_empty() {
            name += &format!(" of link {}", self.link);
        }
        let mut keys = self.keys.iter().rev().map(Node::key_text);
        let (key, parent) = (
            keys.next().unwrap_or_default(),
            keys.next().unwrap_or_default(),
        );
        let text = |node: &Node| {
            (!node.is_null()).then(|| shown(sides, &parent, &key, node).to_json().to_string())
        };
        Change {
            place: Location::Key(name),
            old: text(&self.old),
            new: text(&self.new),
        }
    }
}

/// The value with each variable as it is written, and each literal secret masked.
fn shown(sides: &Sides<'_>, parent: &str, key: &str, node: &Node) -> Node {
    match &node.origin {
        _ if !sides.redact => node.clone(),
        Some(origin) => origin.written().into(),
        None if sides.literal_secrets.is_secret(parent, key, node) => MASK.into(),
        None if node.as_map().is_some() => Node::map(node.entries().map(|(name, value)| {
            (
                key_name::path_step(name).into_owned(),
                shown(sides, key, &name.key_text(), value),
            )
        })),
        None => node.map_children(Node::clone, |item| shown(sides, parent, key, item)),
    }
}
