//! Compares each key of the `properties` that a job is offered with the names that it declares.

use std::collections::BTreeSet;
use std::ops::Bound;

use crate::bosh::manifest::Group;
use crate::bosh::plan::{self, PlannedJob};
use crate::bosh::release::Job;
use crate::diagnostic::{slip, wording};
use crate::rules::Subject;
use crate::yaml::key_name::{self, CREDENTIAL_PARTS};
use crate::yaml::{Node, fragment};

/// Bounds one job's search for suggestions. Real jobs declare too few properties to reach it.
const MAX_COMPARISONS: usize = 50_000;

pub struct KeyVisit<'a> {
    pub planned: &'a PlannedJob,
    pub key: &'a Node,
    pub scope: PropertyScope,
    pub status: KeyStatus,
}

/// Whose `properties` a key is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyScope {
    Job,
    /// A group's, an addon's or the manifest's.
    Shared,
}

/// Whether one job accepts a key. The keys below a rejected key are not visited.
#[derive(Clone)]
pub enum KeyStatus {
    /// The job declares the key, or might, since its spec was not supplied.
    Accepted,
    /// The job would accept the key if it were nested, not written as `a.b`.
    Dotted { name: String },
    Undeclared {
        /// The dotted name, masked where it may be secret.
        name: String,
        suggestion: Option<String>,
        /// The key that a fix may rename it to: its only near miss, if the map lacks that key.
        rename_to: Option<String>,
    },
    /// Undeclared, and maybe a part of a secret. `prefix` is its name without that part.
    Fragment { prefix: String },
}

pub fn outer_properties<'a>(
    subject: &Subject<'a>,
    group: &'a Group,
    planned: &PlannedJob,
) -> Vec<&'a Node> {
    let deployment = &subject.plan_input.deployment;
    let owners = match planned.addon {
        Some(position) => vec![&deployment.addons[position].node],
        None => deployment.property_owners(group),
    };
    owners
        .into_iter()
        .filter_map(|owner| owner.get("properties"))
        .collect()
}

/// The keys of the job's own `properties`, and then those of the outer ones.
pub fn offered<'a>(
    subject: &Subject<'a>,
    group: &'a Group,
    planned: &'a PlannedJob,
) -> Vec<KeyVisit<'a>> {
    let declared = planned.job().map(|job| DeclaredNames::of(planned, job));
    let mut walker = KeyWalker {
        planned,
        scope: PropertyScope::Job,
        searches: 0,
        visits: Vec::new(),
    };
    if let Some(own) = planned.entry.node.get("properties") {
        walker.walk(own, declared.as_ref());
    }
    walker.scope = PropertyScope::Shared;
    for outer in outer_properties(subject, group, planned) {
        walker.walk(outer, declared.as_ref());
    }
    walker.visits
}

struct KeyWalker<'a> {
    planned: &'a PlannedJob,
    scope: PropertyScope,
    /// How many suggestions were searched for. Each search goes through all declared names.
    searches: usize,
    visits: Vec<KeyVisit<'a>>,
}

impl<'a> KeyWalker<'a> {
    fn walk(&mut self, map: &'a Node, declared: Option<&DeclaredNames>) {
        match declared {
            Some(declared) => self.compare(map, "", declared),
            None => self.accept_all(map),
        }
    }

    fn compare(&mut self, map: &'a Node, prefix: &str, declared: &DeclaredNames) {
        for (key, value) in map.entries() {
            if key.is_unknown() {
                continue;
            }
            let step = key.key_text();
            let name = format!("{prefix}{step}");
            let is_leaf = declared.has(&name);
            if !is_leaf && !declared.has_below(&name) {
                self.add_undeclared(map, key, prefix, declared);
            } else if step.contains('.') {
                self.add(key, KeyStatus::Dotted { name });
            } else if is_leaf {
                self.add(key, KeyStatus::Accepted);
                self.accept_all(value);
            } else {
                self.add(key, KeyStatus::Accepted);
                self.compare(value, &format!("{name}."), declared);
            }
        }
    }

    fn accept_all(&mut self, map: &'a Node) {
        for (key, value) in map.entries() {
            if !key.is_unknown() {
                self.add(key, KeyStatus::Accepted);
            }
            self.accept_all(value);
        }
    }

    fn add_undeclared(
        &mut self,
        map: &Node,
        key: &'a Node,
        prefix: &str,
        declared: &DeclaredNames,
    ) {
        let step = key.key_text();
        // A variable such as `((tls))` brings in all its parts, even those that the job does not
        // use.
        if key.origin.is_some() && CREDENTIAL_PARTS.contains(&&*step) {
            return;
        }
        let status = if fragment::may_be_part_of_secret(key) {
            KeyStatus::Fragment {
                prefix: prefix.to_owned(),
            }
        } else {
            let mut suggestion = None;
            let mut rename_to = None;
            let comparisons = self.searches * declared.names.len();
            if self.searches < wording::MAX_SUGGESTIONS && comparisons < MAX_COMPARISONS {
                self.searches += 1;
                suggestion = declared.suggestion(prefix, &step);
                rename_to = wording::only_typo_match(&step, declared.siblings(prefix))
                    .filter(|sibling| map.get(sibling).is_none() && slip::is_slip(&step, sibling));
            }
            KeyStatus::Undeclared {
                name: format!("{prefix}{}", key_name::path_step(key)),
                suggestion,
                rename_to: rename_to.map(str::to_owned),
            }
        };
        self.add(key, status);
    }

    fn add(&mut self, key: &'a Node, status: KeyStatus) {
        self.visits.push(KeyVisit {
            planned: self.planned,
            key,
            scope: self.scope,
            status,
        });
    }
}

struct DeclaredNames {
    /// The names that the spec declares or a link lists.
    names: BTreeSet<String>,
    /// The old names under `renamed_from`, which have their own rule.
    former: BTreeSet<String>,
}

impl DeclaredNames {
    fn of(planned: &PlannedJob, job: &Job) -> Self {
        let mut names: BTreeSet<String> = job.properties.keys().cloned().collect();
        for link in plan::provided_links(planned, job) {
            for name in link.properties {
                names.insert(name.key_text().into_owned());
            }
        }
        let mut former = BTreeSet::new();
        for property in job.properties.values() {
            former.extend(property.renamed_from.iter().cloned());
        }
        Self { names, former }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name) || self.former.contains(name)
    }

    fn has_below(&self, name: &str) -> bool {
        let prefix = format!("{name}.");
        has_prefix(&self.names, &prefix) || has_prefix(&self.former, &prefix)
    }

    fn siblings(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .filter_map(move |name| name.strip_prefix(prefix)?.split('.').next())
    }

    /// A similar name at the same level, or else the same key at another level.
    fn suggestion(&self, prefix: &str, key: &str) -> Option<String> {
        if let Some(sibling) = wording::nearest(key, self.siblings(prefix)) {
            return Some(format!("{prefix}{sibling}"));
        }
        self.names
            .iter()
            .find(|name| name.rsplit('.').next() == Some(key))
            .cloned()
    }
}

fn has_prefix(names: &BTreeSet<String>, prefix: &str) -> bool {
    let mut later = names.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
    later.next().is_some_and(|name| name.starts_with(prefix))
}
