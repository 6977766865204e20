//! The parts of a Director's answers that jobsmith reads.

use serde::Deserialize;

#[derive(Deserialize, Clone)]
pub struct NameAndVersion {
    pub name: String,
    pub version: String,
}

/// An entry of `/deployments`.
#[derive(Deserialize, Clone)]
pub struct Deployment {
    pub name: String,
    pub releases: Vec<NameAndVersion>,
    pub stemcells: Vec<NameAndVersion>,
    #[serde(default)]
    pub locked: bool,
}

#[derive(Deserialize)]
pub struct DeployedManifest {
    /// None after a first deploy that failed.
    pub manifest: Option<String>,
}

#[derive(Deserialize)]
pub struct Config {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub content: String,
}

/// An entry of `/deployment_configs`.
#[derive(Deserialize)]
pub struct UsedConfig {
    pub config: ConfigId,
}

#[derive(Deserialize)]
pub struct ConfigId {
    pub id: u64,
}

/// An entry of `/releases`.
#[derive(Deserialize)]
pub struct Release {
    pub name: String,
    pub release_versions: Vec<Version>,
}

#[derive(Deserialize)]
pub struct Version {
    pub version: String,
}

/// `/releases/NAME?version=VERSION`.
#[derive(Deserialize)]
pub struct ReleaseVersion {
    pub jobs: Vec<Artifact>,
    pub packages: Vec<Artifact>,
}

#[derive(Deserialize)]
pub struct Artifact {
    pub name: String,
    pub fingerprint: String,
    /// None for a package that has no source.
    pub blobstore_id: Option<String>,
    #[serde(default)]
    pub compiled_packages: Vec<CompiledPackage>,
}

#[derive(Deserialize)]
pub struct CompiledPackage {
    pub stemcell: String,
}

/// `/releases/NAME`, which has the packages of all versions.
#[derive(Deserialize)]
pub struct AllVersions {
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    /// The fingerprint.
    pub version: String,
    pub dependencies: Vec<String>,
}

#[derive(Deserialize)]
pub struct Job {
    pub spec: serde_json::Value,
}

#[derive(Deserialize)]
pub struct Stemcell {
    pub name: String,
    pub operating_system: Option<String>,
    pub version: String,
}

/// An entry of `/deployments/NAME/instances`.
#[derive(Deserialize)]
pub struct Instance {
    pub job: String,
    pub id: String,
    pub index: usize,
    pub ips: Vec<String>,
}

#[derive(Deserialize)]
pub struct LinkProvider {
    pub id: String,
    /// Its alias.
    pub name: String,
    pub shared: bool,
    pub link_provider_definition: LinkDefinition,
}

#[derive(Deserialize)]
pub struct LinkDefinition {
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Deserialize)]
pub struct Link {
    pub link_provider_id: Option<String>,
}
