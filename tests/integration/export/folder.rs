use std::fs;
use std::os::unix::fs::symlink;

use sha2::{Digest, Sha256};

use super::exported;
use crate::support::Folder;

const SPEC: &str = "release/jobs/cloud-provider/spec";
const EXPORT: &str = "release export --out release";

/// Makes `path` a file that an earlier jobsmith exported with this text.
fn exported_earlier(folder: &Folder, path: &str, text: &str) {
    let record = "release/.jobsmith-export";
    let mut json: serde_json::Value = serde_json::from_str(&folder.read(record)).unwrap();
    let digest: String = Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    json["files"][path] = digest.into();
    folder
        .write(record, json.to_string())
        .write(&format!("release/{path}"), text);
}

#[test]
fn the_release_has_plain_erb_and_the_link() {
    let folder = exported();
    let spec: serde_json::Value = serde_yaml::from_str(&folder.read(SPEC)).unwrap();
    assert_eq!(spec.get("engine"), None);
    assert_eq!(spec["provides"][0]["type"], "cloud-provider");
    assert_eq!(
        spec["templates"]["config/cloud-provider.ini.erb"],
        "config/cloud-provider.ini"
    );
    assert_eq!(
        folder.read("release/config/final.yml"),
        "name: cloud-provider\n"
    );
}

#[test]
fn a_later_export_replaces_and_removes_only_its_own_files() {
    let folder = exported();
    let mut expected = folder.files("release");
    exported_earlier(&folder, "jobs/cloud-provider/spec", "old");
    exported_earlier(&folder, "jobs/cloud-provider/templates/gone.erb", "old");
    exported_earlier(&folder, "jobs/cloud-provider/templates/edited.erb", "old");
    for path in ["README.md", "jobs/cloud-provider/templates/edited.erb"] {
        folder.write(&format!("release/{path}"), "mine");
        expected.insert(path.to_owned(), "mine".to_owned());
    }
    folder.run(EXPORT).expect(0);
    assert_eq!(folder.files("release"), expected);
}

#[test]
fn a_foreign_or_edited_file_stops_the_export_before_any_change() {
    for folder in [Folder::new(), exported()] {
        folder.write(SPEC, "mine");
        _ = fs::remove_file(folder.path("release/jobs/provider-id/spec"));
        let before = folder.files("release");
        folder
            .run(EXPORT)
            .expect(2)
            .mentions("jobs/cloud-provider/spec");
        assert_eq!(folder.files("release"), before);
    }
}

#[test]
fn a_symlink_in_the_way_is_not_written_through() {
    let folder = exported();
    fs::remove_file(folder.path(SPEC)).unwrap();
    symlink(folder.path("elsewhere"), folder.path(SPEC)).unwrap();
    folder.run(EXPORT).expect(2);
    assert!(!folder.path("elsewhere").exists());
}

#[test]
fn the_user_s_config_stays_and_names_the_release() {
    let folder = Folder::new();
    let config = "name: mine\nblobstore: {provider: local}\n";
    folder
        .write("release/config/final.yml", config)
        .write("release/config/blobs.yml", "a.tgz: {size: 1}\n");
    folder.run(EXPORT).expect(0).mentions("`mine`");
    folder
        .run(&format!("{EXPORT} --name other"))
        .expect(2)
        .mentions("config/final.yml");
    assert_eq!(folder.read("release/config/final.yml"), config);
    assert!(folder.read("release/config/blobs.yml").contains("a.tgz"));
}

#[test]
fn a_name_is_kept_as_text_or_refused() {
    let folder = exported();
    folder.run(&format!("{EXPORT} --name 1.10")).expect(0);
    folder.run(EXPORT).expect(0);
    assert_eq!(folder.read("release/config/final.yml"), "name: \"1.10\"\n");
    for name in ["''", "'a b'", "../a"] {
        folder
            .run(&format!("{EXPORT} --name {name}"))
            .expect(2)
            .mentions("--name");
    }
}

#[test]
fn a_record_of_another_version_or_with_outside_paths_is_refused() {
    let folder = exported();
    for record in [
        r#"{"version": 2, "files": {}}"#,
        r#"{"version": 1, "files": {"../a": ""}}"#,
    ] {
        folder.write("release/.jobsmith-export", record);
        folder.run(EXPORT).expect(2).mentions(".jobsmith-export");
    }
}
