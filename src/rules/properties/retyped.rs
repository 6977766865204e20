//! Values that arrive as something else than they are written, through the CLI's YAML library or the Director's.

use crate::bosh::manifest::Name;
use crate::bosh::plan::{PlannedJob, properties};
use crate::bosh::release::Engine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::yaml::{Node, Value, psych};

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let deployment = &subject.world.deployment;
    let compiled_for = deployment.releases().flat_map(|release| {
        release
            .get("stemcell")
            .into_iter()
            .chain(release.items_of("exported_from"))
    });
    let versioned = deployment
        .releases()
        .chain(deployment.root.items_of("stemcells"))
        .chain(compiled_for);
    for version in versioned
        .filter_map(|entry| Name::at(entry, "version"))
        .filter(|version| is_respelt(&version.node))
    {
        let arrives = if version.node.origin.is_some() {
            "is read as a number, and loses digits".to_owned()
        } else {
            format!("arrives as `{version}`")
        };
        findings.push(
            version
                .finding(Rule::RetypedValue, format!("this `version` {arrives}"))
                .with_help(how_to_keep(&version.node)),
        );
    }
    let tagged = [&deployment.root]
        .into_iter()
        .chain(&deployment.runtime_configs)
        .chain(deployment.groups.iter().map(|group| &group.node));
    for (key, value) in tagged.flat_map(|owner| owner.entries_of("tags")) {
        findings.extend(retyped(
            value,
            &format!("tag `{}`", key.key_text()),
            &Node::default(),
            Engine::Erb,
        ));
    }
    for (_, planned) in subject.plan.jobs() {
        job_properties(planned, findings);
    }
}

fn job_properties(planned: &PlannedJob, findings: &mut Vec<Diagnostic>) {
    let mut visit = |name: &str, value: &Node, hint: &Node, engine: Engine| {
        scalars(name, value, hint, &mut |path, scalar, hint| {
            findings.extend(
                retyped(scalar, &format!("`{path}`"), hint, engine)
                    .map(|finding| finding.with_property(path).in_job(&planned.identity)),
            );
        });
    };
    let Some(job) = planned.job() else {
        return planned
            .given
            .entries()
            .for_each(|(key, value)| visit(&key.key_text(), value, &Node::default(), Engine::Erb));
    };
    for (name, property) in &job.properties {
        if let Some(value) = properties::given_value(&planned.given, name) {
            visit(
                name,
                &value,
                if property.default.is_null() {
                    &property.example
                } else {
                    &property.default
                },
                job.engine,
            );
        }
    }
}

/// Calls `visit` with the path of each suspect scalar, and with what the spec has in its place.
fn scalars(path: &str, node: &Node, hint: &Node, visit: &mut impl FnMut(&str, &Node, &Node)) {
    for (key, value) in node.entries() {
        let key = key.key_text();
        scalars(
            &format!("{path}.{key}"),
            value,
            hint.get(&key).unwrap_or(&Node::default()),
            visit,
        );
    }
    for item in node.items() {
        scalars(
            path,
            item,
            hint.items().first().unwrap_or(&Node::default()),
            visit,
        );
    }
    if is_respelt(node) || psych::retyped_scalar(node).is_some() {
        visit(path, node, hint);
    }
}

fn is_respelt(node: &Node) -> bool {
    node.spelling()
        .zip(node.text())
        .is_some_and(|(written, read)| {
            !written.eq_ignore_ascii_case(&read) && !written.ends_with("))")
        })
}

/// Where the spec's default or example is a number or a boolean, such a value is what the job wants.
fn retyped(node: &Node, what: &str, hint: &Node, engine: Engine) -> Option<Diagnostic> {
    if let Some(value) = psych::retyped_scalar(node).filter(|_| engine == Engine::Erb) {
        let finding = node.finding(
            Rule::RetypedValue,
            format!(
                "{what} is {} here, but reaches the Director as {}",
                node.kind(),
                Node::from(value).kind()
            ),
        );
        return Some(finding.with_help(
            "the bosh CLI rewrites it without quotes, so choose a value that does not look like another type",
        ));
    }
    let is_expected = matches!(hint.value, Value::Bool(_) | Value::Int(_) | Value::Float(_));
    let message = format!(
        "{what} is read as {}, so it does not arrive as it is written",
        if node.as_bool().is_some() {
            "a boolean"
        } else {
            "a number"
        }
    );
    (is_respelt(node) && !is_expected).then(|| {
        node.finding(Rule::RetypedValue, message)
            .with_help(how_to_keep(node))
    })
}

fn how_to_keep(node: &Node) -> String {
    let place = if node.origin.is_some() {
        " where the variable is set"
    } else {
        ""
    };
    let otherwise = if node.as_bool().is_some() {
        ", or write true or false"
    } else {
        ""
    };
    format!("quote it{place} to keep it as text{otherwise}")
}
