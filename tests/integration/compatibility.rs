//! Files that a released jobsmith read or wrote still work. See `fixtures/released/README.md`.

use serde_json::{Value, json};

use crate::releases::tarball;
use crate::support::{Folder, ROOT, Ran, need_ruby};

const RENDER: &str = "render --deployment production";

/// A copy of one folder of `fixtures/released`.
fn released(name: &str) -> Folder {
    need_ruby();
    let folder = Folder::new();
    folder
        .shell(&format!("cp -R '{ROOT}/fixtures/released/{name}/.' ."))
        .expect(0);
    folder
}

/// The jobs of `v1` have monit files that monit would refuse, and `validate` says so.
fn v1_with_valid_monit() -> Folder {
    let folder = released("v1");
    folder.write("release/jobs/web/monit", "");
    folder.write("releases/logs-release/jobs/forwarder/monit", "");
    folder
}

/// With the variable that `vars_env` asks for. Under `CI`, a missing golden file is a failure.
fn run(folder: &Folder, arguments: &str) -> Ran {
    let mut command = folder.command(arguments);
    command.env("SHOP_region", "north").env("CI", "true");
    command.output().unwrap().into()
}

/// Parses YAML, and so JSON too.
fn data(folder: &Folder, file: &str) -> Value {
    serde_yaml::from_str(&folder.read(file)).unwrap()
}

#[test]
fn a_project_file_with_every_key_renders_the_same_bytes() {
    let folder = released("v1");
    run(&folder, &format!("{RENDER} --out new")).expect(0);
    assert_eq!(folder.files("new").len(), 12);
    assert_eq!(folder.files("new"), folder.files("rendered"));
}

#[test]
fn a_project_files_ignored_rules_and_default_name_hold() {
    let folder = v1_with_valid_monit();
    let strictly = "validate --strict --require-checked --ignore certificate-expired";
    run(&folder, strictly).expect(0);
    run(
        &folder,
        "render --deployment sketch.yml --show config/web.json",
    )
    .expect(0)
    .mentions(r#""domain":"sketch.example""#);

    let project = folder.read("jobsmith.yml");
    for rule in ["unused-variable", "unknown-property"] {
        folder.write("jobsmith.yml", project.replace(rule, ""));
        run(&folder, strictly).expect(1).mentions(rule);
    }
}

#[test]
fn a_store_keeps_its_values_when_it_gains_one() {
    let folder = released("v1");
    let before = data(&folder, "store.yml");
    folder.write(
        "more.yml",
        "- type: replace
  path: /variables/-
  value: {name: new, type: certificate, options: {ca: ca, common_name: new.example}}",
    );
    run(
        &folder,
        "interpolate manifest.yml -o more.yml --vars-store store.yml",
    )
    .expect(0);

    let mut after = data(&folder, "store.yml");
    let new = after.as_object_mut().unwrap().remove("new").unwrap();
    assert_eq!(after, before);
    assert!(new["ca"].is_string());
    assert_eq!(new["ca"], before["ca"]["certificate"]);
}

#[test]
fn a_case_file_with_every_key_passes_with_its_golden_files() {
    let folder = released("v1");
    run(&folder, "test release/spec")
        .expect(0)
        .mentions("5 passed, 0 failed");

    let goldens = folder.files("release/spec/golden");
    assert_eq!(goldens.len(), 5);
    for (path, content) in &goldens {
        folder.write(
            &format!("release/spec/golden/{path}"),
            format!("{content}more\n"),
        );
    }
    let ran = run(&folder, "test release/spec").expect(1);
    for path in goldens.keys() {
        assert!(ran.text().contains(path), "{path} was not compared");
    }
}

#[test]
fn an_output_folder_loses_its_stale_files_and_keeps_foreign_ones() {
    let folder = released("v1");
    let spec = folder.read("release/jobs/web/spec");
    folder
        .write(
            "release/jobs/web/spec",
            spec.replace("  keys.erb: config/keys\n", ""),
        )
        .write("scale.yml", "[]")
        .write("rendered/web/0/web/config/notes", "mine")
        .write("rendered/web/1/web/config/notes", "mine");
    let before = folder.files("rendered");
    run(&folder, &format!("{RENDER} --out rendered")).expect(0);

    let after = folder.files("rendered");
    assert_eq!(
        Vec::from_iter(after.keys()),
        [
            "web/0/forwarder/config/target",
            "web/0/forwarder/monit",
            "web/0/web/bin/run",
            "web/0/web/config/notes",
            "web/0/web/config/web.json",
            "web/0/web/monit",
            "web/1/web/config/notes",
        ]
    );
    for (path, content) in &after {
        assert_eq!(*content, before[path], "{path}");
    }
    assert_eq!(
        data(&folder, "rendered/.jobsmith")["jobs"],
        json!({
            "web/0/forwarder": ["config/target", "monit"],
            "web/0/web": ["bin/run", "config/web.json", "monit"],
        })
    );
}

/// Each released baseline, and the arguments of `validate` that wrote it.
const BASELINES: [(&str, &str); 3] = [
    ("project-baseline.yml", "jobsmith.yml"),
    (
        "manifest-baseline.yml",
        "manifest.yml --release shop=release -l vars.yml --baseline manifest-baseline.yml",
    ),
    (
        "empty-baseline.yml",
        "clean.yml --baseline empty-baseline.yml",
    ),
];

#[test]
fn a_baseline_accepts_every_warning_and_needs_every_entry() {
    let folder = released("baseline-v1");
    for (file, arguments) in BASELINES {
        let validate = format!("validate {arguments} --strict");
        folder.run(&validate).expect(0).omits("stale-baseline");

        let text = folder.read(file);
        for entry in text.lines().filter(|line| line.starts_with("- ")) {
            folder.write(file, text.replace(entry, ""));
            let warnings = folder.findings(arguments);
            assert_eq!(warnings.len(), 1, "without {entry}: {warnings:?}");
        }
    }
}

#[test]
fn a_baseline_is_written_with_the_same_bytes() {
    let folder = released("baseline-v1");
    for (file, arguments) in BASELINES {
        let released = folder.read(file);
        let update = format!("validate {arguments} --update-baseline");
        folder.run(&update).expect(0);
        assert_eq!(folder.read(file), released);

        std::fs::remove_file(folder.path(file)).unwrap();
        folder.run(&update).expect(0);
        assert_eq!(folder.read(file), released);
    }
}

#[test]
fn an_exported_release_is_replaced_by_today_s() {
    let export = "release export --out . --name renamed";
    let (folder, fresh) = (released("export-v1"), Folder::new());
    folder.run(export).expect(0);
    fresh.run(export).expect(0);
    assert_eq!(folder.files(""), fresh.files(""));
}

#[test]
fn an_exported_release_loses_its_stale_files_and_keeps_foreign_and_edited_ones() {
    let (folder, fresh) = (released("export-v1"), Folder::new());
    // Under other names, every file of the jobs is stale. Only its recorded hash lets it be removed.
    let record = folder.read(".jobsmith-export");
    folder
        .write(".jobsmith-export", record.replace("\"jobs/", "\"jobs/old-"))
        .shell("cd jobs && for job in *; do mv $job old-$job; done")
        .expect(0);
    for path in ["jobs/old-provider-id/notes", "jobs/old-provider-id/spec"] {
        folder.write(path, "mine");
        fresh.write(path, "mine");
    }
    folder.run("release export --out .").expect(0);
    fresh.run("release export --out . --name kubo").expect(0);
    assert_eq!(folder.files(""), fresh.files(""));
}

#[test]
fn a_cache_gives_its_jobs_offline() {
    let folder = released("cache-v1");
    let cache = folder.files("cache");
    folder
        .run("render manifest.yml --offline --out out")
        .expect(0);
    for job in ["verified", "unverified", "versionless", "git"] {
        let rendered = folder.read(&format!("out/g/0/{job}/out"));
        assert_eq!(rendered, format!("from the {job} release: 42\n"));
    }
    assert_eq!(folder.files("cache"), cache);
}

#[test]
fn a_cache_keeps_each_release_s_version_and_whether_it_was_verified() {
    released("cache-v1")
        .run("validate manifest.yml --offline")
        .expect(0)
        .snapshot("cached-releases");
}

#[test]
fn a_cached_package_compares_with_that_of_a_tarball() {
    let folder = released("cache-v1");
    let manifest = folder
        .read("manifest.yml")
        .replace("releases:\n", "releases:\n- {name: r, version: '1'}\n");
    folder
        .job("j", "packages: [tool]", &[])
        .write("manifest.yml", manifest + "  - {name: j, release: r}\n");
    for (tool, conflicts) in [
        ("fingerprint: abc, dependencies: [lib]", false),
        ("fingerprint: def, dependencies: [lib]", true),
        ("fingerprint: abc", true),
    ] {
        let packages = format!("[{{name: tool, {tool}}}, {{name: lib}}]");
        let record = format!("{{name: r, version: '1', packages: {packages}}}");
        tarball(&folder, "r", &record, "z");
        let ran = folder.run("validate manifest.yml --offline --release r.tgz");
        let report = ran.expect(conflicts.into()).text();
        assert_eq!(report.contains("package-conflict"), conflicts, "{report}");
    }
}
