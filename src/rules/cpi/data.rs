//! The files of `cpis/`. Its README has the format.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use jsonschema::Validator;
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// What `--cpi` takes. The first have their data in `FILES`, and the others are not checked.
pub const NAMES: [&str; 11] = [
    "aws",
    "azure",
    "google",
    "openstack",
    "vsphere",
    "alicloud",
    "docker",
    "softlayer",
    "virtualbox",
    "warden",
    "other",
];
const FILES: [&str; 5] = [
    include_str!("../../../cpis/aws.yml"),
    include_str!("../../../cpis/azure.yml"),
    include_str!("../../../cpis/google.yml"),
    include_str!("../../../cpis/openstack.yml"),
    include_str!("../../../cpis/vsphere.yml"),
];

pub static ALL: LazyLock<Vec<Cpi>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (name, text) in NAMES.into_iter().zip(FILES) {
        let cpi =
            serde_yaml::from_str(text).unwrap_or_else(|error| panic!("cpis/{name}.yml: {error}"));
        all.push(Cpi { name, ..cpi });
    }
    all
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cpi {
    #[serde(skip)]
    pub name: &'static str,
    #[serde(rename = "commit")]
    _commit: String,
    pub job: String,
    pub stemcell: String,
    pub signs: Vec<String>,
    #[serde(default)]
    pub ignores_case: bool,
    pub vm_resources: Json,
    #[serde(default)]
    pub most_networks: Vec<NetworkLimit>,
    pub unique_in_networks: Option<String>,
    pub vm: Part,
    pub network: Part,
    pub disk: Part,
}

#[derive(Deserialize)]
pub struct NetworkLimit {
    pub types: Vec<String>,
    pub most: usize,
}

/// One of the maps that a CPI gets.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    keys: Json,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(default)]
    pub ignored: IndexMap<String, String>,
    #[serde(skip)]
    compiled: OnceLock<(Json, Validator)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub message: String,
    when: Option<Json>,
    needs: Json,
    #[serde(default)]
    pub sees_null: bool,
    #[serde(default)]
    pub is_warning: bool,
    #[serde(skip)]
    validator: OnceLock<Validator>,
}

pub fn named(name: &str) -> Option<&'static Cpi> {
    ALL.iter().find(|cpi| cpi.name == name)
}

impl Cpi {
    /// Each with where it is written, for a message.
    pub fn parts(&self) -> [(&Part, &'static str); 3] {
        [
            (&self.vm, "an AZ, a VM type or a VM extension"),
            (&self.network, "a subnet"),
            (&self.disk, "a disk type"),
        ]
    }
}

impl Part {
    pub fn has_key(&self, name: &str) -> bool {
        self.keys.get(name).is_some()
    }

    /// The schema of the whole map, and its validator.
    pub fn schema(&self) -> &(Json, Validator) {
        self.compiled.get_or_init(|| {
            let schema = json!({"properties": self.keys});
            let validator = compile(&schema);
            (schema, validator)
        })
    }
}

impl Check {
    pub fn validator(&self) -> &Validator {
        self.validator.get_or_init(|| {
            compile(&json!({"if": self.when.as_ref().unwrap_or(&json!({})), "then": self.needs}))
        })
    }
}

fn compile(schema: &Json) -> Validator {
    jsonschema::draft202012::new(schema)
        .unwrap_or_else(|error| panic!("a CPI's schema is invalid: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_schema_compiles_and_takes_what_the_cpi_makes_of_vm_resources() {
        for cpi in ALL.iter() {
            for (part, _) in cpi.parts() {
                assert!(part.schema().1.is_valid(&json!({})));
                assert!(
                    part.checks.iter().all(|check| check
                        .validator()
                        .iter_errors(&json!({}))
                        .count()
                        <= 1)
                );
            }
            assert!(
                cpi.vm.schema().1.is_valid(&cpi.vm_resources),
                "{}",
                cpi.name
            );
        }
    }
}
