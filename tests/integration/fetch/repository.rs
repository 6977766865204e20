use sha2::{Digest, Sha256};

use super::Answer::Status;
use super::{SHOW, Setup, hex};

const BOSH_IO: &str = "https://bosh.io/d/github.com/o/r?v=1";
const CHANGE: &str = "echo changed > shared/a; git commit -qam change";

fn git(setup: &Setup, script: &str) -> String {
    let prelude = "set -e; export GIT_CONFIG_GLOBAL=$PWD/gitconfig GIT_CONFIG_NOSYSTEM=1; cd r";
    let ran = setup.folder.shell(&format!("{prelude}; {script}"));
    ran.expect(0).stdout
}

/// One commit of the job, whose template is a symlink out of `jobs/`. The record is not committed.
fn with_record() -> Setup {
    let setup = Setup::new();
    let commit = git(
        &setup,
        "mkdir shared; mv jobs/j/templates/a.erb shared/a; ln -s ../../../shared/a jobs/j/templates/a.erb
         git init -q; git add .; git commit -qm jobs; git rev-parse --short HEAD",
    );
    let mut text = "v2".to_owned();
    for (name, file, mode) in [
        ("job.MF", "spec", 644),
        ("monit", "monit", 644),
        ("templates/a.erb", "templates/a.erb", 755),
    ] {
        let content = setup.folder.read(&format!("r/jobs/j/{file}"));
        text += &format!("{name}sha256:{}100{mode}", hex(&Sha256::digest(content)));
    }
    let record = format!(
        "{{name: r, version: '1', commit_hash: '{}', jobs: [{{name: j, fingerprint: {}}}]}}",
        commit.trim(),
        hex(&Sha256::digest(text))
    );
    setup.folder.write("r/releases/r/r-1.yml", record);
    setup.manifest(BOSH_IO, "");
    setup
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
        let setup = with_record();
        git(&setup, &history);
        setup.renders("--fetch").omits("unverified");
        assert_eq!(setup.server.requests().len(), 0);
    }
}

#[test]
fn a_changed_template_is_refused_and_the_tarball_is_tried() {
    let setup = with_record();
    git(
        &setup,
        "echo changed > shared/a; git add .; git commit -q --amend -m other; git tag v1",
    );
    setup.server.answer(&[Status(403)], Vec::new());
    setup.fails_with("job `j` in its repository lacks the recorded fingerprint; and the proxy");
    assert!(setup.server.requests()[0].starts_with("CONNECT bosh.io:443"));
}

#[test]
fn a_schema_that_the_fingerprint_does_not_cover_is_left_out() {
    let setup = with_record();
    setup
        .folder
        .write("r/jobs/j/properties_schema.json", "not JSON");
    git(&setup, "git add .; git commit -qm record; git tag v1");
    setup.renders("--fetch");
}

#[test]
fn a_version_or_a_repository_that_does_not_exist_is_named() {
    let setup = with_record();
    setup
        .manifest("git+https://github.com/o/r", "")
        .fails_with("no record of that version");
    setup
        .manifest("git+https://github.com/o/absent", "")
        .fails_with("git failed");
    setup
        .manifest("--upload-pack=touch ran", "")
        .fails_with("its file cannot be read");
}

#[test]
fn a_hook_s_own_repository_is_left_alone_and_offline_needs_no_git() {
    let setup = with_record();
    git(&setup, "git add .; git commit -qm record; git tag v1");
    let mut command = setup.command(&format!("{SHOW} --fetch"));
    command.env("GIT_OBJECT_DIRECTORY", setup.folder.path("objects"));
    assert_eq!(command.output().unwrap().stdout, b"42");
    assert!(!setup.folder.path("objects").exists());

    let mut command = setup.command("validate m.yml --offline --no-templates --strict");
    let output = command.env("PATH", "").output().unwrap();
    assert!(output.status.success());
}

#[test]
fn a_local_repository_is_read_whatever_git_s_defaults_are() {
    for hash in ["sha1", "sha256"] {
        let setup = with_record();
        git(
            &setup,
            &format!(
                "rm -rf .git; git init -q --object-format={hash}; git add .; git commit -qm a; git tag v1"
            ),
        );
        setup.manifest(
            &format!("git+file://{}", setup.folder.path("r").display()),
            "",
        );
        let mut command = setup.command(&format!("{} --fetch", super::SHOW));
        let other = if hash == "sha1" { "sha256" } else { "sha1" };
        command
            .env("GIT_DEFAULT_HASH", other)
            .env("GIT_NO_LAZY_FETCH", "1");
        assert_eq!(
            super::Ran::from(command.output().unwrap()).expect(0).stdout,
            "42"
        );
    }
}
