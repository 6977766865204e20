//! Support for tests of ownership, which run both as root and as an ordinary user.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{getegid, geteuid, getgroups};

use crate::support::{BINARY, Folder, Ran};

pub fn is_root() -> bool {
    geteuid().is_root()
}

/// A `USER:GROUP` to which this user may give a file: other ids for root, or else another group.
pub fn another_owner() -> String {
    if is_root() {
        return "4000:4001".to_owned();
    }
    let mut groups = getgroups().unwrap().into_iter();
    let group = groups.find(|&id| id != getegid()).unwrap_or(getegid());
    format!("{}:{}", geteuid().as_raw(), group.as_raw())
}

/// A file's user, group and mode, as in `0:0 2750`.
pub fn owner_and_mode(folder: &Folder, path: &str) -> String {
    let found = folder.path(path).symlink_metadata().unwrap();
    format!(
        "{}:{} {:o}",
        found.uid(),
        found.gid(),
        found.mode() & 0o7777
    )
}

/// For root: runs jobsmith as user 4000, whose only group is 4000.
pub fn run_as_other_user(folder: &Folder, arguments: &str) -> Ran {
    // The build folder may be closed to other users.
    let script = format!("chmod 755 . && {{ [ -e jobsmith ] || cp '{BINARY}' jobsmith; }}");
    folder.shell(&script).expect(0);
    let mut command = Command::new(folder.path("jobsmith"));
    command.args(arguments.split(' '));
    command.current_dir(folder.path("")).uid(4000).gid(4000);
    command.output().unwrap().into()
}
