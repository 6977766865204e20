//! Seeded random values files, overrides included. One that validates renders files that validate
//! by themselves, bare and in a Secret, and Go's gcfg reads each value back.

use std::env;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::cases::yaml;
use crate::random::{as_yaml, text};
use crate::support::{Folder, ROOT, Ran};

const ROUNDS: usize = 100;
const INI: &str = "cloud-provider.ini";
const CSI: &str = "csi-vsphere.ini";
const THUMBPRINT: &str = "AA:BB:CC:DD:EE:FF:00:11:22:33:44:55:66:77:88:99:AA:BB:CC:DD";

/// A value at a path below `cloud-provider`, and where gcfg must find it: file, section, key.
#[derive(Clone, Debug)]
struct Setting {
    path: Vec<&'static str>,
    value: Value,
    read_at: Vec<[&'static str; 3]>,
}

fn typed(cloud: &'static str, key: &'static str, value: impl Into<Value>) -> Setting {
    let mut read_at = Vec::new();
    if cloud != "azure" && key != "ca-file" {
        read_at.push([INI, "Global", key]);
    }
    Setting {
        path: vec![cloud, key],
        value: value.into(),
        read_at,
    }
}

fn over(path: &[&'static str], value: impl Into<Value>) -> Setting {
    Setting {
        path: [&["overrides"], path].concat(),
        value: value.into(),
        read_at: Vec::from_iter(path.try_into().ok().filter(|_| path[0].ends_with(".ini"))),
    }
}

impl Setting {
    fn read_at(mut self, places: &[[&'static str; 3]]) -> Self {
        self.read_at = places.to_vec();
        self
    }
}

/// What every values file of the cloud has, and what it may have. Some choices are faulty.
fn settings(cloud: &'static str, [a, b, c]: &[String; 3]) -> (Vec<Setting>, Vec<Setting>) {
    let (a, b, c) = (a.as_str(), b.as_str(), c.as_str());
    let own = |key, value: &str| typed(cloud, key, value);
    let ca = std::fs::read_to_string(format!("{ROOT}/fixtures/values/ca.pem")).unwrap();
    let vcenter = r#"VirtualCenter "vc""#;
    match cloud {
        "gce" => (
            vec![own("project-id", a), own("network-name", b)],
            vec![
                own("network-project-id", c),
                own("worker-node-tag", c).read_at(&[[INI, "Global", "node-tags"]]),
                typed(cloud, "multizone", true),
                over(&[INI, "global", "Node-Tags"], json!([a, b])),
                over(&[INI, "Global", "network-name"], Value::Null),
                over(&[INI, "Global", "token-body"], c),
                over(&[INI, "Global", "regional"], a),
            ],
        ),
        "openstack" => (
            vec![
                own("auth-url", "https://k/v3"),
                own("application-credential-id", a),
                own("application-credential-secret", b),
            ],
            vec![
                own("region", c),
                own("ca-file", &ca),
                over(&[INI, "Global", "Application-Credential-Secret"], c),
                over(&[INI, "Global", "region"], Value::Null),
                over(&[INI, "Global", "application-credential-id"], Value::Null),
                over(&[INI, "LoadBalancer", "floating-network-id"], a),
                over(&[INI, "LoadBalancer", "monitor-delay"], "5s"),
                over(&[INI, "Networking", "public-network-name"], json!([b, c])),
                over(&[INI, r#"LoadBalancerClass "x""#, "subnet-id"], b),
            ],
        ),
        "vsphere" => (
            vec![
                own("server", "vc"),
                own("user", "a@b"),
                own("password", a)
                    .read_at(&[[INI, "Global", "password"], [CSI, vcenter, "password"]]),
                own("datacenter", b)
                    .read_at(&[[INI, "Global", "datacenter"], [CSI, vcenter, "datacenters"]]),
                own("datastore", c),
                own("working-dir", c),
            ],
            vec![
                own("ca-file", &ca),
                own("thumbprint", THUMBPRINT),
                own("cluster-id", c).read_at(&[[CSI, "Global", "cluster-id"]]),
                over(&[CSI, vcenter, "password"], c),
                over(&[CSI, "Labels", "topology-categories"], "r,z"),
                over(&["vsphere.yaml", "labels"], json!({"zone": a, "region": b})),
                over(
                    &["vsphere.yaml", "vcenter", "two"],
                    json!({"server": "fd00::1", "user": b, "password": c}),
                ),
                over(&["vsphere.yaml", "vcenter", "vc", "password"], Value::Null),
                over(&[INI, "Network", "public-network"], a),
            ],
        ),
        "aws" => (
            vec![own("cluster-id", a).read_at(&[[INI, "Global", "KubernetesClusterID"]])],
            vec![
                over(&[INI, "Global", "VPC"], b),
                over(&[INI, "Global", "NodeIPFamilies"], json!(["ipv6", "ipv4"])),
                over(&[INI, "Global", "kubernetesclusterid"], c),
            ],
        ),
        _ => (
            vec![
                own("subscription-id", a),
                own("resource-group-name", b),
                own("location", c),
                typed(cloud, "use-managed-identity", true),
            ],
            vec![
                own("vnet-name", a),
                over(&["azure.json", "TagsMap"], json!({"team": b})),
                over(&["azure.json", "vmType"], Value::Null),
                over(&["azure.json", "useInstanceMetadata"], c),
                over(&[INI, "subnetName"], c),
            ],
        ),
    }
}

#[derive(Debug)]
struct Sample {
    cloud: &'static str,
    consumers: Vec<&'static str>,
    settings: Vec<Setting>,
}

fn samples() -> impl Strategy<Value = Sample> {
    let cloud = select(vec!["gce", "openstack", "vsphere", "aws", "azure"]);
    let consumers = subsequence(vec!["controller-manager", "csi"], 0..=2);
    let chosen = prop::collection::vec(prop::bool::weighted(0.35), 10);
    (cloud, consumers, prop::array::uniform3(text()), chosen).prop_map(
        |(cloud, consumers, texts, chosen)| {
            let (mut settings, optional) = settings(cloud, &texts);
            for (setting, is_chosen) in optional.into_iter().zip(chosen) {
                settings.extend(is_chosen.then_some(setting));
            }
            Sample {
                cloud,
                consumers,
                settings,
            }
        },
    )
}

impl Sample {
    fn values(&self) -> Value {
        let mut provider = json!({"type": self.cloud, "consumers": self.consumers});
        for setting in &self.settings {
            let place = setting
                .path
                .iter()
                .fold(&mut provider, |map, key| &mut map[key]);
            *place = setting.value.clone();
        }
        json!({"cloud-provider": provider})
    }

    /// Each file that a consumer reads, with its reader.
    fn files(&self) -> Vec<(&'static str, &'static str)> {
        let reader_of = |consumer: &str| match (self.cloud, consumer) {
            ("vsphere", "") => (INI, "vsphere-intree"),
            ("vsphere", "csi") => (CSI, "vsphere-csi"),
            ("vsphere", _) => ("vsphere.yaml", "vsphere"),
            ("openstack", "csi") => (INI, "openstack-csi"),
            ("azure", "csi" | "controller-manager") => ("azure.json", "azure"),
            _ => (INI, self.cloud),
        };
        if self.consumers.is_empty() {
            return vec![reader_of("")];
        }
        self.consumers.iter().map(|name| reader_of(name)).collect()
    }

    /// Whether the values validate. If they do, all the rest must hold.
    fn check(&self) -> bool {
        let folder = Folder::new();
        let values = as_yaml(&self.values());
        folder.write("v.yml", &values);
        if folder.run("validate v.yml").status == Some(1) {
            return false;
        }
        let passes = |command: &str| -> String {
            let ran = folder.run(command);
            assert_eq!(ran.status, Some(0), "{command}\n{values}\n{}", ran.text());
            ran.stdout
        };
        let secret = passes("render v.yml --secret=a/b");
        folder.write("named.yml", &secret);
        passes("validate named.yml");
        for (file, reader) in self.files() {
            let text = passes(&format!("render v.yml --show {file}"));
            folder.write(file, &text);
            passes(&format!("validate {file} --reader {reader}"));
            assert_in_secret(&secret, &text);
            if file.ends_with(".ini") && self.cloud != "azure" {
                self.assert_gcfg_reads(&folder, file, &text);
            }
        }
        if !self.consumers.is_empty() && !["gce", "aws"].contains(&self.cloud) {
            folder.write("usual.yml", passes("render v.yml --secret"));
            passes("validate usual.yml");
        }
        true
    }

    /// Without the program built from `tests/gcfg/batch.go`, this checks nothing.
    fn assert_gcfg_reads(&self, folder: &Folder, file: &str, text: &str) {
        let Some(program) = env::var_os("GCFG_BATCH") else {
            return;
        };
        folder.write("batch.json", json!([text]).to_string());
        let input = std::fs::File::open(folder.path("batch.json")).unwrap();
        let ran = Ran::from(
            Command::new(program)
                .arg("files")
                .stdin(input)
                .output()
                .unwrap(),
        );
        let read: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert!(read[0].is_object(), "gcfg refuses {text}");
        // A later setting of a key replaces an earlier one.
        let mut expected = std::collections::HashMap::new();
        for setting in &self.settings {
            for [_, header, key] in setting.read_at.iter().filter(|place| place[0] == file) {
                let (section, name) = header.split_once(' ').unwrap_or((header, ""));
                let place = [
                    section.to_lowercase(),
                    name.replace('"', ""),
                    key.to_lowercase(),
                ];
                expected.insert(place, &setting.value);
            }
        }
        for ([section, name, key], value) in expected {
            let as_read = match value {
                Value::Null | Value::Array(_) => value.clone(),
                Value::String(_) => json!([value]),
                _ => json!([value.to_string()]),
            };
            assert_eq!(read[0][&section][&name][&key], as_read, "{key} in {text}");
        }
    }
}

/// The Secret has the file byte for byte, but for the folder of a CA file.
fn assert_in_secret(secret: &str, text: &str) {
    let secret = yaml::load(secret).unwrap();
    let held = secret.require("stringData").unwrap().entries().unwrap();
    let is_held = ["/etc/config", "/etc/cloud"].into_iter().any(|folder| {
        let moved = text.replace("/var/vcap/jobs/cloud-provider/config", folder);
        held.iter().any(|(_, own)| own.text() == Ok(&moved))
    });
    assert!(is_held, "{text}");
}

#[test]
fn values_that_validate_give_files_that_validate_and_read_back() {
    let mut runner = TestRunner::deterministic();
    let strategy = samples();
    let rounds = env::var("ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let samples =
        Vec::from_iter((0..rounds).map(|_| strategy.new_tree(&mut runner).unwrap().current()));
    let valid = samples.par_iter().filter(|sample| sample.check()).count();
    println!("{valid} of {rounds} values files validate");
    assert!(valid > rounds / 2 && valid < rounds, "{valid} validate");
}
