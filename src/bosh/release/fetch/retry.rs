//! Retries after a transient error.

use std::thread;
use std::time::Duration;

use super::FetchError;

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub fn retrying<T>(attempt: impl Fn() -> Result<T, FetchError>) -> Result<T, FetchError> {
    for pause in PAUSES {
        match attempt() {
            Err(FetchError::Transient(_)) => thread::sleep(pause),
            Err(FetchError::Busy(_, asked)) => thread::sleep(asked.max(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}
