//! A manual link under `consumes` that also has `from`, or that lacks `instances`.

use crate::bosh::plan::is_manual_link;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::manifest::missing_key::has_unknown_key;
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::{Node, key_name};

#[derive(Default)]
pub struct ConflictingEntry;

impl InputRule for ConflictingEntry {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        for planned in visit.jobs {
            for (key, entry) in planned.entry.node.entries_of("consumes") {
                let is_ignored =
                    planned.job().is_some() && !planned.links.contains_key(&*key.key_text());
                if is_ignored || !is_manual_link(entry) {
                    continue;
                }
                if let Some(finding) = fault(&key_name::phrase(key), entry) {
                    let topic = Topic::Link(key_name::path_step(key).into_owned());
                    findings.push(finding.about(topic).in_job(&planned.identity));
                }
            }
        }
    }
}

fn fault(link: &str, entry: &Node) -> Option<Diagnostic> {
    let (manual_key, _) = entry.entry("instances").or(entry.entry("properties"))?;
    if let Some((from, _)) = entry.entry("from") {
        let message = format!(
            "link {link} has both `from` and `{}`",
            manual_key.key_text()
        );
        return Some(
            from.finding(Rule::LinkInvalid, message)
                .with_related(&manual_key.span, "the other")
                .with_help("name a provider, or give the link by hand"),
        );
    }
    if entry.get("instances").is_some() || has_unknown_key(entry) {
        return None;
    }
    let message = format!("link {link} has `properties`, but no `instances`");
    Some(
        manual_key
            .finding(Rule::LinkInvalid, message)
            .with_help("add `instances`, even an empty list"),
    )
}
