//! Certificates whose CA is neither declared nor given.

use std::collections::HashSet;

use super::{ca_name, declarations};
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct UndeclaredCa;

impl InputRule for UndeclaredCa {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let declarations = declarations(subject);
        let names: Vec<&str> = declarations.iter().map(|entry| &*entry.name).collect();
        let declared: HashSet<&str> = names.iter().copied().collect();
        for declaration in &declarations {
            let Some(ca) = ca_name(declaration) else {
                continue;
            };
            // An absolute name belongs to the config server, outside this deployment.
            if ca.as_str().starts_with('/')
                || declared.contains(ca.as_str())
                || subject.variables.get(ca.as_str()).is_some()
            {
                continue;
            }
            let name = &declaration.name;
            let message =
                format!("`{name}` is signed by `{ca}`, which is neither declared nor given");
            let mut finding = ca
                .finding(Rule::UndeclaredCa, message)
                .with_help("declare it, unless the config server has it already")
                .about(Topic::Variable(name.clone()));
            if findings.len() < wording::MAX_SUGGESTIONS {
                finding = finding.suggesting(ca.as_str(), names.iter().copied());
            }
            findings.push(finding);
        }
    }
}
