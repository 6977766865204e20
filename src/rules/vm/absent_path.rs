//! Programs and values with a path into a job or a package that the group lacks.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::plan::PlannedGroup;
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{BPM_CONFIG, FileVisit, OutputRule, VmVisit};
use crate::yaml::{self, Node};

pub struct AbsentPath;

static PATH: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"^/var/vcap/(?:jobs|packages)/[\w.+-]+(?:/\S*)?$"));

static FOLDER: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"/var/vcap/(?:jobs|packages)/[A-Za-z0-9_.+-]+"));

/// A line that runs a program whatever happens: it is not indented, and has no fallback.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(
        r#"(?m)^(?:(?:exec|source|\.) +)?"?(/var/vcap/(?:jobs|packages)/[\w./+-]+)"?(?: [^|\n]*)?$"#,
    )
});

/// The scripts that the agent runs on every deploy, or for an errand.
const HOOKS: [&str; 4] = [
    "bin/pre-start",
    "bin/post-start",
    "bin/post-deploy",
    "bin/run",
];

impl OutputRule for AbsentPath {
    fn needs_on_vm(&self, file: &FileVisit<'_>) -> bool {
        let mut folders = FOLDER.find_iter(&file.text).peekable();
        folders.peek().is_some()
            && Installed::on(file.subject, file.group).is_some_and(|installed| {
                folders.any(|folder| installed.missing_for(folder.as_str()).is_some())
            })
    }

    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let Some(installed) = Installed::on(vm.subject, vm.group) else {
            return;
        };
        let mut programs = Vec::new();
        for &file in &vm.files {
            programs.extend(programs_of(file).into_iter().map(|path| (file, path)));
        }
        let mut in_scripts = Vec::new();
        for &file in vm.files.iter().filter(|file| is_run(file, &programs)) {
            in_scripts.extend(commands_of(file).map(|path| (file, path)));
        }
        // Each missing job or package is reported once. Without bpm, every job would report it.
        let mut reported = HashSet::new();
        for (file, path) in programs.into_iter().chain(in_scripts) {
            if installed
                .missing_for(path)
                .is_none_or(|missing| reported.insert(missing))
            {
                findings.extend(installed.check_program(file, path));
            }
        }
        for files in vm
            .files
            .chunk_by(|a, b| a.planned.identity == b.planned.identity)
        {
            for value in files[0].values.iter().filter(|value| value.spec.is_some()) {
                if let Some((kind, name)) = installed.missing_for(value.text())
                    && let Some(file) = files.iter().find(|file| file.text.contains(value.text()))
                {
                    let message = format!(
                        "{} leads into the {kind} {}, which is not on the VM",
                        value.phrase(),
                        file.shown(name)
                    );
                    findings.push(
                        file.finding_at_value(value, Rule::AbsentPath, message)
                            .with_help(remedy(kind)),
                    );
                }
            }
        }
    }
}

/// The programs that this file tells monit or bpm to run.
fn programs_of<'a>(file: &'a FileVisit<'a>) -> Vec<&'a str> {
    let mut programs = Vec::new();
    for service in file.services() {
        let commands = service.other_commands.iter().chain([&service.start]);
        programs.extend(commands.filter_map(|words| Some(words.first()?.as_str())));
    }
    let mut templates = file.spec.templates.iter();
    if file.template.destination == BPM_CONFIG
        && let Some(config) = file.tree()
        && templates.any(|template| template.mentions("bin/bpm"))
    {
        for process in config.items_of("processes") {
            let hooks = process.get("hooks");
            let pre_start = hooks.and_then(|hooks| hooks.get("pre_start"));
            programs.extend(process.get("executable").and_then(Node::as_str));
            programs.extend(pre_start.and_then(Node::as_str));
        }
    }
    programs
}

fn is_run(file: &FileVisit<'_>, programs: &[(&FileVisit<'_>, &str)]) -> bool {
    let destination = file.template.destination.as_str();
    let path = format!("/var/vcap/jobs/{}/{destination}", file.spec.name);
    // A spec with no `packages` key is only a draft, so its scripts are not checked.
    file.spec.spec.get("packages").is_some()
        && file.is_shell()
        && (HOOKS.contains(&destination) || programs.iter().any(|(_, program)| *program == path))
}

/// The programs that a script surely runs: those before its first `exit`, here-document, or block
/// whose body is not indented.
fn commands_of<'a>(file: &'a FileVisit<'a>) -> impl Iterator<Item = &'a str> {
    static BLOCK: LazyLock<Regex> =
        LazyLock::new(|| yaml::pattern(r"(?m)\bexit\b|<<|(?:then|do|\{|\\)\n\S"));
    let end = BLOCK
        .find(&file.text)
        .map_or(file.text.len(), |found| found.start());
    COMMAND
        .captures_iter(&file.text[..end])
        .filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The jobs and packages on the VMs of a group.
struct Installed<'a> {
    jobs: Vec<&'a Job>,
    packages: HashSet<&'a str>,
}

impl<'a> Installed<'a> {
    /// None unless the specs of all the group's jobs are known.
    fn on(subject: &Subject<'_>, group: &'a PlannedGroup) -> Option<Self> {
        if subject.is_one_job || !group.unknowns.is_empty() || group.group.is_cloud_provider {
            return None;
        }
        let mut installed = Self {
            jobs: Vec::new(),
            packages: HashSet::new(),
        };
        for planned in &group.jobs {
            let job = planned.job()?;
            installed.jobs.push(job);
            let packages = job.spec.items_of("packages").iter();
            installed.packages.extend(packages.filter_map(Node::as_str));
        }
        Some(installed)
    }

    /// The job or package that the path leads into, if the VM lacks it, such as `("package",
    /// "ruby")`.
    fn missing_for<'p>(&self, path: &'p str) -> Option<(&'static str, &'p str)> {
        let (kind, rest) = path.strip_prefix("/var/vcap/")?.split_once('/')?;
        let name = rest.split('/').next()?;
        let kind = match kind {
            "jobs" if !self.jobs.iter().any(|job| job.name == name) => "job",
            "packages" if !self.packages.contains(name) => "package",
            _ => return None,
        };
        (PATH.is_match(path) && !super::is_usually_an_addon(name)).then_some((kind, name))
    }

    fn check_program(&self, file: &FileVisit<'_>, path: &str) -> Option<Diagnostic> {
        if let Some((kind, name)) = self.missing_for(path) {
            let message = format!(
                "{} runs a program of the {kind} {}, which is not on the VM",
                file.title(),
                file.shown(name)
            );
            return Some(
                file.finding_on_text(&format!("/{kind}s/{name}"), Rule::AbsentPath, message)
                    .with_help(remedy(kind)),
            );
        }
        if file.is_shell() {
            return None;
        }
        let (name, destination) = path.strip_prefix("/var/vcap/jobs/")?.split_once('/')?;
        let job = self.jobs.iter().find(|job| job.name == name)?;
        let exists = job
            .templates
            .iter()
            .any(|template| template.destination == destination);
        let why = match (exists, destination.starts_with("bin/")) {
            (true, false) => "but only a file below bin/ can be run",
            (false, true) => "which that job does not have",
            _ => return None,
        };
        let message = format!(
            "{} runs {} of job `{}`, {why}",
            file.title(),
            file.shown(destination),
            job.name
        );
        Some(
            file.finding_on_text(destination, Rule::AbsentPath, message)
                .with_help("compare the path with the `templates` of the job's spec"),
        )
    }
}

fn remedy(kind: &str) -> &'static str {
    match kind {
        "job" => "add the job to the group, or pass the runtime config that adds it",
        _ => "add a job that has it under `packages`, or correct the path",
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, SampleJob, on_a_vm};

    const OTHER: SampleJob<'_> = SampleJob {
        name: "b",
        spec: "packages: [ruby]",
        monit: "",
        files: &[("bin/ctl", ""), ("ctl", "")],
        properties: "",
    };

    fn check(job: SampleJob<'_>) -> String {
        on_a_vm("absent-path", "", &[SampleJob { name: "a", ..job }, OTHER]).concat()
    }

    fn started(path: &str) -> String {
        let monit = &format!("check process a start program \"/var/vcap/{path} start\"");
        check(SampleJob {
            monit,
            ..SampleJob::default()
        })
    }

    #[test]
    fn a_program_must_be_on_the_vm() {
        for path in [
            "jobs/b/bin/ctl",
            "packages/ruby/bin/ruby",
            "jobs/b/packages/ruby/x",
            "jobs/bosh-dns/bin/wait",
        ] {
            assert_eq!(started(path), "");
        }
        assert!(started("packages/go/bin/go").contains("the package `go`"));
        assert!(started("jobs/b/ctl").contains("only a file below bin/"));
        assert!(started("jobs/b/bin/clt").contains("does not have"));
    }

    #[test]
    fn a_script_counts_only_where_it_surely_runs_the_program() {
        for (script, is_found) in [
            ("exec /var/vcap/packages/go/bin/go run", true),
            ("if true; then\n  /var/vcap/packages/go/bin/go\nfi", false),
            ("if true; then\n/var/vcap/packages/go/bin/go\nfi", false),
            ("/var/vcap/packages/go/bin/go || true", false),
            ("export PATH=/var/vcap/packages/go/bin:$PATH", false),
        ] {
            let files = &[("bin/pre-start", script)];
            assert_eq!(
                !check(SampleJob {
                    spec: "packages: []",
                    files,
                    ..SampleJob::default()
                })
                .is_empty(),
                is_found,
                "{script}"
            );
        }
    }

    #[test]
    fn a_value_counts_if_a_file_holds_it() {
        let job = SampleJob {
            spec: "properties: {dir: {}}",
            properties: "dir: /var/vcap/packages/((secret))/x",
            ..SampleJob::named("a")
        };
        assert_eq!(on_a_vm("absent-path", "", &[job]), NONE);
        let files = &[("conf", "{{ p('dir') }}")];
        assert_eq!(
            check(SampleJob { files, ..job }),
            "`dir` leads into the package `***`, which is not on the VM"
        );
    }
}
