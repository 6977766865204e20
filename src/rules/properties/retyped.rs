//! Values whose type or spelling is changed by the YAML library of the bosh CLI or of the Director,
//! as `1.10` becomes 1.1.

use std::fmt::{self, Display};

use indexmap::IndexMap;

use crate::bosh::Target;
use crate::bosh::manifest::{Deployment, Name};
use crate::bosh::release::Typing;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::rules::Subject;
use crate::rules::walk::{GroupVisit, InputRule, ValueVisit};
use crate::yaml::{Node, Origin, Value, edit, key_name, psych};

#[derive(Default)]
pub struct Retyped;

impl InputRule for Retyped {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let deployment = &subject.plan_input.deployment;
        for entry in versioned_entries(deployment) {
            if let Some(version) = Name::at(entry, "version")
                && let Some(finding) = retyped_version(&version)
            {
                findings.push(finding);
            }
        }
        if deployment.target == Target::CreateEnv {
            return;
        }
        check_tags(&deployment.root, findings);
        for config in &deployment.runtime_configs {
            check_tags(config, findings);
        }
    }

    fn visit_group(&mut self, visit: &GroupVisit<'_>, findings: &mut Vec<Diagnostic>) {
        check_tags(&visit.group.node, findings);
    }

    fn visit_value(
        &mut self,
        _: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
        let what = fmt::from_fn(|f| f.write_str(&key_name::path_phrase(&value.name, value.node)));
        let Some(mut finding) = retyped(value.node, what, value.hint, value.typing) else {
            return;
        };
        if let Some(position) = &value.position {
            finding = finding.about(Topic::Property(position.clone()));
        }
        findings.push(finding.with_property(&value.name));
    }
}

/// The releases, the stemcells, and the stemcells that releases are compiled for.
fn versioned_entries(deployment: &Deployment) -> Vec<&Node> {
    let mut entries: Vec<&Node> = deployment.releases().collect();
    entries.extend(deployment.root.items_of("stemcells"));
    for release in deployment.releases() {
        if let Some(stemcell) = release.get("stemcell") {
            entries.push(stemcell);
        }
        entries.extend(release.items_of("exported_from"));
    }
    entries
}

fn retyped_version(version: &Name) -> Option<Diagnostic> {
    if !changes_spelling(&version.node) {
        return retyped_inside(&version.node, "this `version`");
    }
    let message = if version.node.origin.is_some() {
        "this `version` is read as a number, and loses digits".to_owned()
    } else {
        format!("this `version` arrives as `{version}`")
    };
    Some(
        version
            .finding(Rule::RetypedValue, message)
            .with_help(how_to_keep(&version.node))
            .with_fix(edit::quote(&version.node)),
    )
}

fn check_tags(owner: &Node, findings: &mut Vec<Diagnostic>) {
    let Some(tags) = owner.get("tags") else {
        return;
    };
    for (key, value) in tags.entries() {
        let name = key_name::path_step(key);
        let what = match &tags.origin {
            Some(origin) => format!(
                "a tag of `{}`{}",
                origin.written(),
                key_name::where_set(key)
            ),
            None => format!("tag `{name}`"),
        };
        let Some(mut finding) = retyped(value, what, None, Typing::Psych) else {
            continue;
        };
        // All tags from one variable have the same span, so each needs a topic of its own.
        if let Some(Origin::Whole(filling)) = tags.origin.as_deref() {
            finding = finding.about(Topic::Variable(format!("{}.{name}", filling.name)));
        }
        findings.push(finding);
    }
}

/// `hint` is the spec's default or example. If that is a number or a boolean, the job wants one.
fn retyped(
    node: &Node,
    what: impl Display,
    hint: Option<&Node>,
    typing: Typing,
) -> Option<Diagnostic> {
    if typing == Typing::Psych
        && let Some(received) = psych::retyped_scalar(node)
    {
        let message = format!(
            "{what} is {} here, but reaches the Director as {}",
            node.kind(),
            Node::from(received).kind()
        );
        return Some(node.finding(Rule::RetypedValue, message).with_help(
            "the bosh CLI rewrites it without quotes, \
             so choose a value that does not look like another type",
        ));
    }
    if changes_spelling(node) && !hint.is_some_and(is_number_or_boolean) {
        let kind = match node.value {
            Value::Bool(_) => "a boolean",
            _ => "a number",
        };
        let message = format!("{what} is read as {kind}, so it does not arrive as it is written");
        // `yes` may as well be meant as the boolean that it is.
        let is_text = node.as_bool().is_none() || hint.is_some_and(|hint| hint.as_str().is_some());
        let fix = if is_text { edit::quote(node) } else { None };
        return Some(
            node.finding(Rule::RetypedValue, message)
                .with_help(how_to_keep(node))
                .with_fix(fix),
        );
    }
    retyped_inside(node, what)
}

/// With `id: 0123`, the text `acme-((id))` arrives as `acme-83`.
fn retyped_inside(node: &Node, what: impl Display) -> Option<Diagnostic> {
    let Some(Origin::Text { parts, .. }) = node.origin.as_deref() else {
        return None;
    };
    let mut changed = IndexMap::new();
    for part in parts {
        if changes_spelling(&part.value) {
            changed.insert(&part.name, &part.value);
        }
    }
    if changed.is_empty() || node.is_unknown() {
        return None;
    }
    let message =
        format!("a variable in {what} is read as a number, so it does not arrive as it is written");
    let mut finding = node.finding(Rule::RetypedValue, message);
    if let [only] = Vec::from_iter(changed.values())[..] {
        finding = finding.with_fix(edit::quote(only));
    }
    for (name, value) in changed {
        finding = finding.with_related(&value.span, format!("the value of `{name}`"));
    }
    Some(finding.with_help(how_to_keep(node)))
}

fn is_number_or_boolean(node: &Node) -> bool {
    matches!(node.value, Value::Bool(_) | Value::Int(_) | Value::Float(_))
}

/// Whether the value prints otherwise than it is written, as `010` and `1.10` do.
fn changes_spelling(node: &Node) -> bool {
    if !is_number_or_boolean(node) {
        return false;
    }
    match (node.spelling(), node.text()) {
        (Some(written), Some(read)) => {
            !written.eq_ignore_ascii_case(&read) && !written.ends_with("))")
        }
        _ => false,
    }
}

fn how_to_keep(node: &Node) -> String {
    let mut help = "quote it".to_owned();
    if node.origin.is_some() {
        help += " where the variable is set";
    }
    help += " to keep it as text";
    if node.as_bool().is_some() {
        help += ", or write true or false";
    }
    help
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, in_manifest, with_job, with_vars, without_groups};

    #[test]
    fn a_number_may_be_retyped_inside_a_string() {
        for (manifest, line) in [
            (with_job("release: r, properties: {id: a-((id))}"), 4),
            (
                without_groups("releases: [{name: a, version: 1.((id)).0}]"),
                1,
            ),
            (without_groups("tags: {a: ((id))-((id))}"), 1),
        ] {
            let expected = format!("retyped-value:{line}");
            assert_eq!(with_vars("id: 0123", &manifest), [expected]);
            assert_eq!(with_vars("id: '0123'", &manifest), NONE);
            assert_eq!(with_vars("id: 123", &manifest), NONE);
            assert_eq!(in_manifest(&manifest), NONE);
        }
    }
}
