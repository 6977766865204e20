//! Holds each key of the `properties` that a job is offered against the names that it declares.

use std::collections::BTreeSet;
use std::ops::Bound;

use crate::bosh::manifest::Group;
use crate::bosh::plan::{self, PlannedJob};
use crate::bosh::release::Job;
use crate::diagnostic::wording;
use crate::rules::Subject;
use crate::yaml::key_name::{self, CREDENTIAL_PARTS};
use crate::yaml::{Node, fragment};

/// In one job's searches for like names. Real jobs declare too few properties to get there.
const MOST_COMPARISONS: usize = 50_000;

pub struct KeyVisit<'a> {
    pub planned: &'a PlannedJob,
    pub key: &'a Node,
    pub holder: Holder,
    pub standing: Standing,
}

/// Whose `properties` a key is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Job,
    /// A group's, an addon's or the manifest's.
    Shared,
}

/// What one job makes of a key. The keys below one that it does not take are not visited.
#[derive(Clone)]
pub enum Standing {
    /// The job takes it, or might, since its spec is not at hand.
    Taken,
    /// The job would take it if it were nested, not written as `a.b`.
    Dotted { name: String },
    Undeclared {
        /// As it may be shown.
        name: String,
        meant: Option<String>,
        /// The key that it is a slip for, if there is one alone and its map lacks that.
        slip_for: Option<String>,
    },
    /// Undeclared, and maybe a part of a secret. `prefix` is its name without that part.
    Fragment { prefix: String },
}

pub fn outer_properties<'a>(
    subject: &Subject<'a>,
    group: &'a Group,
    planned: &PlannedJob,
) -> Vec<&'a Node> {
    let deployment = &subject.world.deployment;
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
    let declared = planned.job().map(|job| Declared::of(planned, job));
    let mut walker = KeyWalker {
        planned,
        holder: Holder::Job,
        searches: 0,
        visits: Vec::new(),
    };
    if let Some(own) = planned.entry.node.get("properties") {
        walker.offer(own, declared.as_ref());
    }
    walker.holder = Holder::Shared;
    for outer in outer_properties(subject, group, planned) {
        walker.offer(outer, declared.as_ref());
    }
    walker.visits
}

struct KeyWalker<'a> {
    planned: &'a PlannedJob,
    holder: Holder,
    /// For a like name, each of which goes through all that the job declares.
    searches: usize,
    visits: Vec<KeyVisit<'a>>,
}

impl<'a> KeyWalker<'a> {
    fn offer(&mut self, map: &'a Node, declared: Option<&Declared>) {
        match declared {
            Some(declared) => self.compare(map, "", declared),
            None => self.take_all(map),
        }
    }

    fn compare(&mut self, map: &'a Node, prefix: &str, declared: &Declared) {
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
                self.add(key, Standing::Dotted { name });
            } else if is_leaf {
                self.add(key, Standing::Taken);
                self.take_all(value);
            } else {
                self.add(key, Standing::Taken);
                self.compare(value, &format!("{name}."), declared);
            }
        }
    }

    fn take_all(&mut self, map: &'a Node) {
        for (key, value) in map.entries() {
            if !key.is_unknown() {
                self.add(key, Standing::Taken);
            }
            self.take_all(value);
        }
    }

    fn add_undeclared(&mut self, map: &Node, key: &'a Node, prefix: &str, declared: &Declared) {
        let step = key.key_text();
        // These come along whether or not a job wants them all.
        if key.origin.is_some() && CREDENTIAL_PARTS.contains(&&*step) {
            return;
        }
        let standing = if fragment::is_fragment(key) {
            Standing::Fragment {
                prefix: prefix.to_owned(),
            }
        } else {
            let mut meant = None;
            let mut slip_for = None;
            let comparisons = self.searches * declared.names.len();
            if self.searches < wording::MOST_SUGGESTIONS && comparisons < MOST_COMPARISONS {
                self.searches += 1;
                meant = declared.meant(prefix, &step);
                slip_for = wording::sole_near_miss(&step, declared.siblings(prefix))
                    .filter(|sibling| map.get(sibling).is_none());
            }
            Standing::Undeclared {
                name: format!("{prefix}{}", key_name::step(key)),
                meant,
                slip_for: slip_for.map(str::to_owned),
            }
        };
        self.add(key, standing);
    }

    fn add(&mut self, key: &'a Node, standing: Standing) {
        self.visits.push(KeyVisit {
            planned: self.planned,
            key,
            holder: self.holder,
            standing,
        });
    }
}

struct Declared {
    /// The names that the spec declares or a link lists.
    names: BTreeSet<String>,
    /// Those that the spec lists under `renamed_from`, which have their own rule.
    former: BTreeSet<String>,
}

impl Declared {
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

    /// A sibling with a like name, or else the same name at another level.
    fn meant(&self, prefix: &str, key: &str) -> Option<String> {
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
