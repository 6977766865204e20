//! The rules, a file for each family. A family reports findings and goes on; it never prints or stops.

mod assumptions;
mod blame;
mod certificates;
mod cloud;
mod failures;
mod job_schemas;
mod links;
mod names;
mod networks;
mod outputs;
mod releases;
mod renames;
mod retyping;
mod scrub;
mod settings;
mod strays;
mod structure;
mod twins;
mod variables;

pub use assumptions::assumptions;
pub use failures::failures;
pub use scrub::cause;

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::Selection;
use crate::interpolate::{Filled, Variables};
use crate::plan::{Plan, World};
use crate::render::{Options, Outcomes, Task};

/// Everything that a rule may look at.
pub struct Subject<'a> {
    pub world: &'a World,
    pub plan: &'a Plan,
    pub variables: &'a Variables,
    /// The manifest and the configs as the bosh CLI leaves them.
    pub documents: &'a [Filled],
}

/// `render` runs the rules that bear on its files. `validate` runs all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Render,
    Lint,
}

/// Each evaluated job with what its templates gave.
pub type Results<'a> = [(&'a Task<'a>, &'a Outcomes)];

type Family = fn(&Subject<'_>, &mut Vec<Diagnostic>);

const FAMILIES: &[(Depth, Family)] = &[
    (Depth::Render, structure::check),
    (Depth::Render, names::check),
    (Depth::Render, settings::check),
    (Depth::Render, networks::check),
    (Depth::Render, cloud::check),
    (Depth::Render, releases::check),
    (Depth::Render, links::check),
    (Depth::Render, job_schemas::check),
    (Depth::Render, strays::check),
    (Depth::Render, renames::check),
    (Depth::Render, retyping::check),
    (Depth::Lint, variables::check),
    (Depth::Lint, certificates::check),
];

/// The rules that need no template to run.
pub fn inputs(subject: &Subject<'_>, depth: Depth) -> Vec<Diagnostic> {
    let run = |(_, family): &(Depth, Family)| {
        let mut findings = Vec::new();
        family(subject, &mut findings);
        findings
    };
    FAMILIES
        .par_iter()
        .filter(|(least, _)| *least <= depth)
        .flat_map_iter(run)
        .collect()
}

/// What `validate` learns from the templates.
pub fn results(
    subject: &Subject<'_>,
    results: &Results<'_>,
    options: &Options<'_>,
) -> Result<Vec<Diagnostic>, Error> {
    let mut findings = twins::check(subject, results, options)?;
    // A built-in schema says more about a property than the template that stumbled over it.
    let repeats = |failure: &Diagnostic, known: &[Diagnostic]| {
        failure.property().is_some()
            && known.iter().any(|finding| {
                finding.is_error()
                    && finding.property() == failure.property()
                    && !finding.0.jobs.is_disjoint(&failure.0.jobs)
            })
    };
    let news: Vec<Diagnostic> = failures(results, &Selection::default())
        .into_iter()
        .filter(|failure| !repeats(failure, &findings))
        .collect();
    findings.extend(news);
    findings.extend(outputs::check(results));
    Ok(findings)
}
