//! Two jobs of one group that listen on one port, going by their specs' names and descriptions.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::words::Words;
use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{OutputRule, VmVisit};
use crate::yaml::{self, Node};

/// Descriptions of a port that the job itself listens on. "is listening" and "listens" are left
/// out, since they describe another server just as often.
static LISTENS: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(
        r"(?i)\b(?:to|will|should) (?:listen|bind)\b|^(?:the )?(?:listen|listening|bind) port",
    )
});

pub struct PortConflict;

struct Listener<'a> {
    planned: &'a PlannedJob,
    name: &'a str,
    value: Node,
    port: u16,
    is_udp: bool,
}

impl OutputRule for PortConflict {
    fn visit_vm(&self, vm: &VmVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // The instances of a group have the same properties.
        if !vm.is_first || vm.group.group.is_errand() {
            return;
        }
        let mut all = Vec::new();
        for planned in &vm.group.jobs {
            if let Some(job) = planned.job() {
                all.extend(listeners(planned, job));
            }
        }
        for (position, second) in all.iter().enumerate() {
            if let Some(first) = all[..position]
                .iter()
                .find(|first| first.clashes_with(second, vm))
            {
                findings.push(conflict(first, second));
            }
        }
    }
}

fn listeners<'a>(planned: &'a PlannedJob, job: &'a Job) -> Vec<Listener<'a>> {
    let mut listeners = Vec::new();
    for (name, property) in &job.properties {
        // A cheap test first, which both `port` and `Port` pass.
        if !name.ends_with("ort") {
            continue;
        }
        let words = Words::of(name);
        if words.ends_in(&["port"])
            && (words.has(&["listen", "bind"]) || LISTENS.is_match(&property.description))
            && let Some(value) = properties::given_value(&planned.properties, name)
            && let Ok(port @ 1..) = value.key_text().parse()
        {
            let is_udp = words.has(&["udp"]) || Words::of(&property.description).has(&["udp"]);
            listeners.push(Listener {
                planned,
                name,
                value,
                port,
                is_udp,
            });
        }
    }
    listeners
}

impl Listener<'_> {
    fn clashes_with(&self, other: &Self, vm: &VmVisit<'_>) -> bool {
        let has_other_address =
            matches!([self, other].map(Self::address), [Some(own), Some(theirs)] if own != theirs);
        self.port == other.port
            && self.is_udp == other.is_udp
            && self.planned.identity != other.planned.identity
            && !has_other_address
            && !self.is_copy_of(other)
            && !other.is_copy_of(self)
            && [self, other].iter().all(|listener| listener.is_written(vm))
    }

    /// A client often declares its server's property, under the server's name.
    fn is_copy_of(&self, other: &Self) -> bool {
        let server = Words::of(other.planned.entry.name.as_str()).without(&[]);
        let own = Words::of(self.planned.entry.name.as_str()).without(&[]);
        let name = Words::of(self.name).without(&[]);
        (self.name == other.name
            && self.name.contains('.')
            && self.planned.entry.release == other.planned.entry.release)
            || (name.starts_with(&server) && !name.starts_with(&own))
    }

    /// The address that goes with the port: `listen_address` for `listen_port`. None if it is unset
    /// or means all addresses.
    fn address(&self) -> Option<Node> {
        let stem = self.name.strip_suffix("port")?;
        let mut names = ["address", "addr", "ip", "host"]
            .iter()
            .map(|word| format!("{stem}{word}"));
        let address =
            names.find_map(|name| properties::given_value(&self.planned.properties, &name))?;
        (!matches!(address.as_str(), Some("" | "0.0.0.0" | "::"))).then_some(address)
    }

    /// Whether a file of the job has the port. The port of a feature that is switched off is in
    /// none.
    fn is_written(&self, vm: &VmVisit<'_>) -> bool {
        let port = self.port.to_string();
        let mut own = vm
            .files
            .iter()
            .filter(|file| file.planned.identity == self.planned.identity);
        own.any(|file| {
            file.text.contains(&port)
                && file
                    .text
                    .split(|c: char| !c.is_ascii_digit())
                    .any(|number| number == port)
        })
    }

    /// Where to point: the port in the manifest, or the job's name if the port is a default.
    fn place(&self) -> &Node {
        match properties::given_value(&self.planned.given, self.name) {
            Some(_) => &self.value,
            None => &self.planned.entry.name.node,
        }
    }
}

fn conflict(first: &Listener<'_>, second: &Listener<'_>) -> Diagnostic {
    let is_set = properties::given_value(&second.planned.given, second.name).is_some()
        || properties::given_value(&first.planned.given, first.name).is_none();
    let (blamed, other) = if is_set {
        (second, first)
    } else {
        (first, second)
    };
    let message = format!(
        "`{}` of job `{}` is the same port as `{}` of job `{}`, and only one can listen on it",
        blamed.name, blamed.planned.entry.name, other.name, other.planned.entry.name
    );
    blamed
        .place()
        .finding(Rule::PortConflict, message)
        .with_related(&other.place().span, "the other")
        .with_help("give one of them another port")
        .with_property(blamed.name)
        .in_job(&blamed.planned.identity)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{SampleJob, on_a_vm};

    const SERVER: SampleJob<'_> = SampleJob {
        name: "a",
        spec: "properties: {port: {default: 80, description: The port to listen on}, address: {}}",
        monit: "",
        files: &[("conf", "listen {{ p('port') }}")],
        properties: "address: 127.0.0.1",
    };

    fn count(other: SampleJob<'_>) -> usize {
        on_a_vm(
            "port-conflict",
            "",
            &[SERVER, SampleJob { name: "b", ..other }],
        )
        .len()
    }

    #[test]
    fn two_listeners_on_one_port_need_two_addresses() {
        assert_eq!(count(SERVER), 1);
        assert_eq!(
            count(SampleJob {
                properties: "address: 0.0.0.0",
                ..SERVER
            }),
            1
        );
        assert_eq!(
            count(SampleJob {
                properties: "address: 127.0.0.2",
                ..SERVER
            }),
            0
        );
    }

    #[test]
    fn a_client_or_an_unused_port_is_no_listener() {
        let spec = &SERVER
            .spec
            .replace("to listen on", "on which the server is listening");
        assert_eq!(count(SampleJob { spec, ..SERVER }), 0);
        assert_eq!(
            count(SampleJob {
                files: &[("conf", "size 8080")],
                ..SERVER
            }),
            0
        );
    }
}
