//! The sizes past which jobsmith refuses an input. `docs/limits.md` lists them for users.

use std::time::Duration;

/// Bytes in one input file, one job archive or one rendered file.
pub const FILE_BYTES: u64 = 64 << 20;
/// Bytes in all the job archives of one release tarball, packed or unpacked.
pub const RELEASE_JOB_BYTES: u64 = 256 << 20;
/// Bytes in one release tarball that is fetched.
pub const DOWNLOAD_BYTES: u64 = 16 << 30;
/// Time for one download.
#[cfg(feature = "http")]
pub const DOWNLOAD_TIME: Duration = Duration::from_hours(1);
/// For one answer of a Director, and for one that starts a task.
pub const DIRECTOR_TIME: Duration = Duration::from_mins(1);
pub const DIRECTOR_TASK_TIME: Duration = Duration::from_mins(10);
/// Time for one git command.
pub const GIT_TIME: Duration = Duration::from_mins(10);
/// The longest `Retry-After` that is waited for.
#[cfg(feature = "http")]
pub const RETRY_PAUSE: Duration = Duration::from_mins(1);
/// Time for which a server may send nothing.
pub const READ_TIMEOUT: Duration = Duration::from_secs(30);
/// Symlinks in one path, as many as Linux follows.
pub const SYMLINKS: usize = 40;
/// Levels of nesting in a YAML tree.
pub const DEPTH: usize = 255;
/// Nodes in a YAML tree once aliases and variables are expanded.
pub const NODES: usize = 5_000_000;
/// Text counts as one more node per this many bytes, so that aliases of a long string are bounded.
pub const BYTES_PER_NODE: usize = 64;
/// Instances in a deployment, and so static IPs in one list.
pub const INSTANCES: usize = 100_000;
/// Time for one ERB template.
pub const TEMPLATE_TIME: Duration = Duration::from_secs(30);
/// For one Ruby in the sandbox.
pub const TEMPLATE_MEMORY: u64 = 1 << 30;
/// Instructions for one Jinja template.
pub const JINJA_FUEL: u64 = 10_000_000;
/// Operators, filters and their operands in a row, and `elif`s in one Jinja template.
pub const JINJA_CHAIN: usize = 10_000;
/// Characters in a generated password.
pub const PASSWORD_LENGTH: usize = 1 << 20;
