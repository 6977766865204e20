//! The data files in `readers/`, whose `README.md` has the format.

use std::sync::OnceLock;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value as Json;

use crate::diagnostic::{Error, wording};

pub const NAMES: [&str; 8] = [
    "gce",
    "openstack",
    "openstack-csi",
    "vsphere",
    "vsphere-csi",
    "vsphere-intree",
    "aws",
    "azure",
];

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/readers");

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Ini,
    /// JSON too.
    Yaml,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reader {
    #[serde(skip)]
    pub name: &'static str,
    pub title: String,
    pub source: Upstream,
    #[serde(default)]
    pub shares_file_with: Vec<String>,
    #[serde(default)]
    pub unknown_keys: UnknownKeys,
    pub ini: Option<Format>,
    pub yaml: Option<Format>,
    #[serde(default)]
    shared_checks: IndexMap<String, Vec<Check>>,
    #[serde(default, rename = "anchors")]
    _anchors: IgnoredAny,
}

/// Where the reader's source was read.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upstream {
    pub repository: String,
    pub commit: String,
    pub date: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnknownKeys {
    #[default]
    Skipped,
    Refused,
    /// Other programs add keys to the file, so only a likely typo is reported.
    NearMisses,
}

/// What a reader accepts in one syntax.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Format {
    #[serde(default)]
    pub ignores_case: bool,
    pub properties: IndexMap<String, KeySchema>,
    /// No check applies to a file that fits this schema.
    pub skip_checks_if: Option<Json>,
    #[serde(default)]
    pub checks: Vec<Check>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct KeySchema {
    #[serde(rename = "type")]
    pub kind: Option<ValueType>,
    pub format: Option<String>,
    pub description: String,
    pub since: Option<String>,
    pub removed: Option<String>,
    pub help: Option<String>,
    /// The old default of a removed key. A file that sets it loses nothing.
    pub harmless: Option<String>,
    pub mistaken_as: Vec<String>,
    /// A fault inside this section does not stop the reader, which drops the section.
    pub optional: bool,
    pub properties: Option<IndexMap<String, KeySchema>>,
    #[serde(rename = "additionalProperties")]
    pub entries: Option<Box<KeySchema>>,
    pub items: Option<Box<KeySchema>>,
    /// `READER/SECTION`, whose keys this section has.
    #[serde(rename = "use")]
    same_as: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueType {
    String,
    Boolean,
    Integer,
    Number,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Check {
    #[serde(rename = "in")]
    pub path: String,
    /// The job's consumers to which the check is limited.
    consumers: Vec<String>,
    pub inherit: Option<String>,
    pub when: Option<Json>,
    pub needs: Option<Json>,
    pub unique: Vec<String>,
    pub equal: Vec<String>,
    pub max_bytes: Option<usize>,
    pub at: Vec<String>,
    pub error: Option<String>,
    pub warning: Option<String>,
    pub help: Option<String>,
    /// `READER/NAME` of the `shared_checks` that apply at `path`.
    #[serde(rename = "use")]
    shared: Option<String>,
}

/// Parses one of the embedded files, which a test holds to their form.
pub fn load<T: DeserializeOwned>(name: &str) -> T {
    let file = FILES.get_file(format!("{name}.yml"));
    let text = file.map(|file| file.contents()).unwrap_or_default();
    let parsed = serde_yaml::from_slice(text).and_then(|mut tree: serde_yaml::Value| {
        tree.apply_merge()?;
        serde_yaml::from_value(tree)
    });
    parsed.unwrap_or_else(|error| panic!("readers/{name}.yml: {error}"))
}

impl Reader {
    /// Each file is parsed when it is first needed.
    pub fn named(name: &str) -> Option<&'static Self> {
        static LOADED: [OnceLock<Reader>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        let position = NAMES.iter().position(|known| *known == name)?;
        Some(LOADED[position].get_or_init(|| Self {
            name: NAMES[position],
            ..load(name)
        }))
    }

    /// For a name that the user gave.
    pub fn chosen(name: &str) -> Result<&'static Self, Error> {
        let known = wording::names(NAMES);
        let error = || Error::usage(format!("there is no such reader; the readers are {known}"));
        Self::named(name).ok_or_else(error)
    }

    /// A reader that has only one syntax reads every file in that one.
    pub fn format(&self, syntax: Syntax) -> &Format {
        let [wanted, other] = match syntax {
            Syntax::Ini => [&self.ini, &self.yaml],
            Syntax::Yaml => [&self.yaml, &self.ini],
        };
        let format = wanted.as_ref().or(other.as_ref());
        format.expect("a reader has `ini` or `yaml`")
    }
}

/// The reader and the rest of `READER/REST`.
fn reference(text: &str) -> (&'static Reader, &str) {
    let (name, rest) = text.split_once('/').unwrap_or_default();
    (Reader::named(name).expect("`use` names a reader"), rest)
}

impl KeySchema {
    /// The fixed keys of a section or a map. None if it has none.
    pub fn keys(&self) -> Option<&IndexMap<String, Self>> {
        match self.same_as.as_deref().map(reference) {
            Some((reader, section)) => reader.format(Syntax::Ini).properties[section].keys(),
            None => self.properties.as_ref(),
        }
    }

    /// The keys of an ini section, with or without subsections.
    pub fn section_keys(&self) -> Option<&IndexMap<String, Self>> {
        self.entries.as_deref().unwrap_or(self).keys()
    }
}

impl Check {
    /// `consumers` are all that read the file, or none if that is not known.
    pub fn is_for(&self, consumers: &[&str]) -> bool {
        let is_listed = |name: &&str| self.consumers.iter().any(|own| own == name);
        self.consumers.is_empty() || (!consumers.is_empty() && consumers.iter().all(is_listed))
    }
}

impl Format {
    /// Each check, with the whole path at which it applies.
    pub fn all_checks(&self) -> Vec<(String, &Check)> {
        let mut all = Vec::new();
        for check in &self.checks {
            let Some((reader, name)) = check.shared.as_deref().map(reference) else {
                all.push((check.path.clone(), check));
                continue;
            };
            for shared in &reader.shared_checks[name] {
                all.push((format!("{}/{}", check.path, shared.path), shared));
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readers::checks;

    /// Whether the keys have the path of a check.
    fn has_path(keys: &IndexMap<String, KeySchema>, path: &[&str]) -> bool {
        let Some((first, mut rest)) = path.split_first() else {
            return true;
        };
        let Some(mut schema) = keys.get(*first) else {
            return *first == "*";
        };
        while let (Some(inner), [_, more @ ..]) =
            (schema.entries.as_ref().or(schema.items.as_ref()), rest)
        {
            (schema, rest) = (inner, more);
        }
        rest.is_empty() || schema.keys().is_some_and(|keys| has_path(keys, rest))
    }

    #[test]
    fn every_check_has_a_known_path_one_demand_one_message_and_valid_schemas() {
        for reader in NAMES.map(|name| Reader::named(name).unwrap()) {
            assert!(
                reader
                    .shares_file_with
                    .iter()
                    .all(|name| Reader::named(name).is_some())
            );
            for format in reader.ini.iter().chain(&reader.yaml) {
                for (path, check) in format.all_checks() {
                    let label = format!("{} {path} {:?}", reader.name, check.help);
                    let steps: Vec<&str> = path.split('/').filter(|it| !it.is_empty()).collect();
                    assert!(has_path(&format.properties, &steps), "{label}");
                    let demands = [
                        check.needs.is_some(),
                        check.max_bytes.is_some(),
                        !check.unique.is_empty(),
                        check.equal.len() == 2,
                    ];
                    assert_eq!(
                        demands.iter().filter(|is_set| **is_set).count(),
                        1,
                        "{label}"
                    );
                    assert_ne!(check.error.is_some(), check.warning.is_some(), "{label}");
                    assert!(check.help.is_some(), "{label}");
                    for schema in check.when.iter().chain(&check.needs) {
                        checks::compile(schema);
                    }
                }
            }
        }
    }
}
