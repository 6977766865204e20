use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Folder;

// The first two are from `bosh create-release`, and the others from `sha1sum`.
const WITH_SCHEMA: &str = "cc1c1a283a1fff103109b028c4c4b2fc724825672782b3fab2e95c01168f4177";
const WITHOUT_SCHEMA: &str = "cece8007657bac9d32c62af75a5284dedd7e927fbd03522f5ab4dbd31033dd15";
const SHA1: &str = "833a349e5048e48846b83f79c1985bfe18e32f54";
const RUBY_CLI: &str = "7f5c0ec3390927b87a0d3f7bd2f2755f0fa55a25";

const RECORD: &str = "r/releases/r/r-1.10.yml";
const INPUTS: &str = "m.yml --release r --no-templates";
const MISMATCH: [&str; 1] = ["release-mismatch m.yml:1"];
const NONE: [&str; 0] = [];

fn record(fingerprint: &str) -> String {
    format!("jobs:\n- name: j\n  fingerprint: {fingerprint}\n- {{name: unused, fingerprint: a}}")
}

/// The manifest uses `j`, which has a script, a symlink and a schema.
fn release() -> Folder {
    let folder = Folder::new();
    let spec = "name: j\ntemplates: {z: z, bin/run: bin/run, linked: linked}\n";
    let schema = r#"{"$schema": "https://json-schema.org/draft/2020-12/schema"}"#;
    let manifest = "releases: [{name: r, version: '1.10'}]\n\
                    instance_groups: [{name: g, jobs: [{name: j, release: r}]}]";
    folder
        .write("r/jobs/j/spec", spec)
        .write("r/jobs/j/monit", "")
        .write("r/jobs/j/properties_schema.json", schema)
        .write("r/jobs/j/templates/z", "z")
        .write("r/jobs/j/templates/unlisted", "")
        .write("r/jobs/j/templates/bin/run", "run")
        .write("r/jobs/unused/spec", "name: unused")
        .write(RECORD, record(WITH_SCHEMA))
        .write("m.yml", manifest)
        .shell("cd r/jobs/j/templates; chmod 700 bin/run; ln -s z linked")
        .expect(0);
    folder
}

#[test]
fn the_fingerprint_of_every_cli_is_recognised() {
    let folder = release();
    let binary = format!("!binary |-\n    {}", BASE64_STANDARD.encode(RUBY_CLI));
    for fingerprint in [WITH_SCHEMA, WITHOUT_SCHEMA, SHA1, RUBY_CLI, &binary] {
        folder.write(RECORD, record(fingerprint));
        assert_eq!(folder.findings(INPUTS), NONE, "{fingerprint}");
    }
    folder.write(RECORD, record(&SHA1.replace('8', "9")));
    assert_eq!(folder.findings(INPUTS), MISMATCH);
}

#[test]
fn any_change_to_a_used_job_is_named() {
    for change in [
        "echo >> templates/z",
        "echo >> monit",
        "echo >> spec",
        "echo >> properties_schema.json",
        "chmod 600 templates/bin/run",
        "echo 'jobs: [{name: other, fingerprint: a}]' > ../../releases/r/r-1.10.yml",
    ] {
        let folder = release();
        folder.shell(&format!("cd r/jobs/j; {change}")).expect(0);
        folder
            .run(&format!("validate {INPUTS} --strict"))
            .expect(1)
            .snapshot("changed-job");
    }
}

#[test]
fn only_a_record_of_the_manifests_version_counts_in_either_layout() {
    let folder = release();
    folder.write("r/jobs/j/monit", "changed");
    for (place, expected) in [("r-1.10.yml", &MISMATCH[..]), ("r/r-1.1.yml", &NONE)] {
        folder.shell("rm -r r/releases").expect(0);
        folder.write(&format!("r/releases/{place}"), record(WITH_SCHEMA));
        assert_eq!(folder.findings(INPUTS), expected, "{place}");
    }
}

#[test]
fn a_damaged_record_gives_a_note() {
    release()
        .write(RECORD, "jobs: [")
        .run(&format!("validate {INPUTS} --strict"))
        .expect(0)
        .snapshot("damaged-record");
}
