//! Which programs read which files of the `cloud-provider` job. The table is `readers/consumers.yml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Readers;
use super::data::{self, Syntax};
pub use crate::bosh::manifest::values::JOB;
use crate::bosh::plan::properties::given_value;
use crate::yaml::Node;

pub const FREE_MAP: &str = "cloud-config";
pub const INI_FILE: &str = "config/cloud-provider.ini";
/// The provider that was built into Kubernetes. It is the consumer if the job names none.
pub const BUILT_IN: &str = "built-in";

static TABLE: LazyLock<Vec<Consumer>> = LazyLock::new(|| data::load("consumers"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Consumer {
    cloud: String,
    pub name: String,
    reader: String,
    file: String,
    typed_by: Option<String>,
    map_file: Option<String>,
    pub mount: Mount,
}

/// How a consumer's upstream manifest gets its file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mount {
    pub secret: Option<String>,
    pub config_map: Option<String>,
    pub key: String,
    pub folder: String,
    #[serde(default)]
    pub beside: Vec<String>,
}

/// The consumers of one job.
pub struct Consumers {
    pub cloud: String,
    pub list: Vec<&'static Consumer>,
    /// `cloud-config` is set, and so fills the ini.
    has_map: bool,
    /// It fills the consumers' own files too, since the typed properties name no cloud account.
    is_map_only: bool,
}

impl Consumers {
    /// `bound` are the properties as the built-in job declares them. None if the cloud has no
    /// known reader, or an unresolved variable decides.
    pub fn of(bound: &Node) -> Option<Self> {
        let cloud = given_value(bound, "cloud-provider.type")?;
        let cloud = cloud.as_str()?.to_owned();
        let given = given_value(bound, "cloud-provider.consumers").unwrap_or_default();
        if !given.unknowns().is_empty() {
            return None;
        }
        let mut names: Vec<&str> = given.items().iter().filter_map(Node::as_str).collect();
        if names.is_empty() {
            names.push(BUILT_IN);
        }
        let mut list = Vec::new();
        for consumer in TABLE.iter() {
            if consumer.cloud == cloud && names.contains(&consumer.name.as_str()) {
                list.push(consumer);
            }
        }
        let has_map = given_value(bound, FREE_MAP).is_some();
        let is_typed = list.first()?.typed_by.as_ref().is_some_and(|property| {
            given_value(bound, &format!("{JOB}.{cloud}.{property}")).is_some()
        });
        Some(Self {
            cloud,
            list,
            has_map,
            is_map_only: has_map && !is_typed,
        })
    }

    pub fn is_built_in(&self) -> bool {
        self.list[0].name == BUILT_IN
    }

    pub fn file_of(&self, consumer: &'static Consumer) -> &'static str {
        match &consumer.map_file {
            Some(file) if self.is_map_only => file,
            _ => &consumer.file,
        }
    }

    /// The file that the first of them reads if there is no `cloud-config`.
    pub fn typed_file(&self) -> &'static str {
        &self.list[0].file
    }

    /// Whether `cloud-config` fills this file, in place of the typed properties.
    pub fn takes_map(&self, destination: &str) -> bool {
        self.is_map_only || (self.has_map && destination == INI_FILE)
    }

    /// The destinations of the files that they read.
    pub fn files(&self) -> Vec<&'static str> {
        let mut files = Vec::from_iter(self.list.iter().map(|one| self.file_of(one)));
        files.dedup();
        files
    }

    pub fn reads(&self, destination: &str) -> bool {
        self.files().contains(&destination)
    }

    /// The ini is always written, so a map that no other file takes is checked even if no consumer reads it.
    pub fn readers_of(&self, destination: &str) -> Option<Readers> {
        let is_read = self.reads(destination);
        if !is_read && (destination != INI_FILE || self.is_map_only) {
            return None;
        }
        let mut consumers = self.list.clone();
        consumers.retain(|one| !is_read || self.file_of(one) == destination);
        let mut names: Vec<&str> = consumers.iter().map(|one| one.reader.as_str()).collect();
        names.dedup();
        let is_ini = destination.ends_with(".ini") && self.cloud != "azure";
        let syntax = if is_ini { Syntax::Ini } else { Syntax::Yaml };
        let mut readers = Readers::named(&names, syntax);
        readers.is_either = !is_read && names.len() > 1;
        readers.consumers = consumers.iter().map(|one| one.name.as_str()).collect();
        if self.is_map_only {
            let all = Vec::from_iter(self.list.iter().map(|one| one.reader.as_str()));
            readers.sharing = Readers::named(&all, syntax).list;
        }
        Some(readers)
    }
}

/// `azure.json`, for `config/azure.json`.
pub fn file_name(destination: &str) -> &str {
    destination.rsplit('/').next().unwrap_or(destination)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bosh::release::BUILT_IN as RELEASE;

    #[test]
    fn each_consumer_names_a_reader_and_a_file_of_the_job() {
        let job = RELEASE.job(JOB).unwrap().as_ref().unwrap();
        for consumer in TABLE.iter() {
            assert!(data::NAMES.contains(&consumer.reader.as_str()));
            for file in consumer.mount.beside.iter().chain([&consumer.file]) {
                assert!(job.templates.iter().any(|it| it.destination == *file));
            }
        }
    }
}
