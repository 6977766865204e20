//! What a Director says about a deployment, for `--deployed`. The scope `bosh.read` is enough.

mod client;
mod replies;
mod uploads;

use std::io;
use std::sync::Arc;

pub use client::Client;
use client::escaped;
pub use uploads::{Uploads, best_version};

use super::manifest::{Deployment, ExistingInstance, InstanceState, Name, ip, parse_instances};
use super::release::{Release, UploadedRelease};
use crate::base::source::{Exposure, Source};
use crate::diagnostic::Error;
use crate::yaml::{self, Dialect, Node};

const NO_CLOUD_CONFIG: &str = "the Director lists no cloud config. It hides the global configs from a team's user, so \
    log in with `bosh.read`, or pass them all with --cloud-config and --runtime-config";

/// One deployment on one Director.
pub struct OnDirector {
    client: Arc<Client>,
    name: String,
    /// None if the Director has no such deployment.
    listed: Option<replies::Deployment>,
    /// Whether a deploy of it has succeeded.
    pub exists: bool,
    pub is_locked: bool,
    pub dns_domain: String,
    pub uploads: Uploads,
    /// The uploaded releases that the manifest and the runtime configs name.
    pub releases: Vec<UploadedRelease>,
    pub consumed_providers: Vec<ConsumedProvider>,
}

/// A link that the deployment shares now, and that others use.
pub struct ConsumedProvider {
    pub alias: String,
    pub kind: String,
    /// The names of those deployments.
    pub consumers: Vec<String>,
}

#[derive(Default)]
pub struct Configs {
    pub cloud: Vec<Node>,
    pub runtime: Vec<Node>,
    pub cpi: Vec<Node>,
}

impl OnDirector {
    pub fn read(client: Arc<Client>, name: &str) -> Result<Self, Error> {
        let info: serde_json::Value = client.get("/info")?;
        let domain = info.pointer("/features/local_dns/extras/domain_name");
        let all: Vec<replies::Deployment> = client.get("/deployments")?;
        let listed = all.into_iter().find(|one| one.name == name);
        let mut state = Self {
            name: name.to_owned(),
            exists: false,
            is_locked: listed.as_ref().is_some_and(|one| one.locked),
            listed,
            dns_domain: domain
                .and_then(|name| name.as_str())
                .unwrap_or("bosh")
                .to_owned(),
            uploads: Uploads::read(&client)?,
            releases: Vec::new(),
            consumed_providers: Vec::new(),
            client,
        };
        state.exists = state.manifest_text()?.is_some();
        Ok(state)
    }

    fn manifest_text(&self) -> Result<Option<String>, Error> {
        if self.listed.is_none() {
            return Ok(None);
        }
        let path = format!("/deployments/{}", escaped(&self.name));
        Ok(self
            .client
            .get::<replies::DeployedManifest>(&path)?
            .manifest)
    }

    /// That of the last deploy that succeeded. It has the values of `-v` in clear.
    pub fn manifest(&self) -> Result<Option<Node>, Error> {
        let text = self.manifest_text()?;
        text.map(|text| parse("<deployed manifest>", text))
            .transpose()
    }

    /// `has_own_cloud_config` says that the user has given one in place of the Director's.
    pub fn latest_configs(&self, has_own_cloud_config: bool) -> Result<Configs, Error> {
        let configs = Configs::of(self.client.get("/configs?latest=true")?)?;
        if configs.cloud.is_empty() && !has_own_cloud_config {
            return Err(Error::system(NO_CLOUD_CONFIG));
        }
        Ok(configs)
    }

    /// Those of the last deploy.
    pub fn used_configs(&self) -> Result<Configs, Error> {
        let mut configs = Vec::new();
        if self.exists {
            let path = format!("/deployment_configs?deployment[]={}", escaped(&self.name));
            for used in self.client.get::<Vec<replies::UsedConfig>>(&path)? {
                configs.push(self.client.get(&format!("/configs/{}", used.config.id))?);
            }
        }
        Configs::of(configs)
    }

    /// The versions that the last deploy took for an entry of `releases`, or else of `stemcells`.
    pub fn versions_in_use(&self, entry: &Node, is_release: bool) -> Vec<&str> {
        let Some(listed) = &self.listed else {
            return Vec::new();
        };
        let is_meant = |used: &&replies::NameAndVersion| match is_release {
            true => Name::at(entry, "name").is_some_and(|name| name.as_str() == used.name),
            false => self
                .uploads
                .stemcells_for(entry)
                .any(|stemcell| stemcell.name == used.name),
        };
        let all = if is_release {
            &listed.releases
        } else {
            &listed.stemcells
        };
        all.iter()
            .filter(is_meant)
            .map(|used| used.version.as_str())
            .collect()
    }

    pub fn own_instances(&self) -> Result<Vec<ExistingInstance>, Error> {
        if self.listed.is_none() {
            return Ok(Vec::new());
        }
        let output = self.client.instances(&self.name)?;
        parse_instances(Source::new(
            "<bosh instances>",
            String::from_utf8_lossy(&output),
            Exposure::Hidden,
        ))
    }

    fn other_deployments(&self) -> Result<Vec<String>, Error> {
        let all: Vec<replies::Deployment> = self.client.get("/deployments")?;
        Ok(all
            .into_iter()
            .map(|one| one.name)
            .filter(|name| *name != self.name)
            .collect())
    }

    /// Only their addresses matter.
    pub fn other_instances(&self) -> Result<Vec<ExistingInstance>, Error> {
        let mut rows = Vec::new();
        for deployment in self.other_deployments()? {
            let path = format!("/deployments/{}/instances", escaped(&deployment));
            for instance in self.client.get::<Vec<replies::Instance>>(&path)? {
                let addresses = instance.ips.iter().flat_map(|text| text.split('/').next());
                rows.push(ExistingInstance {
                    deployment: deployment.clone(),
                    ips: addresses.filter_map(ip::parse).collect(),
                    group: instance.job,
                    id: instance.id.into(),
                    index: instance.index,
                    az: None,
                    bootstrap: false,
                    holds_its_ips: true,
                    cid: None,
                    has_disk: false,
                    is_ignored: false,
                    state: InstanceState::Started,
                });
            }
        }
        Ok(rows)
    }

    pub fn read_consumers(&mut self) -> Result<(), Error> {
        if !self.exists {
            return Ok(());
        }
        let path = format!("/link_providers?deployment={}", escaped(&self.name));
        let providers: Vec<replies::LinkProvider> = self.client.get(&path)?;
        for provider in providers.into_iter().filter(|provider| provider.shared) {
            let mut consumers = Vec::new();
            for other in self.other_deployments()? {
                let links: Vec<replies::Link> = self
                    .client
                    .get(&format!("/links?deployment={}", escaped(&other)))?;
                if links
                    .iter()
                    .any(|link| link.link_provider_id.as_ref() == Some(&provider.id))
                {
                    consumers.push(other);
                }
            }
            if !consumers.is_empty() {
                let (alias, kind) = (provider.name, provider.link_provider_definition.kind);
                self.consumed_providers.push(ConsumedProvider {
                    alias,
                    kind,
                    consumers,
                });
            }
        }
        Ok(())
    }

    pub fn read_releases(&mut self, deployment: &Deployment) -> Result<(), Error> {
        for entry in deployment.releases() {
            if let (Some(name), Some(wanted)) = (Name::at(entry, "name"), Name::at(entry, "version"))
                // What these two mean is decided by an upload that is still to come.
                && !wanted.as_str().ends_with("latest")
                && wanted.as_str() != "create"
                && let Some(version) = best_version(wanted.as_str(), self.uploads.release_versions(entry))
                && self.releases.iter().all(|known| known.name != name.as_str())
            {
                self.releases
                    .push(uploads::release(&self.client, name.as_str(), version)?);
            }
        }
        Ok(())
    }

    /// The uploaded release, with the templates of `supplied` where its jobs are the same.
    pub fn release(&self, uploaded: &UploadedRelease, supplied: Option<&Release>) -> Release {
        let (client, name) = (Arc::clone(&self.client), uploaded.name.clone());
        uploaded.to_release(supplied, move |job, fingerprint| {
            let spec =
                uploads::job_spec(&client, &name, job, fingerprint).map_err(io::Error::other)?;
            Ok(spec.as_bytes().into())
        })
    }
}

impl Configs {
    fn of(replies: Vec<replies::Config>) -> Result<Self, Error> {
        let mut configs = Self::default();
        for replies::Config {
            name,
            kind,
            content,
        } in replies
        {
            let list = match kind.as_str() {
                "cloud" => &mut configs.cloud,
                "runtime" => &mut configs.runtime,
                "cpi" => &mut configs.cpi,
                _ => continue,
            };
            list.push(parse(&format!("<{kind} config {name}>"), content)?);
        }
        Ok(configs)
    }
}

/// No snippet may quote it, since nothing in it marks a secret.
fn parse(name: &str, text: String) -> Result<Node, Error> {
    Ok(yaml::parse(
        &Source::new(name, text, Exposure::Hidden),
        Dialect::Go,
        &mut Vec::new(),
    )?)
}
