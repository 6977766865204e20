//! The text that describes a variable. Only `--no-redact` shows its value.

use indexmap::{IndexMap, IndexSet};

use super::description::section;
use super::usage::{own_variables, variables_in};
use crate::bosh::interpolate::Declaration;
use crate::bosh::interpolate::rotation::Rotation;
use crate::bosh::plan::{PlannedJob, properties};
use crate::diagnostic::wording;
use crate::pipeline::Planned;
use crate::yaml::{Node, key_name};

pub fn describe(planned: &Planned<'_>, name: &str, title: &str) -> String {
    let documents = planned.loaded.documents.iter();
    let declarations: Vec<Declaration> = documents
        .flat_map(|filled| filled.declarations.clone())
        .collect();
    let declaration = declarations.iter().find(|one| one.name == name);
    let mut lines = vec![declared(declaration), source(planned, name, declaration)];
    if planned.loaded.member.inputs.no_redact
        && let Some(value) = planned.loaded.variables.get(name)
    {
        lines.push(format!("value: {}", value.to_json()));
    }
    if let Some(ca) = declaration.and_then(Declaration::signer) {
        lines.push(format!("signed by `{ca}`"));
    }
    let affected = Rotation::new(&[name.to_owned()], &declarations);
    let mut signed: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (certificate, ca) in affected.iter() {
        if let Some(ca) = ca {
            signed
                .entry(ca)
                .or_default()
                .push(format!("`{certificate}`"));
        }
    }
    for (ca, certificates) in signed {
        let through = if ca == name {
            String::new()
        } else {
            format!(", through `{ca}`,")
        };
        lines.push(format!("signs{through} {}", certificates.join(", ")));
    }
    let mut sections = vec![section(title, &lines)];
    for (variable, _) in affected.iter() {
        let mut uses = uses(planned, variable);
        if uses.is_empty() {
            uses.push("nothing".to_owned());
        }
        sections.push(section(&format!("`{variable}` is used by"), &uses));
    }
    sections.join("\n")
}

fn declared(declaration: Option<&Declaration>) -> String {
    let Some(Declaration {
        kind,
        options,
        span,
        ..
    }) = declaration
    else {
        return "not declared".to_owned();
    };
    let mut text = format!("declared at {span}, of the type {kind}");
    if options.entries().next().is_some() {
        text += &format!(
            ", with {}",
            wording::list(options.entries().map(|(key, _)| key_name::path_step(key)))
        );
    }
    text
}

fn source(planned: &Planned<'_>, name: &str, declaration: Option<&Declaration>) -> String {
    let variables = &planned.loaded.variables;
    match variables.get(name) {
        Some(value) => format!("its value is set at {}", value.span),
        None if declaration.is_none() => "it has no value here".to_owned(),
        None if variables.has_store => "the vars store will generate its value".to_owned(),
        None => "the Director will generate its value".to_owned(),
    }
}

/// A line for each use, with all the groups that share it.
fn uses(planned: &Planned<'_>, variable: &str) -> Vec<String> {
    let mut groups: IndexMap<String, IndexSet<String>> = IndexMap::new();
    let mut in_jobs = IndexSet::new();
    for (group, job) in planned.plan.jobs() {
        for what in uses_by_job(job, variable) {
            groups
                .entry(what)
                .or_default()
                .insert(group.name().to_string());
        }
        job.given
            .walk(&mut |node| _ = in_jobs.insert(node.span.key()));
    }
    let mut lines: IndexSet<String> = IndexSet::new();
    for (what, groups) in groups {
        lines.insert(format!("{what} in {}", Vec::from_iter(groups).join(", ")));
    }
    for filled in &planned.loaded.documents {
        filled.document.walk(&mut |node| {
            if !in_jobs.contains(&node.span.key())
                && own_variables(node)
                    .iter()
                    .any(|name| properties::is_within(name, variable))
            {
                lines.insert(format!("the value at {}", node.span));
            }
        });
    }
    lines.into_iter().collect()
}

fn uses_by_job(job: &PlannedJob, variable: &str) -> Vec<String> {
    let name = &job.entry.name;
    let mut uses = Vec::new();
    for property in properties_using(&job.given, variable) {
        let is_declared = job.job().is_none_or(|spec| {
            spec.properties.keys().any(|own| {
                properties::is_within(&property, own) || properties::is_within(own, &property)
            })
        });
        if is_declared {
            uses.push(format!("{property} of job {name}"));
        } else if job.entry.own_properties().is_some() {
            uses.push(format!("{property}, which is no property of job {name},"));
        }
    }
    for (link_name, link) in &job.links {
        for property in link
            .content
            .get("properties")
            .map(|carried| properties_using(carried, variable))
            .unwrap_or_default()
        {
            uses.push(format!("{property} of link {link_name} of job {name}"));
        }
    }
    uses
}

/// The dotted names of the properties that use the variable. A list counts as one property.
fn properties_using(map: &Node, variable: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (key, value) in map.entries() {
        let step = key_name::path_step(key);
        if value.origin.is_none() && value.as_map().is_some() {
            names.extend(
                properties_using(value, variable)
                    .iter()
                    .map(|inner| format!("{step}.{inner}")),
            );
        } else if variables_in(value)
            .iter()
            .any(|name| properties::is_within(name, variable))
        {
            names.push(step.into_owned());
        }
    }
    names
}
