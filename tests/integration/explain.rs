use serde_json::{Value, json};

use crate::support::{Folder, need_ruby};

#[test]
fn a_value_is_traced_to_its_default_manifest_ops_file_or_variable() {
    need_ruby();
    let folder = Folder::with_fixtures();
    folder.write("vars.yml", "\nsession_secret: hidden").write(
        "ops.yml",
        "- {type: replace, path: '/instance_groups/1/jobs/0/properties/web/port?', value: 81}",
    );
    folder
        .run("explain web --manifest fixtures/demo -l vars.yml")
        .expect(0)
        .omits("hidden")
        .snapshot("whole-job");
    folder
        .run("explain web port --manifest fixtures/demo -o ops.yml")
        .expect(0)
        .snapshot("one-property");
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    Folder::new()
        .run("explain cloud-provder")
        .expect(2)
        .mentions("`cloud-provider`");
    Folder::new()
        .run("explain cloud-provider cloud-provider.typ")
        .expect(2)
        .mentions("`cloud-provider.type`");
}

#[test]
fn the_schema_takes_good_manifests_and_variables_and_refuses_wrong_types() {
    let folder = Folder::with_fixtures();
    let schema = folder
        .run("schema --release fixtures/demo/release")
        .expect(0)
        .mentions("Signs the session cookies.")
        .mentions("lsiLogic-sas")
        .json();
    let validator = jsonschema::validator_for(&schema).unwrap();
    for file in ["demo/manifest", "samples/vsphere"] {
        let manifest: Value =
            serde_yaml::from_str(&folder.read(&format!("fixtures/{file}.yml"))).unwrap();
        assert!(validator.is_valid(&manifest));
        for path in [
            "/instance_groups",
            "/instance_groups/0/instances",
            "/instance_groups/0/jobs/0",
            "/update/canaries",
        ] {
            let is_valid_with = |value: Value| {
                let mut changed = manifest.clone();
                *changed.pointer_mut(path).unwrap() = value;
                validator.is_valid(&changed)
            };
            assert!(
                is_valid_with(json!("((variable))")) && !is_valid_with(json!("text")),
                "{path}"
            );
        }
    }
    assert_eq!(
        folder
            .run("schema db --release fixtures/demo/release")
            .json()["allOf"][0]["properties"]["db"]["properties"]["port"]["default"],
        5432
    );
}

#[test]
fn the_ops_that_replaced_or_removed_a_value_are_named() {
    let folder = Folder::new();
    folder.job("app", "properties: {port: {default: 80}, host: {}}", &[]);
    folder.write("m.yml", crate::support::sketch("app", "{port: 1, host: a}"));
    let job = "/instance_groups/0/jobs/name=app/properties";
    folder.write(
        "ops.yml",
        format!(
            "- {{type: remove, path: {job}/port}}\n- {{type: replace, path: {job}/host, value: b}}"
        ),
    );
    folder
        .run("explain app --manifest m.yml --release r -o ops.yml")
        .snapshot("replaced-and-removed");
}
