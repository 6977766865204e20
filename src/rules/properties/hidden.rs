//! Properties of a group, an addon or the manifest that a job's own `properties` hide from it.

use crate::bosh::plan::properties::{self, Lookup};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, JobVisit};

#[derive(Default)]
pub struct Hidden;

impl InputRule for Hidden {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some((own_key, own)) = job.planned.entry.node.entry("properties") else {
            return;
        };
        if own.is_null() {
            return;
        }
        let mut own = properties::PropertyFinder::new(own);
        for outer in job.outer_properties() {
            for name in job.spec.properties.keys() {
                if let Some(key) = properties::key_of(outer, name)
                    && properties::given_value(outer, name).is_some()
                    && matches!(own.lookup(name), Lookup::Absent)
                {
                    let message = format!(
                        "`{name}` does not reach job `{}`, \
                         whose own `properties` hide all outer ones",
                        job.spec.name
                    );
                    findings.push(
                        key.finding(Rule::HiddenProperty, message)
                            .with_related(&own_key.span, "the job's own")
                            .with_help("set it there too")
                            .with_property(name),
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, against_spec, with_job};

    /// The group sets `a`.
    fn job_with(keys: &str) -> Vec<String> {
        let manifest = with_job(keys) + "  properties: {a: 1}";
        against_spec("properties: {a: {}, b: {}}", &manifest)
    }

    #[test]
    fn a_property_that_the_job_may_get_anyway_is_not_hidden() {
        assert_eq!(job_with("properties: {a: 2}"), NONE);
        assert_eq!(job_with("properties: ((own))"), NONE);
        assert_eq!(job_with(""), NONE);
    }
}
