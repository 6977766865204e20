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

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, against_spec, with_job};
    use crate::test_support::{Folder, findings};

    #[test]
    fn templates_may_be_an_empty_map_but_not_null() {
        let folder = Folder::new();
        folder.job("j", "", &[]);
        for (templates, wanted) in [("", &["release-invalid:2"][..]), ("{}", &[])] {
            folder.write(
                "r/jobs/j/spec",
                &format!("name: j\ntemplates: {templates}\n"),
            );
            assert_eq!(findings(&folder.inputs(&with_job(""))), wanted);
        }
    }

    #[test]
    fn requires_is_named_unless_the_job_also_consumes() {
        let found = against_spec("requires: [{name: db, type: db}]", &with_job(""));
        assert!(
            matches!(&found[..], [one] if one.starts_with("unknown-key:")),
            "{found:?}"
        );
        assert_eq!(
            against_spec("requires: []\nconsumes: []", &with_job("")),
            NONE
        );
    }
}
