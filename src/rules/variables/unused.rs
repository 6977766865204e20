//! Variables that are given and never used.

use std::collections::HashSet;

use super::{ca_name, declarations};
use crate::bosh::interpolate::{self, Filled};
use crate::diagnostic::Diagnostic;
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct Unused;

impl InputRule for Unused {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let mut ca_names = HashSet::new();
        for declaration in declarations(subject) {
            if let Some(ca) = ca_name(declaration) {
                ca_names.insert(ca.as_str().to_owned());
            }
        }
        let documents: Vec<&Filled> = subject.documents.iter().collect();
        findings.extend(interpolate::unused_variables(
            subject.variables,
            &documents,
            |name, span| ca_names.contains(name) || subject.project_uses.has_variable(name, span),
        ));
    }
}
