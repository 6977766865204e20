//! Finds the provider files among a run's inputs, and checks them.

use std::borrow::Cow;

use super::{Files, Findings, Policy, Workspace};
use crate::base::source::{Exposure, Source};
use crate::bosh::Target;
use crate::bosh::manifest::shape::{self, Shape};
use crate::bosh::manifest::values;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::project::{Project, ProviderFile};
use crate::inputs::{Inputs, Manifest};
use crate::output::report::Checks;
use crate::readers::data::Reader;
use crate::readers::file::{self, CheckedFile, Content};
use crate::readers::signs::Words;

pub(super) const WHAT_WE_TAKE: &str = "jobsmith takes a BOSH manifest or config, a values file, a jobsmith.yml, a \
    Kubernetes provider file (gce, openstack, vsphere, aws or azure), or Secrets and ConfigMaps that hold one";

pub struct CheckedProviderFile<'p> {
    pub file: &'p ProviderFile,
    /// What the policy left.
    pub findings: Vec<Diagnostic>,
    pub checks: Checks,
}

/// A lone file comes as a manifest, since only its content tells what it is. If it is no manifest,
/// this gives a project that has it as a provider file.
pub fn reclassify<'p>(workspace: &Workspace<'_>, project: &'p Project) -> Cow<'p, Project> {
    match &project.deployments[..] {
        [lone] if lone.name.is_none() && !is_manifest(workspace, &lone.inputs) => {
            Cow::Owned(Project::of_provider_files([lone.inputs.clone()]))
        }
        _ => Cow::Borrowed(project),
    }
}

/// A file that cannot be read is left to the loading of manifests, which says why.
fn is_manifest(workspace: &Workspace<'_>, inputs: &Inputs) -> bool {
    if inputs.reader.is_some() {
        return false;
    }
    let Ok(bytes) = bytes_of(workspace, &inputs.manifest) else {
        return true;
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.starts_with("instance_groups:") || text.contains("\ninstance_groups:") {
        return true;
    }
    let words = Words::of(&text);
    match Content::of(&words, None) {
        Content::Objects => return false,
        // A values file has the keys of a provider file inside it.
        Content::ProviderFile(_) => return words.has_top_level(values::JOB),
        Content::Other => {}
    }
    // Ops files may build a manifest from anything. An empty file and a list have their own errors.
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#') && *line != "---");
    let is_flow_map = first.is_some_and(|line| line.starts_with('{'));
    let has_key = |key: &str| {
        words.has_top_level(&key.replace('_', "-"))
            || (is_flow_map && text.contains(&format!("{key}:")))
    };
    !inputs.ops_files.is_empty()
        || first.is_none_or(|line| line.starts_with('-') || line == "{}" || line == "[]")
        || text.contains("instance_groups")
        || manifest_keys().chain([values::JOB]).any(has_key)
}

fn manifest_keys() -> impl Iterator<Item = &'static str> {
    let shapes = [Target::Director, Target::CreateEnv].map(shape::of_manifest);
    let fields = shapes.into_iter().flat_map(|shape| match shape {
        Shape::Object(fields) | Shape::ClosedObject(fields) => fields,
        _ => &[],
    });
    fields.map(|field| field.name)
}

fn bytes_of(workspace: &Workspace<'_>, manifest: &Manifest) -> Result<Vec<u8>, Error> {
    match manifest {
        Manifest::File(path) => Ok(workspace.documents.bytes(path)?.to_vec()),
        Manifest::Text { bytes, .. } => Ok(bytes.clone()),
        Manifest::Tree(_) => Err(Error::usage("a test case is no provider file")),
    }
}

/// Fails if the file cannot be read.
pub fn check<'p>(
    workspace: &Workspace<'_>,
    file: &'p ProviderFile,
) -> Result<CheckedProviderFile<'p>, Error> {
    let inputs = &file.inputs;
    let policy = Policy::of_inputs(inputs)?;
    let reader = inputs.reader.as_deref().map(Reader::chosen).transpose()?;
    let name = inputs.manifest.name();
    let bytes = bytes_of(workspace, &inputs.manifest)?;
    let words = Words::of(&encoding_rs::UTF_8.decode(&bytes).0);
    let checked = match Content::of(&words, reader) {
        Content::Objects => file::check_objects(&name, &file.label, &bytes, reader),
        Content::ProviderFile(readers) => {
            file::check_provider_file(&name, &file.label, &bytes, &readers)
        }
        Content::Other => CheckedFile {
            findings: vec![other_kind(&name, &words)],
            ..CheckedFile::default()
        },
    };
    let findings = Findings {
        of_rules: checked.findings,
        ..Findings::default()
    };
    let mut findings = policy.apply(findings, Files::Dropped);
    if !matches!(&inputs.manifest, Manifest::File(path) if path.is_file()) {
        findings.iter_mut().for_each(Diagnostic::withdraw_fix);
    }
    let checks = Checks {
        provider_files: checked.provider_files,
        skipped_objects: checked.skipped_objects,
        ..Checks::default()
    };
    Ok(CheckedProviderFile {
        file,
        findings,
        checks,
    })
}

fn other_kind(name: &str, words: &Words) -> Diagnostic {
    for (key, kind) in [
        ("instance-groups", "a BOSH manifest"),
        (values::JOB, "a values file"),
    ] {
        if words.has_top_level(key) {
            return at_start_of(name, format!("{name} is {kind}, which is validated alone"))
                .with_help("to validate several, list them in jobsmith.yml");
        }
    }
    let finding = at_start_of(name, format!("{WHAT_WE_TAKE}, and this is none of them"));
    if words.has_headers() {
        return finding.with_help("if it is a provider file, name its reader with --reader");
    }
    finding
}

/// For a run whose files had only other objects. It must not pass, since nothing was checked.
pub fn nothing_to_check(file: &ProviderFile) -> Diagnostic {
    let message = "there is nothing to check: no Secret or ConfigMap here holds a provider file";
    at_start_of(&file.inputs.manifest.name(), message.to_owned())
        .with_help("if one does, name its reader with --reader")
}

fn at_start_of(name: &str, message: String) -> Diagnostic {
    let start = Source::new(name, "", Exposure::Hidden).span(0..0);
    Diagnostic::new(Rule::FileInvalid, &start, message)
}
