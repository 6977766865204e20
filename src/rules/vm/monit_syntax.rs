//! monit files that do not parse. One keeps monit from loading any job of the VM.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{FileVisit, OutputRule, VmVisit};

pub struct MonitSyntax;

impl OutputRule for MonitSyntax {
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // A job's case starts no VM, and its monit file may be a mere placeholder.
        if !vm.group.group.is_cloud_provider && !vm.subject.is_one_job {
            findings.extend(vm.files.iter().filter_map(|file| finding(file)));
        }
    }
}

fn finding(file: &FileVisit<'_>) -> Option<Diagnostic> {
    let fault = file.monit().fault.as_ref()?;
    let line = file.text[..fault.offset].matches('\n').count() + 1;
    let message = format!("{} has {} at line {line}", file.title(), fault.cause);
    let help = format!(
        "monit then starts nothing on the VM; see the file with `render --job {} --show {}`",
        file.spec.name, file.template.destination
    );
    Some(
        file.finding_on_line(line, Rule::MonitInvalid, message)
            .with_help(help),
    )
}
