//! Entries of `migrated_from` that name a group which still exists or which another group also
//! migrates from, or an AZ that the new group lacks.

use std::collections::HashMap;

use crate::bosh::manifest::{Group, Name};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct Migrations {
    groups: HashMap<String, Name>,
    /// The first migration from each old group, by that group's name.
    first_by_source: HashMap<String, Migration>,
}

struct Migration {
    group: Name,
    entry: Name,
}

impl InputRule for Migrations {
    fn visit_manifest(&mut self, subject: &Subject<'_>, _: &mut Vec<Diagnostic>) {
        for Group { name, .. } in &subject.plan_input.deployment.groups {
            self.groups.insert(name.as_str().to_owned(), name.clone());
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let name = &visit.group.name;
        check_azs(visit, findings);
        for old in Name::of_entries(&visit.group.node, "migrated_from", "name") {
            if old == *name {
                continue;
            }
            let topic = visit.topic(&format!("migrated_from/name={old}"));
            let earlier = self.first_by_source.entry(old.as_str().to_owned());
            let first = earlier.or_insert(Migration {
                group: name.clone(),
                entry: old.clone(),
            });
            if let Some(kept) = self.groups.get(old.as_str()) {
                let message =
                    format!("`{name}` migrates from `{old}`, which is still in the manifest");
                findings.push(
                    old.finding(Rule::ConflictingKeys, message)
                        .with_related(kept.span(), "still here")
                        .with_help("remove that group, or this entry")
                        .about(topic),
                );
            } else if first.group != *name {
                let message = format!("both `{}` and `{name}` migrate from `{old}`", first.group);
                findings.push(
                    old.finding(Rule::ConflictingKeys, message)
                        .with_related(first.entry.span(), "the first")
                        .with_help("keep one of the entries")
                        .about(topic),
                );
            }
        }
    }
}

fn check_azs(visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
    let group = visit.group;
    if group
        .node
        .get("azs")
        .is_some_and(|azs| !azs.unknowns().is_empty())
    {
        return;
    }
    for az in Name::of_entries(&group.node, "migrated_from", "az") {
        if az.is_known() && !group.azs.contains(&az) {
            let message = format!(
                "`{}` takes over instances in AZ `{az}`, but is not in it",
                group.name
            );
            findings.push(
                az.finding(Rule::InvalidValue, message)
                    .with_help("add it to the group's `azs`")
                    .about(visit.topic(&format!("migrated_from/az={az}"))),
            );
        }
    }
}
