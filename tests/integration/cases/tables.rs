//! Runs the tables in `tests/findings.yml`, whose format is in `docs/contributing.md`.

use std::fs;

use jobsmith::{Inputs, Severity};

use super::data::Data;
use super::yaml;
use crate::support::{Folder, ROOT};

const KEYS: [&str; 9] = [
    "name",
    "manifest",
    "cloud",
    "runtime",
    "vars",
    "specs",
    "templates",
    "rows",
    "edits",
];

#[test]
fn each_row_gives_its_findings() -> Result<(), String> {
    let text = fs::read_to_string(format!("{ROOT}/tests/findings.yml")).unwrap();
    let mut failures = Vec::new();
    for table in yaml::load(&text)?.items()? {
        let name = table.require("name")?.text()?;
        for (key, _) in table.entries()? {
            assert!(KEYS.contains(&key), "{name}: unknown key `{key}`");
        }
        let rows = table.require("rows").or(table.require("edits"))?;
        for row in rows.items()? {
            let cells: Result<Vec<&str>, String> = row.items()?.iter().map(Data::text).collect();
            let mut values = cells?;
            let expected = values.pop().ok_or("a row is empty")?;
            let folder = Folder::new();
            let found = findings(&inputs(table, &values, &folder)?);
            if found != expected {
                failures.push(format!("{name}: {row:?} gave {found}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// The table's inputs with the values of one row. Their files are written to `folder`.
fn inputs(table: &Data, values: &[&str], folder: &Folder) -> Result<Inputs, String> {
    let mut manifest = fill(table.require("manifest")?, values)?;
    if table.get("edits").is_some() {
        assert!(manifest.contains(values[0]), "no {:?} to edit", values[0]);
        manifest = manifest.replacen(values[0], values[1], 1);
    }
    let mut inputs = Inputs::from_text("m.yml", manifest);
    if let Some(text) = table.get("cloud") {
        folder.write("cloud.yml", fill(text, values)?);
        inputs = inputs.cloud_config(folder.path("cloud.yml"));
    }
    if let Some(text) = table.get("runtime") {
        folder.write("runtime.yml", fill(text, values)?);
        inputs = inputs.runtime_config(folder.path("runtime.yml"));
    }
    if let Some(text) = table.get("vars") {
        folder.write("vars.yml", fill(text, values)?);
        inputs = inputs.vars_file(folder.path("vars.yml"));
    }
    if let Some(specs) = table.get("specs") {
        for (job, spec) in specs.entries()? {
            match table.get("templates").and_then(|by_job| by_job.get(job)) {
                Some(destination) => folder.job(job, spec.text()?, &[(destination.text()?, "")]),
                None => folder.job(job, spec.text()?, &[]),
            };
        }
        inputs = inputs.release(Some("r"), folder.path("r"));
        if table.get("templates").is_none() {
            inputs = inputs.no_templates();
        }
    }
    Ok(inputs)
}

/// Replaces `$1` by the first value, `$2` by the second, and so on.
fn fill(text: &Data, values: &[&str]) -> Result<String, String> {
    let mut text = text.text()?.to_owned();
    for (index, value) in values.iter().enumerate() {
        text = text.replace(&format!("${}", index + 1), value);
    }
    Ok(text)
}

/// The errors and warnings, each as `RULE:LINE`, or `quiet` if there are none.
fn findings(inputs: &Inputs) -> String {
    let mut found = Vec::new();
    for finding in jobsmith::validate(inputs).unwrap().diagnostics() {
        if finding.severity() != Severity::Note {
            let line = finding.line().unwrap_or(0);
            found.push(format!("{}:{line}", finding.rule()));
        }
    }
    if found.is_empty() {
        return "quiet".to_owned();
    }
    found.join(" ")
}
