//! Gathers the keys that no job takes, for the rules that say why.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, JobRef};
use crate::rules::walk::{Holder, KeyVisit, Standing};
use crate::yaml::Node;

#[derive(Default)]
pub struct Strays {
    taken: HashSet<KeyId>,
    refused: IndexMap<KeyId, Stray>,
}

/// A key, as the job that has most to say about it sees it.
pub struct Stray {
    pub key: Node,
    pub job: Name,
    pub holder: Holder,
    pub standing: Standing,
    /// What the jobs take it to be a slip for.
    pub slip_for: HashSet<String>,
    offered_to: Vec<JobRef>,
}

impl Strays {
    pub fn note(&mut self, visit: &KeyVisit<'_>) {
        let id = KeyId(visit.key.clone());
        let has_remedy = match &visit.standing {
            Standing::Taken => {
                self.taken.insert(id);
                return;
            }
            Standing::Dotted { .. } => true,
            Standing::Undeclared { meant, .. } => meant.is_some(),
            Standing::Fragment { .. } => false,
        };
        let stray = self.refused.entry(id).or_insert_with(|| Stray::of(visit));
        if has_remedy {
            *stray = Stray {
                offered_to: std::mem::take(&mut stray.offered_to),
                slip_for: std::mem::take(&mut stray.slip_for),
                ..Stray::of(visit)
            };
        }
        if let Standing::Undeclared { slip_for, .. } = &visit.standing {
            stray.slip_for.extend(slip_for.clone());
        }
        stray.offered_to.push(visit.planned.identity.clone());
    }

    pub fn into_untaken(mut self) -> impl Iterator<Item = Stray> {
        self.refused.retain(|id, _| !self.taken.contains(id));
        self.refused.into_values()
    }
}

impl Stray {
    fn of(visit: &KeyVisit<'_>) -> Self {
        Self {
            key: visit.key.clone(),
            job: visit.planned.entry.name.clone(),
            holder: visit.holder,
            standing: visit.standing.clone(),
            slip_for: HashSet::new(),
            offered_to: Vec::new(),
        }
    }

    /// Names the jobs that the key is offered to.
    pub fn attribute(&self, mut finding: Diagnostic) -> Diagnostic {
        for job in &self.offered_to {
            finding = finding.in_job(job);
        }
        match self.holder {
            Holder::Job => finding,
            Holder::Shared => finding.outside_jobs(),
        }
    }
}

/// A key in a file. Jobs share one through an alias, or through outer `properties`. The text
/// counts too, since all the keys that one variable brings in have one place.
struct KeyId(Node);

impl PartialEq for KeyId {
    fn eq(&self, other: &Self) -> bool {
        self.0.span.key() == other.0.span.key() && self.0.as_str() == other.0.as_str()
    }
}

impl Eq for KeyId {}

impl Hash for KeyId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.span.range().start.hash(state);
        self.0.as_str().hash(state);
    }
}
