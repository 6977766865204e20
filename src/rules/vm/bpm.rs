//! A bpm.yml that bpm refuses, or that does not fit the monit file beside it.

use super::as_warning;
use super::bpm_schema::{self, BpmFault};
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Rule};
use crate::render::formats::monit::Service;
use crate::rules::walk::{BPM_CONFIG, FileVisit, OutputRule, VmVisit};
use crate::yaml::{self, Dialect, Node};

pub struct Bpm;

/// A service that monit starts with `bpm start JOB -p PROCESS`.
struct BpmStart<'a> {
    monit: &'a FileVisit<'a>,
    service: &'a Service,
    job: &'a str,
    process: &'a str,
}

impl OutputRule for Bpm {
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let mut starts = Vec::new();
        for &file in &vm.files {
            for service in file.services() {
                starts.extend(BpmStart::of(file, service));
            }
        }
        for file in vm.files_at(BPM_CONFIG) {
            let source = Source::new(BPM_CONFIG, &*file.text, Exposure::Hidden);
            let mut dropped = Vec::new();
            let Ok(config) = &yaml::parse(&source, Dialect::Go, &mut dropped) else {
                continue;
            };
            let job = &file.spec.name;
            let own: Vec<&BpmStart<'_>> = starts.iter().filter(|start| start.job == job).collect();
            let mut faults = bpm_schema::faults(job, config);
            let has_types = !faults.iter().any(|fault| fault.is_fatal);
            for repeated in dropped
                .iter()
                .filter(|finding| finding.kind() == Rule::DuplicateKey)
            {
                faults.push(BpmFault {
                    text: format!(
                        "repeats a key at line {}, which bpm refuses",
                        repeated.line().unwrap_or(1)
                    ),
                    source_text: repeated.span().text().to_owned(),
                    is_fatal: true,
                });
            }
            if has_types {
                findings.extend(own.iter().filter_map(|start| start.mismatch(file, config)));
            }
            for fault in faults {
                let message = format!("{} {}", file.title(), fault.text);
                let help = format!("see the file with `render --job {job} --show {BPM_CONFIG}`");
                let finding = file
                    .finding_on_text(&fault.source_text, Rule::BpmInvalid, message)
                    .with_help(help);
                // If monit does not start the job with bpm, bpm may never read the file.
                findings.push(if fault.is_fatal && !own.is_empty() {
                    finding
                } else {
                    as_warning(finding)
                });
            }
        }
        findings.extend(starts.iter().filter_map(BpmStart::without_config));
    }
}

impl<'a> BpmStart<'a> {
    fn of(monit: &'a FileVisit<'a>, service: &'a Service) -> Option<Self> {
        let words: Vec<&str> = service.start.iter().map(String::as_str).collect();
        let (job, process) = match words[..] {
            [program, ..] if !program.ends_with("/bin/bpm") => return None,
            [_, "start", job] => (job, job),
            [_, "start", job, "-p" | "--process", process]
            | [_, "start", "-p" | "--process", process, job] => (job, process),
            _ => return None,
        };
        Some(Self {
            monit,
            service,
            job,
            process,
        })
    }

    fn mismatch(&self, file: &FileVisit<'_>, config: &Node) -> Option<Diagnostic> {
        let process = self.monit.shown(self.process);
        let mut names = config
            .items_of("processes")
            .iter()
            .filter_map(|entry| entry.get("name"));
        if !names.any(|name| name.key_text() == self.process) {
            let message = format!(
                "monit starts the process {process}, which {} lacks",
                file.title()
            );
            let finding = self
                .monit
                .finding_on_text(self.process, Rule::BpmInvalid, message);
            return Some(finding.with_help("give both files the same name for it"));
        }
        let watched = self.service.pid_file.as_ref()?;
        if watched.replace("/data/sys/", "/sys/")
            == format!("/var/vcap/sys/run/bpm/{}/{}.pid", self.job, self.process)
        {
            return None;
        }
        let message = format!(
            "monit watches another pid file than bpm writes for the process {process} of job `{}`",
            file.spec.name
        );
        let finding = self
            .monit
            .finding_on_text("pidfile", Rule::BpmInvalid, message);
        // Only a warning, since the process may write a pid file of its own.
        Some(as_warning(finding).with_help("bpm writes /var/vcap/sys/run/bpm/JOB/PROCESS.pid"))
    }

    /// Only a warning, since a pre-start script may still write the bpm.yml.
    fn without_config(&self) -> Option<Diagnostic> {
        let mut jobs = self
            .monit
            .group
            .jobs
            .iter()
            .filter_map(|planned| planned.job());
        let job = jobs.find(|job| job.name == self.job)?;
        if job
            .templates
            .iter()
            .any(|template| template.destination == BPM_CONFIG || template.mentions("bpm.yml"))
        {
            return None;
        }
        let message = format!(
            "monit starts job `{}` with bpm, but that job has no {BPM_CONFIG}",
            job.name
        );
        let finding = self
            .monit
            .finding_on_text("bpm start", Rule::BpmInvalid, message);
        Some(as_warning(finding).with_help("add it to the `templates` of the job's spec"))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, SampleJob, on_a_vm};

    const MONIT: &str = "check process a with pidfile /var/vcap/sys/run/bpm/a/worker.pid \
                         start program \"/var/vcap/jobs/bpm/bin/bpm start a -p worker\"";
    const CONFIG: &str = "processes: [{name: worker, executable: /bin/true}]";

    fn check(monit: &str, files: &[(&str, &str)]) -> Vec<String> {
        on_a_vm(
            "bpm-invalid",
            "",
            &[SampleJob {
                monit,
                files,
                ..SampleJob::named("a")
            }],
        )
    }

    #[test]
    fn monit_and_bpm_must_agree() {
        let config = [("config/bpm.yml", CONFIG)];
        assert_eq!(check(MONIT, &config), NONE);
        assert!(check(&MONIT.replace(" -p worker", ""), &config)[0].contains("process `a`, which"));
        assert!(check(&MONIT.replace("a/worker", "a/a"), &config)[0].contains("another pid file"));
        assert!(check(MONIT, &[])[0].contains("has no config/bpm.yml"));
    }
}
