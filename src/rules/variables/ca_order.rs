//! Certificates that are declared before the CA that signs them.

use std::collections::HashMap;

use super::{ca_name, declarations};
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct CaOrder;

impl InputRule for CaOrder {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let declarations = declarations(subject);
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for (position, declaration) in declarations.iter().enumerate() {
            positions.entry(&declaration.name).or_insert(position);
        }
        for (position, declaration) in declarations.iter().enumerate() {
            if let Some(ca) = ca_name(declaration)
                && let Some(&ca_position) = positions.get(ca.as_str())
                && ca_position > position
                && subject.variables.get(ca.as_str()).is_none()
            {
                let name = &declaration.name;
                let message = format!("`{name}` is signed by `{ca}`, which is declared after it");
                findings.push(
                    ca.finding(Rule::CaOrder, message)
                        .with_related(&declarations[ca_position].span, "the CA")
                        .with_help("variables are generated in order: move the CA up")
                        .about(Topic::Variable(name.clone())),
                );
            }
        }
    }
}
