//! What a job's spec may have when its release is made, and what then fails a deploy.

use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, JobVisit};

#[derive(Default)]
pub struct SpecFaults;

impl InputRule for SpecFaults {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let (name, spec) = (&job.spec.name, &job.spec.spec);
        if let Some((key, templates)) = spec.entry("templates")
            && templates.is_null()
            && job.spec.engine == Engine::Erb
        {
            let message = format!("the Director fails on the empty `templates` of job `{name}`");
            findings.push(
                key.finding(Rule::ReleaseInvalid, message)
                    .with_help("write `templates: {}`"),
            );
        }
        if let Some((key, _)) = spec
            .entry("requires")
            .filter(|_| spec.get("consumes").is_none())
        {
            let message =
                format!("BOSH ignores `requires`, so job `{name}` gets none of these links");
            findings.push(
                key.finding(Rule::UnknownKey, message)
                    .with_help("call it `consumes`"),
            );
        }
    }
}
