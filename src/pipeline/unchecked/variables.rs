//! The variables that have no value: those that the user could give, and the Director's own.

use std::collections::{BTreeMap, HashSet};

use crate::base::source::Span;
use crate::bosh::Target;
use crate::bosh::interpolate;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::pipeline::Planned;

/// By name, each with its first use or its declaration.
type Places<'a> = BTreeMap<&'a str, &'a Span>;

pub struct MissingVariables<'a> {
    /// No document declares them.
    open: Places<'a>,
    generated: Places<'a>,
    /// `--var-errs` makes each open one an error.
    are_demanded: bool,
    target: Target,
}

impl<'a> MissingVariables<'a> {
    pub fn of(planned: &'a Planned<'_>) -> Self {
        let loaded = &planned.loaded;
        let mut declared = HashSet::new();
        let mut generated = Places::new();
        for declaration in loaded
            .documents
            .iter()
            .flat_map(|filled| &filled.declarations)
        {
            let name = declaration.name.as_str();
            if declared.insert(name) && loaded.variables.get(name).is_none() {
                generated.insert(name, &declaration.span);
            }
        }
        let mut open = Places::new();
        for (name, span) in loaded.documents.iter().flat_map(|filled| &filled.missing) {
            if !generated.contains_key(name.as_str()) {
                open.entry(name).or_insert(span);
            }
        }
        Self {
            open,
            generated,
            are_demanded: loaded.member.inputs.var_errs,
            target: loaded.plan_input.deployment.target,
        }
    }

    /// How many the Director will generate.
    pub fn generated(&self) -> usize {
        match self.target {
            Target::Director => self.generated.len(),
            Target::CreateEnv => 0,
        }
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        if !self.are_demanded {
            return Vec::new();
        }
        let open = self.open.iter();
        open.map(|(name, span)| interpolate::missing_variable(name, span))
            .collect()
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        if !self.are_demanded
            && let Some(note) = note(Rule::NotChecked, &self.open, "without a value")
        {
            notes.push(note.counting(self.open.len()));
        }
        notes.extend(note(
            Rule::AssumedValue,
            &self.generated,
            &format!("that {} will generate", self.target.name()),
        ));
        notes
    }
}

fn note(rule: Rule, variables: &Places<'_>, which: &str) -> Option<Diagnostic> {
    let (_, first) = variables.first_key_value()?;
    let count = wording::count(variables.len(), "variable");
    let message = format!("{count} {which}: {}", wording::names(variables.keys()));
    Some(Diagnostic::new(rule, first, message))
}
