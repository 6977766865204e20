//! Turns a case into a deployment, so that it takes the same path as any manifest.

use std::path::Path;

use super::case::{Case, Subject};
use crate::bosh::plan::Resolution;
use crate::bosh::plan::properties::deep_merge;
use crate::diagnostic::Rule;
use crate::inputs::{Inputs, Manifest};
use crate::pipeline::Prepared;
use crate::yaml::Node;

/// The facts of `instance` that Jinja templates see under `vm`. The rest are members of `spec`.
const VM_FACTS: [&str; 2] = ["cid", "az_cloud_properties"];

/// `shared` has the releases and the Ruby of the command line.
pub fn inputs(case: &Case, shared: &Inputs) -> Inputs {
    let folder = case.file.parent().unwrap_or(Path::new(""));
    let mut inputs = match &case.subject {
        Subject::Job {
            name,
            properties,
            links,
            instance,
        } => Inputs::of(Manifest::Tree(manifest(name, properties, links, instance))),
        Subject::Deployment(entry) => {
            entry.inputs(case.node.get("deployment").unwrap_or(&case.node), folder)
        }
    };
    if inputs.releases.is_empty() && inputs.release_folders.is_empty() {
        inputs
            .releases
            .extend(own_release(folder).map(|path| (None, path)));
        inputs.ignored.push(Rule::ReleaseMismatch.name().to_owned());
    }
    inputs.releases.extend(shared.releases.iter().cloned());
    inputs
        .release_folders
        .extend(shared.release_folders.iter().cloned());
    inputs.ruby.clone_from(&shared.ruby);
    let destination = |file: &String| match case.subject {
        Subject::Job { .. } => file.clone(),
        Subject::Deployment(_) => file.splitn(4, '/').last().unwrap_or_default().to_owned(),
    };
    inputs.selection.destinations = Some(case.expected.files().map(destination).collect())
        .filter(|files: &Vec<String>| !files.is_empty());
    inputs
}

/// The release whose `spec` folder holds the cases.
pub fn own_release(folder: &Path) -> Option<std::path::PathBuf> {
    let parents = folder.ancestors().map(|path| {
        if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        }
    });
    parents
        .map(Path::to_owned)
        .chain([folder.join("..")])
        .find(|path| path.join("jobs").is_dir() && path.join("spec").is_dir())
}

fn manifest(job: &Node, properties: &Node, links: &Node, instance: &Node) -> Node {
    let fact = |key: &str, otherwise: &str| {
        instance
            .get(key)
            .cloned()
            .unwrap_or_else(|| job.with_value(otherwise))
    };
    let placed = |map: Node| job.with_value(map.value);
    // A link without `instances` would be no manual link, or one that cannot be read.
    let manual = |link: &Node| {
        deep_merge(
            Some(&Node::map([("instances", Node::list(Vec::<Node>::new()))])),
            Some(link).filter(|link| !link.is_null()),
        )
        .unwrap_or_default()
    };
    let consumes = Node::map(
        links
            .entries()
            .map(|(name, link)| (name.clone(), manual(link))),
    );
    let entry = placed(Node::map([
        ("name", job.clone()),
        ("properties", properties.clone()),
        ("consumes", consumes),
    ]));
    let network = [("name", "default".into())]
        .into_iter()
        .chain(instance.get("ip").map(|ip| ("static_ips", ip.clone())));
    let group = [
        ("name", fact("name", "test")),
        ("azs", Node::list([fact("az", "z1")])),
        ("networks", Node::list([Node::map(network)])),
        ("jobs", Node::list([entry])),
    ];
    placed(Node::map([
        ("name", fact("deployment", "test")),
        ("instance_groups", Node::list([placed(Node::map(group))])),
    ]))
}

/// Applies what a manifest cannot say: the instance's facts, and that a link is needed only once it is read.
pub fn adjust(case: &Case, prepared: &mut Prepared<'_>) {
    let Subject::Job {
        instance: facts, ..
    } = &case.subject
    else {
        return;
    };
    let part = |is_vm: bool| {
        Node::map(
            facts
                .entries()
                .filter(|(key, _)| VM_FACTS.contains(&&*key.key_text()) == is_vm)
                .map(|(key, value)| (key.clone(), value.clone())),
        )
    };
    prepared
        .findings
        .retain(|finding| finding.kind() != Rule::LinkMissing);
    for group in &mut prepared.plan.groups {
        for instance in &mut group.instances {
            instance.spec =
                deep_merge(Some(&instance.spec), Some(&part(false))).unwrap_or_default();
            instance.vm = deep_merge(Some(&instance.vm), Some(&part(true))).unwrap_or_default();
        }
        for planned in &mut group.jobs {
            planned.release =
                deep_merge(Some(&planned.release), facts.get("release")).unwrap_or_default();
            for (name, link) in planned
                .links
                .iter_mut()
                .filter(|(_, link)| matches!(link.resolution, Resolution::Failed))
            {
                let finding = case.node.finding(
                    Rule::LinkMissing,
                    format!("a template reads the link `{name}`, which the case does not give"),
                );
                link.resolution = Resolution::Unavailable(finding.with_help(
                    "add it under `links`, with `instances`, `properties` and `address` as needed",
                ));
            }
        }
    }
}
