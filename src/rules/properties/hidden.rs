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
