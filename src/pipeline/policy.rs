//! The last step, and the only one that drops findings. It applies the ignore lists, drops findings
//! that only follow from another, and counts what that leaves unchecked.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Files, consequences};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, JobRef, Key, Rule, Severity, wording};
use crate::inputs::project::ProjectDeployment;
use crate::inputs::{IgnoredPath, Inputs};

const MARKER: &str = "jobsmith: ignore ";
/// Only the end of a line is searched for the marker, since a whole manifest may be one line.
const MAX_COMMENT_BYTES: usize = 2000;

/// One deployment's findings, by the stage that made them.
#[derive(Default)]
pub struct Findings {
    /// From loading and planning. An error here keeps files from being made.
    pub planning: Vec<Diagnostic>,
    /// From the rules on inputs and on rendered files.
    pub of_rules: Vec<Diagnostic>,
    /// Why templates gave no file.
    pub failures: Vec<Diagnostic>,
    pub notes: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Policy<'p> {
    ignored: Vec<Rule>,
    ignored_paths: Vec<IgnoredPath>,
    no_redact: bool,
    deployment: Option<&'p str>,
}

impl<'p> Policy<'p> {
    pub fn of(member: &'p ProjectDeployment) -> Result<Self, Error> {
        Ok(Self {
            deployment: member.name.as_deref(),
            ..Self::of_inputs(&member.inputs)?
        })
    }

    pub fn of_inputs(inputs: &Inputs) -> Result<Self, Error> {
        let mut ignored = Vec::new();
        for name in &inputs.ignored {
            let Some(rule) = Rule::named(name) else {
                let alike = wording::by_similarity(name, Rule::names());
                let nearest = wording::names(alike.iter().take(3));
                return Err(Error::usage(format!(
                    "there is no rule `{name}`; the nearest are {nearest}"
                )));
            };
            ignored.push(rule);
        }
        Ok(Self {
            ignored,
            ignored_paths: inputs.ignored_paths.clone(),
            no_redact: inputs.no_redact,
            deployment: None,
        })
    }

    /// An error that keeps a file from being made can be ignored only if the file is not needed.
    /// Its job then counts as not checked.
    pub fn apply(&self, findings: Findings, files: Files) -> Vec<Diagnostic> {
        let Findings {
            mut planning,
            mut of_rules,
            mut failures,
            mut notes,
        } = findings;
        of_rules.retain(|finding| !self.ignores(finding));
        let uncertain = consequences::fold(&mut of_rules, &mut failures);
        if files == Files::Dropped {
            notes.extend(uncertain);
        }

        let mut ignored_errors = Vec::new();
        for stage in [&mut planning, &mut failures] {
            stage.retain(|finding| finding.is_error() || !self.ignores(finding));
            if files == Files::Dropped {
                ignored_errors.extend(stage.extract_if(.., |finding| self.ignores(finding)));
            }
        }
        notes.extend(unchecked_notes(ignored_errors, &notes));
        notes.retain(|note| !self.ignores(note));

        let all = [planning, of_rules, failures, notes].into_iter().flatten();
        let folded = merge_missing_inputs(all).into_iter();
        folded.map(|finding| self.labelled(finding)).collect()
    }

    /// For a deployment that could not be loaded. None of its errors can be ignored.
    pub fn apply_to_stop(&self, error: &Error) -> Error {
        if error.kind() != ErrorKind::Invalid {
            return match self.deployment {
                Some(name) => error
                    .clone()
                    .with_prefix(&format!("in deployment `{name}`, ")),
                None => error.clone(),
            };
        }
        let findings = Findings {
            planning: error.diagnostics().to_vec(),
            ..Findings::default()
        };
        Error::invalid(self.apply(findings, Files::Kept))
    }

    /// Whether the ignore list has the rule or the file, or a comment on the finding's line has the
    /// rule: `# jobsmith: ignore RULE, RULE`.
    pub(super) fn ignores(&self, finding: &Diagnostic) -> bool {
        if self.ignored.contains(&finding.kind()) {
            return true;
        }
        if finding.severity() == Severity::Warning
            && let Some(file) = finding.span().file()
            && self
                .ignored_paths
                .iter()
                .any(|it| it.covers(finding.rule(), file.as_ref()))
        {
            return true;
        }
        let line = finding.span().line_text();
        let end = &line[line.floor_char_boundary(line.len().saturating_sub(MAX_COMMENT_BYTES))..];
        let Some((before, names)) = end.rsplit_once(MARKER) else {
            return false;
        };
        before.trim_end().ends_with(['#', ';'])
            && names.split([',', ' ']).any(|name| name == finding.rule())
    }

    fn labelled(&self, mut finding: Diagnostic) -> Diagnostic {
        if self.no_redact {
            finding.unmask();
        }
        match self.deployment {
            Some(name) => finding.in_deployment(name),
            None => finding,
        }
    }
}

/// Notes for the variables and jobs that the ignored errors leave unchecked. Jobs that `notes`
/// already count are left out.
fn unchecked_notes(ignored_errors: Vec<Diagnostic>, notes: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut counted: HashSet<&JobRef> = HashSet::new();
    for note in notes.iter().filter(|note| note.unchecked() > 0) {
        counted.extend(note.jobs());
    }
    let mut new_notes = Vec::new();
    let mut jobs: IndexSet<&JobRef> = IndexSet::new();
    let mut first = None;
    for error in &ignored_errors {
        if error.kind() == Rule::VariableMissing {
            new_notes.push(error.clone().with_rule(Rule::NotChecked));
        }
        for job in error.jobs().iter().filter(|job| !counted.contains(job)) {
            jobs.insert(job);
            first.get_or_insert(error.span());
        }
    }
    if let Some(span) = first {
        let count = wording::count(jobs.len(), "job");
        let names = wording::names(&jobs);
        let message =
            format!("{count} not checked, since an ignored error stops the render: {names}");
        let mut note =
            Diagnostic::new(Rule::NotChecked, span, message).with_unchecked_count(jobs.len());
        for job in jobs {
            note = note.in_job(job);
        }
        new_notes.push(note);
    }
    new_notes
}

/// Reports a missing variable or release once, at its first use, however many jobs need it.
fn merge_missing_inputs(findings: impl Iterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut kept: Vec<Diagnostic> = Vec::new();
    let mut first_position: HashMap<Key, usize> = HashMap::new();
    for finding in findings {
        let is_missing_input =
            matches!(finding.kind(), Rule::VariableMissing | Rule::ReleaseMissing);
        let mut position = kept.len();
        if is_missing_input && finding.topic().is_some() {
            position = *first_position.entry(finding.key(None)).or_insert(position);
        }
        match kept.get_mut(position) {
            Some(first) => first.merge_repeat(finding),
            None => kept.push(finding),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::{Exposure, Source};
    use crate::diagnostic::{self, DeploymentId, JobId, Topic};

    fn job(group: usize) -> JobRef {
        let deployment = DeploymentId(0);
        // All these jobs have one label, as happens when a variable gives the groups' names.
        JobRef::new(
            JobId {
                deployment,
                group,
                job: 0,
            },
            "((name))",
            "app",
        )
    }

    fn finding(rule: Rule, group: usize) -> Diagnostic {
        Diagnostic::without_span(rule, format!("in group {group}")).in_job(&job(group))
    }

    fn ignoring(rules: &[Rule]) -> Policy<'static> {
        Policy {
            ignored: rules.to_vec(),
            ..Policy::default()
        }
    }

    fn rules(findings: &[Diagnostic]) -> Vec<&'static str> {
        findings.iter().map(Diagnostic::rule).collect()
    }

    fn failed() -> Findings {
        Findings {
            failures: vec![finding(Rule::TemplateFailed, 0)],
            ..Findings::default()
        }
    }

    #[test]
    fn an_ignored_failure_stays_if_files_are_kept_and_is_otherwise_counted() {
        let policy = ignoring(&[Rule::TemplateFailed]);
        assert_eq!(
            rules(&policy.apply(failed(), Files::Kept)),
            ["template-failed"]
        );
        let linted = policy.apply(failed(), Files::Dropped);
        assert_eq!(rules(&linted), ["not-checked"]);
        assert_eq!(linted[0].unchecked(), 1);
    }

    #[test]
    fn a_job_that_is_counted_already_is_not_counted_again() {
        let notes = vec![finding(Rule::NotChecked, 0)];
        let linted =
            ignoring(&[Rule::TemplateFailed]).apply(Findings { notes, ..failed() }, Files::Dropped);
        assert_eq!(linted.iter().map(Diagnostic::unchecked).sum::<usize>(), 1);
    }

    #[test]
    fn a_refused_property_covers_only_a_failure_on_that_property_in_that_job() {
        let both = vec!["property-invalid", "template-failed"];
        for (group, property, ignored, expected) in [
            (0, "db.port", vec![], vec!["property-invalid"]),
            (0, "title", vec![], both.clone()),
            (1, "db.port", vec![], both),
            (
                0,
                "db.port",
                vec![Rule::PropertyInvalid],
                vec!["template-failed"],
            ),
        ] {
            let findings = Findings {
                of_rules: vec![finding(Rule::PropertyInvalid, group).with_property(property)],
                failures: vec![finding(Rule::TemplateFailed, 0).with_property("db")],
                ..Findings::default()
            };
            let shown = ignoring(&ignored).apply(findings, Files::Dropped);
            assert_eq!(rules(&shown), expected);
        }
    }

    #[test]
    fn a_comment_ignores_only_the_rules_that_it_names() {
        let text = "key: 1 # jobsmith: ignore unknown-key, dotted-key";
        let span = Source::new("m.yml", text, Exposure::Masked).span(0..3);
        let of_rules = [Rule::UnknownKey, Rule::DottedKey, Rule::UnknownLink]
            .map(|rule| Diagnostic::new(rule, &span, ""))
            .to_vec();
        let shown = ignoring(&[]).apply(
            Findings {
                of_rules,
                ..Findings::default()
            },
            Files::Dropped,
        );
        assert_eq!(rules(&shown), ["unknown-link"]);
    }

    #[test]
    fn a_missing_variable_is_reported_once_for_all_its_jobs() {
        let planning = [(0, "a"), (1, "a"), (1, "b")]
            .map(|(group, name)| {
                finding(Rule::VariableMissing, group).about(Topic::Variable(name.to_owned()))
            })
            .to_vec();
        let shown = ignoring(&[]).apply(
            Findings {
                planning,
                ..Findings::default()
            },
            Files::Kept,
        );
        let jobs: Vec<usize> = shown.iter().map(|found| found.jobs().len()).collect();
        assert_eq!(jobs, [2, 1]);
    }

    #[test]
    fn of_two_folded_findings_the_more_severe_stays_with_both_deployments() {
        let mut all = Vec::new();
        for (name, severity) in [("a", Severity::Warning), ("b", Severity::Error)] {
            let policy = Policy {
                deployment: Some(name),
                ..Policy::default()
            };
            let of_rules = vec![finding(Rule::VariableInvalid, 0).with_severity(severity)];
            all.extend(policy.apply(
                Findings {
                    of_rules,
                    ..Findings::default()
                },
                Files::Dropped,
            ));
        }
        let [folded] = &diagnostic::sort_and_dedup(all)[..] else {
            panic!("the two should fold")
        };
        assert_eq!(folded.severity(), Severity::Error);
        assert_eq!(folded.deployments(), ["a", "b"]);
    }
}
