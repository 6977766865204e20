//! Alias files that stop bosh-dns, and aliases that resolve to nothing.

use super::{as_warning, cycle};
use crate::bosh::interpolate::pointer::Step;
use crate::bosh::manifest::{Deployment, Group, Name};
use crate::bosh::plan;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{DNS_ALIASES, FileVisit, OutputRule, VmVisit};
use crate::yaml::Node;

pub struct DnsAliases;

impl OutputRule for DnsAliases {
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let mut graph = cycle::Graph::new();
        for file in vm.files_at(DNS_ALIASES) {
            if let Some(error) = shape_error(file) {
                findings.push(invalid_file(file, "", error));
                continue;
            }
            for (name, targets) in file.tree().into_iter().flat_map(Node::entries) {
                let targets: Vec<String> = targets.items().iter().map(domain).collect();
                findings.extend(unresolvable_alias(
                    vm.subject,
                    file,
                    &domain(name),
                    &targets,
                ));
                graph.entry(domain(name)).or_insert(targets);
            }
        }
        if let Some(name) = cycle::find(&graph)
            && let Some(file) = vm
                .files_at(DNS_ALIASES)
                .find(|file| file.text.to_lowercase().contains(name))
        {
            findings.push(invalid_file(
                file,
                name,
                "has an alias that leads back to itself",
            ));
        }
    }
}

fn domain(name: &Node) -> String {
    name.key_text()
        .to_lowercase()
        .trim_end_matches('.')
        .to_owned()
}

fn invalid_file(file: &FileVisit<'_>, source_text: &str, error: &str) -> Diagnostic {
    let message = format!("{} {error}, so bosh-dns does not start", file.title());
    file.finding_on_text(source_text, Rule::DnsAliasInvalid, message)
        .with_help(
            "it must be a JSON object that gives each name a list of other names or addresses",
        )
}

fn shape_error(file: &FileVisit<'_>) -> Option<&'static str> {
    if file.text.trim().is_empty() {
        return Some("is empty");
    }
    let Some(aliases) = file.tree() else {
        // Any other file that does not parse is `output-invalid`.
        return (*file.content == *file.template.content).then_some("is not JSON");
    };
    if !aliases.is_null() && aliases.as_map().is_none() {
        return Some("is no object");
    }
    for (name, targets) in aliases.entries() {
        if name.key_text().is_empty() {
            return Some("has an empty name");
        }
        let is_list = targets.is_null() || targets.as_list().is_some();
        if !is_list
            || targets
                .items()
                .iter()
                .any(|target| !target.is_null() && target.as_str().is_none())
        {
            return Some("has an alias whose targets are no list of strings");
        }
    }
    None
}

/// Manifests list targets for groups that an ops file may add, so one that resolves is enough.
fn unresolvable_alias(
    subject: &Subject<'_>,
    file: &FileVisit<'_>,
    alias: &str,
    targets: &[String],
) -> Option<Diagnostic> {
    if subject.is_one_job {
        return None;
    }
    let mut missing = Vec::new();
    for target in targets {
        missing.push(missing_for(&subject.plan_input.deployment, target)?);
    }
    let (kind, label) = *missing.first()?;
    // The template may have turned `_` into `-`.
    let written = file
        .values
        .iter()
        .map(|value| value.text())
        .find(|text| text.to_lowercase().replace('_', "-") == label);
    let name = written.unwrap_or(label);
    if is_left_over(subject, file, alias, name) {
        return None;
    }
    let message = format!(
        "a DNS alias resolves to nothing, since its target has the {kind} {}, which {}",
        file.shown(name),
        if kind == "network" {
            "its group is not on"
        } else {
            "the deployment lacks"
        }
    );
    Some(
        as_warning(file.finding_on_text(name, Rule::DnsAliasInvalid, message))
            .with_help("correct the target, or remove the alias"),
    )
}

/// Whether an op has removed the group, and no other job is given the alias.
fn is_left_over(subject: &Subject<'_>, file: &FileVisit<'_>, alias: &str, group: &str) -> bool {
    let path = [
        Step::Key("instance_groups".to_owned()),
        Step::Match("name".to_owned(), group.to_owned()),
    ];
    if subject.ops.history_at(&path).is_empty() {
        return false;
    }
    let mut is_used = false;
    for (_, job) in subject
        .plan
        .jobs()
        .filter(|(_, job)| job.entry.name != file.planned.entry.name)
    {
        job.given
            .walk(&mut |node| is_used |= node.key_text().contains(alias));
    }
    !is_used
}

/// The group or network that this deployment lacks for `QUERY.GROUP.NETWORK.DEPLOYMENT.bosh`. None
/// if the target resolves, is in another deployment, or cannot be checked.
fn missing_for<'t>(deployment: &Deployment, target: &'t str) -> Option<(&'static str, &'t str)> {
    let labels: Vec<&str> = target.split('.').collect();
    let [_, group, network, deployment_label, "bosh"] = labels[..] else {
        return None;
    };
    let has_unknown_groups = !plan::unknown_structure(deployment).is_empty()
        || deployment
            .groups
            .iter()
            .any(|group| !group.unknowns().is_empty());
    if has_unknown_groups
        || !deployment.name.is_known()
        || !is_label_of(deployment_label, &deployment.name)
        || group.contains('*')
    {
        return None;
    }
    match deployment
        .groups
        .iter()
        .find(|one| is_label_of(group, &one.name))
    {
        None => Some(("instance group", group)),
        Some(found) if !is_on(found, network) => Some(("network", network)),
        Some(_) => None,
    }
}

fn is_on(group: &Group, network: &str) -> bool {
    network.contains('*')
        || group
            .networks
            .iter()
            .any(|entry| entry.node.is_null() || is_label_of(network, &entry.name))
}

fn is_label_of(label: &str, name: &Name) -> bool {
    label == name.dns_label() || label.eq_ignore_ascii_case(name.as_str())
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{SampleJob, on_a_vm};
    use crate::test_support::{Folder, messages};

    fn check(json: &str) -> String {
        let job = SampleJob {
            files: &[("dns/aliases.json", json)],
            ..SampleJob::named("a")
        };
        on_a_vm("dns-alias-invalid", "networks: [{name: my_net}]", &[job]).concat()
    }

    #[test]
    fn bosh_dns_wants_lists_of_names_and_no_loop() {
        for (json, expected) in [
            ("", "is empty"),
            ("{,}", "is not JSON"),
            ("[]", "is no object"),
            (r#"{"": []}"#, "an empty name"),
            (r#"{"a": "b"}"#, "no list of strings"),
            (r#"{"a": ["B."], "b": ["a"]}"#, "back to itself"),
        ] {
            assert!(check(json).contains(expected), "{json}");
        }
        assert_eq!(check(r#"{"a": ["b"], "b": ["10.0.0.1"], "c": []}"#), "");
    }

    #[test]
    fn an_alias_needs_one_live_target() {
        assert!(check(r#"{"a": ["*.web.other.shop.bosh"]}"#).contains("network `other`"));
        for live in [
            "q-s0.web.my-net.shop.bosh",
            "*.db.my-net.elsewhere.bosh",
            "*.*.*.shop.bosh",
        ] {
            assert_eq!(
                check(&format!(r#"{{"a": ["*.db.my-net.shop.bosh", "{live}"]}}"#)),
                ""
            );
        }
    }

    #[test]
    fn an_alias_that_an_op_leaves_over_counts_only_if_it_is_used() {
        let folder = Folder::new();
        folder
            .job(
                "a",
                "",
                &[("dns/aliases.json", r#"{"sql": ["*.db.default.shop.bosh"]}"#)],
            )
            .job("b", "", &[]);
        let ops = folder.write(
            "ops.yml",
            "- {type: remove, path: /instance_groups/name=db}",
        );
        for (host, count) in [("sql", 1), ("elsewhere", 0)] {
            let web = format!(
                "{{name: web, jobs: [{{name: a}}, {{name: b, properties: {{host: {host}}}}}]}}"
            );
            let inputs = folder
                .inputs(&format!(
                    "name: shop\ninstance_groups: [{{name: db}}, {web}]"
                ))
                .ops_file(&ops);
            assert_eq!(messages("dns-alias-invalid", &inputs).len(), count);
        }
    }
}
