//! Ops files: reading their entries and applying them in order.

use std::borrow::Cow;

use super::log::OpsLog;
use super::names::NameIndexes;
use super::patch;
use super::path_error::{PathError, PathProblem};
use super::pointer::Pointer;
use crate::base::limits;
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule};
use crate::yaml::{self, Node, Value, go};

pub struct Op {
    action: Action,
    path: Pointer,
    /// The span of the path. The keys that the op creates get this span too.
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
        findings.push(invalid(file, message).with_help("start each operation with `- type:`"));
    }
    let mut ops = Vec::new();
    for entry in file.items() {
        match parse_entry(entry) {
            Ok(op) => ops.push(op),
            Err(finding) => findings.push(finding),
        }
    }
    ops
}

fn parse_entry(entry: &Node) -> Result<Op, Diagnostic> {
    let kind = required_text(entry, "type")?;
    if !["replace", "remove", "test"].contains(&&*kind.text) {
        let message = format!("unknown operation type `{}`", kind.text);
        return Err(invalid(kind.node, message).with_help("use replace, remove or test"));
    }
    let written = required_text(entry, "path")?;
    let path = Pointer::parse(&written.text).map_err(|why| {
        let message = format!("invalid path `{}`: {why}", written.text);
        invalid(written.node, message)
    })?;
    let absent = absent_flag(entry)?;
    let action = match (&*kind.text, value_of(entry)?, absent) {
        ("replace", Some(value), _) => Action::Replace(replacement(value, &path)?),
        ("remove", Some(_), _) => {
            let message = format!("`remove` of `{}` takes no `value`", written.text);
            return Err(invalid(entry, message));
        }
        ("remove", None, _) if path.segments.is_empty() => {
            let message = "the whole document cannot be removed";
            return Err(invalid(written.node, message));
        }
        ("remove", None, _) => Action::Remove,
        ("test", _, Some(true)) => Action::TestAbsent,
        ("test", Some(value), _) => Action::Test(value.clone()),
        ("test", None, Some(false)) => Action::Test(Node::default()),
        _ => {
            let message = format!("`{}` of `{}` has no `value`", kind.text, written.text);
            return Err(invalid(entry, message)
                .with_help("`value: null` counts as no value; write `value: Null` for a null"));
        }
    };
    let error = entry.get_non_null("error").and_then(Node::spelling);
    Ok(Op {
        action,
        path,
        span: written.node.span.clone(),
        error: error.map(|text| text.trim().to_owned()),
    })
}

fn invalid(node: &Node, message: impl Into<String>) -> Diagnostic {
    node.finding(Rule::OpsInvalid, message)
}

struct TextField<'a> {
    node: &'a Node,
    text: Cow<'a, str>,
}

fn required_text<'a>(entry: &'a Node, name: &str) -> Result<TextField<'a>, Diagnostic> {
    let Some(node) = entry.get_non_null(name) else {
        return Err(invalid(entry, format!("this operation has no `{name}`")));
    };
    let Some(text) = node.spelling() else {
        let message = format!("`{name}` must be a string, not {}", node.kind());
        return Err(invalid(node, message));
    };
    Ok(TextField { node, text })
}

fn absent_flag(entry: &Node) -> Result<Option<bool>, Diagnostic> {
    let Some(flag) = entry.get_non_null("absent") else {
        return Ok(None);
    };
    if flag.as_bool().is_none() {
        let message = format!("`absent` must be a boolean, not {}", flag.kind());
        return Err(invalid(flag, message));
    }
    Ok(flag.as_bool())
}

/// go-yaml takes `null` and `~` for an absent field, quoted or not, yet `Null` and `NULL` for a
/// value.
fn value_of(entry: &Node) -> Result<Option<&Node>, Diagnostic> {
    let Some(value) = entry.get("value") else {
        return Ok(None);
    };
    let written = value.span.text();
    if value.is_null() && !written.ends_with('L') && !written.ends_with("Null") {
        return Ok(None);
    }
    if matches!(value.as_str(), Some("null" | "~")) && !written.starts_with('!') {
        let message = "the bosh CLI cannot read a quoted null as an op's value";
        return Err(invalid(value, message).with_help("tag it: `!!str null`"));
    }
    Ok(Some(value))
}

/// go-patch copies a value by writing and reading it, which changes nothing but floats.
fn replacement(value: &Node, path: &Pointer) -> Result<Node, Diagnostic> {
    if value.height() + path.segments.len() > limits::DEPTH {
        return Err(yaml::too_deep(&value.span));
    }
    if has_float(value) {
        return Ok(go::round_tripped(value));
    }
    Ok(value.clone())
}

fn has_float(value: &Node) -> bool {
    let mut found = false;
    value.walk(&mut |node| found |= matches!(node.value, Value::Float(_)));
    found
}

impl Op {
    pub fn apply(
        &self,
        document: &mut Node,
        log: &mut OpsLog,
        indexes: &mut NameIndexes,
    ) -> Result<(), Diagnostic> {
        let Err(finding) = self.run(document, log, indexes) else {
            return Ok(());
        };
        match &self.error {
            Some(error) => Err(finding.with_suffix(&format!(" (the op says: {error})"))),
            None => Err(finding),
        }
    }

    fn run(
        &self,
        document: &mut Node,
        log: &mut OpsLog,
        indexes: &mut NameIndexes,
    ) -> Result<(), Diagnostic> {
        let change = match &self.action {
            Action::Replace(value) => {
                patch::replace(document, &self.path, value, &self.span, indexes)
                    .map(Some)
                    .map_err(|error| self.failed("`replace`", &error))?
            }
            Action::Remove => patch::remove(document, &self.path, &self.span, indexes)
                .map_err(|error| self.failed("`remove`", &error))?,
            Action::Test(expected) => return self.test(document, expected),
            Action::TestAbsent => return self.test_absent(document),
        };
        if let Some(change) = change {
            log.record(change);
        }
        Ok(())
    }

    fn test(&self, document: &Node, expected: &Node) -> Result<(), Diagnostic> {
        let found =
            patch::find(document, &self.path).map_err(|error| self.failed("`test`", &error))?;
        if found != *expected {
            let how = format!("holds {} that is not the expected value", found.kind());
            return Err(self.test_failed(&how));
        }
        Ok(())
    }

    fn test_absent(&self, document: &Node) -> Result<(), Diagnostic> {
        let Err(error) = patch::find(document, &self.path) else {
            return Err(self.test_failed("exists, and should be absent"));
        };
        let is_missing = matches!(
            error.problem,
            PathProblem::NoSuchKey | PathProblem::NoSuchIndex
        );
        if is_missing && error.segment + 1 == self.path.segments.len() {
            return Ok(());
        }
        Err(self.failed("`test`", &error))
    }

    fn failed(&self, subject: &str, error: &PathError) -> Diagnostic {
        error.explain(Rule::OpsFailed, &self.span, subject, &self.path)
    }

    fn test_failed(&self, how: &str) -> Diagnostic {
        let path = self.path.prefix(self.path.segments.len());
        let message = format!("`test` fails: `{path}` {how}");
        Diagnostic::new(Rule::OpsFailed, &self.span, message)
    }
}
