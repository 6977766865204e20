//! Looks for values that a job accepts. It sets what is missing, and else changes one value at a time.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::draft::{Draft, Setting};
use super::trial::{Fault, Trial, TrialRunner};
use crate::bosh::stand_ins::hints;
use crate::diagnostic::Error;
use crate::render::JobSurvey;
use crate::yaml::Node;

const MOST_ROUNDS: usize = 100;
const MOST_SUSPECTS: usize = 6;
const MOST_WORDS: usize = 12;

/// The draft with which the job got furthest.
pub fn settle<'a>(
    runner: &TrialRunner<'_>,
    mut draft: Draft<'a>,
    survey: &JobSurvey<'_>,
) -> Result<Draft<'a>, Error> {
    // Each fault is worked on once, so that two changes cannot undo each other for ever.
    let mut tried = HashSet::new();
    for _ in 0..MOST_ROUNDS {
        let faults = runner
            .run(std::slice::from_ref(&draft), None)?
            .remove(0)
            .faults;
        let mut has_filled = false;
        for setting in faults.iter().filter_map(|fault| fault.missing.as_ref()) {
            has_filled |= draft.fill(setting);
        }
        if has_filled {
            continue;
        }
        let Some(fault) = faults
            .iter()
            .find(|fault| tried.insert((fault.place.clone(), fault.message.clone())))
        else {
            break;
        };
        if let Some(better) = improve(runner, &draft, fault, survey)? {
            draft = better;
        }
    }
    Ok(draft)
}

fn improve<'a>(
    runner: &TrialRunner<'_>,
    draft: &Draft<'a>,
    fault: &Fault,
    survey: &JobSurvey<'_>,
) -> Result<Option<Draft<'a>>, Error> {
    // A template often raises for properties that are unset, and names them.
    let mut suspects = IndexSet::new();
    let mut filled = draft.clone();
    for (name, property) in &runner.job.properties {
        if name.contains(['.', '_']) && fault.message.contains(name) {
            suspects.insert(Setting::own(name));
            if property.default.is_null() {
                filled.fill(&Setting::own(name));
            }
        }
    }
    if let Some(better) = best(runner, vec![filled, draft.with_optional_links()], fault)? {
        return Ok(Some(better));
    }
    suspects.extend(fault.suspects.iter().cloned());
    suspects.extend(draft.given.iter().rev().cloned());
    for setting in suspects.iter().take(MOST_SUSPECTS) {
        if let Some(better) = best(
            runner,
            with_other_values(draft, setting, fault, survey),
            fault,
        )? {
            return Ok(Some(better));
        }
    }
    Ok(None)
}

fn with_other_values<'a>(
    draft: &Draft<'a>,
    setting: &Setting,
    fault: &Fault,
    survey: &JobSurvey<'_>,
) -> Vec<Draft<'a>> {
    let mut values = draft.examples(setting);
    for (template, own) in survey {
        if fault.destination() == Some(&template.destination) {
            values.extend(
                own.compared
                    .iter()
                    .take(MOST_WORDS)
                    .map(|word| Node::from(word.as_str())),
            );
        }
    }
    values.extend(hints::shapes());
    let mut drafts = Vec::new();
    for value in values {
        let mut changed = draft.clone();
        changed.set(setting, value);
        drafts.push(changed);
    }
    drafts
}

/// The first draft that gets rid of the fault, and leaves the fewest others.
fn best<'a>(
    runner: &TrialRunner<'_>,
    drafts: Vec<Draft<'a>>,
    fault: &Fault,
) -> Result<Option<Draft<'a>>, Error> {
    let trials = runner.run(&drafts, fault.destination())?;
    let better = drafts
        .into_iter()
        .zip(trials)
        .filter(|(_, trial)| is_past(trial, fault));
    Ok(better
        .min_by_key(|(_, trial)| trial.faults.len())
        .map(|(draft, _)| draft))
}

/// A template that now fails earlier has only hidden the fault.
fn is_past(trial: &Trial, old: &Fault) -> bool {
    trial
        .faults
        .iter()
        .all(|new| match (&old.place, &new.place) {
            _ if new.message == old.message => false,
            _ if new.missing.is_some() => true,
            (Some((_, old_line)), Some((_, new_line))) => new_line > old_line,
            _ => new.suspects.first() != old.suspects.first(),
        })
}
