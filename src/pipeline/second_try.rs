//! Runs a job again with the stand-ins that other jobs' templates have accepted for its variables.

use std::collections::HashMap;

use super::{Files, Workspace};
use crate::diagnostic::Error;
use crate::render::{self, Choices, Evaluated, Inspector};

/// `results` has the jobs of each deployment. Those that run again are replaced.
pub fn run(
    workspace: &Workspace<'_>,
    results: &mut [Vec<Evaluated<'_>>],
    inspector: Inspector<'_>,
    files: Files,
) -> Result<(), Error> {
    let accepted = choices_of(results.iter().flatten());
    if accepted.is_empty() {
        return Ok(());
    }
    // Both sides of a diff must have the same stand-ins, or these would show as a change.
    let mut by_label: HashMap<String, Vec<Choices>> = HashMap::new();
    for job in results
        .iter()
        .flatten()
        .filter(|_| files == Files::Compared)
    {
        by_label
            .entry(label(job))
            .or_default()
            .push(choices_of([job]));
    }
    let is_wanted = |job: &Evaluated<'_>| {
        let sides = by_label.get(&label(job)).map_or(&[][..], Vec::as_slice);
        job.is_undecided() || sides.iter().any(|side| *side != sides[0])
    };
    let mut tasks = vec![Vec::new(); results.len()];
    let mut places = Vec::new();
    for (number, jobs) in results.iter().enumerate() {
        for (position, job) in jobs.iter().enumerate() {
            if let Some(stand_ins) = &job.task.stand_ins
                && accepted
                    .keys()
                    .any(|text| stand_ins.hints.contains_key(text))
                && is_wanted(job)
            {
                let mut task = job.task.clone();
                if let Some(stand_ins) = &mut task.stand_ins {
                    stand_ins.choose(task.planned, &accepted);
                }
                tasks[number].push(task);
                places.push((number, position));
            }
        }
    }
    let again = render::evaluate(tasks, &workspace.rubies, inspector, workspace.progress)?;
    for ((number, position), job) in places.into_iter().zip(again.into_iter().flatten()) {
        results[number][position] = job;
    }
    Ok(())
}

fn label(job: &Evaluated<'_>) -> String {
    job.task.planned.identity.to_string()
}

/// What the templates that passed have accepted. The first choice for a value counts.
fn choices_of<'e, 'a: 'e>(jobs: impl IntoIterator<Item = &'e Evaluated<'a>>) -> Choices {
    let mut all = Choices::new();
    for run in jobs.into_iter().flat_map(Evaluated::distinct_runs) {
        if run.outcome.failure.is_none() {
            for (text, value) in &run.outcome.choices {
                all.entry(text.clone()).or_insert_with(|| value.clone());
            }
        }
    }
    all
}
