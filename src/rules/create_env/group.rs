//! create-env needs one group of one instance, whose pools exist and whose jobs have properties.

use crate::bosh::manifest::{Name, create_env};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::manifest::missing_key::NamedMap;
use crate::rules::manifest::unknown_reference::ListedNames;
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

#[derive(Default)]
pub struct SingleGroup;

impl InputRule for SingleGroup {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let root = &subject.plan_input.deployment.root;
        findings.extend(both_lists(root, "instance_groups", "jobs"));
        let groups = root.get_non_null(create_env::key_in_use(root, "instance_groups", "jobs"));
        match groups.map_or(Some(&[][..]), Node::as_list) {
            Some([]) => findings.push(NamedMap::manifest(root).missing_key("instance_groups", &[])),
            Some([first, second, ..]) => findings.push(
                second
                    .finding(
                        Rule::InvalidValue,
                        "create-env takes only one instance group",
                    )
                    .with_related(&first.span, "the first")
                    .with_help("colocate the jobs, or use two manifests"),
            ),
            _ => {}
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = visit.group;
        if group.is_cloud_provider {
            return;
        }
        findings.extend(both_lists(&group.node, "jobs", "templates"));
        if let Some(count) = group.node.get("instances")
            && count.as_int().is_some_and(|count| count == 0 || count > 1)
        {
            let message = format!("create-env makes exactly one instance of `{}`", group.name);
            findings.push(
                count
                    .finding(Rule::InvalidValue, message)
                    .with_help("set `instances: 1`"),
            );
        }
        let root = &visit.subject.plan_input.deployment.root;
        for (key, noun) in [
            ("resource_pool", "resource_pool"),
            ("persistent_disk_pool", "disk_pool"),
        ] {
            if let Some(name) = Name::at(&group.node, key)
                && !name.as_str().is_empty()
                && let Some(pools) = ListedNames::under(root, noun)
            {
                pools.check(&name, findings);
            }
        }
        findings.extend(no_properties(visit));
    }
}

fn both_lists(parent: &Node, newer: &str, older: &str) -> Option<Diagnostic> {
    let (key, list) = parent.entry(older)?;
    if list.items().is_empty() || parent.items_of(newer).is_empty() {
        return None;
    }
    let message = format!("create-env takes `{newer}` or `{older}`, not both");
    Some(
        key.finding(Rule::ConflictingKeys, message)
            .with_help(format!("move all into `{newer}`")),
    )
}

fn no_properties(visit: &GroupVisit<'_>) -> Option<Diagnostic> {
    let group = visit.group;
    if group.node.get_non_null("properties").is_some() {
        return None;
    }
    let job = group
        .jobs
        .iter()
        .find(|job| job.own_properties().is_none())?;
    let message = format!(
        "neither job `{}` nor its group has `properties`, on which create-env fails \
         once the VM is made",
        job.name
    );
    Some(
        job.name
            .finding(Rule::MissingKey, message)
            .with_help("add `properties: {}` to the group")
            .about(visit.topic("properties")),
    )
}
