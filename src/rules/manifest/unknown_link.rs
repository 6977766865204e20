//! Entries under `consumes` and `provides` that the job's spec lacks.

use crate::bosh::plan;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    for (planned, job) in subject
        .plan
        .jobs()
        .filter_map(|(_, planned)| Some((planned, planned.job()?)))
    {
        let provided = plan::provided_links(planned, job);
        let lists: [(&str, Vec<&str>); 2] = [
            (
                "consumes",
                job.consumes.iter().map(|link| link.name.as_str()).collect(),
            ),
            (
                "provides",
                provided.iter().map(|link| link.name.as_str()).collect(),
            ),
        ];
        for (list, known) in lists {
            for (key, _) in planned
                .entry
                .node
                .entries_of(list)
                .filter(|(key, _)| !key.is_unknown() && !known.contains(&&*key.key_text()))
            {
                let name = key.key_text();
                let finding = key.finding(
                    Rule::UnknownLink,
                    format!(
                        "job `{}` {list} no link `{name}`, so this entry is ignored",
                        job.name
                    ),
                );
                findings.push(
                    finding
                        .with_help(format!("it {list}: {}", wording::names(&known)))
                        .suggesting(&name, known.iter().copied())
                        .in_job(&planned.identity),
                );
            }
        }
    }
}
