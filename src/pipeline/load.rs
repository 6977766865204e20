//! Reads the inputs, and leaves the documents as the Director would receive them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::source::Exposure;
use crate::bosh::credentials::StandIns;
use crate::bosh::interpolate::{self, Filled, Variables};
use crate::bosh::manifest::{CloudConfig, Deployment, read_pinned};
use crate::bosh::plan::World;
use crate::bosh::release::Releases;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::inputs::{Inputs, Manifest};
use crate::yaml::{self, Dialect, Map, Node, Value, go, key_order};

pub struct Loaded {
    pub world: World,
    pub variables: Variables,
    /// The manifest, then the runtime configs, then the cloud configs.
    pub documents: Vec<Filled>,
}

impl Inputs {
    /// The manifest with the ops files applied.
    pub(crate) fn patched_manifest(&self, findings: &mut Vec<Diagnostic>) -> Result<Node, Error> {
        let mut document = match &self.manifest {
            Manifest::File(path) => yaml::load(path, findings)?,
            Manifest::Text { name, bytes } => yaml::parse(
                &yaml::decode(name, bytes, Exposure::Masked)?,
                Dialect::Go,
                findings,
            )?,
            Manifest::Tree(tree) => tree.clone(),
        };
        interpolate::apply_ops(
            &mut document,
            &self.ops_files,
            &yaml::Documents::default(),
            findings,
        )?;
        Ok(document)
    }

    pub(crate) fn open_releases(&self) -> Result<Arc<Releases>, Error> {
        crate::bosh::release::Shelf::default().open(&self.releases, &self.release_folders)
    }

    pub(crate) fn load(
        &self,
        releases: Arc<Releases>,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<Loaded, Error> {
        let manifest = self.patched_manifest(findings)?;
        let mut variables = rayon::in_place_scope(|scope| {
            scope.spawn(|_| releases.warm_up(&manifest));
            Variables::load(&self.variables, &yaml::Documents::default(), findings)
        })?;
        let mut read = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| yaml::load(path, findings))
                .collect::<Result<Vec<Node>, Error>>()
        };
        let (runtime_configs, cloud_configs) =
            (read(&self.runtime_configs)?, read(&self.cloud_configs)?);

        let stand_ins = self.stand_ins.then(|| Arc::new(StandIns::default()));
        let mut documents = Vec::new();
        let mut received = |document: &Node| {
            let filled = interpolate::fill(document, &mut variables, &mut |declaration, _| {
                Ok(stand_ins
                    .as_ref()
                    .and_then(|fakes| fakes.declared(declaration)))
            })?;
            let root = key_order::sorted_deeply(&go::rewritten(&filled.document));
            documents.push(filled);
            Ok(stand_ins.as_ref().map_or_else(
                || root.clone(),
                |fakes| faked_outside_properties(fakes, "", &root),
            ))
        };
        let root = received(&manifest)?;
        if root.as_map().is_none() {
            let finding = root.finding(
                Rule::WrongType,
                format!("a manifest is a map, but this is {}", root.kind()),
            );
            return Err(if root.as_list().is_some() {
                finding.with_help("pass an ops file with -o")
            } else {
                finding
            }
            .into());
        }
        let runtime_configs = runtime_configs
            .iter()
            .map(&mut received)
            .collect::<Result<_, Error>>()?;
        let cloud_configs: Vec<Node> = cloud_configs
            .iter()
            .map(&mut received)
            .collect::<Result<_, Error>>()?;
        let world = World {
            director: None,
            unread_neighbours: Vec::new(),
            id: crate::diagnostic::DeploymentId::default(),
            deployment: Deployment::new(root, runtime_configs),
            cloud: (!cloud_configs.is_empty()).then(|| CloudConfig::new(cloud_configs)),
            pinned: self
                .instances
                .as_deref()
                .map(|path| read_pinned(path, &yaml::Documents::default()))
                .transpose()?
                .unwrap_or_default(),
            releases,
            stand_ins,
        };
        Ok(Loaded {
            world,
            variables,
            documents,
        })
    }
}

/// Properties get their fakes later, when a job's spec tells their shape. Static IPs are left to the allocator.
fn faked_outside_properties(fakes: &StandIns, key: &str, node: &Node) -> Node {
    match &node.value {
        _ if key == "properties" => node.clone(),
        Value::Map(map) => {
            let kept = map.iter().filter(|(key, value)| {
                key.as_str() != Some("static_ips") || value.unknowns().is_empty()
            });
            node.with_value(
                kept.map(|(key, value)| {
                    (
                        fakes.replace("", key),
                        faked_outside_properties(fakes, &key.key_text(), value),
                    )
                })
                .collect::<Map>(),
            )
        }
        Value::List(items) => node.with_value(
            items
                .iter()
                .map(|item| faked_outside_properties(fakes, key.trim_end_matches('s'), item))
                .collect::<Vec<Node>>(),
        ),
        _ => fakes.replace(key, node),
    }
}
