//! A `cloud_provider` without exactly one CPI, or with a key or certificate that cannot be read.

use crate::bosh::manifest::Group;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::manifest::missing_key::NamedMap;
use crate::rules::walk::{GroupVisit, InputRule};
use crate::yaml::Node;

const CPI: &str = "bin/cpi";
const KEY_MARKERS: [&str; 2] = [
    "-----BEGIN RSA PRIVATE KEY-----",
    "-----BEGIN OPENSSH PRIVATE KEY-----",
];

#[derive(Default)]
pub struct CloudProvider;

impl InputRule for CloudProvider {
    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let group = visit.group;
        if !group.is_cloud_provider || group.node.as_map().is_none() {
            return;
        }
        findings.extend(missing_job(group));
        findings.extend(cpi_count(group, visit.jobs));
        findings.extend(unreadable_ca(&group.node));
        findings.extend(unreadable_key(&group.node));
    }
}

fn missing_job(group: &Group) -> Option<Diagnostic> {
    let has_list = group
        .node
        .get_non_null("templates")
        .is_some_and(|list| list.as_list() != Some(&[]));
    if has_list || group.node.get_non_null("template").is_some() {
        return None;
    }
    let named = NamedMap {
        map: &group.node,
        what: "`cloud_provider`",
        path: &group.ops_path,
    };
    Some(named.missing_key("template", &["templates"]))
}

fn cpi_count(group: &Group, jobs: &[PlannedJob]) -> Option<Diagnostic> {
    let mut cpis = Vec::new();
    for planned in jobs {
        if planned
            .job()?
            .templates
            .iter()
            .any(|template| template.destination == CPI)
        {
            cpis.push(&planned.entry.name);
        }
    }
    let (place, count) = match cpis[..] {
        [] if group.unknowns().is_empty() => (&jobs.first()?.entry.name, "no job"),
        [_, second, ..] => (second, "more than one job"),
        _ => return None,
    };
    let message = format!("{count} of `cloud_provider` renders {CPI}");
    Some(
        place
            .finding(Rule::InvalidValue, message)
            .with_help("list the CPI's job, and only one"),
    )
}

fn is_pem(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("-----END ")) && pem::parse(text).is_ok()
}

fn unreadable_ca(provider: &Node) -> Option<Diagnostic> {
    let ca = provider.get("cert")?.get("ca")?;
    let text = ca.as_str()?;
    if text.is_empty() || is_pem(text) {
        return None;
    }
    let finding = ca.finding(
        Rule::InvalidValue,
        "`cert.ca` of `cloud_provider` is not in PEM form",
    );
    Some(finding.with_help("give the certificate itself, with its line breaks"))
}

/// create-env takes text that does not start with `----` as the path of a key file.
fn unreadable_key(provider: &Node) -> Option<Diagnostic> {
    let key = provider.get("ssh_tunnel")?.get("private_key")?;
    let text = key.as_str()?;
    if !text.starts_with("----")
        || (KEY_MARKERS.iter().any(|marker| text.starts_with(marker)) && is_pem(text))
    {
        return None;
    }
    let finding = key.finding(
        Rule::InvalidValue,
        "create-env cannot read `ssh_tunnel.private_key`",
    );
    Some(finding.with_help("give an RSA or OpenSSH key in PEM form, or the path of its file"))
}
