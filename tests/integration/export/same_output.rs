//! The exported ERB renders and refuses what the built-in Jinja does.

use serde_json::{Value, json};

use super::{assert_same_files, exported};
use crate::support::{Folder, ROOT, sketch};

fn merge(base: &mut Value, over: &Value) {
    match (base.as_object_mut(), over.as_object()) {
        (Some(base), Some(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        _ => *base = over.clone(),
    }
}

/// Each job case in `spec/`, with what its file gives all cases.
fn golden_cases() -> Vec<Value> {
    let mut cases = Vec::new();
    for (path, text) in Folder::new().files(&format!("{ROOT}/spec")) {
        if !path.ends_with("_spec.yml") {
            continue;
        }
        let file: Value = serde_yaml::from_str(&text).unwrap();
        for own in file["cases"].as_array().unwrap() {
            let mut case = file.clone();
            merge(&mut case, own);
            if case["job"].is_string() {
                cases.push(case);
            }
        }
    }
    cases
}

fn manifest_of(case: &Value) -> String {
    let mut release = json!({"name": "r", "version": "1"});
    if case["instance"]["release"].is_object() {
        merge(&mut release, &case["instance"]["release"]);
    }
    let mut job = json!({"name": case["job"], "release": release["name"], "properties": {}});
    if case["properties"].is_object() {
        job["properties"] = case["properties"].clone();
    }
    for (name, link) in case["links"].as_object().into_iter().flatten() {
        job["consumes"][name] = json!({"instances": [], "properties": link["properties"]});
    }
    let manifest =
        json!({"releases": [release], "instance_groups": [{"name": "g", "jobs": [job]}]});
    serde_yaml::to_string(&manifest).unwrap()
}

#[test]
fn every_golden_case_gives_the_same_files_or_fails_in_both() {
    let folder = exported();
    let mut compared = 0;
    for case in golden_cases() {
        println!("{}", case["name"]);
        folder.write("m.yml", manifest_of(&case));
        let name = case["instance"]["release"]["name"].as_str().unwrap_or("r");
        let release = format!("{name}=release");
        // Such a case takes its id from the VM, which a Director's template cannot.
        let needs_vm = case["instance"]["cid"].is_string();
        if needs_vm || case["expect"]["errors"].is_array() {
            folder
                .run(&format!("render m.yml --release {release} --out erb"))
                .expect(1);
        } else {
            compared += assert_same_files(&folder, "m.yml", &release);
        }
    }
    assert!(compared >= 100, "only {compared} files were compared");
}

#[test]
fn the_samples_are_clean_and_the_same_with_the_exported_release() {
    let folder = exported();
    folder
        .run("validate fixtures/samples --release release --strict --require-checked")
        .expect(0);
    for cloud in ["gce", "vsphere", "openstack", "aws", "azure"] {
        let inputs = format!("fixtures/samples --deployment {cloud}");
        assert!(assert_same_files(&folder, &inputs, "release") >= 5);
    }
}

#[test]
fn a_fault_is_reported_once_with_the_exported_release() {
    let folder = exported();
    for gce in [
        "{project-id: p}",
        "{network-name: net}",
        "{project-id: p, network-name: ' n'}",
        "{project-id: p, network-name: net, multizone: maybe}",
    ] {
        let properties = format!("{{cloud-provider: {{type: gce, gce: {gce}}}}}");
        folder.write("m.yml", sketch("cloud-provider", &properties));
        let findings = folder.findings("m.yml");
        assert_eq!(findings.len(), 1);
        assert_eq!(folder.findings("m.yml --release release"), findings);
    }
}

#[test]
fn a_provider_id_is_refused_for_a_second_instance() {
    let folder = exported();
    let manifest = sketch("cloud-provider", "{cloud-provider: {type: aws}}")
        + "  - name: provider-id\n    properties: {provider-id: {zone: z, instance: i-0a}}\n";
    folder.write("m.yml", &manifest);
    assert_eq!(assert_same_files(&folder, "m.yml", "release"), 7);
    folder
        .write("m.yml", manifest.replace("instances: 1", "instances: 2"))
        .run("validate m.yml --release release")
        .expect(1)
        .snapshot("provider-id-on-two-instances");
}

#[test]
fn the_templates_refuse_what_a_directors_schema_lets_through() {
    let folder = exported();
    std::fs::remove_file(folder.path("release/jobs/cloud-provider/properties_schema.json"))
        .unwrap();
    for (properties, why) in [
        (r#"{cloud-config: {Global: {"a\nb": 1}}}"#, "cannot hold"),
        (r#"{cloud-config: {"a]\n[b": {c: 1}}}"#, "cannot hold"),
        (
            r#"{cloud-config: {Global: {a: "b\rc"}}}"#,
            "carriage return",
        ),
        (
            "{cloud-provider: {gce: {service_key: key.json}}}",
            "not a JSON object",
        ),
        ("{cloud-provider: {type: vsphere}}", "vsphere.server"),
    ] {
        folder
            .write("m.yml", sketch("cloud-provider", properties))
            .run("render m.yml --release release --out out")
            .expect(1)
            .mentions(why);
    }
}
