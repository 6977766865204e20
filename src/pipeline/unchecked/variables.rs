//! The variables that have no value: those that the user could give, and those that will be
//! generated.

use std::collections::{BTreeMap, HashSet};

use crate::base::source::Span;
use crate::bosh::Target;
use crate::bosh::interpolate;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::pipeline::Planned;

/// The first use or the declaration of each variable.
type SpansByName<'a> = BTreeMap<&'a str, &'a Span>;

pub struct MissingVariables<'a> {
    undeclared: SpansByName<'a>,
    generated: SpansByName<'a>,
    /// `--var-errs` makes each undeclared variable an error.
    are_required: bool,
    target: Target,
}

impl<'a> MissingVariables<'a> {
    pub fn of(planned: &'a Planned<'_>) -> Self {
        let loaded = &planned.loaded;
        let mut declared = HashSet::new();
        let mut generated = SpansByName::new();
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
        let mut undeclared = SpansByName::new();
        for (name, span) in loaded.documents.iter().flat_map(|filled| &filled.missing) {
            if !generated.contains_key(name.as_str()) {
                undeclared.entry(name).or_insert(span);
            }
        }
        Self {
            undeclared,
            generated,
            are_required: loaded.member.inputs.var_errs,
            target: loaded.plan_input.deployment.target,
        }
    }

    /// How many variables the Director will generate.
    pub fn generated(&self) -> usize {
        match self.target {
            Target::Director => self.generated.len(),
            Target::CreateEnv => 0,
        }
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        if !self.are_required {
            return Vec::new();
        }
        let undeclared = self.undeclared.iter();
        undeclared
            .map(|(name, span)| interpolate::missing_variable(name, span))
            .collect()
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        if !self.are_required
            && let Some(note) = note(Rule::NotChecked, &self.undeclared, "without a value")
        {
            let note = note.with_help("--var-errs makes each an error");
            notes.push(note.with_unchecked_count(self.undeclared.len()));
        }
        notes.extend(note(
            Rule::AssumedValue,
            &self.generated,
            &format!("that {} will generate", self.target.name()),
        ));
        notes
    }
}

fn note(rule: Rule, variables: &SpansByName<'_>, which: &str) -> Option<Diagnostic> {
    let (_, first) = variables.first_key_value()?;
    let count = wording::count(variables.len(), "variable");
    let message = format!("{count} {which}: {}", wording::names(variables.keys()));
    Some(Diagnostic::new(rule, first, message))
}
