//! An entry of `stemcells`.

use super::Name;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub struct Stemcell<'a>(pub &'a Node);

impl Stemcell<'_> {
    /// Without `os`, only the Director knows the OS, and jobsmith guesses it from `name`.
    pub fn states_its_os(self) -> bool {
        self.0.get("os").is_some()
    }

    /// `bosh-aws-xen-hvm-ubuntu-jammy-go_agent` has the OS `ubuntu-jammy`.
    pub fn has_os(self, wanted: &Name) -> bool {
        if self.states_its_os() {
            return wanted.is_at(self.0, "os");
        }
        let Some(name) = Name::at(self.0, "name") else {
            return false;
        };
        format!("-{}-", name.as_str()).contains(&format!("-{}-", wanted.as_str()))
    }

    /// `1`, for `1.423` and `1.latest`. None for `latest`.
    pub fn major_version(self) -> Option<u64> {
        let version = Name::at(self.0, "version")?;
        version.as_str().split(['.', '_']).next()?.parse().ok()
    }
}
