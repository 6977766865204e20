//! The rules, a file for each family. A family reports findings and goes on; it never prints or stops.

mod manifest;
mod networks;
pub mod properties;
mod releases;
mod rendered;
mod variables;

use rayon::prelude::*;

use crate::bosh::interpolate::{Filled, Variables};
use crate::bosh::plan::{Plan, World};
use crate::diagnostic::Diagnostic;
use crate::inputs::InputUses;
use crate::render::Evaluated;

/// Everything that a rule may look at.
pub struct Subject<'a> {
    pub world: &'a World,
    pub plan: &'a Plan,
    pub variables: &'a Variables,
    /// The manifest and the configs as the bosh CLI leaves them.
    pub documents: &'a [Filled],
    /// What any deployment of the project uses, of the inputs that they may share.
    pub project_uses: &'a InputUses,
}

/// `render` runs the rules that bear on its files. `validate` runs all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Render,
    Lint,
}

type Family = fn(&Subject<'_>, &mut Vec<Diagnostic>);

const FAMILIES: &[(Depth, Family)] = &[
    (Depth::Render, manifest::structure::check),
    (Depth::Render, manifest::names::check),
    (Depth::Render, manifest::conflicting_keys::check),
    (Depth::Render, networks::addressing::check),
    (Depth::Render, networks::cloud_config_mismatch::check),
    (Depth::Render, releases::mismatch::check),
    (Depth::Render, manifest::unknown_link::check),
    (Depth::Render, properties::schema::check),
    (Depth::Render, properties::undeclared::check),
    (Depth::Render, properties::renamed::check),
    (Depth::Render, properties::retyped::check),
    (Depth::Lint, variables::declarations::check),
    (Depth::Lint, variables::certificates::check),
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

/// The rules on what the templates wrote, which only `validate` runs.
pub fn outputs(subject: &Subject<'_>, results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut findings = rendered::built_in_mismatch::check(subject, results);
    findings.extend(rendered::invalid_syntax::check(results));
    findings
}
