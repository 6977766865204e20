use crate::support::{Folder, sketch};

const STRICT: &str = "validate m.yml --release r --strict --baseline b.yml";
const UPDATE: &str = "validate m.yml --release r --strict --baseline b.yml --update-baseline";

fn app_with(properties: &str) -> Folder {
    let folder = Folder::new();
    folder.job(
        "app",
        "properties: {port: {default: 80}}",
        &[("conf", "<%= p('port') %>")],
    );
    folder.write("m.yml", sketch("app", properties));
    folder
}

fn entries(folder: &Folder) -> Vec<String> {
    let text = folder.read("b.yml");
    text.lines()
        .filter(|line| line.starts_with('-'))
        .map(str::to_owned)
        .collect()
}

fn project() -> Folder {
    let folder = app_with("{old: 1}");
    folder.write("jobsmith.yml", "baseline: b.yml\ndefaults: {manifest: m.yml, releases: [r]}\ndeployments: [{name: a}, {name: b}]");
    folder
}

#[test]
fn listed_warnings_pass_wherever_their_lines_move_and_a_new_one_fails() {
    let folder = app_with("{old: 1}");
    folder.run(STRICT).expect(2).snapshot("no-baseline-yet");
    folder.run(UPDATE).expect(0);
    folder.write(
        "m.yml",
        format!("# one\n# two\n{}", sketch("app", "{port: 1, old: 2}")),
    );
    folder.run(STRICT).expect(0).snapshot("all-accepted");
    folder.write("m.yml", sketch("app", "{old: 1, prot: 1}"));
    folder
        .run(STRICT)
        .expect(1)
        .snapshot("one-new-warning")
        .omits("`old`");
}

#[test]
fn the_file_is_sorted_and_holds_no_value_and_no_line() {
    let folder = app_with("{zone: ((used)), pass: hunter2,s3cret}");
    folder.write(
        "m.yml",
        folder.read("m.yml") + "properties: {shared: hunter2}\nnmae: hunter2\n",
    );
    folder.write("vars.yml", "used: {hunter2: 1, hunter2: 2}\nspare: hunter2");
    folder.run(&format!("{UPDATE} -l vars.yml")).expect(0);
    assert_eq!(
        entries(&folder),
        [
            "- {rule: duplicate-key, path: \"vars.yml#/used\"}",
            "- {rule: unknown-key, path: /nmae}",
            "- {rule: unknown-property, job: g/app, property: \"***\"}",
            "- {rule: unknown-property, job: g/app, property: pass}",
            "- {rule: unknown-property, job: g/app, property: zone}",
            "- {rule: unknown-property, path: /properties/shared}",
            "- {rule: unused-variable, variable: spare}",
        ]
    );
    assert!(folder.read("b.yml").contains("\nversion: 1\n"));
}

#[test]
fn an_error_is_never_accepted() {
    let folder = app_with("{}");
    folder.write("m.yml", "instance_groups: wrong");
    folder.write(
        "b.yml",
        "{version: 1, warnings: [{rule: wrong-type, path: /instance_groups}]}",
    );
    folder.run(STRICT).expect(1).snapshot("error-not-accepted");
    folder.run(UPDATE).expect(1);
    assert!(entries(&folder).is_empty());
}

#[test]
fn an_entry_that_no_longer_applies_is_a_note_until_the_update() {
    let folder = app_with("{old: 1}");
    folder.run(UPDATE).expect(0);
    folder.write("m.yml", sketch("app", "{}"));
    folder.run(STRICT).expect(0).snapshot("stale-entry");
    folder.run(UPDATE).expect(0).omits("stale-baseline");
    folder.run(STRICT).expect(0).omits("stale-baseline");
}

#[test]
fn an_entry_of_a_job_that_was_not_checked_is_left_alone() {
    let folder = app_with("{old: 1}");
    folder.run(UPDATE).expect(0);
    folder
        .run("validate m.yml --baseline b.yml")
        .expect(0)
        .omits("stale-baseline");
    folder
        .run("validate m.yml --baseline b.yml --update-baseline")
        .expect(0);
    assert_eq!(entries(&folder).len(), 1);
}

#[test]
fn each_deployment_has_its_own_entries_and_an_update_keeps_the_others() {
    let folder = project();
    folder
        .run("validate --deployment a --update-baseline")
        .expect(0);
    folder
        .run("validate --strict")
        .expect(1)
        .snapshot("warning-of-another-deployment");
    folder
        .run("validate --deployment b --update-baseline")
        .expect(0);
    assert_eq!(entries(&folder).len(), 2);
    folder.run("validate --strict").expect(0);

    folder.write(
        "jobsmith.yml",
        folder.read("jobsmith.yml").replace(", {name: b}", ""),
    );
    folder
        .run("validate --strict")
        .expect(0)
        .snapshot("entry-of-a-removed-deployment");
}

#[test]
fn an_entry_without_a_deployment_serves_all() {
    let folder = project();
    folder.run(UPDATE).expect(0);
    folder.run("validate --strict --update-baseline").expect(0);
    assert_eq!(
        entries(&folder),
        ["- {rule: unknown-property, job: g/app, property: old}"]
    );
}

#[test]
fn a_baseline_that_cannot_be_used_is_placed_kept_and_hides_nothing() {
    let folder = app_with("{old: 1}");
    for (text, snapshot) in [
        ("version: 2\nwarnings: []", "newer-version"),
        ("version: 1\nwarnings:\n- {rule: x}", "unknown-rule"),
    ] {
        folder.write("b.yml", text);
        folder.run(UPDATE).expect(1).snapshot(snapshot);
        assert_eq!(folder.read("b.yml"), text);
    }
    folder
        .run("validate m.yml --update-baseline")
        .expect(2)
        .mentions("--baseline FILE");
}

#[test]
fn a_failed_fetch_is_never_accepted() {
    let manifest = "releases: [{name: r, version: '1', url: 'file://gone.tgz'}]\n\
                    instance_groups: [{name: g, jobs: [{name: j, release: r}]}]";
    let folder = Folder::new();
    folder.write("m.yml", manifest).write(
        "b.yml",
        "version: 1\nwarnings: [{rule: fetch-failed, release: r}]",
    );
    let validate = "validate m.yml --fetch --strict --baseline b.yml";
    folder
        .run(validate)
        .expect(1)
        .mentions("cannot accept that something was not checked");
    folder
        .run(&format!("{validate} --update-baseline"))
        .expect(1);
    assert!(folder.read("b.yml").ends_with("warnings: []\n"));
}

#[test]
fn updates_at_the_same_time_keep_every_entry() {
    let deployments: String = (1..=6)
        .map(|n| format!("- {{name: d{n}, director: d{n}, manifest: m.yml}}\n"))
        .collect();
    let folder = Folder::new();
    folder
        .write("m.yml", "instance_groups: []\nbogus: 1")
        .write(
            "jobsmith.yml",
            format!("baseline: b.yml\ndeployments:\n{deployments}"),
        );
    for _ in 0..10 {
        folder.shell("rm -f b.yml; for n in 1 2 3 4 5 6; do jobsmith validate -d d$n --update-baseline & done; wait");
        assert_eq!(folder.read("b.yml").matches("rule: unknown-key").count(), 6);
    }
}
