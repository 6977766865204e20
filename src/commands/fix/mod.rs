//! `validate --fix`: tries each fix in memory, and keeps it only if validating again confirms it.

mod edited_files;
pub mod present;

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use self::edited_files::EditedFiles;
use super::validate::{self, Validation};
use crate::base::progress::Progress;
use crate::base::source::Exposure;
use crate::diagnostic::wording::printable;
use crate::diagnostic::{Diagnostic, Error, Fix, Key, Rule};
use crate::inputs::project::Project;
use crate::output::report::Report;
use crate::pipeline::{BaselineUse, Workspace};

/// Fixing a key reveals the faults in the keys below it, so each level of nesting takes a round.
const MAX_ROUNDS: usize = 20;

/// The edits that `validate --fix` makes. No file changes until [`write`](Self::write) is called.
#[must_use]
pub struct Fixes {
    applied: Vec<Fix>,
    edited: EditedFiles,
    /// The validation of the files with the fixes applied.
    pub(crate) validation: Validation,
}

/// A finding's key, with its file and line, which no fix moves.
type KeyAtLine = (Key, Option<String>, Option<usize>);

struct Fixer<'a> {
    project: &'a Project,
    progress: Progress<'a>,
    fixes: Fixes,
    refused: HashSet<KeyAtLine>,
}

/// Writes nothing. `first` is the validation of the files as they are.
pub fn run(project: &Project, first: Validation, progress: Progress<'_>) -> Result<Fixes, Error> {
    let fixes = Fixes {
        applied: Vec::new(),
        edited: EditedFiles::default(),
        validation: first,
    };
    let mut fixer = Fixer {
        project,
        progress,
        fixes,
        refused: HashSet::new(),
    };
    let mut rounds = 0;
    let mut batch = usize::MAX;
    while rounds < MAX_ROUNDS {
        let mut fixable = fixer.fixable();
        let is_all = fixable.len() <= batch;
        fixable.truncate(batch);
        if fixable.is_empty() {
            break;
        }
        if fixer.attempt(&fixable)? {
            rounds += usize::from(is_all);
        } else if let [only] = &fixable[..] {
            fixer.refused.insert(key_at_line(only));
            batch = usize::MAX;
        } else {
            batch = fixable.len() / 2;
        }
    }
    fixer.fixes.validation.report.withdraw_fixes();
    Ok(fixer.fixes)
}

impl Fixer<'_> {
    fn fixable(&self) -> Vec<Diagnostic> {
        let findings = self.fixes.validation.report.diagnostics().iter();
        findings
            .filter(|finding| {
                finding.fix().is_some() && !self.refused.contains(&key_at_line(finding))
            })
            .cloned()
            .collect()
    }

    /// Keeps the fixes of these findings if the findings go away, no serious finding is new, and
    /// the same jobs run in the same groups.
    fn attempt(&mut self, findings: &[Diagnostic]) -> Result<bool, Error> {
        let edited = self
            .fixes
            .edited
            .with(findings.iter().filter_map(Diagnostic::fix))?;
        let workspace = Workspace::new(self.project, self.progress);
        for (path, file) in &edited.files {
            workspace.documents.override_content(path, &file.bytes());
        }
        let validation = validate::run_in(&workspace, self.project, BaselineUse::Read)?;
        let after = validation.report.diagnostics();
        let left: HashSet<KeyAtLine> = after.iter().map(key_at_line).collect();
        if findings
            .iter()
            .any(|finding| left.contains(&key_at_line(finding)))
            || !serious_findings(after).is_subset(&serious_findings(
                self.fixes.validation.report.diagnostics(),
            ))
        {
            return Ok(false);
        }
        // Only the fix of an error may move a job, since the manifest cannot be deployed as it is.
        let before = &self.fixes.validation;
        let ends_an_error =
            findings.len() == 1 && validation.report.errors() < before.report.errors();
        if validation.placement != before.placement && !ends_an_error {
            return Ok(false);
        }
        self.fixes
            .applied
            .extend(findings.iter().filter_map(Diagnostic::fix).cloned());
        self.fixes.edited = edited;
        self.fixes.validation = validation;
        Ok(true)
    }
}

/// The errors, and the duplicate keys, since a duplicate hides another key's value.
fn serious_findings(findings: &[Diagnostic]) -> HashSet<KeyAtLine> {
    let serious = findings
        .iter()
        .filter(|finding| finding.is_error() || finding.kind() == Rule::DuplicateKey);
    serious.map(key_at_line).collect()
}

/// A fix may rename a job or a step of a path, so the line identifies the finding instead.
fn key_at_line(finding: &Diagnostic) -> KeyAtLine {
    let key = Key {
        rule: finding.kind(),
        job: None,
        topic: finding.own_topic(),
    };
    (key, finding.file().map(str::to_owned), finding.line())
}

/// Shows no file's text.
impl fmt::Debug for Fixes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.titles()).finish()
    }
}

impl Fixes {
    /// Each fix as `FILE:LINE: TITLE`.
    pub fn titles(&self) -> impl Iterator<Item = String> {
        self.applied.iter().map(|fix| {
            let place = printable(&fix.edits[0].node.to_string());
            format!("{place}: {}", fix.title)
        })
    }

    /// The findings that are left after the edits.
    pub fn report(&self) -> &Report {
        &self.validation.report
    }

    /// The changed lines with their values masked, as `validate --fix --diff` prints them.
    pub fn to_text(&self) -> String {
        super::without_colour(&present::diff(self))
    }

    /// Edits the files. Fails at a file that has changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        self.edited.write()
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
