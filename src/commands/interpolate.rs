//! `jobsmith interpolate`: the document that `bosh interpolate` prints.

use std::slice;

use crate::base::progress::Progress;
use crate::bosh::credentials;
use crate::bosh::interpolate::{self, Variables};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::inputs::Inputs;
use crate::pipeline;
use crate::yaml::{Documents, Node};

/// `warnings` are kept even if the run fails.
pub fn run(
    inputs: &Inputs,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Node, Error> {
    let documents = Documents::default();
    let (document, _) = pipeline::patched_manifest(inputs, &documents, warnings)?;
    let mut variables = Variables::load(&inputs.variables, &documents, warnings)?;
    variables.add_exports(&inputs.variables, &document, &documents, warnings)?;
    let filled = match &inputs.variables.store {
        Some(path) => credentials::fill_from_store(&document, &mut variables, path, progress)?,
        None => interpolate::fill(&document, &mut variables, &mut |_, _| Ok(None))?,
    };
    warnings.extend(variables.note_on_exports(slice::from_ref(&filled)));
    let mut faults = Vec::new();
    if inputs.var_errs {
        for (name, span) in &filled.missing {
            faults.push(interpolate::missing_variable(name, span));
        }
    }
    if inputs.var_errs_unused {
        for unused in interpolate::unused_variables(&variables, &[&filled], |_, _| false) {
            faults.push(unused.with_severity(Severity::Error));
        }
    }
    if !faults.is_empty() {
        return Err(Error::invalid(faults));
    }
    Ok(filled.without_resolved_declarations()?)
}
