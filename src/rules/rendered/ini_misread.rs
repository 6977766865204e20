//! Values that a supplied job, or a consumer of its link, writes into an ini file so that
//! Kubernetes reads them differently than in the file of the built-in job of the same name.

use crate::bosh::plan::{LinkResolution, Plan};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, JobId, JobRef, Rule};
use crate::render::formats::escape::Syntax;
use crate::render::formats::gcfg;
use crate::render::{self, Task};
use crate::rules::properties::built_in_mismatch::BuiltInJob;
use crate::rules::walk::{FileVisit, OutputRule, ValueVisit, all_values};
use crate::yaml::Node;

pub struct IniMisread;

/// An ini file as the built-in job would write it in place of a supplied one.
struct ExpectedIni<'a> {
    job: &'a JobRef,
    spec: &'static Job,
    given: &'a Node,
    entries: Vec<gcfg::Entry>,
}

impl OutputRule for IniMisread {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let destination = &file.template.destination;
        if Syntax::of(destination) != Syntax::Ini {
            return;
        }
        let own = file.planned.identity.id;
        let mut sources = vec![own];
        for link in file.planned.links.values() {
            if let LinkResolution::Provider { job: Some(job), .. } = link.resolution
                && job.deployment == own.deployment
            {
                sources.push(job);
            }
        }
        for job in sources {
            if let Some(expected) = ExpectedIni::of(file.subject.plan, job, destination) {
                compare(&expected, file, findings);
            }
        }
    }

    /// Stand-ins do no harm here: entries are compared one by one, and only known values count.
    fn visit_unfinished_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        self.visit_file(file, findings);
    }
}

impl<'a> ExpectedIni<'a> {
    fn of(plan: &'a Plan, id: JobId, destination: &String) -> Option<Self> {
        let group = &plan.groups[id.group];
        let supplied = &group.jobs[id.job];
        let BuiltInJob { spec, properties } = BuiltInJob::counterpart_of(supplied)?;
        let planned = supplied.with_properties(properties);
        let mut task = Task::new(plan, group, &planned, spec, vec![group.instances.first()?]);
        task.destinations = Some(std::slice::from_ref(destination));
        let evaluated = render::evaluate_built_in(task);
        let content = evaluated
            .runs()
            .find_map(|run| run.outcome.content.as_ref())?;
        Some(Self {
            job: &supplied.identity,
            spec,
            given: &supplied.given,
            entries: gcfg::read(&String::from_utf8_lossy(content)),
        })
    }
}

fn compare(expected: &ExpectedIni<'_>, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
    for entry in &expected.entries {
        let mut entries = file.ini_entries().iter();
        if let Some(read) = entries.find(|it| it.section == entry.section && it.key == entry.key)
            && let Some(value) = &entry.value
            && read.value != entry.value
            && !is_quoted_by_hand(value, read)
            && let Some(source) = source_of(value, &entry.key, expected)
        {
            findings.push(
                misread(&source, read)
                    .with_related(&file.template.line_span(1), "this template writes it")
                    .in_job(expected.job),
            );
        }
    }
}

/// A user may put quotes into the value as a workaround, which `stray-characters` reports.
fn is_quoted_by_hand(value: &str, read: &gcfg::Entry) -> bool {
    if !value.starts_with('"') || !value.ends_with('"') || read.value.is_none() {
        return false;
    }
    let unquoted = gcfg::read(&format!("k={value}"));
    unquoted.first().is_some_and(|it| it.value == read.value)
}

/// The property whose value is `text`. If there are several, one that ends in the ini `key` wins.
/// Lists are left out: their items repeat a key, and only its first entry is compared.
fn source_of<'a>(text: &str, key: &str, expected: &ExpectedIni<'a>) -> Option<ValueVisit<'a>> {
    let mut sources = all_values(expected.given, Some(expected.spec));
    sources.retain(|value| {
        value.position.is_none()
            && !value.node.is_unknown()
            && value.node.text().as_deref() == Some(text)
    });
    let best = sources.iter().position(|value| value.name.ends_with(key));
    sources.into_iter().nth(best.unwrap_or(0))
}

fn misread(source: &ValueVisit<'_>, read: &gcfg::Entry) -> Diagnostic {
    let name = &source.name;
    let effect = match read.value {
        Some(_) => "reads another value",
        None => "refuses the whole file",
    };
    let message = format!("the release's template writes `{name}` so that Kubernetes {effect}");
    source
        .node
        .finding(Rule::IniMisread, message)
        .with_help(
            "choose a value without quotes, backslashes, `#`, `;`, line breaks and outer blanks, \
             or use the built-in job",
        )
        .with_property(name)
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, with_job};
    use crate::test_support::{Folder, findings};

    /// A supplied `cloud-provider` that writes both values without quotes.
    fn written(user: &str, password: &str) -> Vec<String> {
        let spec = "properties:
  cloud-provider.type: {}
  cloud-provider.vsphere.user: {}
  cloud-provider.vsphere.password: {}
  cloud-provider.vsphere.server: {}";
        let template = "[Global]
user=<%= p('cloud-provider.vsphere.user') %>
password=<%= p('cloud-provider.vsphere.password') %>
";
        let folder = Folder::new();
        let templates = [("config/cloud-provider.ini", template)];
        folder.job("cloud-provider", spec, &templates);
        let vsphere = format!("{{server: vc, user: {user}, password: {password}}}");
        let keys = format!("properties: {{cloud-provider: {{type: vsphere, vsphere: {vsphere}}}}}");
        let manifest = with_job(&keys).replace("name: j", "name: cloud-provider");
        findings(&folder.inputs(&manifest))
    }

    #[test]
    fn a_value_must_read_back_as_it_is_given() {
        assert_eq!(written("admin", "'a;b'"), ["ini-misread:4"]);
        assert_eq!(written("admin", "ab"), NONE);
    }

    #[test]
    fn an_unresolved_value_is_not_judged_and_hides_no_other() {
        assert_eq!(written("admin", "((password))"), NONE);
        assert_eq!(written("((user))", "'a;b'"), ["ini-misread:4"]);
    }
}
