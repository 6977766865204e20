//! Releases and stemcells that are used but not listed.

use crate::bosh::manifest::{JobEntry, Name};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct UnknownReference;

impl InputRule for UnknownReference {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.plan_input.deployment;
        for (position, file) in deployment.files().enumerate() {
            // The manifest comes first. Unlike a sketch, a runtime config must list its releases.
            let listed = if position > 0 && file.get("releases").is_none() {
                ListedNames::of("release", &[], "name")
            } else {
                ListedNames::releases(file)
            };
            let Some(releases) = listed else {
                continue;
            };
            for addon in &deployment.addons {
                if file.items_of("addons").contains(&addon.node) {
                    releases.check_jobs(&addon.jobs, findings);
                }
            }
        }
        if let Some(releases) = ListedNames::releases(&deployment.root) {
            for group in &deployment.groups {
                releases.check_jobs(&group.jobs, findings);
            }
        }
        if let Some(stemcells) = ListedNames::stemcells(&deployment.root) {
            for group in &deployment.groups {
                if let Some(alias) = Name::at(&group.node, "stemcell") {
                    stemcells.check(&alias, findings);
                }
            }
        }
    }
}

/// The names in a list such as `releases`. The constructors give None if a name is missing or
/// unresolved, since any reference might then be valid.
pub struct ListedNames {
    noun: &'static str,
    names: Vec<Name>,
}

impl ListedNames {
    fn releases(file: &Node) -> Option<Self> {
        let entries = match file.get("releases") {
            Some(list) => list.as_list()?,
            None => std::slice::from_ref(file.get("release")?),
        };
        Self::of("release", entries, "name")
    }

    /// For the noun `network`, the names under `networks`. An absent list counts as empty.
    pub fn under(manifest: &Node, noun: &'static str) -> Option<Self> {
        let entries = match manifest.get_non_null(&format!("{noun}s")) {
            Some(list) => list.as_list()?,
            None => &[],
        };
        Self::of(noun, entries, "name")
    }

    fn stemcells(manifest: &Node) -> Option<Self> {
        Self::of("stemcell", manifest.get("stemcells")?.as_list()?, "alias")
    }

    fn of(noun: &'static str, entries: &[Node], field: &str) -> Option<Self> {
        let mut names = Vec::new();
        for entry in entries {
            let name = Name::at(entry, field)?;
            if !name.is_known() {
                return None;
            }
            names.push(name);
        }
        Some(Self { noun, names })
    }

    fn check_jobs(&self, jobs: &[JobEntry], findings: &mut Vec<Diagnostic>) {
        for job in jobs {
            if let Some(release) = &job.release {
                self.check(release, findings);
            }
        }
    }

    pub fn check(&self, wanted: &Name, findings: &mut Vec<Diagnostic>) {
        if !wanted.is_known() || self.names.contains(wanted) {
            return;
        }
        let noun = self.noun;
        let shown: Vec<String> = self.names.iter().map(Name::to_string).collect();
        let message = format!("{noun} `{wanted}` is not listed under `{noun}s`");
        findings.push(
            wanted
                .finding(Rule::UnknownReference, message)
                .with_help(format!("listed are: {}", wording::names(&shown)))
                .suggesting(wanted.as_str(), shown.iter().map(String::as_str)),
        );
    }
}
