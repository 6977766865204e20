//! Reads one deployment's inputs, and leaves the documents as the Director would receive them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Workspace, deployed, provider_files};
use crate::base::source::Exposure;
use crate::bosh::Target;
use crate::bosh::interpolate::rotation::Rotation;
use crate::bosh::interpolate::{self, CredHubScope, Filled, OpsLog, Variables};
use crate::bosh::manifest::{CloudConfig, Deployment, LoneConfig, read_instances_file, values};
use crate::bosh::plan::{self, PlanInput};
use crate::bosh::stand_ins::StandIns;
use crate::diagnostic::{DeploymentId, Diagnostic, Error, Rule};
use crate::inputs::project::ProjectDeployment;
use crate::inputs::{ConfigInputs, Inputs, Manifest};
use crate::rules::CPI_NAMES;
use crate::yaml::{self, Dialect, Documents, Map, Node, Value, go, key_order};

pub struct Loaded<'p> {
    pub member: &'p ProjectDeployment,
    pub plan_input: PlanInput,
    pub variables: Variables,
    /// The manifest, then the runtime configs, then the cloud configs.
    pub documents: Vec<Filled>,
    pub ops: OpsLog,
    pub warnings: Vec<Diagnostic>,
}

impl Loaded<'_> {
    /// The variables that the documents declare, use, or name as a CA.
    pub fn variable_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for filled in &self.documents {
            names.extend(filled.looked_up.keys().map(String::as_str));
            names.extend(filled.declarations.iter().filter_map(|one| one.signer()));
        }
        names
    }
}

/// The manifest with the ops files applied, and what they did to it.
pub fn patched_manifest(
    inputs: &Inputs,
    documents: &Documents,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Node, OpsLog), Error> {
    let mut manifest = match &inputs.manifest {
        Manifest::File(path) => documents.config(path, warnings)?,
        Manifest::Text { name, bytes } => {
            let source = yaml::decode(name, bytes, Exposure::Masked)?;
            yaml::parse(&source, Dialect::Go, warnings)?
        }
        Manifest::Tree(tree) => tree.clone(),
    };
    let log = interpolate::apply_ops(&mut manifest, &inputs.ops_files, documents, warnings)?;
    Ok((manifest, log))
}

/// The releases of a deployment that is not chosen are opened later, and only if a link needs them.
pub fn load<'p>(
    workspace: &Workspace<'_>,
    id: DeploymentId,
    member: &'p ProjectDeployment,
) -> Result<Loaded<'p>, Error> {
    let mut warnings = Vec::new();
    match read(workspace, id, member, &mut warnings) {
        Ok(loaded) => Ok(Loaded { warnings, ..loaded }),
        Err(error) => Err(error.after(warnings)),
    }
}

fn read<'p>(
    workspace: &Workspace<'_>,
    id: DeploymentId,
    member: &'p ProjectDeployment,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Loaded<'p>, Error> {
    let inputs = &member.inputs;
    let documents = &workspace.documents;
    for (path, content) in &inputs.contents {
        documents.override_content(path, content);
    }
    if inputs
        .cpi
        .as_deref()
        .is_some_and(|name| !CPI_NAMES.contains(&name))
    {
        return Err(Error::usage(format!(
            "the CPI must be one of {}",
            CPI_NAMES.join(", ")
        )));
    }
    let releases = if member.is_chosen {
        workspace.releases(inputs)?
    } else {
        Arc::default()
    };
    let (manifest, ops) = patched_manifest(inputs, documents, warnings)?;
    rayon::spawn({
        let releases = Arc::clone(&releases);
        let manifest = manifest.clone();
        move || releases.preload_jobs(&manifest)
    });
    let mut variables = Variables::load(&inputs.variables, documents, warnings)?;
    variables.add_exports(&inputs.variables, &manifest, documents, warnings)?;
    // Only a Director knows configs and instances, though a project's `defaults` name them for all.
    let is_create_env = Target::of(&manifest) == Target::CreateEnv;
    let has_director = !is_create_env && !values::is_values_file(&manifest);
    variables.has_store |= is_create_env;
    let mut sources = Sources {
        manifest,
        runtime_configs: Vec::new(),
        cloud_configs: Vec::new(),
        cpi_configs: Vec::new(),
    };
    if has_director {
        sources.runtime_configs = configs(documents, inputs, &inputs.runtime_configs, warnings)?;
        sources.cloud_configs = configs(documents, inputs, &inputs.cloud_configs, warnings)?;
        sources.cpi_configs = configs(documents, inputs, &inputs.cpi_configs, warnings)?;
    }
    let mut on_director = None;
    if inputs.deployed.is_some() {
        if !has_director {
            return Err(Error::usage("--deployed needs a manifest for a Director"));
        }
        on_director = Some(deployed::replace_sources(
            workspace,
            inputs,
            &mut variables,
            &mut sources,
        )?);
    }
    let Sources {
        mut manifest,
        mut runtime_configs,
        mut cloud_configs,
        cpi_configs,
    } = sources;
    let lone_config = LoneConfig::of(&manifest).filter(|_| has_director);
    if let Some(kind) = lone_config {
        let config = Config::of(manifest.clone());
        match kind {
            LoneConfig::Cloud => cloud_configs.insert(0, config),
            LoneConfig::Runtime => runtime_configs.insert(0, config),
        }
        manifest = LoneConfig::empty_manifest(&manifest);
    }

    if !inputs.rotated.is_empty() {
        let mut declarations = interpolate::read_declarations(&manifest)?;
        for config in &runtime_configs {
            declarations.extend(interpolate::read_declarations(&config.document)?);
        }
        variables.rotation = Rotation::new(&inputs.rotated, &declarations);
        variables.rotation.defer(&inputs.deferred);
    }
    let mut stand_ins = None;
    if inputs.stand_ins {
        stand_ins = Some(Arc::new(StandIns::with_rotation(
            variables.rotation.clone(),
        )));
    }
    let mut interpolator = Interpolator {
        variables,
        stand_ins,
        filled: Vec::new(),
    };
    let root = if inputs.is_job_case {
        as_sent(&manifest)
    } else {
        interpolator.interpolate(&manifest, &Variables::default())?
    };
    if root.as_map().is_none() {
        return Err(not_a_map(&root).into());
    }
    let deployment = Deployment {
        lone_config,
        ..Deployment::new(root, interpolator.interpolate_all(&runtime_configs)?)
    };
    // A cloud config belongs to no deployment, so the Director takes no relative name in it.
    interpolator.variables.credhub_scope = CredHubScope::AbsoluteNames;
    let cloud_configs = interpolator.interpolate_all(&cloud_configs)?;
    interpolator.variables.credhub_scope = CredHubScope::AllNames;
    warnings.extend(interpolator.variables.note_on_exports(&interpolator.filled));
    let existing_instances = match &inputs.instances {
        Some(path) if has_director && on_director.is_none() => {
            read_instances_file(path, documents)?
        }
        _ => Vec::new(),
    };
    plan::check_limits(&deployment)?;
    let mut plan_input = PlanInput {
        id,
        director: member.director.clone(),
        deployment,
        cloud: (!cloud_configs.is_empty()).then(|| CloudConfig::flattened(&cloud_configs)),
        cpi_configs: cpi_configs
            .iter()
            .map(Config::with_unknown_variables)
            .collect::<Result<_, _>>()?,
        cpi: inputs.cpi.clone(),
        existing_instances,
        earlier_numbers: None,
        releases,
        stand_ins: interpolator.stand_ins,
        unread_deployments: Vec::new(),
        on_director: None,
    };
    if let Some(state) = on_director {
        deployed::complete(state, member.is_chosen, &mut plan_input)?;
    }
    Ok(Loaded {
        member,
        plan_input,
        variables: interpolator.variables,
        documents: interpolator.filled,
        ops,
        warnings: Vec::new(),
    })
}

/// The documents with their ops files applied, and no variable filled in yet.
pub(super) struct Sources {
    pub manifest: Node,
    pub runtime_configs: Vec<Config>,
    pub cloud_configs: Vec<Config>,
    pub cpi_configs: Vec<Config>,
}

/// A config, with its own variables.
pub(super) struct Config {
    document: Node,
    variables: Variables,
}

impl Config {
    /// No check needs the secrets of a CPI config, so none is asked for.
    fn with_unknown_variables(&self) -> Result<Node, Error> {
        Ok(
            interpolate::fill(&self.document, &mut Variables::default(), &mut |_, _| {
                Ok(None)
            })?
            .document,
        )
    }

    pub fn of(document: Node) -> Self {
        let variables = Variables::default();
        Self {
            document,
            variables,
        }
    }
}

fn configs(
    documents: &Documents,
    deployment: &Inputs,
    all: &[ConfigInputs],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Config>, Error> {
    let mut configs = Vec::new();
    for inputs in all
        .iter()
        .filter(|one| !one.is_of_project || deployment.deployed.is_none())
    {
        let mut document = documents.config(&inputs.file, warnings)?;
        interpolate::apply_ops(&mut document, &inputs.ops_files, documents, warnings)?;
        let mut own = Inputs::new("");
        own = inputs.vars_files.iter().fold(own, Inputs::vars_file);
        own = inputs
            .public_vars_files
            .iter()
            .fold(own, Inputs::public_vars_file);
        let variables = Variables::load(&own.variables, documents, warnings)?;
        configs.push(Config {
            document,
            variables,
        });
    }
    Ok(configs)
}

fn not_a_map(root: &Node) -> Diagnostic {
    let message = format!("a manifest is a map, but this is {}", root.kind());
    let finding = root.finding(Rule::WrongType, message);
    if root.is_null() {
        return finding.with_help(format!(
            "the file is empty; {}",
            provider_files::WHAT_WE_TAKE
        ));
    }
    if root.as_list().is_some() {
        return finding.with_help("pass an ops file with -o");
    }
    finding
}

/// Fills in variables and normalizes each document, as the bosh CLI does before it sends one to the
/// Director.
struct Interpolator {
    variables: Variables,
    stand_ins: Option<Arc<StandIns>>,
    filled: Vec<Filled>,
}

impl Interpolator {
    fn interpolate(&mut self, document: &Node, own: &Variables) -> Result<Node, Error> {
        let stand_ins = self.stand_ins.as_deref();
        let filled = self.variables.overridden_by(own, |variables| {
            interpolate::fill(document, variables, &mut |declaration, _| {
                Ok(stand_ins.and_then(|stand_ins| stand_ins.declared(declaration)))
            })
        })?;
        let root = as_sent(&filled.document);
        self.filled.push(filled);
        Ok(match stand_ins {
            Some(stand_ins) if !values::is_values_file(&root) => {
                with_stand_ins_outside_properties(stand_ins, "", &root)
            }
            _ => root,
        })
    }

    fn interpolate_all(&mut self, configs: &[Config]) -> Result<Vec<Node>, Error> {
        configs
            .iter()
            .map(|config| self.interpolate(&config.document, &config.variables))
            .collect()
    }
}

fn as_sent(document: &Node) -> Node {
    key_order::sorted_deeply(&go::round_tripped(document))
}

/// Properties get their stand-ins later, once the job's spec tells what shape they should have.
fn with_stand_ins_outside_properties(stand_ins: &StandIns, key: &str, node: &Node) -> Node {
    if key == "properties" {
        return node.clone();
    }
    match &node.value {
        Value::Map(map) => {
            let mut replaced = Map::new();
            for (key, value) in map.iter() {
                // Static IPs that are unknown are left to the allocator.
                if key.as_str() != Some("static_ips") || value.unknowns().is_empty() {
                    let value =
                        with_stand_ins_outside_properties(stand_ins, &key.key_text(), value);
                    replaced.insert(stand_ins.replace("", key), value);
                }
            }
            node.with_value(replaced)
        }
        Value::List(items) => {
            let singular = key.trim_end_matches('s');
            let replaced = items
                .iter()
                .map(|item| with_stand_ins_outside_properties(stand_ins, singular, item));
            node.with_value(replaced.collect::<Vec<Node>>())
        }
        _ => stand_ins.replace(key, node),
    }
}
