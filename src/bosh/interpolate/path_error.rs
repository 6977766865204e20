//! Why a path does not fit a document, and what is there instead.

use super::pointer::{Pointer, Segment, Step};
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{Node, key_name};

/// A segment that does not fit the node that it was applied to.
pub struct PathError {
    pub segment: usize,
    pub problem: PathProblem,
    pub parent: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathProblem {
    NotAMap,
    NotAList,
    NoSuchKey,
    NoSuchIndex,
    Matches(usize),
    Unusable(&'static str),
}

impl PathError {
    /// Names the segment that failed and what is there instead.
    pub fn explain(&self, rule: Rule, span: &Span, subject: &str, path: &Pointer) -> Diagnostic {
        let segment = &path.segments[self.segment];
        let problem = self.describe(&path.prefix(self.segment));
        let message = format!("{subject} fails at `{}`: {problem}", segment.written);
        let finding = Diagnostic::new(rule, span, message);
        if let Step::Key(key) = &segment.step
            && self.problem == PathProblem::NoSuchKey
        {
            return self.with_nearest_keys(finding, key);
        }
        match self.help(segment, &path.segments[..self.segment]) {
            Some(help) => finding.with_help(help),
            None => finding,
        }
    }

    fn describe(&self, place: &str) -> String {
        match self.problem {
            PathProblem::NotAMap => format!("`{place}` is {}, not a map", self.parent.kind()),
            PathProblem::NotAList => format!("`{place}` is {}, not a list", self.parent.kind()),
            PathProblem::NoSuchKey => format!("`{place}` has no such key"),
            PathProblem::NoSuchIndex => {
                let items = wording::count(self.parent.items().len(), "item");
                format!("`{place}` has {items}")
            }
            PathProblem::Matches(0) => format!("no item of `{place}` matches"),
            PathProblem::Matches(count) => {
                format!("{count} items of `{place}` match, and only one may")
            }
            PathProblem::Unusable(why) => why.to_owned(),
        }
    }

    /// Suggests similar keys. A key that may be secret, as in a variable's value, is only located.
    fn with_nearest_keys(&self, mut finding: Diagnostic, wanted: &str) -> Diagnostic {
        let is_variable = finding.kind() == Rule::VariableInvalid;
        let mut public = Vec::new();
        let mut secret = Vec::new();
        for (key, _) in self.parent.entries() {
            let Some(name) = key.as_str() else { continue };
            if key_name::is_public(key) && (!is_variable || key_name::is_credential_part(name)) {
                public.push(name);
            } else {
                secret.push(name);
            }
        }
        let nearest_secret = wording::nearest(wanted, secret.iter().copied());
        if let Some((key, _)) = nearest_secret.and_then(|name| self.parent.entry(name)) {
            finding = finding.with_related(&key.span, "did you mean this key?");
        } else if is_variable && !secret.is_empty() {
            finding = finding.with_related(&self.parent.span, "its keys are here");
        }
        if public.is_empty() && !secret.is_empty() {
            return finding.with_help("a key that may be a part of a secret is not shown");
        }
        finding.with_help(format!(
            "the nearest keys are: {}; a `?` after a key makes it optional",
            nearest(wanted, public)
        ))
    }

    fn help(&self, segment: &Segment, parents: &[Segment]) -> Option<String> {
        let is_map = self.parent.as_map().is_some();
        let is_variable = self.parent.as_str().unwrap_or_default().starts_with("((");
        match (&segment.step, self.problem) {
            (Step::Match(key, value), PathProblem::Matches(0)) => {
                let is_name = matches!(key.as_str(), "name" | "alias" | "release");
                if !is_name || parents.iter().any(holds_values) {
                    return None;
                }
                let names = nearest(value, self.written_names(key));
                Some(format!("the nearest are: {names}"))
            }
            (Step::Index(index), PathProblem::NotAList) if is_map => Some(format!(
                "a number is always an index; write `{index}?` for a map key"
            )),
            (_, PathProblem::NotAMap | PathProblem::NotAList) if is_variable => Some(
                "ops run before variables are filled in, so a path cannot reach into one"
                    .to_owned(),
            ),
            _ => None,
        }
    }

    /// What the items have under `key`, unless it came from a variable.
    fn written_names(&self, key: &str) -> Vec<&str> {
        let mut names = Vec::new();
        for item in self.parent.items() {
            if let Some(name) = item.get(key)
                && name.origin.is_none()
            {
                names.extend(name.as_str());
            }
        }
        names
    }
}

/// Below these keys, what a matcher compares is a value and may be secret.
fn holds_values(segment: &Segment) -> bool {
    matches!(&segment.step, Step::Key(key) if key == "properties" || key == "env")
}

fn nearest(wanted: &str, names: Vec<&str>) -> String {
    wording::names(wording::by_similarity(wanted, names).iter().take(5))
}
