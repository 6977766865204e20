//! Where a manifest's values come from, and how its links resolve. No value is shown.

use crate::bosh::interpolate::pointer::{Pointer, Step};
use crate::bosh::interpolate::{Effect, OpsLog};
use crate::bosh::plan::{PlannedJob, Resolution, properties};
use crate::bosh::release::Property;
use crate::diagnostic::wording;
use crate::pipeline::Planned;
use crate::yaml::{Node, Origin};

/// One group's use of a job.
pub struct JobUse<'a> {
    pub planned: &'a PlannedJob,
    ops: &'a OpsLog,
    /// `group/job`, with the deployment if there are several.
    label: String,
}

impl<'a> JobUse<'a> {
    pub fn all(deployments: &'a [Planned<'_>], job: &str) -> Vec<Self> {
        let mut uses = Vec::new();
        for deployment in deployments {
            for (_, planned) in deployment.plan.jobs() {
                if planned.entry.name.as_str() != job {
                    continue;
                }
                let label = match &deployment.loaded.member.name {
                    Some(name) if deployments.len() > 1 => {
                        format!("{} of {name}", planned.identity)
                    }
                    _ => planned.identity.to_string(),
                };
                let ops = &deployment.loaded.ops;
                uses.push(Self {
                    planned,
                    ops,
                    label,
                });
            }
        }
        uses
    }

    pub fn property(&self, name: &str, property: &Property) -> String {
        let source = match properties::given_value(&self.planned.given, name) {
            Some(value) => format!("{}{}", setting(&value), self.replacements(&value)),
            None if property.default.is_null() => format!("unset{}", self.removal(name)),
            None => format!("the default, at {}{}", property.span, self.removal(name)),
        };
        format!("in {}: {source}", self.label)
    }

    pub fn link(&self, name: &str) -> Option<String> {
        let outcome = match &self.planned.links.get(name)?.resolution {
            Resolution::Provider {
                label,
                name,
                explicit,
                ..
            } => {
                let by = if *explicit { "name" } else { "type" };
                format!("`{name}` of {label} at {}, matched by {by}", name.span())
            }
            Resolution::Manual => "given by hand".to_owned(),
            Resolution::Blocked => "switched off with `nil`".to_owned(),
            Resolution::Absent => "no provider".to_owned(),
            Resolution::PresumedAbsent => "no provider among the supplied releases".to_owned(),
            Resolution::Unavailable(why) => why.message().to_owned(),
            Resolution::Failed => "does not resolve; `jobsmith validate` says why".to_owned(),
        };
        Some(format!("in {}: {outcome}", self.label))
    }

    /// A line for each value that the ops replaced on the way to this one.
    fn replacements(&self, value: &Node) -> String {
        let mut lines = String::new();
        for Effect { op, before, .. } in self.ops.history_of(&value.span) {
            if let Some(before) = before {
                lines += &format!("\n  the op at {op} replaced the value at {before}");
            }
        }
        lines
    }

    /// A line on the op that took the job's own setting away, if one did.
    fn removal(&self, name: &str) -> String {
        let Ok(job) = Pointer::parse(&self.planned.entry.ops_path) else {
            return String::new();
        };
        let mut path: Vec<Step> = job
            .segments
            .into_iter()
            .map(|segment| segment.step)
            .collect();
        let keys = ["properties"].into_iter().chain(name.split('.'));
        path.extend(keys.map(|key| Step::Key(key.to_owned())));
        match self.ops.removal_of(&path) {
            Some(Effect {
                op,
                before: Some(before),
                ..
            }) => format!("\n  the op at {op} removed the value at {before}"),
            _ => String::new(),
        }
    }
}

fn setting(value: &Node) -> String {
    let place = &value.span;
    if value.is_unknown() {
        return format!("set at {place}, from a variable that has no value here");
    }
    match value.origin.as_deref() {
        None => format!("set at {place}"),
        Some(Origin::Whole(filling)) if filling.value.span.source().is_some() => {
            format!(
                "set at {place}, from variable `{}` at {}",
                filling.name, filling.value.span
            )
        }
        Some(origin) => {
            let names = wording::names(origin.fillings().iter().map(|filling| &filling.name));
            format!("set at {place}, with variable {names}")
        }
    }
}
