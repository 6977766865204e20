//! Manifests and configs as operators keep them.

use crate::support::Folder;

#[test]
fn a_key_is_no_finding_while_an_anchor_in_it_is_used() {
    let folder = Folder::new();
    for (alias, expected) in [("*size", &[][..]), ("*sizes", &["unknown-key m.yml:1"])] {
        let manifest = format!(
            "meta: {{vm: [&size small]}}\ntags: {{a: &sizes x, b: {alias}}}\ninstance_groups: []"
        );
        assert_eq!(folder.write("m.yml", manifest).findings("m.yml"), expected);
    }
}

#[test]
fn a_path_ignores_only_the_warnings_of_its_rule_below_it() {
    let folder = Folder::new();
    folder
        .write("vendor/m.yml", "typo: 1\ninstance_groups: 3")
        .write(
            "vendored/o.yml",
            "- {type: replace, path: '/other?', value: 1}",
        );
    let found = |ignore: &str| {
        let deployment = "{manifest: ../vendor/m.yml, ops_files: [../vendored/o.yml]}";
        folder.write(
            "p/jobsmith.yml",
            format!("ignore: [{ignore}]\ndeployments: [{deployment}]"),
        );
        let mut rules = folder.findings("p");
        rules
            .iter_mut()
            .for_each(|it| *it = it.replace("p/../", ""));
        rules.sort();
        rules
    };
    let [own, other, error] = [
        "unknown-key vendor/m.yml:1",
        "unknown-key vendored/o.yml:1",
        "wrong-type vendor/m.yml:2",
    ];
    assert_eq!(found("{path: ../vendor}"), [other, error]);
    assert_eq!(
        found("{path: ../vendor, rule: unknown-key}"),
        [other, error]
    );
    assert_eq!(
        found("{path: ../vendor, rule: dotted-key}"),
        [own, other, error]
    );
    for faulty in [
        "{path: a, rule: nope}",
        "{rule: sketch}",
        "{path: a, rul: b}",
    ] {
        assert_eq!(found(faulty), ["file-invalid p/jobsmith.yml:1"], "{faulty}");
    }
}

const CLOUD: &str = "azs: [{name: z1}]
vm_types: [{name: ((size))}]
compilation: {workers: 1, az: z1, vm_type: ((size)), network: net}
networks: [{name: net, subnets: [{az: z1, range: 10.0.1.0/24, gateway: 10.0.1.1}]}]";

#[test]
fn a_config_has_its_own_ops_files_and_variables() {
    let folder = Folder::new();
    let group = "{name: g, azs: [z2], vm_type: ((size)), networks: [{name: net}], jobs: []}";
    let ops = "- {type: replace, path: /azs/-, value: {name: z2}}
- {type: replace, path: /networks/0/subnets/0/az, value: z2}
- {type: replace, path: /compilation/az, value: z2}";
    folder
        .write("m.yml", format!("instance_groups: [{group}]"))
        .write("cloud.yml", CLOUD)
        .write("o.yml", ops)
        .write("vars.yml", "size: small");
    let found = |size: &str, config: &str| {
        let deployment =
            format!("{{manifest: m.yml, vars: {{size: {size}}}, cloud_configs: [{config}]}}");
        folder
            .write("jobsmith.yml", format!("deployments: [{deployment}]"))
            .findings("")
    };
    let built = "{file: cloud.yml, ops_files: [o.yml], vars_files: [vars.yml]}";
    assert_eq!(found("small", built), [""; 0]);
    assert_eq!(found("large", built), ["cloud-config-mismatch m.yml:1"]);
    assert_eq!(
        found("small", "cloud.yml"),
        ["cloud-config-mismatch m.yml:1"]
    );
    assert_eq!(
        found("small", "{file: cloud.yml, ops: []}"),
        ["file-invalid jobsmith.yml:1"]
    );
}

#[test]
fn a_config_is_validated_alone() {
    let folder = Folder::new();
    let runtime =
        "releases: [{name: r, version: '1'}]\naddons: [{name: a, jobs: [{name: j, release: r}]}]";
    folder
        .write("cloud.yml", CLOUD)
        .write(
            "o.yml",
            "- {type: replace, path: /networks/0/subnets/0/gateway, value: 10.9.9.9}",
        )
        .write("runtime.yml", runtime)
        .write("latest.yml", runtime.replace("'1'", "latest"));
    folder
        .run("validate cloud.yml -v size=s --strict --require-checked")
        .expect(0)
        .snapshot("cloud");
    assert_eq!(
        folder.findings("cloud.yml -o o.yml"),
        ["network-invalid o.yml:1"]
    );
    folder
        .run("validate runtime.yml --strict")
        .expect(0)
        .snapshot("runtime");
    assert_eq!(folder.findings("latest.yml").len(), 1);
}
