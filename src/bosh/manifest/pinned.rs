//! Existing instances, from the output of `bosh instances --details --json`.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use super::ip;
use crate::base::source::Exposure;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::yaml::Documents;

pub struct Pinned {
    pub deployment: String,
    pub group: String,
    pub id: String,
    pub index: usize,
    pub az: Option<String>,
    pub bootstrap: bool,
    /// Sorted by address, not by network.
    pub ips: Vec<u128>,
    pub cid: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Output {
    tables: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Table {
    rows: Option<Vec<Row>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Row {
    deployment: String,
    instance: String,
    process: String,
    index: String,
    az: String,
    bootstrap: String,
    ips: String,
    vm_cid: String,
}

pub fn read_pinned(path: &Path, documents: &Documents) -> Result<Vec<Pinned>, Error> {
    let source = documents.source(path, Exposure::Hidden)?;
    let invalid = |line: usize, why: &str| {
        Diagnostic::new(
            Rule::FileInvalid,
            &source.line_span(line),
            format!("cannot use this instances file: {why}"),
        )
        .with_help("make it with `bosh instances --details --json`")
    };
    let output: Output = serde_json::from_str(&source.text).map_err(|error| {
        invalid(
            error.line(),
            if error.is_data() {
                "it does not have `Tables` of `Rows` of strings"
            } else {
                "it is not JSON"
            },
        )
    })?;
    let mut seen = HashSet::new();
    let mut pin = |row: Row| {
        let line = || {
            source
                .text
                .find(&row.instance)
                .map_or(1, |at| source.text[..at].matches('\n').count() + 1)
        };
        let fault = |why: &str| invalid(line(), &format!("row `{}` {why}", row.instance));
        let (group, id) = row
            .instance
            .rsplit_once('/')
            .ok_or_else(|| fault("is not named GROUP/ID"))?;
        let index = row
            .index
            .parse::<u32>()
            .map_err(|_| fault("has no `index`"))? as usize;
        if !seen.insert((row.deployment.clone(), group.to_owned(), index)) {
            return Err(fault("repeats an index"));
        }
        let given =
            |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty() && text != "-");
        let address = |text: &str| {
            ip::parse(text.split('/').next().unwrap_or(text))
                .ok_or_else(|| fault("has an invalid address"))
        };
        Ok(Pinned {
            deployment: row.deployment.clone(),
            group: group.to_owned(),
            id: id.to_owned(),
            index,
            az: given(&row.az),
            bootstrap: row.bootstrap == "true",
            ips: given(&row.ips)
                .unwrap_or_default()
                .split_whitespace()
                .map(address)
                .collect::<Result<_, _>>()?,
            cid: given(&row.vm_cid),
        })
    };
    // With `--ps`, each process has a row below its instance.
    let rows = output
        .tables
        .into_iter()
        .flat_map(|table| table.rows.unwrap_or_default())
        .filter(|row| row.process.is_empty());
    Ok(rows.map(&mut pin).collect::<Result<_, Diagnostic>>()?)
}
