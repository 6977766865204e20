//! The exported ERB and the built-in Jinja escape seeded random values alike.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{assert_same_files, exported};

const ROUNDS: usize = 20;

/// Strings that one YAML reader or another takes for something else.
const LOOK_ALIKES: &str = "y N off ~ null True 007 0x1F 0o17 0b11 1_000 1e3 .5 5. -.inf .nan \
    1:30 2001-02-03 2001-2-3T4:05:06Z 0x 1e - ? = --- ... a:b";

/// It has a letter and no colon in front, so that the Director leaves it a string.
fn text() -> impl Strategy<Value = String> {
    let special = r#"[ \t\n"'\\#;$`!^=%&<>{}\[\]@:,*?|~/.+_a1\x01\x08\x0c\x1b\x7f\u{85}\u{a0}é\u{2028}\u{feff}😀-]"#;
    let mixed = proptest::string::string_regex(&format!("{special}{{0,5}}q{special}{{0,5}}"));
    let words = Vec::from_iter(LOOK_ALIKES.split_whitespace().map(String::from));
    prop_oneof![
        6 => mixed.unwrap().prop_filter("a symbol", |text| !text.starts_with(':')),
        1 => "(q{1,9} ){15,30}q",
        2 => select(words),
    ]
}

fn scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        8 => text().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<bool>().prop_map(Value::from),
        1 => select(vec![0.25, -1.5, 1234567.5, 0.00012]).prop_map(Value::from),
    ]
}

fn map_of(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key = prop_oneof!["k[aZ_019]{0,3}", text()];
    prop::collection::btree_map(key, value, 0..5).prop_map(|map| json!(map))
}

fn tree() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![9 => scalar(), 1 => Just(Value::Null)];
    map_of(leaf.prop_recursive(2, 12, 3, |inner| {
        let list = prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from);
        prop_oneof![list, map_of(inner)]
    }))
}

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

/// JSON quotes every string, but leaves raw some characters that YAML does not.
fn as_yaml(json: &Value) -> String {
    let mut text = format!("{json:#}");
    for c in ['\u{7f}', '\u{85}', '\u{2028}', '\u{feff}'] {
        text = text.replace(c, &format!("\\u{:04x}", u32::from(c)));
    }
    text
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
