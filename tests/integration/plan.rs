//! What `diff` says that a deploy will do.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const MANIFEST: &str = "name: d
releases: [{name: r, version: '1'}]
stemcells: [{alias: default, os: jammy, version: '1.1'}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1, update_watch_time: 1}
variables:
- {name: ca, type: certificate, options: {is_ca: true, common_name: ca}}
- {name: tls, type: certificate, options: {ca: ca, common_name: db}}
- {name: other, type: password}
instance_groups:
- {name: db, instances: 1, azs: [z1], vm_type: small, stemcell: default, persistent_disk_type: ten,
   networks: [{name: a}], jobs: [{name: db, release: r, properties: {ca: ((tls.ca))}}]}
- {name: web, instances: 2, azs: [z1], vm_type: small, stemcell: default,
   networks: [{name: a}], jobs: [{name: web, release: r}]}
- {name: idle, instances: 1, azs: [z1], vm_type: small, stemcell: default,
   networks: [{name: a}], jobs: [{name: idle, release: r, properties: {word: ((other))}}]}
- {name: smoke, lifecycle: errand, instances: 1, azs: [z1], vm_type: small, stemcell: default,
   networks: [{name: a}], jobs: [{name: idle, release: r, properties: {word: plain}}]}
";

const CLOUD: &str = "azs: [{name: z1}, {name: z2}]
vm_types:
- {name: small, cloud_properties: {cpu: 1}}
- {name: alike, cloud_properties: {cpu: 1}}
- {name: large, cloud_properties: {cpu: 8}}
vm_extensions: [{name: lb, cloud_properties: {pool: a}}]
disk_types: [{name: ten, disk_size: 10}, {name: twenty, disk_size: 20}]
networks:
- {name: a, subnets: [{range: 10.0.0.0/24, gateway: 10.0.0.1, azs: [z1, z2]}]}
- {name: m, subnets: [{range: 10.0.1.0/24, gateway: 10.0.1.1, azs: [z1, z2]}]}
";

const DIFF: &str = "diff m.yml --release r=r --cloud-config cloud.yml --stand-ins";

fn deployed() -> Folder {
    let folder = Folder::new();
    let db =
        "engine: jinja\nproperties: {ca: {}}\nprovides: [{name: db, type: db, properties: [ca]}]";
    let web = "engine: jinja\nconsumes: [{name: db, type: db}]";
    folder
        .job("db", db, &[("ca", "{{ p('ca') }}")])
        .job("web", web, &[("ca", "{{ link('db').p('ca') }}")])
        .job(
            "idle",
            "engine: jinja\nproperties: {word: {}}",
            &[("a", "{{ p('word') }} {{ spec.ip }}")],
        )
        .write("m.yml", MANIFEST)
        .write("cloud.yml", CLOUD);
    folder
}

/// Runs `diff` with an op on the new side for each change. A path starts at the list of groups,
/// unless it starts with a slash, and a null value removes.
fn diff_after(folder: &Folder, changes: &[(&str, Value)], flags: &str) -> Ran {
    let mut ops = Vec::new();
    for (path, value) in changes {
        let start = if path.starts_with('/') {
            ""
        } else {
            "/instance_groups/name="
        };
        ops.push(match value {
            Value::Null => json!({"type": "remove", "path": format!("{start}{path}")}),
            _ => json!({"type": "replace", "path": format!("{start}{path}"), "value": value}),
        });
    }
    folder.write("ops.yml", json!(ops).to_string());
    folder.run(&format!("{DIFF} --new-ops-file ops.yml {flags}"))
}

/// Each instance as `NAME ACTION FIRST-CAUSE`.
fn actions(ran: &Ran) -> String {
    let mut actions = Vec::new();
    for one in ran.json()["instances"].as_array().unwrap() {
        let parts = [
            &one["instance"],
            &one["action"],
            &one["reasons"][0]["cause"],
        ];
        actions.push(parts.map(|part| part.as_str().unwrap()).join(" "));
    }
    actions.join(", ")
}

#[test]
fn each_cause_has_its_action_and_counts_as_a_difference() {
    let folder = deployed();
    for (path, value, expected) in [
        ("db/vm_type", json!("large"), "db/0 recreate vm"),
        ("db/vm_type", json!("alike"), "db/0 update vm"),
        ("db/vm_extensions?", json!(["lb"]), "db/0 recreate vm"),
        (
            "db/env?",
            json!({"bosh": {"swap_size": 0}}),
            "db/0 recreate env",
        ),
        ("db/networks/0/name", json!("m"), "db/0 recreate network"),
        (
            "db/persistent_disk_type",
            json!("twenty"),
            "db/0 change-disk disk",
        ),
        ("db/tags?", json!({"team": "a"}), "db/0 update tags"),
        (
            "idle/jobs/0/properties/word",
            json!("new"),
            "idle/0 restart files",
        ),
        ("web/instances", json!(3), "web/2 create placement"),
        ("web/instances", json!(1), "web/1 delete placement"),
        (
            "web/azs",
            json!(["z1", "z2"]),
            "web/1 delete placement, web/2 create placement",
        ),
        ("idle", Value::Null, "idle/0 delete group"),
        (
            "/variables/-",
            json!({"name": "spare", "type": "password"}),
            "",
        ),
    ] {
        let ran = diff_after(&folder, &[(path, value)], "--format json --exit-code").expect(3);
        assert_eq!(actions(&ran), expected, "{path}");
    }
    diff_after(&folder, &[], "--exit-code").expect(0);
}

#[test]
fn a_new_stemcell_recreates_every_instance_and_errands_stand_apart() {
    diff_after(&deployed(), &[("/stemcells/0/version", json!("1.2"))], "").snapshot("new-stemcell");
}

#[test]
fn the_loss_of_a_disk_comes_first() {
    let folder = deployed();
    for (path, value, snapshot) in [
        ("db/persistent_disk_type", Value::Null, "disk-removed"),
        ("db/azs", json!(["z2"]), "disk-in-another-az"),
        ("db/name", json!("store"), "disk-of-a-renamed-group"),
    ] {
        let changes = [(path, value)];
        let text = diff_after(&folder, &changes, "")
            .expect(0)
            .snapshot(snapshot)
            .stdout;
        assert!(
            text.starts_with("DATA LOSS: persistent disks are orphaned\n  ! db/0: "),
            "{text}"
        );
        let diff = diff_after(&folder, &changes, "--format json").json();
        assert_eq!(diff["instances"][0]["loses_disk"], true);
    }
    let migration = [
        ("db/migrated_from?", json!([{"name": "db"}])),
        ("db/name", json!("store")),
    ];
    diff_after(&folder, &migration, "")
        .expect(0)
        .snapshot("migration")
        .omits("DATA LOSS");
}

#[test]
fn a_cloud_config_may_differ_between_the_sides() {
    let folder = deployed();
    folder.write("next.yml", CLOUD.replace("disk_size: 10", "disk_size: 5"));
    folder
        .run(&format!("{DIFF} --new-cloud-config next.yml"))
        .snapshot("smaller-disk");
}

#[test]
fn a_side_without_its_releases_still_gives_the_plan() {
    let folder = deployed();
    folder
        .write("new.yml", MANIFEST.replace("version: '1'", "version: '2'"))
        .run("diff m.yml new.yml")
        .expect(1)
        .snapshot("without-releases");
}

#[test]
fn a_rotation_reaches_what_a_ca_signs_and_goes_through_links() {
    let folder = deployed();
    let diff = "diff m.yml --release r=r --cloud-config cloud.yml --rotate";
    folder.run("int m.yml --vars-store creds.yml").expect(0);
    let stored = folder.read("creds.yml");
    for values in ["", "-l creds.yml", "--vars-store creds.yml"] {
        let ran = folder
            .run(&format!("{diff} ca {values} --format json"))
            .expect(0);
        assert_eq!(
            actions(&ran),
            "db/0 restart files, web/0 restart files, web/1 restart files"
        );
        // No snapshot: the first line that differs depends on the random keys.
        ran.mentions("a new value, since ca signs it")
            .omits("BEGIN");
    }
    assert_eq!(folder.read("creds.yml"), stored);
    folder
        .run(&format!("{diff} tsl"))
        .expect(2)
        .mentions("`tls`");
}

#[test]
fn changed_options_give_a_new_value_only_where_variables_converge() {
    let folder = deployed();
    // With the certificate on one line, the diff does not depend on the stand-in's bytes.
    folder
        .write("r/jobs/db/templates/ca.erb", "{{ p('ca') | tojson }}")
        .write(
            "r/jobs/web/templates/ca.erb",
            "{{ link('db').p('ca') | tojson }}",
        );
    let renamed = ("/variables/name=ca/options/common_name", json!("other"));
    diff_after(&folder, std::slice::from_ref(&renamed), "")
        .snapshot("options-changed")
        .omits("restart");
    let converging = ("/features?/converge_variables", json!(true));
    diff_after(&folder, &[renamed, converging], "").snapshot("options-changed-and-converging");
}

#[test]
fn the_plan_shows_a_variable_as_written() {
    let changes = [
        ("/stemcells/0/version", json!("((v))")),
        (
            "db/env?",
            json!({"bosh": {"password": "((v))"}, "((v))": 1}),
        ),
        ("web/tags?", json!("((tags))")),
        ("/releases/0/version", json!("((v))")),
    ];
    let folder = deployed();
    for (format, snapshot) in [
        ("human", "variables"),
        ("json", "variables-as-json"),
        ("markdown", "variables-as-markdown"),
    ] {
        let flags = format!("-v v=HUSH -v 'tags={{HUSH: HUSH}}' --format {format}");
        diff_after(&folder, &changes, &flags)
            .snapshot(snapshot)
            .omits("HUSH");
    }
}

#[test]
fn users_text_cannot_leave_its_fence_in_markdown() {
    let text = json!("a\n```\n</details> @everyone ````");
    let markdown = diff_after(
        &deployed(),
        &[("idle/jobs/0/properties/word", text)],
        "--format markdown",
    )
    .stdout;
    let (before, inside) = markdown.split_once("\n`````diff\n").unwrap();
    let (inside, rest) = inside.split_once("\n`````\n").unwrap();
    assert!(inside.contains("@everyone"), "{markdown}");
    assert!(!before.contains("@everyone"));
    assert_eq!(rest, "\n</details>\n");
}

#[test]
fn a_variable_is_explained_without_its_value() {
    let folder = deployed();
    let explain = "explain --manifest m.yml --release r=r";
    folder
        .run(&format!("{explain} --variable ca"))
        .expect(0)
        .snapshot("explain-ca");
    folder
        .run(&format!("{explain} --variable tls"))
        .snapshot("explain-certificate");
    folder
        .run(&format!("{explain} --variable other -v other=HUSH"))
        .snapshot("explain-password")
        .omits("HUSH");
}

#[test]
fn a_property_is_traced_through_each_op_in_order() {
    let folder = deployed();
    let path = "/instance_groups/name=idle/jobs/0/properties/word";
    let ops = format!(
        "- {{type: remove, path: {path}}}\n- {{type: replace, path: '{path}?', value: ((a))-((b))}}"
    );
    folder
        .write("ops.yml", ops)
        .run("explain idle word --manifest m.yml --release r=r -o ops.yml")
        .snapshot("explain-ops");
}

#[test]
fn a_second_deploy_keeps_what_the_director_keeps() {
    let folder = deployed();
    let two_azs = ("web/azs", json!(["z1", "z2"]));
    let ran = diff_after(&folder, std::slice::from_ref(&two_azs), "--format json");
    assert_eq!(
        actions(&ran),
        "web/1 delete placement, web/2 create placement"
    );
    // An instance with a disk stays, however uneven the AZs become.
    let with_disks = MANIFEST.replace(
        "name: web, instances: 2,",
        "name: web, instances: 2, persistent_disk: 1,",
    );
    folder.write("m.yml", with_disks);
    assert_eq!(
        actions(&diff_after(&folder, &[two_azs], "--format json")),
        ""
    );
}

#[test]
fn an_ignored_instance_is_left_alone_and_named() {
    let folder = deployed();
    let row = json!({"instance": "db/one", "index": "0", "az": "z1", "ips": "10.0.0.2", "ignore": "true"});
    folder.write("i.json", json!({"Tables": [{"Rows": [row]}]}).to_string());
    diff_after(
        &folder,
        &[("db/vm_type", json!("large"))],
        "--instances i.json",
    )
    .snapshot("ignored-instance")
    .omits("recreate");
    diff_after(
        &folder,
        &[("db/networks/0/name", json!("m"))],
        "--instances i.json",
    )
    .expect(1)
    .snapshot("ignored-instance-on-another-network");
}

#[test]
fn a_stopped_instance_is_not_started_and_a_detached_group_loses_its_vms() {
    let folder = deployed();
    let detached = diff_after(&folder, &[("db/state?", json!("detached"))], "");
    detached
        .mentions("delete the VM, but not the disk, of db/0")
        .omits("DATA LOSS");
    let stopped = MANIFEST.replace("name: idle", "state: stopped, name: idle");
    assert_ne!(stopped, MANIFEST);
    folder.write("m.yml", stopped);
    let changed = diff_after(
        &folder,
        &[("idle/jobs/0/properties/word", json!("other"))],
        "",
    );
    changed.mentions("it stays stopped").omits("~ restart");
}

#[test]
fn only_a_job_whose_chance_shows_in_its_files_is_named() {
    for (code, is_named) in [("SecureRandom.hex", true), ("Random.new(1).rand", false)] {
        let folder = Folder::new();
        folder
            .job("j", "", &[("a", &format!("<%= {code} %>"))])
            .write("m.yml", crate::support::sketch("j", "{}"));
        let ran = folder.run("diff m.yml m.yml --release r=r").expect(0);
        assert_eq!(
            ran.stdout.contains("every deploy may restart them: j"),
            is_named
        );
    }
}
