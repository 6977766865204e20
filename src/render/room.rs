//! How many bytes of rendered files a run may keep.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Outcome;

pub struct Room(AtomicUsize);

impl Room {
    pub fn of(bytes: usize) -> Self {
        Self(AtomicUsize::new(bytes))
    }

    pub fn unlimited() -> Self {
        Self::of(usize::MAX)
    }

    /// The outcome, without its file if that no longer fits.
    pub(super) fn admit(&self, mut outcome: Outcome) -> Outcome {
        let bytes = outcome.content.as_ref().map_or(0, |content| content.len());
        let taken = self
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                left.checked_sub(bytes)
            });
        if taken.is_err() {
            outcome.content = None;
            outcome.dropped_bytes = bytes;
        }
        outcome
    }
}
