//! Files that a released jobsmith read or wrote still work. See `fixtures/released/README.md`.

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, Ran, need_ruby};

const RENDER: &str = "render --deployment production";

fn released() -> Folder {
    need_ruby();
    let folder = Folder::new();
    folder
        .shell(&format!("cp -R '{ROOT}/fixtures/released/v1/.' ."))
        .expect(0);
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
    let folder = released();
    run(&folder, &format!("{RENDER} --out new")).expect(0);
    assert_eq!(folder.files("new").len(), 12);
    assert_eq!(folder.files("new"), folder.files("rendered"));
}

#[test]
fn a_project_files_ignored_rules_and_default_name_hold() {
    let folder = released();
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
    let folder = released();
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
    let folder = released();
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
    let folder = released();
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
