//! What the unit tests share.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::base::source::{Exposure, Source};
use crate::yaml::{self, Dialect, Map, Node, Value};
use crate::{Inputs, Severity};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn parse(text: &str) -> Node {
    yaml::parse(
        &Source::new("test.yml", text, Exposure::Masked),
        Dialect::Go,
        &mut Vec::new(),
    )
    .unwrap()
}

/// Text that is dense in what YAML, ini files and shells treat specially.
pub fn awkward_text() -> impl Strategy<Value = String> {
    let words = [
        "yes",
        "N",
        "null",
        "~",
        "1e3",
        "0x1F",
        "1_000",
        "1:30",
        "2001-01-01",
        "<<",
        "---",
        ".inf",
        "",
    ];
    prop_oneof![
        3 => "[ \t\n\r\"'\\\\#;:=$`!&*,?|>%@\\[\\]{}()an0.\u{e9}\u{85}\u{2028}\u{feff}\u{1f600}-]{0,12}",
        1 => proptest::sample::select(words.to_vec()).prop_map(String::from),
        1 => any::<String>(),
    ]
}

pub fn trees() -> impl Strategy<Value = Node> {
    let scalar = prop_oneof![
        1 => Just(Node::default()),
        1 => any::<bool>().prop_map(Node::from),
        1 => any::<i64>().prop_map(|number| Node::from(i128::from(number))),
        1 => any::<f64>().prop_map(|number| yaml::go::round_tripped(&Value::Float(number).into())),
        1 => any::<Vec<u8>>().prop_map(Node::from),
        6 => awkward_text().prop_map(Node::from),
    ];
    scalar.prop_recursive(4, 30, 5, |inner| {
        let entries =
            proptest::collection::vec((awkward_text().prop_map(Node::from), inner.clone()), 0..5);
        prop_oneof![
            proptest::collection::vec(inner, 0..5).prop_map(Node::from),
            entries.prop_map(|entries| entries.into_iter().collect::<Map>().into())
        ]
    })
}

/// A temporary folder for the files that a test's inputs name.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Adds a job to the release `r`. Each template is named after its destination.
    pub fn job(&self, name: &str, spec: &str, templates: &[(&str, &str)]) -> &Self {
        let mut listed = Vec::new();
        for (destination, source) in templates {
            self.write(&format!("r/jobs/{name}/templates/{destination}"), source);
            listed.push(format!("{destination}: {destination}"));
        }
        let spec = format!(
            "name: {name}\ntemplates: {{{}}}\n{spec}\n",
            listed.join(", ")
        );
        self.write(&format!("r/jobs/{name}/spec"), &spec);
        self.write(&format!("r/jobs/{name}/monit"), "");
        self
    }

    /// The manifest `m.yml`, with the release `r`.
    pub fn inputs(&self, manifest: &str) -> Inputs {
        Inputs::from_text("m.yml", manifest).release(Some("r"), self.path("r"))
    }
}

/// The messages of `validate` under one rule.
pub fn messages(rule: &str, inputs: &Inputs) -> Vec<String> {
    let mut messages = Vec::new();
    for finding in crate::validate(inputs).unwrap().diagnostics() {
        if finding.rule() == rule {
            messages.push(finding.message().to_owned());
        }
    }
    messages
}

/// The errors and warnings of `validate`, each as `RULE:LINE`.
pub fn findings(inputs: &Inputs) -> Vec<String> {
    let mut found = Vec::new();
    for finding in crate::validate(inputs).unwrap().diagnostics() {
        if finding.severity() != Severity::Note {
            found.push(format!(
                "{}:{}",
                finding.rule(),
                finding.line().unwrap_or(0)
            ));
        }
    }
    found
}

/// The text of a vars store with the values of what a manifest declares.
pub fn generated_store(manifest: &str) -> String {
    let folder = Folder::new();
    let store = folder.path("store.yml");
    crate::interpolate(&Inputs::from_text("m.yml", manifest).vars_store(&store)).unwrap();
    fs::read_to_string(store).unwrap()
}
