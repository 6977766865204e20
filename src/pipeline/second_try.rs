//! Runs a job again with the stand-ins that other jobs' templates have accepted for its variables.

use super::Workspace;
use crate::diagnostic::Error;
use crate::render::{self, Choices, Evaluated, Inspector};

/// `results` has the jobs of each deployment. Those that `is_wanted` picks are replaced.
pub fn run(
    workspace: &Workspace<'_>,
    results: &mut [Vec<Evaluated<'_>>],
    inspector: Inspector<'_>,
    is_wanted: impl Fn(usize, &Evaluated<'_>) -> bool,
) -> Result<(), Error> {
    let accepted = choices_of(results.iter().flatten());
    let mut tasks = vec![Vec::new(); results.len()];
    let mut places = Vec::new();
    for (number, jobs) in results.iter().enumerate() {
        for (position, job) in jobs.iter().enumerate() {
            if let Some(stand_ins) = &job.task.stand_ins
                && accepted
                    .keys()
                    .any(|text| stand_ins.hints.contains_key(text))
                && is_wanted(number, job)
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

/// What the templates that passed have accepted. The first choice for a value counts.
pub fn choices_of<'e, 'a: 'e>(jobs: impl IntoIterator<Item = &'e Evaluated<'a>>) -> Choices {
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
