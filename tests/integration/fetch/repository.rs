use sha2::{Digest, Sha256};

use super::Answer::Status;
use super::{SHOW, Site, hex};

const BOSH_IO: &str = "https://bosh.io/d/github.com/o/r?v=1";
const CHANGE: &str = "echo changed > shared/a; git commit -qam change";

fn git(site: &Site, script: &str) -> String {
    let setup = "set -e; export GIT_CONFIG_GLOBAL=$PWD/gitconfig GIT_CONFIG_NOSYSTEM=1; cd r";
    let ran = site.folder.shell(&format!("{setup}; {script}"));
    ran.expect(0).stdout
}

/// One commit of the job, whose template is a symlink out of `jobs/`. The record is not committed.
fn with_record() -> Site {
    let site = Site::new();
    let commit = git(
        &site,
        "mkdir shared; mv jobs/j/templates/a.erb shared/a; ln -s ../../../shared/a jobs/j/templates/a.erb
         git init -q; git add .; git commit -qm jobs; git rev-parse --short HEAD",
    );
    let mut text = "v2".to_owned();
    for (name, file, mode) in [
        ("job.MF", "spec", 644),
        ("monit", "monit", 644),
        ("templates/a.erb", "templates/a.erb", 755),
    ] {
        let content = site.folder.read(&format!("r/jobs/j/{file}"));
        text += &format!("{name}sha256:{}100{mode}", hex(&Sha256::digest(content)));
    }
    let record = format!(
        "{{name: r, version: '1', commit_hash: '{}', jobs: [{{name: j, fingerprint: {}}}]}}",
        commit.trim(),
        hex(&Sha256::digest(text))
    );
    site.folder.write("r/releases/r/r-1.yml", record);
    site.manifest(BOSH_IO, "");
    site
}

#[test]
fn the_version_is_found_by_its_tag_its_hash_or_the_commit_of_its_record() {
    let record = "git add .; git commit -qm record";
    let other_hash = "sed -i.bak 's/commit_hash/x/' releases/r/r-1.yml";
    for history in [
        format!("{other_hash}; {record}; git tag -am 1 v1; {CHANGE}"),
        format!("{CHANGE}; {record}; git tag 1"),
        format!("{other_hash}; mv releases/r/r-1.yml releases; {record}; {CHANGE}"),
    ] {
        let site = with_record();
        git(&site, &history);
        site.renders("--fetch").omits("unverified");
        assert_eq!(site.server.requests().len(), 0);
    }
}

#[test]
fn a_changed_template_is_refused_and_the_tarball_is_tried() {
    let site = with_record();
    git(
        &site,
        "echo changed > shared/a; git add .; git commit -q --amend -m other; git tag v1",
    );
    site.server.answer(&[Status(403)], Vec::new());
    site.fails_with("job `j` in its repository lacks the recorded fingerprint; and the proxy");
    assert!(site.server.requests()[0].starts_with("CONNECT bosh.io:443"));
}

#[test]
fn a_schema_that_the_fingerprint_does_not_cover_is_left_out() {
    let site = with_record();
    site.folder
        .write("r/jobs/j/properties_schema.json", "not JSON");
    git(&site, "git add .; git commit -qm record; git tag v1");
    site.renders("--fetch");
}

#[test]
fn a_version_or_a_repository_that_does_not_exist_is_named() {
    let site = with_record();
    site.manifest("git+https://github.com/o/r", "")
        .fails_with("no record of that version");
    site.manifest("git+https://github.com/o/absent", "")
        .fails_with("git failed");
    site.manifest("--upload-pack=touch ran", "")
        .fails_with("its URL is not");
}

#[test]
fn a_hook_s_own_repository_is_left_alone_and_offline_needs_no_git() {
    let site = with_record();
    git(&site, "git add .; git commit -qm record; git tag v1");
    let mut command = site.command(&format!("{SHOW} --fetch"));
    command.env("GIT_OBJECT_DIRECTORY", site.folder.path("objects"));
    assert_eq!(command.output().unwrap().stdout, b"42");
    assert!(!site.folder.path("objects").exists());

    let mut command = site.command("validate m.yml --offline --no-templates --strict");
    let output = command.env("PATH", "").output().unwrap();
    assert!(output.status.success());
}
