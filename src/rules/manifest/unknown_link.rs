//! Entries under `consumes` and `provides` that the job's spec lacks.

use crate::bosh::plan;
use crate::bosh::release::ProvidedLink;
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::walk::{InputRule, JobVisit};
use crate::yaml::key_name;

#[derive(Default)]
pub struct UnknownLink;

impl InputRule for UnknownLink {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let consumed: Vec<&str> = job.spec.consumes.iter().map(|link| &*link.name).collect();
        check_list(job, "consumes", [&consumed, &consumed], findings);

        let links = plan::provided_links(job.planned, job.spec);
        let provided: Vec<&str> = links.iter().map(|link| &*link.name).collect();
        let shown: Vec<String> = links.iter().map(ProvidedLink::shown_name).collect();
        let shown: Vec<&str> = shown.iter().map(String::as_str).collect();
        check_list(job, "provides", [&provided, &shown], findings);
    }
}

/// Takes the names of the links, and the same as a message may show them.
fn check_list(
    job: &JobVisit<'_>,
    list: &str,
    [known, shown]: [&[&str]; 2],
    findings: &mut Vec<Diagnostic>,
) {
    let Some(links) = job.planned.entry.node.get(list) else {
        return;
    };
    for (key, _) in links.entries() {
        let name = key.key_text();
        if key.is_unknown() || known.contains(&&*name) {
            continue;
        }
        let step = key_name::path_step(key);
        let link = match key_name::description(key) {
            Some(description) => format!("named by {}", description.trim_end_matches(',')),
            None => format!("`{step}`"),
        };
        let message = format!(
            "job `{}` {list} no link {link}, so this entry is ignored",
            job.spec.name
        );
        findings.push(
            key.finding(Rule::UnknownLink, message)
                .with_help(format!("it {list}: {}", wording::names(shown)))
                .suggesting(&name, shown.iter().copied())
                .about(Topic::Link(step.into_owned())),
        );
    }
}
