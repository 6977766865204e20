//! Addons, and the rules that place them.

use super::deployment::entry_path;
use super::{Deployment, Group, JobEntry, Name};
use crate::yaml::Node;

pub struct Addon {
    pub node: Node,
    pub name: Name,
    pub jobs: Vec<JobEntry>,
}

impl Addon {
    pub(super) fn of(node: &Node) -> Option<Self> {
        let name = Name::at(node, "name")?;
        Some(Self {
            node: node.clone(),
            jobs: JobEntry::list(node, &entry_path("/addons", &name)),
            name,
        })
    }

    pub fn ops_path(&self) -> String {
        entry_path("/addons", &self.name)
    }

    /// The unresolved variables that leave open where the addon goes, or what it brings.
    pub fn unknowns(&self) -> Vec<&Node> {
        let rules = ["include", "exclude"]
            .iter()
            .filter_map(|key| self.node.get(key))
            .flat_map(Node::unknowns);
        rules
            .chain(
                self.node
                    .get("jobs")
                    .into_iter()
                    .chain(self.node.items_of("jobs"))
                    .filter(|node| node.is_unknown()),
            )
            .collect()
    }

    /// `jobs` are those that the group has so far, earlier addons' included.
    pub fn applies(&self, deployment: &Deployment, group: &Group, jobs: &[&JobEntry]) -> bool {
        let verdict = |key: &str| matches(self.node.get(key)?, deployment, group, jobs);
        verdict("include") != Some(false) && verdict("exclude") != Some(true)
    }
}

/// Kinds of rule are ANDed and their entries ORed. `None` if the filter has no rule at all.
fn matches(
    filter: &Node,
    deployment: &Deployment,
    group: &Group,
    jobs: &[&JobEntry],
) -> Option<bool> {
    let any = |kind: &str, test: &dyn Fn(&Node) -> bool| {
        Some(filter.items_of(kind))
            .filter(|entries| !entries.is_empty())
            .map(|entries| entries.iter().any(test))
    };
    let is = |entry: &Node, name: &Name| Name::of(entry).as_ref() == Some(name);
    let lifecycle = filter
        .get("lifecycle")
        .and_then(Node::as_str)
        .filter(|wanted| !wanted.is_empty());
    [
        any("deployments", &|entry| is(entry, &deployment.name)),
        any("instance_groups", &|entry| is(entry, &group.name)),
        any("jobs", &|entry| {
            jobs.iter().any(|job| {
                Name::at(entry, "name").as_ref() == Some(&job.name)
                    && Name::at(entry, "release") == job.release
            })
        }),
        any("stemcell", &|entry| {
            deployment
                .stemcell_os(group)
                .is_some_and(|os| Name::at(entry, "os") == Some(os))
        }),
        any("networks", &|entry| {
            group
                .networks
                .iter()
                .any(|network| is(entry, &network.name))
        }),
        any("azs", &|entry| group.azs.iter().any(|az| is(entry, az))),
        // Teams are the deployer's, which no file states. In a manifest the rule is ignored.
        any("teams", &|_| false).filter(|_| filter.span.file() != deployment.root.span.file()),
        lifecycle.map(|wanted| {
            wanted
                == if group.is_errand() {
                    "errand"
                } else {
                    "service"
                }
        }),
    ]
    .into_iter()
    .flatten()
    .reduce(|all, this| all && this)
}
