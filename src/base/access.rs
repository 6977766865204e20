//! The owner, group and mode of a file, which are copied to the file that replaces it.

use std::fs::{File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::process::Command;

pub const SETGID: u32 = 0o2000;
const MODE_BITS: u32 = 0o7777;
const GROUP_READS: u32 = 0o040;
const OTHERS_READ: u32 = 0o004;
const ROOT: u32 = 0;

/// If the owner or the group is None, the file keeps the one that it was created with.
#[derive(Clone, Copy)]
pub struct Access {
    pub owner: Option<u32>,
    pub group: Option<u32>,
    pub mode: u32,
}

/// What to do if this user cannot set the old owner or group, who could then not read the file.
#[derive(Clone, Copy, PartialEq)]
pub enum OnLostAccess {
    Refuse,
    Accept,
}

impl Access {
    pub fn of(found: &Metadata) -> Self {
        Self {
            owner: Some(found.uid()),
            group: Some(found.gid()),
            mode: found.mode() & MODE_BITS,
        }
    }

    pub fn only_mode(mode: u32) -> Self {
        Self {
            owner: None,
            group: None,
            mode,
        }
    }

    /// Sets the mode whatever the umask, and the owner and group as far as this user may.
    pub fn apply_to(self, file: &File, on_lost_access: OnLostAccess) -> io::Result<()> {
        let made = file.metadata()?;
        let mut group_now = made.gid();
        if let Some(group) = self.group.filter(|&group| group != made.gid()) {
            if was_allowed(fchown(file, None, Some(group)))? {
                group_now = group;
            } else if on_lost_access == OnLostAccess::Refuse && self.needs_its_group() {
                return Err(refusal("group", group, "a member of that group"));
            }
        }
        if let Some(owner) = self.owner.filter(|&owner| owner != made.uid())
            && !was_allowed(fchown(file, Some(owner), None))?
            && on_lost_access == OnLostAccess::Refuse
            && !self.lets_read(owner, group_now)
        {
            return Err(refusal("user", owner, "that user"));
        }
        // The mode is set last, since a change of owner can clear the set-ID bits. It is set only
        // if it differs, since a chmod by a user outside the group clears an inherited setgid bit.
        if made.mode() & MODE_BITS != self.mode {
            file.set_permissions(Permissions::from_mode(self.mode))?;
        }
        Ok(())
    }

    fn needs_its_group(self) -> bool {
        self.mode & (GROUP_READS | OTHERS_READ) == GROUP_READS
    }

    /// Whether `user` can read the file without owning it.
    fn lets_read(self, user: u32, group: u32) -> bool {
        user == ROOT
            || self.mode & OTHERS_READ != 0
            || (self.mode & GROUP_READS != 0 && !is_surely_not_in_group(user, group))
    }
}

/// Whether a chown succeeded. It is also refused for an id that the user namespace does not map
/// (`InvalidInput`), and on a file system without owners (`Unsupported`).
fn was_allowed(outcome: io::Result<()>) -> io::Result<bool> {
    let Err(cause) = outcome else {
        return Ok(true);
    };
    match cause.kind() {
        ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(false),
        _ => Err(cause),
    }
}

/// Whether `user` is surely not in `group`. `id` also knows the users of a directory service.
fn is_surely_not_in_group(user: u32, group: u32) -> bool {
    let Ok(answer) = Command::new("id").args(["-G", &user.to_string()]).output() else {
        return false;
    };
    let groups = String::from_utf8_lossy(&answer.stdout);
    answer.status.success() && !groups.split_whitespace().any(|id| id.parse() == Ok(group))
}

fn refusal(kind: &str, id: u32, who_may: &str) -> io::Error {
    let message = format!(
        "it belongs to {kind} {id}, who could no longer read it; run as root or as {who_may}"
    );
    io::Error::new(ErrorKind::PermissionDenied, message)
}
