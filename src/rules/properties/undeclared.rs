//! Properties that are set and reach no job: undeclared, dotted, or hidden by a job's own `properties`.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;

use crate::bosh::plan::{self, PlannedJob, properties};
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::yaml::Node;

/// The parts of a generated credential, which come along whether or not a job wants them all.
const CREDENTIAL_PARTS: [&str; 6] = [
    "ca",
    "certificate",
    "private_key",
    "public_key",
    "public_key_fingerprint",
    "password_hash",
];

/// A key in a file. Jobs share one through an alias, or through a group's or the manifest's properties.
type KeyId<'a> = ((Option<&'a str>, u32), Option<&'a str>);

fn id(key: &Node) -> KeyId<'_> {
    (key.span.key(), key.as_str())
}

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let deployment = &subject.world.deployment;
    let mut survey = Survey::default();
    for (group, planned) in subject.plan.jobs() {
        let outer: Vec<&Node> = match planned.addon {
            Some(position) => deployment.addons[position]
                .node
                .get("properties")
                .into_iter()
                .collect(),
            None => [&group.group.node, &deployment.root]
                .iter()
                .filter_map(|node| node.get("properties"))
                .collect(),
        };
        let own = planned.entry.node.get("properties");
        let Some(job) = planned.job() else {
            own.into_iter()
                .chain(outer)
                .for_each(|map| survey.accept(map));
            continue;
        };
        let declared = Declared::of(planned, job);
        own.into_iter()
            .for_each(|map| survey.visit(map, "", &declared, false));
        for map in outer {
            survey.visit(map, "", &declared, true);
            findings.extend(
                own.into_iter()
                    .flat_map(|own| hidden(planned, job, own, map)),
            );
        }
    }
    findings.extend(
        survey
            .strays
            .into_iter()
            .filter(|(key, _)| !survey.wanted.contains(key))
            .map(|(_, finding)| finding),
    );
}

struct Declared<'a> {
    planned: &'a PlannedJob,
    /// The names that the spec declares or a link lists.
    names: BTreeSet<String>,
    /// Those that the spec lists under `renamed_from`, which have their own rule.
    former: BTreeSet<String>,
}

impl<'a> Declared<'a> {
    fn of(planned: &'a PlannedJob, job: &Job) -> Self {
        let linked = plan::provided_links(planned, job)
            .into_iter()
            .flat_map(|link| link.properties)
            .map(|name| name.key_text().into_owned());
        let former = job
            .properties
            .values()
            .flat_map(|property| property.renamed_from.iter().cloned())
            .collect();
        Self {
            planned,
            names: job.properties.keys().cloned().chain(linked).collect(),
            former,
        }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name) || self.former.contains(name)
    }

    fn has_below(&self, name: &str) -> bool {
        let prefix = format!("{name}.");
        [&self.names, &self.former].iter().any(|names| {
            names
                .range(prefix.clone()..)
                .next()
                .is_some_and(|next| next.starts_with(&prefix))
        })
    }

    /// A sibling with a like name, or else the same name at another level.
    fn meant(&self, prefix: &str, key: &str) -> Option<String> {
        let siblings = self
            .names
            .iter()
            .filter_map(|name| name.strip_prefix(prefix)?.split('.').next());
        let sibling = wording::nearest(key, siblings).map(|sibling| format!("{prefix}{sibling}"));
        sibling.or_else(|| {
            self.names
                .iter()
                .find(|name| name.rsplit('.').next() == Some(key))
                .cloned()
        })
    }
}

#[derive(Default)]
struct Survey<'a> {
    /// The keys that some job takes, or might.
    wanted: HashSet<KeyId<'a>>,
    strays: IndexMap<KeyId<'a>, Diagnostic>,
}

impl<'a> Survey<'a> {
    fn accept(&mut self, map: &'a Node) {
        for (key, value) in map.entries() {
            self.wanted.insert(id(key));
            self.accept(value);
        }
    }

    fn visit(&mut self, map: &'a Node, prefix: &str, declared: &Declared<'_>, is_shared: bool) {
        for (key, value) in map.entries().filter(|(key, _)| !key.is_unknown()) {
            let step = key.key_text();
            let name = format!("{prefix}{step}");
            let (is_leaf, is_parent) = (declared.has(&name), declared.has_below(&name));
            if (is_leaf || is_parent) && !step.contains('.') {
                self.wanted.insert(id(key));
                if is_leaf {
                    self.accept(value)
                } else {
                    self.visit(value, &format!("{name}."), declared, is_shared)
                }
            } else if key.origin.is_none() || !CREDENTIAL_PARTS.contains(&&*step) {
                let finding = if is_leaf || is_parent {
                    dotted(key, &name)
                } else {
                    undeclared(key, prefix, declared, is_shared)
                };
                let known = self
                    .strays
                    .entry(id(key))
                    .or_insert_with(|| finding.clone());
                if finding.kind() == Rule::DottedKey
                    || finding
                        .help()
                        .is_some_and(|help| help.starts_with("did you"))
                {
                    let earlier = std::mem::replace(known, finding);
                    *known = earlier
                        .jobs()
                        .iter()
                        .fold(known.clone(), Diagnostic::in_job);
                }
                *known = known.clone().in_job(&declared.planned.identity);
            }
        }
    }
}

/// In `{password: a,b}` the `b` is a key without a colon, and the rest of a secret.
fn is_fragment(key: &Node) -> bool {
    key.origin.is_none()
        && key.span.text().trim_matches(['"', '\'']) == key.key_text()
        && key.span.source().is_some_and(|source| {
            !source.text[key.span.range().end..]
                .trim_start()
                .starts_with(':')
        })
}

/// `name` in backticks, unless the key may be a part of a value.
pub fn quoted_key(key: &Node, name: &str) -> String {
    if is_fragment(key) {
        "this key, which has no value,".to_owned()
    } else {
        format!("`{name}`")
    }
}

fn dotted(key: &Node, name: &str) -> Diagnostic {
    let finding = key.finding(
        Rule::DottedKey,
        format!(
            "the key `{}` sets nothing, since a dot in a manifest is not a path",
            key.key_text()
        ),
    );
    finding
        .with_help(format!(
            "nest it: `{}: ...{}`",
            key.key_text().replace('.', ": {"),
            "}".repeat(key.key_text().matches('.').count())
        ))
        .with_property(name)
}

fn undeclared(key: &Node, prefix: &str, declared: &Declared<'_>, is_shared: bool) -> Diagnostic {
    let (job, name) = (
        &declared.planned.entry.name,
        format!("{prefix}{}", key.key_text()),
    );
    let whose = if is_shared {
        "any job that it is offered to".to_owned()
    } else {
        format!("job `{job}`")
    };
    let finding = key.finding(
        Rule::UnknownProperty,
        format!(
            "{} is not a property of {whose}, and is ignored",
            quoted_key(key, &name)
        ),
    );
    if is_fragment(key) {
        return finding
            .with_help("quote a value that holds a comma, and put a blank after a key's colon");
    }
    let meant = declared.meant(prefix, &key.key_text());
    finding
        .with_help(meant.map_or_else(
            || format!("remove it; `jobsmith explain {job}` lists the properties"),
            |meant| format!("did you mean `{meant}`?"),
        ))
        .with_property(name)
}

fn hidden(planned: &PlannedJob, job: &Job, own: &Node, outer: &Node) -> Vec<Diagnostic> {
    let is_lost = |name: &&String| {
        matches!(properties::lookup(own, name), properties::Lookup::Absent)
            && properties::given_value(outer, name).is_some()
    };
    let finding = |name: &String| {
        let message = format!(
            "`{name}` does not reach job `{}`, whose own `properties` hide all outer ones",
            job.name
        );
        let finding = properties::key_of(outer, name)?.finding(Rule::HiddenProperty, message);
        let (own_key, _) = planned.entry.node.entry("properties")?;
        Some(
            finding
                .with_related(&own_key.span, "the job's own")
                .with_help("set it there too")
                .with_property(name)
                .in_job(&planned.identity),
        )
    };
    job.properties
        .keys()
        .filter(is_lost)
        .filter_map(finding)
        .collect()
}
