//! Releases of a runtime config whose version is not exact, or is not the one that the deployment
//! has.

use std::collections::{HashMap, HashSet};

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct RuntimeVersion;

impl InputRule for RuntimeVersion {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.plan_input.deployment;
        let mut versions: HashMap<String, Name> = HashMap::new();
        for (name, version) in listed(&deployment.root) {
            versions.insert(name.as_str().to_owned(), version);
        }
        for config in &deployment.runtime_configs {
            let used = used_releases(subject, config);
            for (name, version) in listed(config) {
                let fault = if is_latest(&version) {
                    Some(inexact(&name, &version))
                } else if used.contains(name.as_str()) {
                    let first = versions
                        .entry(name.as_str().to_owned())
                        .or_insert(version.clone());
                    conflict(&name, first, &version)
                } else {
                    None
                };
                findings.extend(fault.map(|fault| fault.about(Topic::Release(name.to_string()))));
            }
        }
    }
}

/// Each release's name and version.
fn listed(file: &Node) -> impl Iterator<Item = (Name, Name)> {
    let entries = file
        .get("release")
        .into_iter()
        .chain(file.items_of("releases"));
    entries.filter_map(|entry| Name::at(entry, "name").zip(Name::at(entry, "version")))
}

/// A release of the config joins the deployment only through an addon that applies to it.
fn used_releases<'a>(subject: &Subject<'a>, config: &Node) -> HashSet<&'a str> {
    let addons = &subject.plan_input.deployment.addons;
    let mut used = HashSet::new();
    for (_, planned) in subject.plan.jobs() {
        if let Some(position) = planned.addon
            && config.items_of("addons").contains(&addons[position].node)
        {
            used.extend(planned.entry.release.as_ref().map(Name::as_str));
        }
    }
    used
}

fn inexact(name: &Name, version: &Name) -> Diagnostic {
    let message = format!("a runtime config must give an exact version of release `{name}`");
    version
        .finding(Rule::InvalidValue, message)
        .with_help("name the version that is uploaded")
}

fn conflict(name: &Name, first: &Name, version: &Name) -> Option<Diagnostic> {
    let may_be_any =
        !first.is_known() || !version.is_known() || is_latest(first) || first.as_str() == "create";
    if may_be_any || first == version {
        return None;
    }
    let message =
        format!("release `{name}` is `{first}` here, but `{version}` in a runtime config");
    Some(
        first
            .finding(Rule::ConflictingKeys, message)
            .with_related(version.span(), "the runtime config's")
            .with_help("use one version in both"),
    )
}

fn is_latest(version: &Name) -> bool {
    version.as_str().rsplit(['.', '_']).next() == Some("latest")
}
