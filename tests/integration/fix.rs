//! `validate --fix`.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::Folder;

const SPEC: &str = "engine: jinja
properties:
  server.listen_port: {}
  server.greeting: {default: hello}
  server.node_name: {renamed_from: [server.minion]}
  server.account: {}
  key_a: {}
  key_b: {}";

const MANIFEST: &str = "# instances: héllo
releases: [{name: r, version: \"1.10\"}]  # 1.10
instance_groups:
- name: web
  'instances': 2   # listen_port
  jobs:
  - name: j
    release: r
    properties:
      server:
        # greeting
        listen_port: 80
        greeting: \"no\"
        node_name: {a: 1}

        account: \"0123\"\t
";

/// Each pair is a text of `MANIFEST` and a mistake for it that `--fix` can undo.
const MISTAKES: [(&str, &str); 8] = [
    ("\"1.10\"", "1.10"),
    ("'instances'", "'instnaces'"),
    ("  properties:", "  propertis:"),
    ("server:", "sever:"),
    ("listen_port:", "listen-port:"),
    ("\"no\"", "no"),
    ("node_name:", "minion:"),
    ("\"0123\"", "0123"),
];

fn release() -> Folder {
    let folder = Folder::new();
    folder.job("j", SPEC, &[("a", "{{ p('server.greeting') }}")]);
    folder
}

fn encoded(text: &str, form: usize) -> Vec<u8> {
    match form {
        0 => text.into(),
        1 => text.replace('\n', "\r\n").into(),
        2 => format!("\u{feff}{text}").into(),
        3 => format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        _ => format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// `MANIFEST` has no finding, so getting its bytes back shows that every mistake was fixed.
    #[test]
    fn fixing_gives_back_the_bytes_that_were_meant(chosen in any::<[bool; 8]>(), form in 0..5_usize) {
        let mut text = MANIFEST.to_owned();
        for ((right, mistake), is_chosen) in MISTAKES.into_iter().zip(chosen) {
            if is_chosen {
                text = text.replacen(right, mistake, 1);
            }
        }
        let folder = release();
        folder.write("m.yml", encoded(&text, form));
        prop_assert_eq!(folder.findings("m.yml --release r").is_empty(), text == MANIFEST);
        folder.run("validate m.yml --release r --fix --diff");
        prop_assert_eq!(fs::read(folder.path("m.yml")).unwrap(), encoded(&text, form));
        folder.run("validate m.yml --release r --fix --strict").expect(0);
        prop_assert_eq!(fs::read(folder.path("m.yml")).unwrap(), encoded(MANIFEST, form));
    }
}

fn with_properties(properties: &str) -> String {
    format!("instance_groups:\n- {{name: web, jobs: [{{name: j, properties: {properties}}}]}}\n")
}

#[test]
fn the_file_that_brought_the_value_in_is_edited() {
    let folder = release();
    let op = "- {type: replace, path: '/instance_groups/0/jobs/0/properties/server/greting?', value: hi}";
    let manifest = with_properties("{server: {account: ((id))}}");
    folder
        .write("m.yml", &manifest)
        .write("ops.yml", op)
        .write("vars.yml", "id: 0777 # HUSH");
    let validate = "validate m.yml --release r -o ops.yml -l vars.yml --fix";
    folder
        .run(&format!("{validate} --diff"))
        .snapshot("diff-of-fixes")
        .omits("0777")
        .omits("HUSH");
    folder
        .run(validate)
        .expect(0)
        .snapshot("fixed")
        .omits("0777");
    assert_eq!(folder.read("ops.yml"), op.replace("greting", "greeting"));
    assert_eq!(folder.read("vars.yml"), "id: \"0777\" # HUSH");
    assert_eq!(folder.read("m.yml"), manifest);
}

#[test]
fn an_uncertain_fix_is_not_offered() {
    let folder = release();
    folder.write("vars.yml", "id: 0777");
    for (properties, flags) in [
        ("{key_c: 1}", ""),
        ("{server: {greeting: a, greting: b}}", ""),
        ("{server: {account: yes}}", ""),
        ("{server: {account: &n 0777}, key_a: *n }", ""),
        ("{server: {account: ((id))}, key_a: ((id))}", "-l vars.yml"),
        ("{server: {account: ((id))}}", "--vars-store vars.yml"),
        ("{server: {account: ((id))}}", "-v id=0777"),
    ] {
        folder.write("m.yml", with_properties(properties));
        let report = folder
            .run(&format!("validate m.yml --release r {flags} --format json"))
            .json();
        assert_ne!(report["summary"]["warnings"], 0, "{properties}");
        assert_eq!(report["summary"]["fixable"], 0, "{properties}");
    }
}

#[test]
fn a_fix_that_brings_an_error_or_hides_a_value_is_dropped_alone() {
    let folder = release();
    let manifest = with_properties("{server: {greting: a, greetin: b}}")
        .replace("name: web,", "name: web, instnces: many,");
    folder
        .write("m.yml", &manifest)
        .run("validate m.yml --release r")
        .snapshot("fixes-offered");
    folder
        .run("validate m.yml --release r --fix")
        .expect(0)
        .snapshot("fixes-dropped")
        .omits("can rename");
    assert_eq!(
        folder.read("m.yml"),
        manifest.replace("greting", "greeting")
    );
}

#[test]
fn a_vars_file_that_another_deployment_reads_otherwise_stays() {
    let folder = release();
    folder
        .write("a.yml", with_properties("{server: {account: ((id))}}"))
        .write("b.yml", "instance_groups: [{name: web, instances: ((id)), jobs: []}]")
        .write("vars.yml", "id: 010")
        .write("jobsmith.yml", "defaults: {releases: [r], vars_files: [vars.yml]}\ndeployments: [{manifest: a.yml}, {manifest: b.yml}]")
        .run("validate --fix").snapshot("shared-vars-file");
}

#[test]
fn a_read_only_file_is_left_alone() {
    for (name, text) in [
        (
            "m.yml",
            "instance_groups: [{name: g, instnaces: 2, jobs: []}]",
        ),
        ("gce.conf", "[global]\nproject-id = a\nnetwork-nmae = b\n"),
    ] {
        let folder = Folder::new();
        folder.write(name, text).shell(&format!("chmod 444 {name}"));
        folder
            .run(&format!("validate {name} --fix"))
            .mentions("0 findings fixed");
        assert_eq!(folder.read(name), text);
        folder
            .shell(&format!("chmod 644 {name}; jobsmith validate {name} --fix"))
            .mentions("1 finding fixed");
    }
}

#[test]
fn no_fix_makes_an_errand_of_a_service_and_the_others_are_still_made() {
    let manifest =
        "instance_groups: [{name: g, lifecyle: errand, instnaces: 2, jobs: [{name: j}]}]";
    let folder = Folder::new();
    folder
        .write("m.yml", manifest)
        .run("validate m.yml --fix")
        .mentions("did you mean `lifecycle`");
    assert_eq!(
        folder.read("m.yml"),
        manifest.replace("instnaces", "instances")
    );
}
