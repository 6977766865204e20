//! The exported ERB and the built-in Jinja escape seeded random values alike.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{assert_same_files, exported};
use crate::random::{as_yaml, scalar, tree};

const ROUNDS: usize = 20;

/// Properties for each template and each way of escaping.
fn properties([a, b, c]: &[Value; 3], tree: &Value) -> Vec<Value> {
    let blocks = [
        json!({"type": "gce", "gce": {
            "project-id": a, "network-name": b, "worker-node-tag": c, "service_key": tree,
            "network-project-id": a,
        }}),
        json!({"type": "vsphere", "consumers": ["controller-manager", "csi"], "vsphere": {
            "server": a, "user": "a@b", "password": b, "datacenter": c, "resourcepool-path": c,
        }}),
        json!({"type": "vsphere", "consumers": ["controller-manager"], "vsphere": {
            "server": "vc", "datacenter": "d", "secret-name": a, "secret-namespace": b, "thumbprint": c,
        }}),
        json!({"type": "openstack", "openstack": {
            "auth-url": "https://k/v3", "username": a, "password": b, "tenant-name": c,
            "domain-name": a,
        }}),
        json!({"type": "aws", "aws": {"access_key_id": a, "secret_access_key": b, "cluster-id": c}}),
        json!({"type": "azure", "consumers": ["csi"], "azure": {
            "tenant-id": a, "subscription-id": b, "resource-group-name": c, "location": a,
            "service-principal-id": b, "service-principal-secret": c,
        }}),
    ];
    // Ruby's YAML escapes an emoji and ours does not, as docs/deploy.md says.
    let without_emoji = |json: &Value| -> Value {
        serde_json::from_str(&json.to_string().replace('😀', "é")).unwrap()
    };
    let tree = without_emoji(tree);
    let ini = json!({"global": {"Password": a, "x": [b, null], "port": null}, "Disk": null, "N": {"k": c}});
    let mut all = Vec::new();
    for block in blocks {
        let mut changed = without_emoji(&block);
        let own_ini = if block["type"] == "azure" {
            &tree
        } else {
            &ini
        };
        changed["overrides"] = json!({
            "cloud-provider.ini": own_ini, "csi-vsphere.ini": ini, "azure.json": tree,
            "vsphere.yaml": {"global": {"port": null}, "more": tree},
        });
        all.extend([block, changed].map(|block| json!({"cloud-provider": block})));
    }
    let global = json!({"project-id": a, "node-tags": [b, c], "network-name": null});
    all.push(json!({"cloud-provider": {"type": "gce"}, "cloud-config": {"Global": global}}));
    let gce =
        json!({"type": "gce", "overrides": {"cloud-provider.ini": {"Global": {"node-tags": a}}}});
    all.push(json!({"cloud-provider": gce, "cloud-config": {"Global": global}}));
    let azure = json!({"type": "azure", "overrides": {"cloud-provider.ini": tree}});
    all.push(json!({"cloud-provider": azure, "cloud-config": {"KA": 1, "location": "l"}}));
    all.push(json!({"cloud-provider": {"type": "azure"}, "cloud-config": tree}));
    all
}

#[test]
fn random_values_that_need_escaping_give_the_same_bytes() {
    let mut runner = TestRunner::deterministic();
    let strategy = (prop::array::uniform3(scalar()), tree());
    let mut groups = Vec::new();
    for _ in 0..ROUNDS {
        let (scalars, tree) = strategy.new_tree(&mut runner).unwrap().current();
        for properties in properties(&scalars, &tree) {
            let job = json!({"name": "cloud-provider", "properties": properties});
            groups.push(json!({"name": format!("g{}", groups.len()), "jobs": [job]}));
        }
    }
    let folder = exported();
    let manifest = json!({"instance_groups": groups});
    folder.write("m.yml", as_yaml(&manifest));
    assert!(assert_same_files(&folder, "m.yml", "release") >= 5 * groups.len());
}
