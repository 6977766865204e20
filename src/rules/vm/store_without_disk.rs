//! Jobs that keep data under /var/vcap/store, in a group that has no persistent disk.

use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::manifest::Group;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{BPM_CONFIG, FileVisit, OutputRule, VmVisit};
use crate::yaml::{self, Node};

const STORE: &str = "/var/vcap/store";

pub struct StoreWithoutDisk;

/// A `mkdir` in the store that is not indented, and so is taken to be unconditional.
static MAKES_A_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"(?m)^(?:mkdir|install -d) [^#\n]*/var/vcap/store/\w"));

impl OutputRule for StoreWithoutDisk {
    fn needs_on_vm(&self, file: &FileVisit<'_>) -> bool {
        lacks_a_disk(&file.group.group) && uses_the_store(file)
    }

    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = &vm.group.group;
        if vm.subject.is_one_job || !lacks_a_disk(group) {
            return;
        }
        for files in vm
            .files
            .chunk_by(|a, b| a.planned.identity == b.planned.identity)
        {
            if let Some(file) = files.iter().find(|file| uses_the_store(file)) {
                let message = format!(
                    "job `{}` keeps data under {STORE}, but instance group `{}` has no \
                     persistent disk",
                    file.spec.name, group.name
                );
                let source_text = if file.text.contains(STORE) {
                    STORE
                } else {
                    "persistent_disk"
                };
                let finding = file.finding_on_text(source_text, Rule::StoreWithoutDisk, message);
                findings.push(finding.with_help(
                    "give the group a `persistent_disk_type`, or the data is lost with the VM",
                ));
            }
        }
    }
}

fn lacks_a_disk(group: &Group) -> bool {
    let has_unknown_key = group.node.entries().any(|(key, _)| key.is_unknown());
    !(group.has_disk() || group.is_errand() || group.is_cloud_provider || has_unknown_key)
}

fn uses_the_store(file: &FileVisit<'_>) -> bool {
    if file.template.destination == BPM_CONFIG && file.tree().is_some_and(asks_bpm_for_a_disk) {
        return true;
    }
    if !file.text.contains(STORE) {
        return false;
    }
    let defaults = file
        .spec
        .properties
        .values()
        .filter_map(|property| property.default.as_str());
    let mut paths = file
        .values
        .iter()
        .filter(|value| value.spec.is_some())
        .map(|value| value.text())
        .chain(defaults);
    paths.any(|path| is_in_the_store(path) && has_outside_comments(&file.text, path))
        || (file.is_shell() && MAKES_A_FOLDER.is_match(&file.text))
}

fn asks_bpm_for_a_disk(config: &Node) -> bool {
    let mut processes = config.items_of("processes").iter();
    processes.any(|process| process.get("persistent_disk").and_then(Node::as_bool) == Some(true))
}

/// The mount point itself and glob patterns do not count, since jobs mostly watch or scan those.
fn is_in_the_store(path: &str) -> bool {
    path.strip_prefix("/var/vcap/store/")
        .is_some_and(|rest| !rest.is_empty() && !rest.contains('*'))
}

fn has_outside_comments(text: &str, path: &str) -> bool {
    text.lines()
        .any(|line| line.contains(path) && !line.trim_start().starts_with('#'))
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{SampleJob, on_a_vm};

    fn count(keys: &str, file: (&str, &str)) -> usize {
        let spec = "properties: {dir: {default: /var/vcap/store/a}}";
        on_a_vm(
            "store-without-disk",
            keys,
            &[SampleJob {
                spec,
                files: &[file],
                ..SampleJob::named("a")
            }],
        )
        .len()
    }

    #[test]
    fn data_needs_a_disk() {
        for file in [
            ("conf", "dir = {{ p('dir') }}"),
            ("bin/pre-start", "mkdir -p /var/vcap/store/b"),
            ("config/bpm.yml", "processes: [{persistent_disk: true}]"),
        ] {
            assert_eq!(count("", file), 1);
            assert_eq!(count("persistent_disk: 10", file), 0);
            assert_eq!(count("lifecycle: errand", file), 0);
        }
    }

    #[test]
    fn a_mention_is_no_use() {
        assert_eq!(count("", ("conf", "# {{ p('dir') }}")), 0);
        assert_eq!(
            count(
                "",
                (
                    "bin/x",
                    "if [ -d /var/vcap/store ]; then\n  mkdir /var/vcap/store/b\nfi"
                )
            ),
            0
        );
    }
}
