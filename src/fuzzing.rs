//! Entry points for the targets in `fuzz/`. Built only under `cargo fuzz`.

use crate::base::source::Exposure;
use crate::bosh::interpolate::credhub::read::{Export, json_as_yaml};
use crate::bosh::interpolate::credhub::{CredHub, CredentialOwner};
use crate::bosh::interpolate::names::NameIndexes;
use crate::bosh::interpolate::{self, OpsLog, Variables, ops};
use crate::bosh::release::record::VersionRecord;
use crate::bosh::release::{fingerprint, tarball};
use crate::pipeline::baseline_file;
use crate::render::formats::gcfg::{self, Line};
use crate::yaml::{self, Dialect, Node, go};
use crate::{Diagnostic, Error, Format, Inputs, Report};

fn tree(bytes: &[u8], dialect: Dialect, findings: &mut Vec<Diagnostic>) -> Option<Node> {
    let parsed = yaml::decode("fuzz.yml", bytes, Exposure::Masked)
        .and_then(|source| yaml::parse(&source, dialect, findings));
    parsed.map_err(|fault| findings.push(fault)).ok()
}

/// A manifest and a second file in `dialect`, which a line of `%%` divides.
fn two_trees(bytes: &[u8], dialect: Dialect, findings: &mut Vec<Diagnostic>) -> Option<[Node; 2]> {
    let (first, second) = match bytes.windows(4).position(|window| window == b"\n%%\n") {
        Some(at) => (&bytes[..=at], &bytes[at + 4..]),
        None => (bytes, &[][..]),
    };
    let manifest = tree(first, Dialect::Go, findings);
    let file = tree(second, dialect, findings);
    Some([manifest?, file?])
}

/// The human format is the one that cuts and masks the input.
fn report(findings: Vec<Diagnostic>) {
    Report::new(findings).to_text(Format::Human);
}

/// The tree builder and the writer: what is written must be readable, and keep its shape.
pub fn yaml_tree(bytes: &[u8]) {
    let mut findings = Vec::new();
    tree(bytes, Dialect::Psych, &mut findings);
    if let Some(root) = tree(bytes, Dialect::Go, &mut findings)
        .as_ref()
        .map(go::round_tripped)
    {
        let again = tree(
            yaml::to_string(&root).as_bytes(),
            Dialect::Go,
            &mut Vec::new(),
        );
        assert!(
            again.is_some_and(|again| again == root),
            "the written tree reads back differently"
        );
    }
    report(findings);
}

/// A manifest, and an ops file for it.
pub fn op_paths(bytes: &[u8]) {
    let mut findings = Vec::new();
    if let Some([mut document, file]) = two_trees(bytes, Dialect::Go, &mut findings) {
        let mut indexes = NameIndexes::default();
        for op in ops::parse(&file, &mut findings) {
            findings.extend(
                op.apply(&mut document, &mut OpsLog::default(), &mut indexes)
                    .err(),
            );
        }
        yaml::to_string(&document);
    }
    report(findings);
}

/// A manifest, and a vars file for it.
pub fn variables(bytes: &[u8]) {
    let mut findings = Vec::new();
    if let Some([document, file]) = two_trees(bytes, Dialect::GoVars, &mut findings) {
        let mut variables = Variables::default();
        variables.stored = file.as_map().cloned().unwrap_or_default();
        match interpolate::fill(&document, &mut variables, &mut |_, _| Ok(None)) {
            Ok(filled) => {
                _ = filled
                    .without_resolved_declarations()
                    .map(|document| yaml::to_string(&document))
            }
            Err(error) => findings.extend_from_slice(error.diagnostics()),
        }
    }
    report(findings);
}

/// A manifest of the deployment `d`, and a CredHub export for it.
pub fn credhub_exports(bytes: &[u8]) {
    let mut findings = Vec::new();
    let text = String::from_utf8_lossy(bytes);
    let (manifest, export) = text.split_once("\n%%\n").unwrap_or(("((a))", &text));
    let export = json_as_yaml(export);
    if let Some(document) = tree(manifest.as_bytes(), Dialect::Go, &mut findings)
        && let Some(file) = tree(export.as_bytes(), Dialect::GoVars, &mut findings)
        && let Err(error) = fill_from_export(&document, &file)
    {
        findings.extend_from_slice(error.diagnostics());
    }
    report(findings);
}

fn fill_from_export(document: &Node, file: &Node) -> Result<String, Error> {
    let owner = CredentialOwner {
        director: None,
        deployment: Some("d"),
    };
    let mut variables = Variables::default();
    variables.credhub = Some(CredHub::new(vec![Export::of(file)?], owner)?.into());
    let filled = interpolate::fill(document, &mut variables, &mut |_, _| Ok(None))?;
    Ok(yaml::to_string(&filled.document))
}

/// A release tarball, or a job archive.
pub fn archives(bytes: &[u8]) {
    _ = tarball::read_job(bytes, "job");
    for archive in tarball::read_release(bytes, "release")
        .iter()
        .flat_map(|contents| contents.jobs.values())
    {
        _ = tarball::read_job(archive, "job");
    }
}

/// A baseline: what is read must be written so that it reads back the same.
pub fn baselines(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    match baseline_file::read(file.path()) {
        Ok(entries) => {
            std::fs::write(&file, baseline_file::to_text(&entries)).unwrap();
            assert!(
                baseline_file::read(file.path())
                    .unwrap()
                    .keys()
                    .eq(entries.keys())
            );
        }
        Err(error) => report(error.diagnostics().to_vec()),
    }
}

/// A final version's record under `releases/`, or a `release.MF`, and the spec that it leads to.
pub fn release_indexes(bytes: &[u8]) {
    let mut findings = Vec::new();
    if let Some(spec) = tree(bytes, Dialect::Psych, &mut findings) {
        fingerprint::paths(&spec);
    }
    if let Ok(record) =
        VersionRecord::parse("fuzz.yml", bytes).map_err(|error| findings.push(error))
    {
        for recorded in record.fingerprints.values() {
            fingerprint::covered(&[], recorded);
        }
    }
    report(findings);
}

/// A rendered monit file.
pub fn monit(bytes: &[u8]) {
    crate::render::formats::monit::read(&String::from_utf8_lossy(bytes));
}

/// An ini file: each range can be sliced, and no line starts before the last one ended.
pub fn gcfg(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut read_up_to = 0;
    for line in gcfg::parse(&text) {
        let ranges = match line {
            Line::Header { name, range, .. } => [Some(name), Some(range)],
            Line::Entry { key, value } => [Some(key), value.map(|value| value.range)],
            Line::Fault { at, key, .. } => [Some(at), key],
        };
        let line_start = read_up_to;
        for range in ranges.into_iter().flatten() {
            assert!(range.start >= line_start && text.get(range.clone()).is_some());
            read_up_to = read_up_to.max(range.end);
        }
    }
    gcfg::read(&text);
    gcfg::boolean(&text);
    gcfg::integer(&text, "int64");
    gcfg::is_duration(&text);
}

/// What Ruby sends back.
pub fn ruby_protocol(mut bytes: &[u8]) {
    while crate::render::read_frame(&mut bytes).is_ok() {}
}

/// A manifest, through every check and the built-in jobs.
pub fn manifests(bytes: &[u8]) {
    let inputs = Inputs::from_text("fuzz.yml", bytes);
    report(
        crate::validate(&inputs)
            .map(|found| found.diagnostics().to_vec())
            .unwrap_or_default(),
    );
    _ = crate::render(&inputs);
}
