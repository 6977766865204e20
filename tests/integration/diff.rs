use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::{Folder, need_ruby, sketch};

fn manifests() -> impl Strategy<Value = String> {
    let group = (0..3_usize, "gce|aws", "a|b", proptest::option::of("a|b"), any::<bool>()).prop_map(|(instances, kind, project, tag, probe)| {
        let properties = json!({"cloud-provider": {"type": kind, "gce": {"project-id": project, "network-name": "net", "worker-node-tag": tag}}});
        let jobs = [json!({"name": "cloud-provider", "properties": properties}), json!({"name": "probe"})];
        json!({"instances": instances, "jobs": jobs[..=usize::from(probe)]})
    });
    proptest::collection::btree_map("one|two|three", group, 1..3).prop_map(|groups| {
        let named = groups.into_iter().map(|(name, mut group)| {
            group["name"] = name.into();
            group
        });
        json!({"instance_groups": named.collect::<Vec<_>>()}).to_string()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_files_listed_are_those_in_which_two_renders_differ(old in manifests(), new in manifests()) {
        let folder = Folder::new();
        folder.job("probe", "engine: jinja", &[("at.json", "[{{ spec.name }}, {{ spec.index }}]")]).write("old.yml", old).write("new.yml", new);
        let [before, after] = ["old", "new"].map(|side| {
            folder.run(&format!("render {side}.yml --release r --out {side}")).expect(0);
            folder.files(side)
        });
        let differing: BTreeSet<String> = before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).cloned().collect();
        let ran = folder.run("diff old.yml new.yml --release r --format json --exit-code");
        prop_assert!(differing.is_empty() || ran.status == Some(3));
        let mut listed = Vec::new();
        for file in ran.json()["files"].as_array().unwrap() {
            let path = |instance: &serde_json::Value| [instance, &file["job"], &file["destination"]].map(|part| part.as_str().unwrap()).join("/");
            listed.extend(file["instances"].as_array().unwrap().iter().map(path));
        }
        listed.sort();
        prop_assert_eq!(listed, Vec::from_iter(differing));
    }
}

#[test]
fn a_change_that_instances_share_is_listed_once_by_key() {
    need_ruby();
    let folder = Folder::with_fixtures();
    folder.write(
        "ops.yml",
        "- {type: replace, path: '/instance_groups/0/jobs/0/properties?', value: {db: {port: 6543}}}",
    );
    let diff = folder
        .run("diff fixtures/demo fixtures/demo --new-ops-file ops.yml --stand-ins --format json")
        .expect(0)
        .json();
    assert_eq!(
        diff["files"][0]["changes"],
        json!([{"key": "/server/port", "old": "\"5432\"", "new": "\"6543\""}])
    );
    let shared = json!({
        "job": "web", "destination": "config/web.json", "status": "updated", "instances": ["web/0", "web/1"],
        "changes": [{"key": "/database/port", "old": "5432", "new": "6543"}], "variables": [],
    });
    assert_eq!(diff["files"][1], shared);
}

#[test]
fn a_changed_secret_shows_as_changed_in_any_encoding() {
    let folder = Folder::new();
    let lines = "<% s = p('text') -%>\n<%= s %>\n<%= s.to_json %>\n<%= Shellwords.escape(s) %>\n<%= CGI.escape(s) %>\n<%= ERB::Util.h(s) %>\n<%= ['user:' + s].pack('m0') %>\n";
    folder
        .job(
            "j",
            "properties: {text: {}}",
            &[
                ("lines", lines),
                ("keys.json", "<%= {'password' => p('text')}.to_json %>"),
            ],
        )
        .write("m.yml", sketch("j", "{text: ((password))}"));
    for side in ["old", "new"] {
        folder.write(&format!("{side}-jobsmith.yml"), format!("deployments: [{{manifest: m.yml, releases: [r], vars: {{password: '{side}SECRET\"<&> SECRET{side}'}}}}]"));
    }
    for format in ["human", "json"] {
        folder
            .run(&format!(
                "diff old-jobsmith.yml new-jobsmith.yml --format {format}"
            ))
            .expect(0)
            .mentions("((password))")
            .omits("SECRET")
            .omits("RUNSRVQ")
            .omits("U0VDUkVU");
    }
    folder
        .run("diff old-jobsmith.yml new-jobsmith.yml")
        .snapshot("changed-secret");
    folder
        .run("diff old-jobsmith.yml new-jobsmith.yml --no-redact")
        .mentions("newSECRET");
}

#[test]
fn spec_changes_are_listed_even_if_the_new_side_does_not_render() {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "properties: {log.dir: {}, backup_dirs: {}, gone: {}, size: {default: 1}}",
            &[],
        )
        .shell("mv r old")
        .expect(0);
    folder
        .job(
            "j",
            "properties: {log.level: {}, backup_dir_list: {}, size: {default: 2}}",
            &[("a", "<%= p('backup_dir_list') %>")],
        )
        .write("m.yml", sketch("j", "{backup_dirs: []}"));
    folder
        .run("diff m.yml m.yml --release old --new-release r")
        .expect(1)
        .snapshot("spec-changes");
}

#[test]
fn stand_ins_have_the_right_shape_and_never_reach_a_vm() {
    let folder = Folder::new();
    let template = "<%= OpenSSL::X509::Certificate.new(p('tls.certificate')).check_private_key(OpenSSL::PKey.read(p('tls.private_key'))) %> <%= OpenSSL::X509::Certificate.new(p('tls.certificate')).extensions.any? { |e| e.oid == 'subjectAltName' } %> <%= p('port') + 0 %> <%= p('ca') %>";
    folder.job(
        "j",
        "properties: {tls: {}, ca: {}, port: {default: 80}}",
        &[("a", template)],
    );
    folder.write(
        "m.yml",
        sketch("j", "{tls: ((tls)), ca: ((other.ca)), port: ((port))}")
            + "variables: [{name: tls, type: certificate}]",
    );
    let show = || {
        folder
            .run("render m.yml --release r --stand-ins --show a")
            .expect(0)
            .mentions("true true 80 -----BEGIN CERTIFICATE-----")
            .stdout
    };
    assert_eq!(show(), show());
    folder
        .run("render m.yml --release r --stand-ins --jobs-dir jobs")
        .expect(2);
}

#[test]
fn a_warning_is_new_by_its_job_and_not_by_its_words_or_its_line() {
    let folder = Folder::new();
    let group = |name: &str, properties: &str| {
        format!("- {{name: {name}, jobs: [{{name: cloud-provider, properties: {properties}}}]}}\n")
    };
    folder.write(
        "old.yml",
        format!(
            "instance_groups:\n{}{}",
            group("a", "{typo: 1}"),
            group("b", "{}")
        ),
    );
    folder.write(
        "new.yml",
        format!(
            "\ninstance_groups:\n{}{}",
            group("a", "{typo: 1}"),
            group("b", "{typo: 1}")
        ),
    );
    folder
        .run("diff old.yml new.yml")
        .expect(0)
        .snapshot("new-warning")
        .omits("new.yml:3");
}

#[test]
fn a_lint_shows_only_if_new_alone_has_it() {
    let folder = Folder::new();
    let templates = [("a.json", "[<%= p('a') %>]"), ("b.json", "[<%= p('b') %>]")];
    folder
        .job("j", "properties: {a: {}, b: {}}", &templates)
        .write("old.yml", sketch("j", "{a: x, b: 1}"))
        .write("moved.yml", sketch("j", "{a: '1, x', b: 2}"))
        .write("worse.yml", sketch("j", "{a: x, b: y1}"));
    folder
        .run("diff old.yml moved.yml --release r")
        .snapshot("lint-on-both-sides");
    folder
        .run("diff old.yml worse.yml --release r")
        .snapshot("lint-in-new");
    folder
        .run("diff worse.yml old.yml --release r")
        .expect(0)
        .omits("output-invalid");
}

#[test]
fn a_second_fault_in_one_file_is_new() {
    let folder = Folder::new();
    let bpm = "processes: [{name: j, executable: /bin/j, <%= p('more') %>}]";
    folder
        .job("j", "properties: {more: {}}", &[("config/bpm.yml", bpm)])
        .write("old.yml", sketch("j", "{more: 'args: 1'}"))
        .write("new.yml", sketch("j", "{more: 'args: 1, env: 1'}"));
    folder
        .run("diff old.yml new.yml --release r")
        .snapshot("second-fault-in-a-file");
}
