//! Shell scripts that do not parse, by `bash -n`, which runs nothing.

use std::collections::HashSet;
use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::as_warning;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{FileVisit, OutputRule, VmVisit};

/// Goes after each script when several are checked at once. It is a comment, unless the script has
/// left a quote open, which it then turns into an error.
const SEPARATOR: &str = "\n\n# ' ) ( \" ) ( ` ) (\n}\n";

pub struct ShellSyntax;

/// The scripts that have passed, since most are on many VMs.
#[derive(Default)]
pub struct PassedScripts(Mutex<HashSet<Vec<u8>>>);

impl OutputRule for ShellSyntax {
    fn needs_on_vm(&self, file: &FileVisit<'_>) -> bool {
        file.is_on_second && file.is_shell()
    }

    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if let Err(cause) = check(vm, findings) {
            let message = format!("the syntax of shell scripts is not checked, since {cause}");
            findings
                .push(Diagnostic::without_span(Rule::NotChecked, message).with_unchecked_count(0));
        }
    }
}

/// Starting bash takes longer than parsing a script, so all are first checked together.
fn check(vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) -> io::Result<()> {
    let passed = || {
        vm.subject
            .passed_scripts
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    };
    let mut scripts = vm.files.clone();
    scripts.retain(|file| file.is_shell() && !passed().contains(file.content));
    let together: String = scripts
        .iter()
        .flat_map(|file| ["{ :\n", &file.text, SEPARATOR])
        .collect();
    if scripts.is_empty() || faulty_line(together.as_bytes(), &[])?.is_none() {
        passed().extend(scripts.iter().map(|file| file.content.to_vec()));
        return Ok(());
    }
    if faulty_line(b"a |& b", &[])?.is_some() {
        return Err(io::Error::other("this bash is older than version 4"));
    }
    for file in scripts {
        // A script may turn `extglob` on, which `-n` would not notice. Others break with it.
        match faulty_line(file.content, &[])? {
            Some(line) if faulty_line(file.content, &["-O", "extglob"])?.is_some() => {
                findings.push(finding(file, line))
            }
            _ => _ = passed().insert(file.content.to_vec()),
        }
    }
    Ok(())
}

/// bash's own message is not shown, since it quotes the script.
fn faulty_line(script: &[u8], options: &[&str]) -> io::Result<Option<usize>> {
    // bash reads a pipe one byte at a time. This file has no name, so nobody else can open it.
    let mut input = tempfile::tempfile()?;
    input.write_all(script)?;
    input.rewind()?;
    let output = Command::new("bash")
        // With `-p`, bash takes no startup file, option or function from the environment.
        .args(["-p", "-n"])
        .args(options)
        .env("LC_ALL", "C")
        .env_remove("POSIXLY_CORRECT")
        .stdin(input)
        .stdout(Stdio::null())
        .output()
        .map_err(|cause| io::Error::other(format!("bash cannot run: {cause}")))?;
    if output.status.success() {
        return Ok(None);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    let number = message
        .split("line ")
        .nth(1)
        .and_then(|rest| rest.split(':').next()?.parse().ok());
    Ok(Some(number.unwrap_or(1).max(1)))
}

fn finding(file: &FileVisit<'_>, line: usize) -> Diagnostic {
    let message = format!("{} is not valid shell at line {line}", file.title());
    let help = format!(
        "see the cause with `render --job {} --show {} | bash -n`",
        file.spec.name, file.template.destination
    );
    let finding = file
        .finding_on_line(line, Rule::OutputInvalid, message)
        .with_help(help);
    // A file with no `#!` line may be meant for something else.
    if file.text.starts_with("#!") {
        finding
    } else {
        as_warning(finding)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, SampleJob, on_a_vm};

    fn check(files: &[(&str, &str)]) -> Vec<String> {
        let job = SampleJob {
            spec: "properties: {word: {}}",
            properties: "word: \"it's\"",
            files,
            ..SampleJob::named("a")
        };
        on_a_vm("output-invalid", "instances: 2", &[job])
    }

    #[test]
    fn the_value_that_breaks_a_script_is_blamed_even_if_two_faults_would_cancel() {
        let script = "#!/bin/bash\necho {{ p('word') }}\n";
        let found = check(&[("a", script), ("b", script)]);
        assert_eq!(found.len(), 2);
        assert!(
            found[0].ends_with("at line 2, where `word` is written"),
            "{found:?}"
        );
    }

    #[test]
    fn a_function_name_may_look_like_an_extended_pattern() {
        assert_eq!(
            check(&[("bin/a", "#!/bin/bash\nruns?() {\n  true\n}")]),
            NONE
        );
    }

    #[test]
    fn the_second_instance_is_checked_and_nothing_runs() {
        assert_eq!(
            check(&[("bin/a", "#!/bin/sh\n{% if spec.index == 1 %}fi{% endif %}")]).len(),
            1
        );
        assert_eq!(
            check(&[("bin/a", "#!/bin/bash\nshopt -s extglob\nls !(a)\nexit 1")]),
            NONE
        );
    }
}
