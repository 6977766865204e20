//! Where a manifest's values come from, and how its links resolve. Only `--no-redact` shows a value.

use indexmap::{IndexMap, IndexSet};

use crate::bosh::interpolate::pointer::{Pointer, Step};
use crate::bosh::interpolate::{OpEffect, references};
use crate::bosh::manifest::Group;
use crate::bosh::plan::{LinkResolution, PlannedJob, properties};
use crate::bosh::release::Property;
use crate::diagnostic::wording;
use crate::pipeline::{Loaded, Planned};
use crate::yaml::{Node, Origin};

/// One group's use of a job.
pub struct JobUse<'a> {
    pub planned: &'a PlannedJob,
    group: &'a Group,
    loaded: &'a Loaded<'a>,
    /// `group/job`, with the deployment if there are several.
    label: String,
}

/// A paragraph for each distinct text, with the uses that share it.
pub fn grouped_by_text<'a>(
    uses: &[JobUse<'a>],
    text_of: impl Fn(&JobUse<'a>) -> Option<String>,
) -> Vec<String> {
    let mut labels: IndexMap<String, Vec<&str>> = IndexMap::new();
    for one in uses {
        if let Some(text) = text_of(one) {
            labels.entry(text).or_default().push(&one.label);
        }
    }
    labels
        .iter()
        .map(|(text, labels)| format!("in {}: {text}", labels.join(", ")))
        .collect()
}

impl<'a> JobUse<'a> {
    pub fn all(deployments: &'a [Planned<'_>], job: &str) -> Vec<Self> {
        let mut uses = Vec::new();
        for deployment in deployments {
            for (group, planned) in deployment.plan.jobs() {
                if planned.entry.name.as_str() != job {
                    continue;
                }
                let label = match &deployment.loaded.member.name {
                    _ if planned.entry.is_values_file() => {
                        deployment.loaded.member.inputs.manifest.name()
                    }
                    Some(name) if deployments.len() > 1 => {
                        format!("{} of {name}", planned.identity)
                    }
                    _ => planned.identity.to_string(),
                };
                uses.push(Self {
                    planned,
                    group: &group.group,
                    loaded: &deployment.loaded,
                    label,
                });
            }
        }
        uses
    }

    pub fn property(&self, name: &str, property: &Property) -> String {
        let mut lines = match properties::given_value(&self.planned.given, name) {
            Some(value) => self.setting(&value),
            None if property.default.is_null() => vec!["unset".to_owned()],
            None => vec![format!("the default, at {}", property.span)],
        };
        if self.loaded.member.inputs.no_redact
            && let Some(value) = properties::given_value(&self.planned.given, name)
        {
            lines.push(format!("value: {}", value.to_json()));
        }
        lines.extend(self.ops(name));
        lines.extend(self.supplying_links(name));
        lines.join("\n  ")
    }

    pub fn link(&self, name: &str) -> Option<String> {
        let outcome = match &self.planned.links.get(name)?.resolution {
            LinkResolution::Provider {
                label,
                name,
                explicit,
                ..
            } => {
                let by = if *explicit { "name" } else { "type" };
                format!("`{name}` of {label} at {}, matched by {by}", name.span())
            }
            LinkResolution::Manual => "given by hand".to_owned(),
            LinkResolution::Blocked => "switched off with `nil`".to_owned(),
            LinkResolution::Absent => "no provider".to_owned(),
            LinkResolution::PresumedAbsent => "no provider among the supplied releases".to_owned(),
            LinkResolution::Unavailable(why) => why.message().to_owned(),
            LinkResolution::Failed => "does not resolve; `jobsmith validate` says why".to_owned(),
        };
        Some(outcome)
    }

    fn setting(&self, value: &Node) -> Vec<String> {
        let place = &value.span;
        let sources: Vec<String> = variables_in(value)
            .into_iter()
            .map(|name| self.variable(&name))
            .collect();
        let is_whole =
            value.is_unknown() || matches!(value.origin.as_deref(), Some(Origin::Whole(_)));
        if let [only] = &sources[..]
            && is_whole
        {
            return vec![format!("set at {place}, from {only}")];
        }
        let mut lines = vec![format!("set at {place}")];
        lines.extend(sources.iter().map(|source| format!("with {source}")));
        lines
    }

    /// Says where a variable's value comes from. `name` may have sub-keys, as in `tls.ca`.
    fn variable(&self, name: &str) -> String {
        let variable = name.split('.').next().unwrap_or_default();
        if let Some(value) = self.loaded.variables.get(variable) {
            let part =
                properties::given_value(value, name.get(variable.len() + 1..).unwrap_or_default());
            return format!(
                "variable `{name}` at {}",
                part.as_ref().unwrap_or(value).span
            );
        }
        let mut declarations = self
            .loaded
            .documents
            .iter()
            .flat_map(|filled| &filled.declarations);
        match declarations.find(|declaration| declaration.name == variable) {
            Some(declaration) => format!("variable `{name}`, declared at {}", declaration.span),
            None => format!("variable `{name}`, which has no value here"),
        }
    }

    /// A line for each op that touched the property where the job would take it from, in order.
    fn ops(&self, name: &str) -> Vec<String> {
        let keys = Vec::from_iter(name.split('.').map(|key| Step::Key(key.to_owned())));
        if self.planned.entry.is_values_file() {
            let history = self.loaded.ops.history_at(&keys);
            return history.iter().map(op_line).collect();
        }
        let mut history = Vec::new();
        for owner in self.owner_paths() {
            let Ok(owner) = Pointer::parse(&owner) else {
                continue;
            };
            let mut path: Vec<Step> = owner
                .segments
                .into_iter()
                .map(|segment| segment.step)
                .collect();
            path.push(Step::Key("properties".to_owned()));
            path.extend_from_slice(&keys);
            history.extend(self.loaded.ops.history_at(&path));
        }
        history.sort_by_key(|effect| effect.number);
        history.iter().map(op_line).collect()
    }

    /// The ops paths of the maps whose `properties` this job may take its values from.
    fn owner_paths(&self) -> IndexSet<String> {
        let entry = &self.planned.entry;
        let mut paths = IndexSet::from([entry.ops_path.clone()]);
        if entry.own_properties().is_some() || entry.is_cpi() {
            return paths;
        }
        match self.planned.addon {
            Some(position) => {
                paths.extend([self.loaded.plan_input.deployment.addons[position].ops_path()])
            }
            None => paths.extend([self.group.ops_path.clone(), String::new()]),
        }
        paths
    }

    /// Templates often take a property from a link that carries one of the same name.
    fn supplying_links(&self, name: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for (link_name, link) in &self.planned.links {
            let Some(value) = link
                .content
                .get("properties")
                .and_then(|carried| properties::given_value(carried, name))
            else {
                continue;
            };
            let provider = match &link.resolution {
                LinkResolution::Provider { job, .. } if *job == Some(self.planned.identity.id) => {
                    continue;
                }
                LinkResolution::Provider { label, .. } => format!("from {label}"),
                _ => "given by hand".to_owned(),
            };
            // A parent map that was built from the link's dotted names has no place in a file.
            let place = value
                .span
                .source()
                .map(|_| format!(", set at {}", value.span));
            let variables = variables_in(&value);
            let mut line = format!(
                "link `{link_name}` supplies it, {provider}{}",
                place.unwrap_or_default()
            );
            if !variables.is_empty() {
                line += &format!(" with {}", wording::names(variables));
            }
            lines.push(line);
        }
        lines
    }
}

fn op_line(
    OpEffect {
        op, before, after, ..
    }: &OpEffect,
) -> String {
    match (before, after) {
        (None, _) => format!("the op at {op} set it"),
        (Some(before), Some(_)) => format!("the op at {op} replaced the value at {before}"),
        (Some(before), None) => format!("the op at {op} removed the value at {before}"),
    }
}

/// The names, with their sub-keys, of the variables at any depth of a value.
pub fn variables_in(value: &Node) -> IndexSet<String> {
    let mut names = IndexSet::new();
    value.walk(&mut |node| names.extend(own_variables(node)));
    names
}

/// The variables that the document writes at this node. A filled-in value is not searched, because
/// `((` in it may be part of a secret.
pub fn own_variables(node: &Node) -> Vec<String> {
    let written = match &node.origin {
        Some(origin) => origin.written().into(),
        None if node.is_unknown() => node.key_text(),
        None => return Vec::new(),
    };
    references(&written)
        .map(|found| found.name.to_owned())
        .collect()
}
