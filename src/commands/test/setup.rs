//! Turns a case into a deployment, so that it takes the same path as any manifest.

use std::path::{Path, PathBuf};

use super::case::{Case, CaseSubject};
use crate::bosh::plan::properties::deep_merge;
use crate::bosh::plan::{LinkResolution, Plan};
use crate::diagnostic::{Diagnostic, Rule};
use crate::inputs::{Inputs, Manifest};
use crate::yaml::{Map, Node};

/// The facts of `instance` that Jinja templates see under `vm`. The rest are members of `spec`.
const VM_FACTS: [&str; 2] = ["cid", "az_cloud_properties"];

/// `shared` has the releases and the Ruby of the command line.
pub fn inputs(case: &Case, shared: &Inputs) -> Result<Inputs, Diagnostic> {
    let folder = case.file.parent().unwrap_or(Path::new(""));
    let mut inputs = match &case.subject {
        CaseSubject::Job {
            name,
            properties,
            links,
            instance,
        } => Inputs::of(Manifest::Tree(manifest(name, properties, links, instance))),
        CaseSubject::Deployment(entry) => {
            entry.inputs(case.node.get("deployment").unwrap_or(&case.node), folder)?
        }
    };
    if inputs.releases.is_empty() && inputs.release_folders.is_empty() {
        if let Some(path) = own_release(folder) {
            inputs = inputs.release(None, path);
        }
        inputs = inputs.ignore(Rule::ReleaseMismatch.name());
    }
    inputs.no_redact = shared.no_redact;
    inputs.fetching = inputs.fetching.max(shared.fetching);
    inputs.releases.extend_from_slice(&shared.releases);
    inputs
        .release_folders
        .extend_from_slice(&shared.release_folders);

    inputs.is_job_case = matches!(case.subject, CaseSubject::Job { .. });
    if let Some(files) = case.expected.needed_files() {
        let destinations = files
            .iter()
            .map(|file| case.destination_of(file).to_owned());
        inputs.selection.destinations = Some(destinations.collect());
    }
    Ok(inputs)
}

/// The release whose `spec` folder holds the cases.
pub fn own_release(folder: &Path) -> Option<PathBuf> {
    let parent = folder.join("..");
    for mut path in folder.ancestors().chain([parent.as_path()]) {
        if path.as_os_str().is_empty() {
            path = Path::new(".");
        }
        if path.join("jobs").is_dir() && path.join("spec").is_dir() {
            return Some(path.to_owned());
        }
    }
    None
}

fn manifest(job: &Node, properties: &Node, links: &Node, instance: &Node) -> Node {
    let consumes = links
        .entries()
        .filter(|(_, link)| !link.is_null())
        .map(|(name, link)| (name.clone(), manual_link(link)));
    let entry = map_at(
        job,
        [
            ("name", job.clone()),
            ("properties", properties.clone()),
            ("consumes", Node::map(consumes)),
        ],
    );
    let mut network = vec![("name", Node::from("default"))];
    if let Some(ip) = instance.get("ip") {
        network.push(("static_ips", ip.clone()));
    }
    let [name, az, deployment] =
        [("name", "test"), ("az", "z1"), ("deployment", "test")].map(|(key, otherwise)| {
            instance
                .get(key)
                .cloned()
                .unwrap_or(job.with_value(otherwise))
        });
    let group = map_at(
        job,
        [
            ("name", name),
            ("azs", Node::list([az])),
            ("networks", Node::list([Node::map(network)])),
            ("jobs", Node::list([entry])),
        ],
    );
    map_at(
        job,
        [
            ("name", deployment),
            ("instance_groups", Node::list([group])),
        ],
    )
}

/// A map with the span of `job`, so that findings about the map point at the job's name.
fn map_at<const N: usize>(job: &Node, entries: [(&str, Node); N]) -> Node {
    job.with_value(Node::map(entries).value)
}

/// Adds an empty `instances` list, without which a manifest's link is no valid manual link.
fn manual_link(link: &Node) -> Node {
    let empty = Node::map([("instances", Vec::<Node>::new().into())]);
    merged(&empty, link)
}

fn merged(base: &Node, over: &Node) -> Node {
    deep_merge(Some(base), Some(over)).unwrap_or_default()
}

/// Applies what a manifest cannot express: the case's `instance` values, a required link that is
/// switched off, and the rule that a link is needed only if a template reads it.
pub fn adjust(case: &Case, plan: &mut Plan) {
    let CaseSubject::Job {
        instance: facts,
        links,
        ..
    } = &case.subject
    else {
        return;
    };
    let mut of_vm = Map::new();
    let mut of_spec = Map::new();
    for (key, value) in facts.entries() {
        let is_of_vm = VM_FACTS.contains(&&*key.key_text());
        let part = if is_of_vm { &mut of_vm } else { &mut of_spec };
        part.insert(key.clone(), value.clone());
    }
    let of_vm = Node::from(of_vm);
    let of_spec = Node::from(of_spec);

    plan.findings
        .retain(|finding| !is_about_an_unread_link(case, finding));
    for group in &mut plan.groups {
        for instance in &mut group.instances {
            instance.spec = merged(&instance.spec, &of_spec);
            instance.vm = merged(&instance.vm, &of_vm);
        }
        for planned in &mut group.jobs {
            if let Some(release) = facts.get("release") {
                planned.release = merged(&planned.release, release);
            }
            for (name, link) in &mut planned.links {
                if links.get(name).is_some_and(Node::is_null) {
                    link.resolution = LinkResolution::Blocked;
                    link.content = Node::default();
                } else if matches!(link.resolution, LinkResolution::Failed) {
                    link.resolution = LinkResolution::Unavailable(link_not_given(case, name));
                }
            }
        }
    }
}

/// Such findings are dropped. A missing consumed link is reported again if a template reads it, and
/// a provided link has no consumer in a case of one job.
fn is_about_an_unread_link(case: &Case, finding: &Diagnostic) -> bool {
    let is_provided = finding.kind() == Rule::LinkInvalid && finding.property().is_some();
    let is_expected = case
        .expected
        .errors
        .iter()
        .any(|wanted| wanted.matches(finding, &[]));
    finding.kind() == Rule::LinkMissing || (is_provided && !is_expected)
}

fn link_not_given(case: &Case, name: &str) -> Diagnostic {
    let message = format!("a template reads the link `{name}`, which the case does not give");
    let help = "add it under `links`, with `instances`, `properties` and `address` as needed";
    case.node
        .finding(Rule::LinkMissing, message)
        .with_help(help)
}
