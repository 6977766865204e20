//! `validate --fix`: tries each fix on a draft, and keeps it only if validating again bears it out.

mod draft;
pub mod present;

use std::collections::{BTreeMap, HashSet};

use self::draft::Draft;
use super::validate::{self, Validation};
use crate::base::progress::Progress;
use crate::base::source::Exposure;
use crate::diagnostic::{Diagnostic, Error, Fix, Key, Rule};
use crate::inputs::project::Project;
use crate::pipeline::{BaselineUse, Workspace};

/// A key that is put right shows the keys below it, so there is a round for each level.
const MOST_ROUNDS: usize = 20;

pub struct Fixing {
    pub applied: Vec<Fix>,
    draft: Draft,
    /// Of the files as they would be with the fixes.
    pub validation: Validation,
}

/// A finding's key, with its file and line, which no fix moves.
type KeyAtLine = (Key, Option<String>, Option<usize>);

struct Fixer<'a> {
    project: &'a Project,
    progress: Progress<'a>,
    fixing: Fixing,
    refused: HashSet<KeyAtLine>,
}

/// Writes nothing. `first` is the validation of the files as they are.
pub fn run(project: &Project, first: Validation, progress: Progress<'_>) -> Result<Fixing, Error> {
    let fixing = Fixing {
        applied: Vec::new(),
        draft: Draft::default(),
        validation: first,
    };
    let mut fixer = Fixer {
        project,
        progress,
        fixing,
        refused: HashSet::new(),
    };
    let mut rounds = 0;
    let mut batch = usize::MAX;
    while rounds < MOST_ROUNDS {
        let mut offered = fixer.offered();
        let is_all = offered.len() <= batch;
        offered.truncate(batch);
        if offered.is_empty() {
            break;
        }
        if fixer.attempt(&offered)? {
            rounds += usize::from(is_all);
        } else if let [only] = &offered[..] {
            fixer.refused.insert(key_at_line(only));
            batch = usize::MAX;
        } else {
            batch = offered.len() / 2;
        }
    }
    fixer.fixing.validation.report.withdraw_fixes();
    Ok(fixer.fixing)
}

impl Fixer<'_> {
    fn offered(&self) -> Vec<Diagnostic> {
        let findings = self.fixing.validation.report.diagnostics().iter();
        findings
            .filter(|finding| {
                finding.fix().is_some() && !self.refused.contains(&key_at_line(finding))
            })
            .cloned()
            .collect()
    }

    /// Keeps the fixes of these findings, if they do away with them and harm nothing.
    fn attempt(&mut self, findings: &[Diagnostic]) -> Result<bool, Error> {
        let draft = self
            .fixing
            .draft
            .with(findings.iter().filter_map(Diagnostic::fix))?;
        let workspace = Workspace::new(self.project, self.progress);
        for (path, file) in &draft.files {
            workspace.documents.override_content(path, &file.bytes());
        }
        let validation = validate::run_in(&workspace, self.project, BaselineUse::Read)?;
        let after = validation.report.diagnostics();
        let left: HashSet<KeyAtLine> = after.iter().map(key_at_line).collect();
        if findings
            .iter()
            .any(|finding| left.contains(&key_at_line(finding)))
            || !harms(after).is_subset(&harms(self.fixing.validation.report.diagnostics()))
        {
            return Ok(false);
        }
        self.fixing
            .applied
            .extend(findings.iter().filter_map(Diagnostic::fix).cloned());
        self.fixing.draft = draft;
        self.fixing.validation = validation;
        Ok(true)
    }
}

/// The errors, and the keys that hide another's value.
fn harms(findings: &[Diagnostic]) -> HashSet<KeyAtLine> {
    let harmful = findings
        .iter()
        .filter(|finding| finding.is_error() || finding.kind() == Rule::DuplicateKey);
    harmful.map(key_at_line).collect()
}

/// A fix may rename a job or a step of a path, so the line takes the place of both.
fn key_at_line(finding: &Diagnostic) -> KeyAtLine {
    let key = Key {
        rule: finding.kind(),
        job: None,
        topic: finding.own_topic(),
    };
    (key, finding.file().map(str::to_owned), finding.line())
}

impl Fixing {
    pub fn write(&self) -> Result<(), Error> {
        self.draft.write()
    }

    /// The titles of the fixes on each line of a file, with how much of that file may be shown.
    fn lines_of(&self, file: &str) -> BTreeMap<usize, (Vec<&str>, Exposure)> {
        let mut lines = BTreeMap::new();
        for fix in &self.applied {
            for edit in &fix.edits {
                let Some(source) = edit.node.source().filter(|source| source.name == file) else {
                    continue;
                };
                let (line, _) = source
                    .span(edit.range.clone())
                    .position()
                    .unwrap_or_default();
                let (titles, _) = lines.entry(line).or_insert((Vec::new(), source.exposure));
                if titles.last() != Some(&fix.title.as_str()) {
                    titles.push(fix.title.as_str());
                }
            }
        }
        lines
    }
}
