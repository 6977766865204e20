//! The jobs whose files differ on every deploy. Both sides share one render, so no file shows it.

use std::collections::BTreeSet;

use crate::base::progress::SILENT;
use crate::diagnostic::{Error, wording};
use crate::pipeline::{Checked, Workspace};
use crate::render::{self, Evaluated, KEEP_ALL, Task, needs_ruby};

/// Two renders within one second need not differ, so these are taken at their word.
const CLOCK: [&str; 4] = ["Time.now", "Time.new ", "DateTime.now", "Date.today"];
/// A template with one of these runs a second time, since it may have a seed or not use it.
const CHANCE: [&str; 8] = [
    "Random",
    "rand",
    "shuffle",
    ".sample",
    "Password.create",
    "UnixCrypt",
    "PKey",
    "random_iv",
];

/// A sentence for the section "not known offline".
pub fn jobs(workspace: &Workspace<'_>, new: &Checked<'_>) -> Result<Option<String>, Error> {
    let mut names = BTreeSet::new();
    let mut doubtful = Vec::new();
    for job in &new.jobs {
        if uses(job, &CLOCK) {
            names.insert(job.task.planned.entry.name.to_string());
        } else if uses(job, &CHANCE) && !job.is_undecided() {
            doubtful.push(job);
        }
    }
    let again = doubtful.iter().map(|job| Task {
        instances: job.task.instances[..1].to_vec(),
        ..job.task.clone()
    });
    let again = render::evaluate(vec![again.collect()], &workspace.rubies, KEEP_ALL, SILENT)?;
    for (first, second) in doubtful.iter().zip(&again[0]) {
        let [one, other] =
            [first, second].map(|job| job.outcomes[0].iter().map(|outcome| &outcome.content));
        if one.ne(other) {
            names.insert(first.task.planned.entry.name.to_string());
        }
    }
    let sentence = "these jobs use the clock or chance, so every deploy may restart them";
    Ok((!names.is_empty()).then(|| format!("{sentence}: {}", wording::list(names))))
}

/// Whether one of the words is inside a tag of a template.
fn uses(job: &Evaluated<'_>, words: &[&str]) -> bool {
    let job = job.task.job;
    let mut templates = job
        .templates
        .iter()
        .filter(|template| needs_ruby(job, template));
    templates.any(|template| {
        words
            .iter()
            .filter(|word| template.mentions(word))
            .any(|word| {
                let source = String::from_utf8_lossy(&template.content);
                let mut tags = source
                    .split("<%")
                    .skip(1)
                    .filter(|tag| !tag.starts_with('#'));
                tags.any(|tag| {
                    tag.split("%>")
                        .next()
                        .is_some_and(|code| code.contains(word))
                })
            })
    })
}
