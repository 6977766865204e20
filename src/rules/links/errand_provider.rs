//! Links that an errand group provides. An errand has no IP during a deploy, so the deploy fails.

use indexmap::IndexMap;

use crate::bosh::manifest::{Name, NetworkKind};
use crate::bosh::plan::{self, LinkResolution, PlannedGroup, PlannedJob};
use crate::diagnostic::{Diagnostic, JobId, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct ErrandProvider;

impl InputRule for ErrandProvider {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let consumers = first_consumers(subject);
        for group in &subject.plan.groups {
            let Some(network) = network_without_address(subject, group) else {
                continue;
            };
            for planned in &group.jobs {
                let (verb, place) =
                    match (consumers.get(&planned.identity.id), shared_link(planned)) {
                        (Some(consumer), _) => ("consumed", *consumer),
                        (None, Some(shared)) => ("shared", shared),
                        (None, None) => continue,
                    };
                let message = format!(
                    "a link of `{}` is {verb}, but an errand has no address on network \
                     `{network}` during a deploy",
                    planned.identity
                );
                findings.push(
                    planned
                        .entry
                        .name
                        .finding(Rule::LinkInvalid, message)
                        .with_related(&place.span, format!("{verb} here"))
                        .with_help(
                            "switch the link off with `nil`, or colocate the job with a service",
                        )
                        .in_job(&planned.identity),
                );
            }
        }
    }
}

/// For each job that provides a link in use, the name of a job or variable that uses it.
fn first_consumers<'a>(subject: &Subject<'a>) -> IndexMap<JobId, &'a Node> {
    let mut consumers = IndexMap::new();
    for (_, planned) in subject.plan.jobs() {
        for link in planned.links.values() {
            if let LinkResolution::Provider { job: Some(id), .. } = link.resolution {
                consumers.entry(id).or_insert(&planned.entry.name.node);
            }
        }
    }
    for link in &subject.plan.variable_links {
        if let Some(id) = link.provider {
            consumers.entry(id).or_insert(&link.key);
        }
    }
    consumers
}

fn network_without_address<'a>(
    subject: &Subject<'_>,
    planned: &'a PlannedGroup,
) -> Option<&'a Name> {
    let cloud = subject.plan_input.cloud.as_ref()?;
    let has_vms = planned
        .instances
        .iter()
        .all(|instance| instance.cid.is_some());
    if !planned.group.is_errand() || has_vms || !planned.unknowns.is_empty() {
        return None;
    }
    for entry in &planned.group.networks {
        if entry.node.get_non_null("static_ips").is_none()
            && cloud.network(&entry.name)?.kind != NetworkKind::Dynamic
        {
            return Some(&entry.name);
        }
    }
    None
}

fn shared_link(planned: &PlannedJob) -> Option<&Node> {
    let declared = plan::provided_links(planned, planned.job()?);
    for (key, entry) in planned.entry.node.entries_of("provides") {
        if plan::is_shared_link(entry) && declared.iter().any(|link| link.name == key.key_text()) {
            return Some(key);
        }
    }
    None
}
