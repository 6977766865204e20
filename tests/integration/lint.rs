use crate::support::{Folder, sketch};

/// The findings for the demo deployment after one op.
fn findings_after_op(path: &str, value: &str) -> Vec<String> {
    let folder = Folder::with_fixtures();
    folder
        .write(
            "ops.yml",
            format!("- type: replace\n  path: {path}\n  value: {value}\n"),
        )
        .findings("fixtures/demo -o ops.yml --no-templates")
}

#[test]
fn a_fault_is_placed_in_the_ops_file_that_brought_it_in() {
    let faults = [
        (
            "/instance_groups/0/vm_type",
            "smal",
            "cloud-config-mismatch ops.yml:3",
        ),
        ("/instance_groups/0/azs", "[]", "invalid-value ops.yml:3"),
        ("/instance_groups/0/azs", "z1", "wrong-type ops.yml:3"),
        (
            "/instance_groups/0/networks",
            "{name: private}",
            "wrong-type ops.yml:3",
        ),
        (
            "/instance_groups/0/instances",
            "-1",
            "invalid-value ops.yml:3",
        ),
        (
            "/instance_groups/0",
            "{name: db, instances: 1, azs: [z1], vm_type: small, stemcell: default, \
             networks: [{name: private}], jobs: [{name: db, release: demo}], \
             persistent_disk: 0, persistent_disks: []}",
            "conflicting-keys ops.yml:3",
        ),
        (
            "/instance_groups/0/stemcell",
            "other",
            "unknown-reference ops.yml:3",
        ),
        (
            "/instance_groups/0/vm_resources?",
            "{cpu: 1, ram: 1, ephemeral_disk_size: 1}",
            "conflicting-keys ops.yml:2",
        ),
        (
            "/instance_groups/0/networks/0/static_ips?",
            "[10.0.1.5]",
            "static-ip ops.yml:3",
        ),
        (
            "/instance_groups/0/jobs/0/provides?",
            "{sql: {as: main}}",
            "unknown-link ops.yml:3",
        ),
        (
            "/instance_groups/1/jobs/0/properties/web/port?",
            "'80,443'",
            "retyped-value ops.yml:3",
        ),
        (
            "/instance_groups/1/jobs/0/properties/web/session_secret",
            "$((1+2))",
            "variable-invalid ops.yml:3",
        ),
        (
            "/instance_groups/1/properties?",
            "{web: {port: 81}}",
            "hidden-property ops.yml:3",
        ),
        ("/stemcells/0/version", "1.420", "retyped-value ops.yml:3"),
        ("/variables/0/type", "pasword", "invalid-value ops.yml:3"),
        (
            "/variables/-",
            "{name: tls, type: certificate, options: {ca: absent, common_name: a}}",
            "undeclared-ca ops.yml:3",
        ),
        (
            "/addons?",
            "[{name: a, jobs: [], include: {deployments: [shop]}}]",
            "refused-key ops.yml:3",
        ),
    ];
    for (path, value, finding) in faults {
        assert_eq!(findings_after_op(path, value), [finding], "{path}");
    }
}

#[test]
fn what_is_unknown_or_harmless_is_no_finding() {
    let harmless = [
        ("/instance_groups/0/networks", "((networks))"),
        ("/instance_groups/0/jobs/0", "((job))"),
        ("/instance_groups/0/jobs/0/release", "((release))"),
        ("/instance_groups/1/jobs/0/properties", "((properties))"),
        ("/instance_groups/1/jobs/0/properties/web/port?", "8_080"),
        ("/stemcells", "((stemcells))"),
        ("/shared?", "&anchor {a: 1}"),
    ];
    for (path, value) in harmless {
        assert_eq!(findings_after_op(path, value), [""; 0], "{path}");
    }
}

#[test]
fn a_shared_property_is_unknown_only_if_no_job_takes_it() {
    let folder = Folder::new();
    folder
        .job("j", "properties: {a: {}}", &[])
        .job("k", "properties: {b: {}}", &[]);
    folder.write(
        "m.yml",
        sketch("j", "&shared\n      a: 1\n      b: 1\n      c: 1")
            + "  - {name: k, properties: *shared}\n",
    );
    assert_eq!(
        folder.findings("m.yml --release r"),
        ["unknown-property m.yml:9"]
    );
}

#[test]
fn a_number_retyped_inside_a_string_points_at_its_variable_and_is_not_shown() {
    Folder::new()
        .write("m.yml", "instance_groups: []\ntags: {a: ((env))-((id))}")
        .write("vars.yml", "env: 12\nid: 07654321")
        .run("validate m.yml -l vars.yml --strict")
        .expect(1)
        .snapshot("retyped-inside-a-string")
        .omits("`env`")
        .omits("7654321")
        .omits("2054353");
}

#[test]
fn rules_are_ignored_by_flag_comment_or_project_file() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        "instance_groups: []\none: 1 # jobsmith: ignore dotted-key, unknown-key\ntwo: 2\n",
    );
    assert_eq!(folder.findings("m.yml"), ["unknown-key m.yml:3"]);
    folder.run("validate m.yml --strict").expect(1);
    folder
        .run("validate m.yml --strict --ignore unknown-key")
        .expect(0);
    folder
        .run("validate m.yml --ignore unknown-keys")
        .expect(2)
        .mentions("`unknown-key`");
    folder
        .write(
            "jobsmith.yml",
            "ignore: [unknown-key]\ndeployments: [{manifest: m.yml}]",
        )
        .run("validate --strict")
        .expect(0);
    folder
        .write("m.yml", "[")
        .run("validate m.yml --ignore yaml-syntax")
        .expect(1);
}

#[test]
fn var_errs_demands_only_undeclared_variables() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        "name: ((name))\ninstance_groups: []\nproperties: {a: ((made))}\n\
         variables: [{name: made, type: password}]",
    );
    assert_eq!(
        folder.findings("m.yml --var-errs"),
        ["variable-missing m.yml:1"]
    );
}

#[test]
fn the_ops_of_a_rename_finish_it() {
    crate::support::need_ruby();
    let folder = Folder::with_fixtures();
    for (manifest, renames) in [("old", 3), ("half-done", 2)] {
        let inputs = format!(
            "fixtures/renames/{manifest}.yml --release fixtures/renames/v2 -v worker_name=w"
        );
        let report = folder
            .run(&format!("validate {inputs} --format json"))
            .json();
        let findings: Vec<_> = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"] == "renamed-property")
            .collect();
        assert_eq!(
            (findings.len(), report["summary"]["warnings"].as_u64()),
            (renames, Some(renames as u64))
        );
        let ops: Vec<&str> = findings
            .iter()
            .flat_map(|finding| finding["help"].as_str().unwrap().lines().skip(1))
            .collect();
        let moved = format!(
            "render {inputs} -o ops.yml -v node_port=10255 -v node_labels=[tier=gold] \
             --show config/flags"
        );
        let flags = folder
            .write("ops.yml", ops.join("\n"))
            .run(&moved)
            .expect(0)
            .omits("warning")
            .stdout;
        assert_eq!(
            flags,
            "--hostname-override=w\n--port=10255\n--node-labels=tier=gold\n--max-pods=250\n"
        );
    }
}

#[test]
fn a_fault_that_only_a_late_instance_has_is_found() {
    let folder = Folder::new();
    let late = |text: &str| format!("<% if spec.index == 37 %>{text}<% end %>");
    let program = late("/var/vcap/jobs/other/bin/run");
    let script = format!("#!/bin/sh\n# <%= spec.id %>\n{program}\n");
    let json = format!("[<%= spec.index %>{}]", late(","));
    let manifest = sketch("j", "{}").replace("instances: 1", "instances: 40");
    folder
        .job(
            "j",
            "packages: []",
            &[("bin/pre-start", &script), ("a.json", &json)],
        )
        .write("m.yml", manifest);
    assert_eq!(
        folder.findings("m.yml --release r"),
        ["output-invalid m.yml:5", "absent-path m.yml:5"]
    );
}

#[test]
fn a_schema_error_hides_only_what_may_follow_from_it() {
    let folder = Folder::new();
    let templates = [
        ("same-line", "<%= p('port') + 1 %>"),
        ("later", "<% port = p('port') %>\n<%= port + 1 %>"),
        ("typo", "<%= p('port') %><%= prot %>"),
        ("unset", "<%= p('port') %><%= p('name') %>"),
        ("value.json", "[<%= p('port') %>]"),
        ("comma.json", "[<%= 1 %>,]"),
    ];
    let schema = r#"{"$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {"port": {"type": "integer"}}}"#;
    folder
        .job("j", "properties: {port: {}, name: {}}", &templates)
        .write("r/jobs/j/properties_schema.json", schema)
        .write("m.yml", sketch("j", "{port: http}"))
        .run("validate m.yml --release r")
        .snapshot("schema-error-and-failures");
}
