//! Existing instances, from the output of `bosh instances --details --json`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::ip;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::yaml::{Documents, Node};

/// An instance that exists before the deploy.
#[derive(Clone)]
pub struct ExistingInstance {
    pub deployment: String,
    pub group: String,
    pub id: Node,
    pub index: usize,
    pub az: Option<String>,
    pub bootstrap: bool,
    /// Sorted by address, not by network.
    pub ips: Vec<u128>,
    /// False for an errand that has no VM, whose addresses are only a guess.
    pub holds_its_ips: bool,
    /// The VM's id in the cloud.
    pub cid: Option<String>,
    pub has_disk: bool,
    /// Whether `bosh ignore` was run on it, so that no deploy changes it.
    pub is_ignored: bool,
    pub state: InstanceState,
}

/// What `bosh stop` has left. A deploy keeps it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstanceState {
    Started,
    Stopped,
    /// It has its disk, and no VM.
    Detached,
}

impl InstanceState {
    pub fn named(name: &str) -> Self {
        match name {
            "stopped" => Self::Stopped,
            "detached" => Self::Detached,
            _ => Self::Started,
        }
    }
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
    disk_cids: String,
    ignore: String,
    state: String,
}

pub fn read_instances_file(
    path: &Path,
    documents: &Documents,
) -> Result<Vec<ExistingInstance>, Error> {
    parse_instances(documents.source(path, Exposure::Hidden)?)
}

pub fn parse_instances(source: Arc<Source>) -> Result<Vec<ExistingInstance>, Error> {
    let output: Output = serde_json::from_str(&source.text).map_err(|error| {
        let why = if error.is_data() {
            "it does not have `Tables` of `Rows` of strings"
        } else {
            "it is not JSON"
        };
        invalid(&source, error.line(), why)
    })?;
    let mut instances = Vec::new();
    let mut seen = HashSet::new();
    let tables = output.tables.iter().filter_map(|table| table.rows.as_ref());
    for row in tables.flatten() {
        // With `--ps`, each process has a row below its instance.
        if row.process.is_empty() {
            let instance = row.to_instance(&mut seen);
            instances.push(instance.map_err(|why| row.invalid(&source, why))?);
        }
    }
    Ok(instances)
}

/// The deployment, group and index, which no two rows may share.
type RowKey<'a> = (&'a str, &'a str, u32);

impl Row {
    /// An error is the end of a sentence about the row.
    fn to_instance<'a>(
        &'a self,
        seen: &mut HashSet<RowKey<'a>>,
    ) -> Result<ExistingInstance, &'static str> {
        let (group, id) = self
            .instance
            .rsplit_once('/')
            .ok_or("is not named GROUP/ID")?;
        let index = self.index.parse().map_err(|_| "has no `index`")?;
        let deployment = &self.deployment;
        if !seen.insert((deployment, group, index)) {
            return Err("repeats an index");
        }
        let mut ips = Vec::new();
        for text in cell_value(&self.ips).unwrap_or_default().split_whitespace() {
            let address = text.split('/').next().unwrap_or(text);
            ips.push(ip::parse(address).ok_or("has an invalid address")?);
        }
        Ok(ExistingInstance {
            deployment: deployment.clone(),
            group: group.to_owned(),
            id: id.into(),
            index: index as usize,
            az: cell_value(&self.az),
            bootstrap: self.bootstrap == "true",
            ips,
            holds_its_ips: true,
            cid: cell_value(&self.vm_cid),
            has_disk: cell_value(&self.disk_cids).is_some(),
            is_ignored: self.ignore == "true",
            state: InstanceState::named(&self.state),
        })
    }

    fn invalid(&self, source: &Arc<Source>, why: &str) -> Diagnostic {
        let start = source.text.find(&self.instance).unwrap_or(0);
        let line = source.text[..start].matches('\n').count() + 1;
        invalid(source, line, &format!("row `{}` {why}", self.instance))
    }
}

/// The bosh CLI prints `-` in an empty cell.
fn cell_value(cell: &str) -> Option<String> {
    match cell {
        "" | "-" => None,
        _ => Some(cell.to_owned()),
    }
}

fn invalid(source: &Arc<Source>, line: usize, why: &str) -> Diagnostic {
    let message = format!("cannot use this instances file: {why}");
    Diagnostic::new(Rule::FileInvalid, &source.line_span(line), message)
        .with_help("make it with `bosh instances --details --json`")
}
