use serde_json::json;

use crate::support::{Folder, sketch};

fn with_two_findings() -> Folder {
    let folder = Folder::new();
    folder.write(
        "a, b.yml",
        sketch(
            "cloud-provider",
            "{cloud-provider: {type: gcp}, \"x\\n::error::100%\\e[2J\": 1}",
        ),
    );
    folder
}

#[test]
fn json_has_a_version_a_summary_and_every_field() {
    let report = with_two_findings()
        .run("validate 'a, b.yml' --format json")
        .expect(1)
        .json();
    assert_eq!(report["version"], 1);
    assert_eq!(
        report["summary"],
        json!({
            "errors": 1, "warnings": 1, "notes": 1, "not_checked": 0, "accepted": 0, "fixable": 0, "generated": 0,
            "jobs": {"checked": 1, "total": 1}, "templates": {"checked": 9, "total": 9},
            "provider_files": 0, "skipped_objects": 0,
        })
    );
    let mut first = report["diagnostics"][0].clone();
    assert!(first["message"].take().is_string() && first["help"].take().is_string());
    let expected = json!({
        "rule": "property-invalid",
        "severity": "error",
        "message": null,
        "file": "a, b.yml",
        "line": 6,
        "column": 41,
        "property": "cloud-provider.type",
        "jobs": ["g/cloud-provider"],
        "deployments": [],
        "fix": null, "help": null,
        "related": [],
    });
    assert_eq!(first, expected);
}

#[test]
fn sarif_points_at_its_rules_and_encodes_paths() {
    let log = with_two_findings()
        .run("validate 'a, b.yml' --format sarif")
        .expect(1)
        .json();
    let run = &log["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        result["ruleId"]
    );
    let place = json!({
        "artifactLocation": {"uri": "a%2C%20b.yml"},
        "region": {"startLine": 6, "startColumn": 41, "endLine": 6, "endColumn": 44},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

#[test]
fn a_key_cannot_add_an_annotation_or_move_the_cursor() {
    with_two_findings()
        .run("validate 'a, b.yml' --format github")
        .expect(1)
        .snapshot("github");
    let ran = with_two_findings()
        .run("validate 'a, b.yml'")
        .expect(1)
        .omits("\u{1b}");
    assert!(
        !ran.stdout
            .lines()
            .any(|line| line.trim_start().starts_with("::error"))
    );
}

#[test]
fn a_masked_snippet_keeps_the_files_column() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        sketch(
            "cloud-provider",
            "{cloud-provider: {type: openstack-and-more, typo: 1}}",
        ),
    );
    folder
        .run("validate m.yml")
        .expect(1)
        .snapshot("masked-snippet");
}

#[test]
fn colour_follows_the_environment() {
    with_two_findings()
        .shell("CLICOLOR_FORCE=1 jobsmith validate 'a, b.yml'")
        .mentions("\u{1b}[");
    with_two_findings()
        .shell("CLICOLOR_FORCE=1 NO_COLOR=1 jobsmith validate 'a, b.yml'")
        .omits("\u{1b}[");
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let folder = Folder::new();
    folder
        .shell("jobsmith completions bash > script && bash -n script && cat script")
        .expect(0)
        .mentions("--require-checked");
    folder
        .run("man")
        .expect(0)
        .mentions(".TH jobsmith 1")
        .mentions(r"\-\-require\-checked");
}

fn sarif_results(folder: &Folder, script: &str) -> Vec<serde_json::Value> {
    let log = folder.shell(&format!("{script} --format sarif")).json();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn every_sarif_result_is_in_a_file_as_the_repository_names_it() {
    let folder = Folder::new();
    folder
        .write(".git/HEAD", "")
        .write("envs/m.yml", sketch("cloud-provider", "{}"))
        .write(
            "ci/jobsmith.yml",
            "deployments: [{manifest: ./../envs/m.yml}]",
        );
    let results = sarif_results(&folder, "cd ci; jobsmith validate -v spare=hunter2");
    assert!(results.iter().any(|result| {
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains("at --var")
    }));
    for result in results {
        assert_eq!(
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            "envs/m.yml"
        );
    }
}

#[test]
fn a_fingerprint_lasts_when_lines_move() {
    let folder = with_two_findings();
    let fingerprints = || {
        let results = sarif_results(&folder, "jobsmith validate 'a, b.yml'");
        Vec::from_iter(
            results
                .iter()
                .map(|result| result["partialFingerprints"].to_string()),
        )
    };
    let before = fingerprints();
    folder.write("a, b.yml", format!("# moved\n{}", folder.read("a, b.yml")));
    assert_eq!(fingerprints(), before);
    assert_ne!(before[0], before[1]);
}

#[test]
fn text_cannot_reorder_the_terminal() {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "properties: {a: {description: \"x\u{202e}y\"}}",
            &[("a", "<%= p('a') %>")],
        )
        .write("old.yml", sketch("j", "{a: 1}"))
        .write("m.yml", sketch("j", "{a: \"\u{2066}\", \"b\u{202e}\": 1}"));
    for command in [
        "validate m.yml",
        "validate m.yml --format github",
        "diff old.yml m.yml",
        "explain j",
    ] {
        folder
            .run(&format!("{command} --release r"))
            .mentions("\\u{202e}")
            .omits("\u{202e}")
            .omits("\u{2066}");
    }
}

#[test]
fn junit_is_written_for_any_name_and_for_a_broken_case_file() {
    let folder = Folder::new();
    folder
        .write("spec/a_spec.yml", "cases: [")
        .run("test --junit out.xml")
        .expect(1);
    assert!(folder.read("out.xml").contains("errors=\"1\""));
    folder.write("spec/a_spec.yml", "job: cloud-provider\ncases: [{name: \"<a>\\0\\uFFFF\", expect: {errors: [{rule: link-missing}]}}]").run("test --junit out.xml");
    assert!(
        folder
            .read("out.xml")
            .contains("name=\"&lt;a&gt;\\u{0}\\u{ffff}\""),
        "{}",
        folder.read("out.xml")
    );
}

#[test]
fn validate_refuses_a_name_that_render_cannot_write() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        sketch("cloud-provider", "{}").replace("name: g", "name: a/b"),
    );
    for command in ["validate m.yml", "render m.yml --out out"] {
        folder
            .run(command)
            .expect(1)
            .mentions("`a/b` cannot be the name of a folder");
    }
}
