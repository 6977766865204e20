//! Collects the property keys that no job accepts, for the rules `undeclared` and `dotted_key`.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;

use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, JobRef};
use crate::rules::walk::{KeyStatus, KeyVisit, PropertyScope};
use crate::yaml::Node;

#[derive(Default)]
pub struct UndeclaredKeys {
    accepted: HashSet<KeyId>,
    rejected: IndexMap<KeyId, UndeclaredKey>,
}

/// A key that no job accepts. `job`, `scope` and `status` come from the last job that has a
/// suggestion for the key, or else from the first job that is offered it.
pub struct UndeclaredKey {
    pub key: Node,
    pub job: Name,
    pub scope: PropertyScope,
    pub status: KeyStatus,
    /// The names that the jobs would correct the key to. A fix needs exactly one.
    pub rename_to: HashSet<String>,
    offered_to: Vec<JobRef>,
}

impl UndeclaredKeys {
    pub fn record(&mut self, visit: &KeyVisit<'_>) {
        let id = KeyId(visit.key.clone());
        let has_suggestion = match &visit.status {
            KeyStatus::Accepted => {
                self.accepted.insert(id);
                return;
            }
            KeyStatus::Dotted { .. } => true,
            KeyStatus::Undeclared { suggestion, .. } => suggestion.is_some(),
            KeyStatus::Fragment { .. } => false,
        };
        let unused = self
            .rejected
            .entry(id)
            .or_insert_with(|| UndeclaredKey::of(visit));
        if has_suggestion {
            *unused = UndeclaredKey {
                offered_to: std::mem::take(&mut unused.offered_to),
                rename_to: std::mem::take(&mut unused.rename_to),
                ..UndeclaredKey::of(visit)
            };
        }
        if let KeyStatus::Undeclared { rename_to, .. } = &visit.status {
            unused.rename_to.extend(rename_to.clone());
        }
        unused.offered_to.push(visit.planned.identity.clone());
    }

    pub fn into_unused(mut self) -> impl Iterator<Item = UndeclaredKey> {
        self.rejected.retain(|id, _| !self.accepted.contains(id));
        self.rejected.into_values()
    }
}

impl UndeclaredKey {
    fn of(visit: &KeyVisit<'_>) -> Self {
        Self {
            key: visit.key.clone(),
            job: visit.planned.entry.name.clone(),
            scope: visit.scope,
            status: visit.status.clone(),
            rename_to: HashSet::new(),
            offered_to: Vec::new(),
        }
    }

    /// Adds the jobs that the key is offered to.
    pub fn attach_jobs(&self, mut finding: Diagnostic) -> Diagnostic {
        for job in &self.offered_to {
            finding = finding.in_job(job);
        }
        match self.scope {
            PropertyScope::Job => finding,
            PropertyScope::Shared => finding.outside_jobs(),
        }
    }
}

/// Identifies a key in a file, which jobs may share through an alias or outer `properties`. The
/// text is compared too, since all keys from one variable have the same span.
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
