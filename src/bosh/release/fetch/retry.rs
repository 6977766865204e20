//! Retries after a transient error.

use std::thread;
use std::time::Duration;

use super::Trouble;

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub fn retrying<T>(attempt: impl Fn() -> Result<T, Trouble>) -> Result<T, Trouble> {
    for pause in PAUSES {
        match attempt() {
            Err(Trouble::Transient(_)) => thread::sleep(pause),
            outcome => return outcome,
        }
    }
    attempt()
}
