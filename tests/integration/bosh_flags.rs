//! Command lines that were written for the bosh CLI.

use crate::support::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("m.yml", "name: ((a))\n")
        .write("home/v.yml", "a: home\n");
    folder
}

#[test]
fn global_flags_stand_before_or_after_the_command() {
    for line in [
        "-n -e lab -d cf --no-color int m.yml -v a=1",
        "int m.yml -v a=1 -nd cf --environment=lab --no-color",
        "-nelab int -v a=1 -n m.yml",
    ] {
        assert_eq!(folder().run(line).expect(0).stdout, "name: 1\n", "{line}");
    }
}

#[test]
fn the_deployment_flag_chooses_from_a_project_wherever_it_stands() {
    let folder = folder();
    folder.write(
        "jobsmith.yml",
        "deployments:\n- {name: x, manifest: m.yml, vars: {a: 1}}\n\
         - {name: z, manifest: m.yml, vars: {a: 2}}\n",
    );
    for line in ["-d z int", "int -d z", "-d x int --deployment z"] {
        assert_eq!(folder.run(line).expect(0).stdout, "name: 2\n", "{line}");
    }
    folder.run("-d w validate").expect(2).mentions("`w`");
}

#[test]
fn json_wraps_the_output_and_errors() {
    let folder = folder();
    assert_eq!(
        folder.run("int m.yml -v 'a=x<y' --json --tty").stdout,
        "{\n    \"Tables\": null,\n    \"Blocks\": [\n        \"name: x\\u003cy\\n\"\n    ],\n    \
         \"Lines\": [\n        \"Succeeded\"\n    ]\n}"
    );
    let failed = folder.run("--json int m.yml --var-errs").expect(1);
    assert_eq!(failed.json()["Lines"][1], "Exit code 1");
    assert_eq!(failed.stderr, "");
    folder
        .run("validate m.yml --json")
        .expect(2)
        .mentions("--format json");
}

#[test]
fn no_color_wins_over_the_environment() {
    let line = "CLICOLOR_FORCE=1 jobsmith int m.yml --var-errs";
    folder().shell(line).mentions("\x1b[");
    folder().shell(&format!("{line} --no-color")).omits("\x1b");
}

#[test]
fn double_quotes_come_off_a_flags_value() {
    let folder = folder();
    let ran = folder.run(r#"int m.yml -l '"home/v.yml"'"#);
    assert_eq!(ran.expect(0).stdout, "name: home\n");
    folder
        .run(r#"int m.yml -v '"a=hunter2'"#)
        .expect(2)
        .mentions("argument 4")
        .omits("hunter2");
}

#[test]
fn a_tilde_is_the_home_folder() {
    let folder = folder();
    folder.write("home/a", "home").write(
        "ci/jobsmith.yml",
        "deployments: [{manifest: ../m.yml, vars_store: ~/v.yml}]",
    );
    for arguments in ["m.yml '--var-file=a=~/a'", "ci"] {
        let ran = folder.shell(&format!("HOME=$PWD/home jobsmith int {arguments}"));
        assert_eq!(ran.expect(0).stdout, "name: home\n");
    }
    assert!(!folder.path("~").exists());
}

#[test]
fn a_store_in_a_folder_named_tilde_is_not_abandoned() {
    let folder = folder();
    folder.write("~/creds.yml", "a: kept\n");
    let ran = folder.shell("HOME=$PWD/home jobsmith int m.yml --vars-store=~/creds.yml");
    assert_eq!(ran.expect(0).stdout, "name: kept\n");
}
