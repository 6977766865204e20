//! A values file without `type`. A manifest may leave it out to switch the job off, but a values
//! file would then give nothing.

use super::schema;
use crate::bosh::plan::properties::{self, Lookup};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, JobVisit};

const TYPE: &str = "cloud-provider.type";

#[derive(Default)]
pub struct UntypedValues;

impl InputRule for UntypedValues {
    fn visit_job(&mut self, job: &JobVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let given = &job.planned.given;
        let is_reported = matches!(properties::lookup(given, TYPE), Lookup::Blocked(..));
        if !job.planned.entry.is_values_file()
            || is_reported
            || properties::given_value(given, TYPE).is_some()
        {
            return;
        }
        let path = Vec::from_iter(TYPE.split('.').map(str::to_owned));
        let message = format!("`{TYPE}` is required in a values file");
        let finding = schema::place(job.planned, &path)
            .finding(Rule::PropertyMissing, message)
            .with_help("set it to gce, openstack, vsphere, aws or azure");
        findings.push(finding.with_property(TYPE));
    }
}
