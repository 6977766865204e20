//! Jobs of one group that need different packages of one name.

use std::collections::HashMap;

use crate::bosh::manifest::Name;
use crate::bosh::plan::{PlanInput, PlannedJob};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{GroupVisit, InputRule};

#[derive(Default)]
pub struct PackageConflict;

impl InputRule for PackageConflict {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let mut first_uses: HashMap<&str, PackageUse<'_>> = HashMap::new();
        for planned in visit.jobs {
            for used in packages(visit.subject.plan_input, planned) {
                let PackageUse { job, package, .. } = used;
                let first = first_uses.entry(package).or_insert(used);
                if first.content == used.content {
                    continue;
                }
                let message = format!(
                    "jobs `{}` and `{job}` need different packages named `{package}`",
                    first.job
                );
                findings.push(
                    job.finding(Rule::PackageConflict, message)
                        .with_related(first.job.span(), "the other job")
                        .with_help("put them in different instance groups")
                        .about(visit.topic(&format!("jobs/name={job}/packages/{package}"))),
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
struct PackageUse<'a> {
    job: &'a Name,
    package: &'a str,
    /// What makes the package differ from another of its name.
    content: &'a str,
}

/// Empty for a release folder, since only a tarball lists its packages' fingerprints.
fn packages<'a>(plan_input: &'a PlanInput, planned: &'a PlannedJob) -> Vec<PackageUse<'a>> {
    let mut uses = Vec::new();
    if let Some(job) = planned.job()
        && let Some(name) = &planned.entry.release
        && let Some(release) = plan_input.release(name)
    {
        for item in job.spec.items_of("packages") {
            if let Some(package) = item.as_str()
                && let Some(content) = release.packages.get(package)
            {
                uses.push(PackageUse {
                    job: &planned.entry.name,
                    package,
                    content,
                });
            }
        }
    }
    uses
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, tarball};
    use crate::test_support::{Folder, findings};

    fn fingerprints(a: &str, b: &str) -> Vec<String> {
        let folder = Folder::new();
        let manifest = "\
instance_groups:
- name: web
  jobs:
  - {name: a, release: a}
  - {name: b, release: b}
";
        let inputs = Inputs::from_text("m.yml", manifest)
            .release(None, tarball(&folder, "a", a))
            .release(None, tarball(&folder, "b", b));
        findings(&inputs.no_templates())
    }

    #[test]
    fn equal_packages_of_one_name_pass() {
        assert_eq!(fingerprints("x", "x"), NONE);
    }
}
