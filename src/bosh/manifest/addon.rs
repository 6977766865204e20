//! Addons, and the rules that place them.

use super::deployment::{entry_path, unknowns_under};
use super::{Deployment, Group, JobEntry, Name};
use crate::yaml::Node;

/// The rules of an `include` or an `exclude` that are lists.
const LIST_RULES: [&str; 7] = [
    "deployments",
    "instance_groups",
    "jobs",
    "stemcell",
    "networks",
    "azs",
    "teams",
];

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
            jobs: JobEntry::list(node, &entry_path("/addons", &name), "jobs"),
            name,
        })
    }

    pub fn ops_path(&self) -> String {
        entry_path("/addons", &self.name)
    }

    /// The unresolved variables that decide where the addon goes, or which jobs it adds.
    pub fn unknowns(&self) -> Vec<&Node> {
        let mut found = unknowns_under(&self.node, &["include", "exclude"]);
        found.extend(JobEntry::unknowns(&self.node));
        found
    }

    pub fn filters_by_os(&self) -> bool {
        let mut filters = ["include", "exclude"]
            .iter()
            .filter_map(|side| self.node.get(side));
        filters.any(|filter| !filter.items_of("stemcell").is_empty())
    }

    /// `jobs` are those that the group has so far, earlier addons' included.
    pub fn applies(&self, deployment: &Deployment, group: &Group, jobs: &[&JobEntry]) -> bool {
        let facts = GroupFacts {
            deployment,
            group,
            jobs,
        };
        facts.matches(self.node.get("include")) != Some(false)
            && facts.matches(self.node.get("exclude")) != Some(true)
    }
}

/// A group on which an addon might be placed.
struct GroupFacts<'a> {
    deployment: &'a Deployment,
    group: &'a Group,
    jobs: &'a [&'a JobEntry],
}

impl GroupFacts<'_> {
    /// Whether every rule of the filter has an entry that matches. None if there is no rule at all.
    fn matches(&self, filter: Option<&Node>) -> Option<bool> {
        let filter = filter?;
        let is_in_manifest = filter.span.file() == self.deployment.root.span.file();
        let mut results = Vec::new();
        for rule in LIST_RULES {
            let entries = filter.items_of(rule);
            let is_ignored = rule == "teams" && is_in_manifest;
            if !entries.is_empty() && !is_ignored {
                results.push(entries.iter().any(|entry| self.matches_entry(rule, entry)));
            }
        }
        if let Some(wanted) = filter.get("lifecycle").and_then(Node::as_str)
            && !wanted.is_empty()
        {
            let actual = if self.group.is_errand() {
                "errand"
            } else {
                "service"
            };
            results.push(wanted == actual);
        }
        if results.is_empty() {
            return None;
        }
        Some(!results.contains(&false))
    }

    fn matches_entry(&self, rule: &str, entry: &Node) -> bool {
        let (deployment, group) = (self.deployment, self.group);
        match rule {
            "deployments" => is_named(entry, &deployment.name),
            "instance_groups" => is_named(entry, &group.name),
            "jobs" => self.jobs.iter().any(|job| names_job(entry, job)),
            "stemcell" => match (deployment.stemcell(group), Name::at(entry, "os")) {
                (Some(stemcell), Some(os)) => stemcell.has_os(&os),
                _ => false,
            },
            "networks" => group.networks.iter().any(|net| is_named(entry, &net.name)),
            "azs" => group.azs.iter().any(|az| is_named(entry, az)),
            // `teams` are those of the user who deploys, which no file states.
            _ => false,
        }
    }
}

fn is_named(entry: &Node, name: &Name) -> bool {
    Name::of(entry).as_ref() == Some(name)
}

fn names_job(entry: &Node, job: &JobEntry) -> bool {
    job.name.is_at(entry, "name") && Name::at(entry, "release") == job.release
}
