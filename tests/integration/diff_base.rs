//! `diff --base`, and diffs of whole projects.

use jobsmith::{DiffFormat, DiffInputs};
use serde_json::json;

use crate::support::{Folder, Ran, sketch};

const PROJECT: &str = "defaults: {manifest: m.yml, releases: [r=r]}\n\
                       deployments:\n- {name: one, director: a}\n";
const DIFF: &str = "diff m.yml --release r=r --base HEAD";

fn manifest(word: &str) -> String {
    sketch("j", &format!("{{word: {word}}}"))
}

fn set_word(word: &str) -> String {
    let path = "/instance_groups/0/jobs/0/properties/word";
    json!([{"type": "replace", "path": path, "value": word}]).to_string()
}

fn uncommitted() -> Folder {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "properties: {word: {}}",
            &[("a", "<%= p('word') %>\n")],
        )
        .write("m.yml", manifest("old"))
        .write("jobsmith.yml", PROJECT);
    folder
}

fn committed() -> Folder {
    let folder = uncommitted();
    folder.commit(".");
    folder
}

/// The changed lines of the files, such as `-old +new`.
fn lines(ran: Ran) -> String {
    let mut lines = Vec::new();
    for line in ran.expect(0).stdout.lines() {
        if let Some((sign, text)) = line.split_once("   1 | ") {
            lines.push(format!("{}{text}", sign.trim()));
        }
    }
    lines.join(" ")
}

#[test]
fn old_is_the_same_command_line_at_the_revision_and_nothing_is_written() {
    let folder = committed();
    folder
        .write("m.yml", manifest("new"))
        .shell("touch -d 2001-01-01 r/jobs/j/spec");
    let state = "find . -type f | sort | xargs cksum";
    let before = folder.shell(state).stdout;
    assert_eq!(lines(folder.run(DIFF)), "-old +new");
    assert_eq!(lines(folder.run("diff --base HEAD")), "-old +new");
    assert_eq!(
        lines(folder.shell("cd r && jobsmith diff .. --base HEAD")),
        "-old +new"
    );
    assert_eq!(folder.shell(state).stdout, before);
    let elsewhere = format!("diff {} --base HEAD", folder.path("").display());
    assert_eq!(lines(Folder::new().run(&elsewhere)), "-old +new");
}

#[test]
fn an_untracked_file_is_on_both_sides_and_an_added_one_only_in_new() {
    let folder = committed();
    let diff = format!("{DIFF} -o o.yml --exit-code");
    folder.write("o.yml", set_word("set")).run(&diff).expect(0);
    folder.shell("git add o.yml").expect(0);
    assert_eq!(lines(folder.run(&format!("{DIFF} -o o.yml"))), "-old +set");
}

#[test]
fn the_project_file_of_the_revision_may_name_files_that_are_gone() {
    let folder = uncommitted();
    folder
        .write("ops/o.yml", set_word("set"))
        .write(
            "jobsmith.yml",
            PROJECT.replace("director: a", "ops_files: [ops/o.yml]"),
        )
        .commit(".")
        .write("jobsmith.yml", PROJECT)
        .shell("rm -r ops");
    assert_eq!(lines(folder.run("diff --base HEAD")), "-set +old");
}

#[test]
fn every_source_of_variables_is_read_at_the_revision() {
    for (flag, shown) in [
        ("--public-vars-file v", "-a1 +b2"),
        ("-l v", "-((w)) +((w))"),
        ("--vars-store v", "-((w)) +((w))"),
        ("--var-file w=v --no-redact", "-w: a1 +w: b2"),
    ] {
        let folder = uncommitted();
        folder
            .write("m.yml", manifest("((w))"))
            .write("v", "w: a1")
            .commit(".");
        let ran = folder.write("v", "w: b2").run(&format!("{DIFF} {flag}"));
        assert_eq!(lines(ran), shown, "{flag}");
    }
}

#[test]
fn symlinks_lead_where_they_did() {
    let folder = uncommitted();
    folder
        .write("a/o.yml", set_word("a"))
        .write("b/o.yml", set_word("b"));
    folder.shell(
        "ln -s a ops; mv r/jobs/j/templates/a.erb t; ln -s ../../../../t r/jobs/j/templates/a.erb",
    );
    folder.commit(".").shell("ln -sfn b ops");
    assert_eq!(lines(folder.run(&format!("{DIFF} -o ops/o.yml"))), "-a +b");
    folder.write("t", "other\n");
    assert_eq!(lines(folder.run(DIFF)), "-old +other");
}

#[test]
fn a_release_in_the_repository_is_read_at_the_revision() {
    let folder = uncommitted();
    let with_url = format!(
        "{}\nreleases: [{{name: r, version: create, url: 'file://r'}}]",
        manifest("old").replace("- name: j", "- release: r\n    name: j")
    );
    folder
        .write("url.yml", with_url)
        .commit(".")
        .write("r/jobs/j/templates/a.erb", "other\n");
    for inputs in [
        "m.yml --release r",
        "m.yml --releases-dir .",
        "url.yml --fetch",
    ] {
        let ran = folder.run(&format!("diff {inputs} --base HEAD"));
        assert_eq!(lines(ran), "-old +other", "{inputs}");
    }
}

#[test]
fn a_submodule_is_read_at_its_recorded_commit() {
    let folder = uncommitted();
    folder
        .write("up/m.yml", manifest("old"))
        .commit("up")
        .commit(".");
    folder
        .write("up/m.yml", manifest("new"))
        .commit("up")
        .commit(".");
    let diff = "diff up/m.yml --release r=r --base HEAD~";
    folder.shell(
        "git config -f .gitmodules submodule.up.path up; git config submodule.up.active true",
    );
    assert_eq!(lines(folder.run(diff)), "-old +new");

    folder.shell("rm -rf up/.git");
    folder.write("up/other", "").commit("up");
    folder
        .run(diff)
        .expect(2)
        .mentions("the base needs the submodule up at commit");
    folder
        .run("diff m.yml --release r=r --base HEAD~")
        .expect(0);
}

#[test]
fn a_mistake_is_named() {
    let folder = uncommitted();
    folder
        .run(DIFF)
        .expect(2)
        .mentions("--base needs a git repository");
    folder
        .write("m.yml", "a: [")
        .commit(".")
        .write("m.yml", manifest("new"));
    folder.run(DIFF).expect(1).mentions("HEAD:./m.yml:");
    folder
        .run("diff --base=--all")
        .expect(2)
        .mentions("has no revision `--all`");
    folder
        .write("n.yml", manifest("new"))
        .run("diff n.yml --base HEAD")
        .expect(2)
        .mentions("git tracks none");
}

#[test]
fn a_group_that_the_change_does_not_touch_is_named_and_not_run() {
    let group = |name: &str, word: &str| json!({"name": name, "instances": 1, "jobs": [{"name": "j", "release": "r", "properties": {"word": word}}]});
    let groups = |word: &str| {
        json!({"instance_groups": [group("a", word), group("b", "raise")]}).to_string()
    };
    let folder = uncommitted();
    let template = "<% raise 'ran' if p('word') == 'raise' %><%= p('word') %>\n";
    folder
        .write("r/jobs/j/templates/a.erb", template)
        .write("m.yml", groups("old"))
        .commit(".");
    folder
        .write("m.yml", groups("new"))
        .run(DIFF)
        .expect(0)
        .snapshot("untouched");
    folder
        .write("r/jobs/j/monit", "\n\n")
        .run(DIFF)
        .expect(1)
        .mentions("ran");
}

fn changed_project() -> Folder {
    let entries = |list: &[&str]| format!("{PROJECT}- {{{}}}\n", list.join("}\n- {"));
    let folder = uncommitted();
    let old = [
        "name: same, director: b",
        "name: gone, director: c",
        "name: before, director: d",
    ];
    folder.write("jobsmith.yml", entries(&old)).commit(".");
    let new = [
        "name: same, director: b",
        "name: after, director: d",
        "name: fresh, director: e",
    ];
    let project = entries(&new).replace("director: a", "director: a, ops_files: [o.yml]");
    folder
        .write("jobsmith.yml", project)
        .write("o.yml", set_word("set"));
    folder
}

#[test]
fn a_project_gives_one_report() {
    let folder = changed_project();
    folder
        .run("diff --base HEAD --exit-code")
        .expect(3)
        .snapshot("project");
    folder
        .run("diff --base HEAD --format markdown")
        .snapshot("project-as-markdown");
    let all = folder.run("diff --base HEAD --format json").json();
    assert_eq!(all["deployments"][3]["name"], "fresh");
    assert_eq!(all["deployments"][3]["deployment"], "added");
    folder.run("diff --base HEAD -d same --exit-code").expect(0);
    folder
        .run("diff --base HEAD -d fresh")
        .expect(0)
        .mentions("1 instance added");
}

#[test]
fn a_deployment_that_cannot_be_loaded_hides_no_other() {
    let folder = changed_project();
    let ran = folder.write("o.yml", "[").run("diff --base HEAD").expect(1);
    ran.mentions("one: 0 instances added, 0 removed, 0 updated; incomplete")
        .mentions("== fresh ==");
}

#[test]
fn the_library_compares_with_a_revision() {
    let folder = changed_project();
    let inputs = DiffInputs::since("HEAD", folder.path(""), None, |inputs| inputs).unwrap();
    let diff = jobsmith::diff_project(&inputs).unwrap();
    let changed = diff.deployments().iter().filter(|one| !one.is_empty());
    assert_eq!(
        Vec::from_iter(changed.flat_map(|one| one.name())),
        ["one", "fresh", "gone"]
    );
    assert!(
        diff.to_text(DiffFormat::Markdown)
            .starts_with("**3 of 5 deployments changed**")
    );
    assert!(jobsmith::diff(&inputs).is_err());
}
