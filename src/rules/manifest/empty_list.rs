//! `stemcells`, or a group's `azs` or `networks`, with nothing in it.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct EmptyList;

impl InputRule for EmptyList {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        if let Some((key, list)) = subject.plan_input.deployment.root.entry("stemcells")
            && list.as_list() == Some(&[])
        {
            let finding = list
                .or_key(key)
                .finding(Rule::InvalidValue, "`stemcells` is empty");
            findings.push(finding.with_help("list at least one"));
        }
    }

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
