//! The rendered files. Each is parsed when a rule first asks, and only then.

use std::sync::OnceLock;

use serde::de::IgnoredAny;

use crate::bosh::plan::PlannedJob;
use crate::bosh::release::{Job, Template};
use crate::render::Evaluated;
use crate::render::formats::escape::Syntax;
use crate::render::formats::gcfg;
use crate::yaml;

/// What a template wrote, on one instance or on several alike.
pub struct FileVisit<'a> {
    pub planned: &'a PlannedJob,
    pub spec: &'a Job,
    pub template: &'a Template,
    pub content: &'a [u8],
    is_finished: bool,
    syntax_fault: OnceLock<Option<String>>,
    ini_entries: OnceLock<Vec<gcfg::Entry>>,
}

impl FileVisit<'_> {
    /// Whether every value that the template read is known.
    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Why a JSON or YAML file does not parse, as in `JSON: expected value at line 1 column 7`.
    /// Both parsers' syntax errors are fixed sentences, which quote nothing.
    pub fn syntax_fault(&self) -> Option<&str> {
        self.syntax_fault
            .get_or_init(|| match Syntax::of(&self.template.destination) {
                Syntax::Json => json_fault(self.content),
                Syntax::Yaml => yaml_fault(self.content),
                _ => None,
            })
            .as_deref()
    }

    /// The file as Kubernetes reads an ini file.
    pub fn ini_entries(&self) -> &[gcfg::Entry] {
        self.ini_entries
            .get_or_init(|| gcfg::read(&String::from_utf8_lossy(self.content)))
    }
}

pub fn all<'a>(results: &'a [Evaluated<'a>]) -> Vec<FileVisit<'a>> {
    let mut files = Vec::new();
    for evaluated in results {
        for run in evaluated.distinct_runs() {
            let Some(content) = &run.outcome.content else {
                continue;
            };
            files.push(FileVisit {
                planned: evaluated.task.planned,
                spec: evaluated.task.job,
                template: run.template,
                content,
                is_finished: run.outcome.unresolved.is_none(),
                syntax_fault: OnceLock::new(),
                ini_entries: OnceLock::new(),
            });
        }
    }
    files
}

fn json_fault(content: &[u8]) -> Option<String> {
    let error = serde_json::from_slice::<IgnoredAny>(content).err()?;
    Some(format!("JSON: {error}"))
}

fn yaml_fault(content: &[u8]) -> Option<String> {
    let error = yaml::check_syntax(&String::from_utf8_lossy(content)).err()?;
    let before = &content[..error.offset.min(content.len())];
    let line = before.split(|byte| *byte == b'\n').count();
    Some(format!("YAML: {} at line {line}", error.problem))
}
