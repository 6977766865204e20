//! A values file stands wherever a manifest may.

use serde_json::Value;

use crate::support::Folder;

const GCE: &str = "cloud-provider:\n  type: gce\n  gce: {project-id: acme, network-name: k8s}\n";
const INI: &str = "\n[Global]\nproject-id=acme\nnetwork-name=k8s\n\n\n";

#[test]
fn findings_speak_of_no_manifest() {
    let folder = Folder::new();
    let faulty = GCE.replace("project-id", "project_id") + "update: {}\n";
    folder.write("v.yml", faulty);
    folder.run("validate v.yml").expect(1).snapshot("findings");
}

#[test]
fn it_is_known_in_any_style_and_encoding() {
    let folder = Folder::new();
    let flow = "{cloud-provider: {type: gce, gce: {project-id: acme, network-name: k8s}}}";
    let json = r#"{"cloud-provider": {"type": "gce",
        "gce": {"project-id": "acme", "network-name": "k8s"}}}"#;
    let like_an_ini = "cloud-provider:\n  type: gce\n  consumers:\n    [csi]\n  gce:\n    \
        project-id: acme\n    network-name: k8s\n";
    let windows = format!("\u{feff}{}", GCE.replace('\n', "\r\n"));
    let utf_16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [flow, json, like_an_ini, &windows].map(str::as_bytes);
    for content in texts.into_iter().chain([&utf_16[..]]) {
        folder.write("v.yml", content);
        let ran = folder.run("validate v.yml --strict --require-checked");
        ran.expect(0).mentions("checked 1 of 1 job");
        let ran = folder.run("render v.yml --show config/cloud-provider.ini");
        assert_eq!(ran.expect(0).stdout, INI);
    }
}

#[test]
fn it_needs_a_type() {
    let folder = Folder::new();
    folder.write("v.yml", GCE.replace("  type: gce\n", ""));
    assert_eq!(folder.findings("v.yml"), ["property-missing v.yml:1"]);
    folder.write("v.yml", "cloud-provider: gce\n");
    assert_eq!(folder.findings("v.yml"), ["property-invalid v.yml:1"]);
}

#[test]
fn a_manifest_with_a_stray_key_of_that_name_stays_a_manifest() {
    let folder = Folder::new();
    folder.write("m.yml", format!("{GCE}instance_groups: []\n"));
    assert!(
        folder
            .findings("m.yml")
            .contains(&"unknown-key m.yml:1".to_owned())
    );
}

#[test]
fn a_project_takes_it_beside_configs_that_are_for_manifests() {
    let folder = Folder::new();
    folder
        .write("v.yml", GCE.replace("acme", "((project))"))
        .write(
            "runtime.yml",
            "addons: [{name: a, jobs: [{name: x, release: r}]}]",
        )
        .write(
            "jobsmith.yml",
            "defaults: {runtime_configs: [runtime.yml]}
deployments:
- {name: dev, manifest: v.yml, vars: {project: dev}}
- {name: prod, manifest: v.yml, vars: {project: acme}}",
        );
    folder.run("validate --strict --require-checked").expect(0);
    let ran = folder.run("render --deployment prod --show config/cloud-provider.ini");
    assert_eq!(ran.expect(0).stdout, INI);
}

#[test]
fn a_fix_and_a_baseline_work_on_it() {
    let folder = Folder::new();
    let with = |key: &str| {
        format!("{GCE}  overrides: {{cloud-provider.ini: {{Global: {{{key}: true}}}}}}\n")
    };
    folder.write("v.yml", with("multizon"));
    folder
        .run("validate v.yml --baseline b.json --update-baseline")
        .expect(0);
    folder.write("v.yml", format!("# moved down\n{}", with("multizon")));
    folder
        .run("validate v.yml --baseline b.json --strict")
        .expect(0);
    folder.run("validate v.yml --fix").expect(0);
    assert!(folder.read("v.yml").ends_with(&with("multizone")));
}

#[test]
fn a_diff_has_files_and_no_instances() {
    let folder = Folder::with_fixtures();
    let sides = "fixtures/values/openstack.yml --new-ops-file fixtures/values/second-region.yml";
    let ran = folder.run(&format!(
        "diff {sides} -l fixtures/values/vars.yml --exit-code"
    ));
    ran.expect(3).snapshot("diff");
}

#[test]
fn explain_traces_a_value_through_the_ops_files() {
    let inputs = "--manifest fixtures/values/openstack.yml -o fixtures/values/second-region.yml";
    let ran = Folder::with_fixtures().run(&format!("explain cloud-provider region {inputs}"));
    ran.expect(0).snapshot("explain");
}

#[test]
fn the_schema_for_editors_has_its_properties() {
    let folder = Folder::new();
    folder.write("v.yml", GCE);
    let schema = |arguments: &str| -> Value {
        serde_json::from_str(&folder.run(arguments).expect(0).stdout).unwrap()
    };
    let own = schema("schema v.yml");
    assert_eq!(own, schema("schema cloud-provider"));
    assert_eq!(schema("schema")["allOf"][0]["then"], own["allOf"][0]);
}
