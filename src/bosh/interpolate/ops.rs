//! Ops files: reading their entries and applying them in order.

use super::patch::{self, Misfit, Problem};
use super::pointer::Pointer;
use crate::base::limits;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{self, Node, Value, go};

pub struct Op {
    action: Action,
    path: Pointer,
    /// The place of the path, which also stands for the keys that the op creates.
    span: Span,
    /// The op's own `error:` text.
    error: Option<String>,
}

enum Action {
    Replace(Node),
    Remove,
    Test(Node),
    TestAbsent,
}

/// Reads every entry of an ops file, adding a finding for each malformed one.
pub fn parse(file: &Node, findings: &mut Vec<Diagnostic>) -> Vec<Op> {
    if !file.is_null() && file.as_list().is_none() {
        let message = format!("an ops file is a list, but this is {}", file.kind());
        findings.push(
            file.finding(Rule::OpsInvalid, message)
                .with_help("start each operation with `- type:`"),
        );
    }
    file.items()
        .iter()
        .filter_map(|entry| {
            parse_entry(entry)
                .map_err(|finding| findings.push(finding))
                .ok()
        })
        .collect()
}

fn parse_entry(entry: &Node) -> Result<Op, Diagnostic> {
    let invalid = |node: &Node, message: String| node.finding(Rule::OpsInvalid, message);
    let field = |name: &str| entry.get(name).filter(|value| !value.is_null());
    let text = |name: &str| {
        let node =
            field(name).ok_or_else(|| invalid(entry, format!("this operation has no `{name}`")))?;
        let text = node.spelling().ok_or_else(|| {
            invalid(
                node,
                format!("`{name}` must be a string, not {}", node.kind()),
            )
        })?;
        Ok::<_, Diagnostic>((node, text))
    };
    let (type_node, kind) = text("type")?;
    if !["replace", "remove", "test"].contains(&&*kind) {
        return Err(
            invalid(type_node, format!("unknown operation type `{kind}`"))
                .with_help("use replace, remove or test"),
        );
    }
    let (path_node, written) = text("path")?;
    let path = Pointer::parse(&written)
        .map_err(|why| invalid(path_node, format!("invalid path `{written}`: {why}")))?;
    let absent = field("absent")
        .map(|flag| {
            flag.as_bool().ok_or_else(|| {
                invalid(
                    flag,
                    format!("`absent` must be a boolean, not {}", flag.kind()),
                )
            })
        })
        .transpose()?;
    // go-yaml takes `null` and `~` for an absent field, quoted or not, yet `Null` and `NULL` for a value.
    let value = entry.get("value").filter(|value| {
        !value.is_null()
            || value.span.text().ends_with(['L'])
            || value.span.text().ends_with("Null")
    });
    if let Some(quoted) = value.filter(|value| {
        matches!(value.as_str(), Some("null" | "~")) && !value.span.text().starts_with('!')
    }) {
        return Err(invalid(
            quoted,
            "the bosh CLI cannot read a quoted null as an op's value".to_owned(),
        )
        .with_help("tag it: `!!str null`"));
    }
    let action = match (&*kind, value, absent) {
        ("replace", Some(value), _) if value.height() + path.segments.len() > limits::DEPTH => {
            return Err(yaml::too_deep(&value.span));
        }
        ("replace", Some(value), _) => Action::Replace(if has_float(value) {
            go::rewritten(value)
        } else {
            value.clone()
        }),
        ("remove", Some(_), _) => {
            return Err(invalid(
                entry,
                format!("`remove` of `{written}` takes no `value`"),
            ));
        }
        ("remove", None, _) if path.segments.is_empty() => {
            return Err(invalid(
                path_node,
                "the whole document cannot be removed".to_owned(),
            ));
        }
        ("remove", None, _) => Action::Remove,
        ("test", _, Some(true)) => Action::TestAbsent,
        ("test", value, absent) if value.is_some() || absent.is_some() => {
            Action::Test(value.cloned().unwrap_or_default())
        }
        _ => {
            let finding = invalid(entry, format!("`{kind}` of `{written}` has no `value`"));
            return Err(finding
                .with_help("`value: null` counts as no value; write `value: Null` for a null"));
        }
    };
    let error = field("error")
        .and_then(Node::spelling)
        .map(|text| text.trim().to_owned());
    Ok(Op {
        action,
        path,
        span: path_node.span.clone(),
        error,
    })
}

fn has_float(value: &Node) -> bool {
    let mut found = false;
    value.walk(&mut |node| found |= matches!(node.value, Value::Float(_)));
    found
}

impl Op {
    pub fn apply(&self, document: &mut Node) -> Result<(), Diagnostic> {
        let outcome = match &self.action {
            Action::Replace(value) => {
                patch::replace(document, &self.path, value.clone(), &self.span)
                    .map_err(self.misfit("`replace`"))
            }
            Action::Remove => patch::remove(document, &self.path).map_err(self.misfit("`remove`")),
            Action::Test(expected) => {
                match patch::find(document, &self.path).map_err(self.misfit("`test`")) {
                    Ok(found) if found != *expected => Err(self.test_failed(&format!(
                        "holds {} that is not the expected value",
                        found.kind()
                    ))),
                    other => other.map(drop),
                }
            }
            Action::TestAbsent => match patch::find(document, &self.path) {
                Ok(_) => Err(self.test_failed("exists, and should be absent")),
                Err(Misfit {
                    segment,
                    problem: Problem::NoSuchKey | Problem::NoSuchIndex,
                    ..
                }) if segment + 1 == self.path.segments.len() => Ok(()),
                Err(misfit) => Err(self.misfit("`test`")(misfit)),
            },
        };
        outcome.map_err(|mut finding| {
            if let Some(error) = &self.error {
                finding = finding.with_suffix(&format!(" (the op says: {error})"));
            }
            finding
        })
    }

    fn misfit(&self, subject: &'static str) -> impl FnOnce(Misfit) -> Diagnostic {
        move |misfit| misfit.explain(Rule::OpsFailed, &self.span, subject, &self.path)
    }

    fn test_failed(&self, how: &str) -> Diagnostic {
        Diagnostic::new(
            Rule::OpsFailed,
            &self.span,
            format!(
                "`test` fails: `{}` {how}",
                self.path.prefix(self.path.segments.len())
            ),
        )
    }
}
