//! A group's `azs` or `networks` with nothing in it.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{Check, GroupVisit};

#[derive(Default)]
pub struct EmptyList;

impl Check for EmptyList {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = visit.group;
        for name in ["azs", "networks"] {
            if let Some((key, list)) = group.node.entry(name)
                && list.as_list() == Some(&[])
            {
                let message = format!("`{name}` of instance group `{}` is empty", group.name);
                findings.push(
                    list.or_key(key)
                        .finding(Rule::InvalidValue, message)
                        .with_help("list at least one")
                        .about(visit.topic(name)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_group};

    #[test]
    fn a_list_of_azs_needs_an_entry() {
        assert_eq!(in_manifest(&with_group("azs: []")), ["invalid-value:2"]);
        assert_eq!(in_manifest(&with_group("azs: [z1]")), NONE);
        assert_eq!(in_manifest(&with_group("azs: ((azs))")), NONE);
    }
}
