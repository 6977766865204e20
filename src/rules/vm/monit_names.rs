//! Services of one VM that share a name, depend on an undefined service, or depend on themselves.

use std::collections::HashMap;

use super::{as_warning, cycle};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{FileVisit, OutputRule, VmVisit};

pub struct MonitNames;

impl OutputRule for MonitNames {
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // monit ignores letter case.
        let mut defining_files: HashMap<String, &FileVisit<'_>> = HashMap::new();
        let mut graph = cycle::Graph::new();
        for &file in &vm.files {
            for service in file.services() {
                let name = service.name.to_lowercase();
                if let Some(first) = defining_files.insert(name.clone(), file) {
                    findings.push(defined_twice(&service.name, first, file));
                }
                let dependencies = service.depends_on.iter().map(|one| one.to_lowercase());
                graph.insert(name, dependencies.collect());
            }
        }
        if let Some(name) = cycle::find(&graph) {
            let file = defining_files[name];
            let message = format!(
                "service {} depends on itself, so monit starts nothing on the VM",
                file.shown(name)
            );
            findings.push(
                file.finding_on_text(name, Rule::MonitInvalid, message)
                    .with_help("remove one `depends on` of the loop"),
            );
        }
        if !vm.has_all_services {
            return;
        }
        for &file in &vm.files {
            for name in file
                .services()
                .iter()
                .flat_map(|service| &service.depends_on)
            {
                if !defining_files.contains_key(&name.to_lowercase())
                    && !super::is_usually_an_addon(name)
                {
                    findings.push(unknown_dependency(name, file));
                }
            }
        }
    }
}

fn defined_twice(name: &str, first: &FileVisit<'_>, second: &FileVisit<'_>) -> Diagnostic {
    let message = format!(
        "service {} is defined by job `{}` and again by job `{}`, so monit starts \
         nothing on the VM",
        second.shown(name),
        first.spec.name,
        second.spec.name
    );
    second
        .finding_on_text(name, Rule::MonitInvalid, message)
        .with_related(first.planned.entry.name.span(), "the first")
        .with_help("put the jobs in different instance groups, or rename one service")
}

fn unknown_dependency(name: &str, file: &FileVisit<'_>) -> Diagnostic {
    let message = format!(
        "job `{}` depends on the service {}, which no job of its group defines",
        file.spec.name,
        file.shown(name)
    );
    as_warning(file.finding_on_text(name, Rule::MonitInvalid, message))
        .with_help("add the job that defines it, or pass the runtime config that does")
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, SampleJob, on_a_vm};

    fn check(first: &str, second: &str) -> Vec<String> {
        let spec = "properties: {name: {}}";
        let job = SampleJob {
            spec,
            properties: "name: ((secret))",
            ..SampleJob::default()
        };
        let jobs = [
            SampleJob {
                name: "a",
                monit: first,
                ..job
            },
            SampleJob {
                name: "b",
                monit: second,
                ..job
            },
        ];
        on_a_vm("monit-invalid", "instances: 2", &jobs)
    }

    #[test]
    fn a_name_is_defined_once_on_each_vm() {
        assert!(
            check("check process x path /p", "check file X path /p")[0]
                .contains("again by job `b`")
        );
        let on_one = "{% if spec.index == 0 %}check process x path /p{% endif %}";
        assert_eq!(check(on_one, &on_one.replace('0', "1")), NONE);
    }

    #[test]
    fn a_name_from_a_variable_is_masked() {
        let monit = "check process {{ p('name') }} path /p";
        assert!(check(monit, monit)[0].starts_with("service `***` is defined"));
    }

    #[test]
    fn a_dependency_must_exist_and_lead_elsewhere() {
        assert_eq!(
            check(
                "check process x path /p depends on y",
                "check process y path /p"
            ),
            NONE
        );
        assert!(
            check("check process x path /p depends on z", "")[0]
                .contains("service `z`, which no job")
        );
        assert!(
            check(
                "check process x path /p depends on y",
                "check process y path /p depends on x"
            )[0]
            .contains("on itself")
        );
    }
}
