//! Shows that the runner can fail, and that it types YAML as PyYAML does.

use std::env;

use super::case::parse_suite;
use super::data::Data;
use super::expectations::GCFG_READER;
use super::{findings, yaml};
use crate::support::Ran;

/// A case that lacks only `expect`. Its command prints `{a: 1, b: "yes"}` and writes a store.
const CASE: &str = r#"
- name: demo
  why: The reason.
  files:
    m.yml: "a: ((a))\nb: ((B))\nvariables: [{name: p, type: password}]"
    data.json: '{"a": 1}'
    data.yml: "a: yes"
    bytes: !!binary aGk=
    good.ini: "[Global]\nproject-id = 1\nmultizone = yes"
    bad.ini: "[Global]\nproject = 1"
  env: {V_B: '"yes"'}
  stdin: "a: 1"
  args: [interpolate, m.yml, -l, /dev/stdin, --vars-env, V, --vars-store, 7]
"#;

fn run(expect: &str) -> Result<(), String> {
    parse_suite(&format!("{CASE}  expect: {{{expect}}}")).unwrap()[0].run()?;
    Ok(())
}

#[track_caller]
fn assert_fails(wrong: &str, message: &str) {
    let failure = run(&format!("exit: 0, {wrong}")).expect_err(wrong);
    assert!(failure.contains(message), "{wrong} gave:\n{failure}");
}

#[test]
fn a_right_expectation_of_each_kind_passes() {
    let expect = r#"exit: 0,
        stdout: "a: 1\nb: \"yes\"\nvariables: []\n",
        stdout_yaml: "{variables: [], b: 'yes', a: 0x1}",
        mentions: ["a: 1"], never_mentions: ["a: 2"], absent: [other],
        files: {bytes: hi}, json: {data.json: {a: 1}}, yaml: {data.yml: {a: true}},
        modes: {"7": "0600"},
        gcfg: {good.ini: {provider: gce, values: {Global.project-id: "1", Global.multizone: true}}}"#;
    assert_eq!(run(expect), Ok(()));
}

#[test]
fn a_wrong_expectation_of_each_kind_fails() {
    for (wrong, message) in [
        ("exit: 1", "exit: got 0, expected 1"),
        ("stdout: 'a: 1'", "stdout: got"),
        (
            "stdout_yaml: '{a: 1, b: yes, variables: []}'",
            "stdout_yaml: got",
        ),
        ("mentions: [a, zz]", r#"not printed: ["zz"]"#),
        ("never_mentions: [a, zz]", r#"printed: ["a"]"#),
        ("absent: [other, m.yml]", r#"present: ["m.yml"]"#),
        ("files: {bytes: \"hi\\n\"}", r#"files: bytes: got "hi""#),
        ("files: {other: ''}", "other is missing"),
        ("json: {data.json: {a: 1.0}}", r#"got {"a": 1}"#),
        ("json: {data.yml: {a: true}}", "not JSON"),
        ("yaml: {data.yml: {a: 'yes'}}", r#"got {"a": true}"#),
        ("modes: {'7': '0644'}", r#"got "0600""#),
        (
            "gcfg: {other: {provider: gce, values: {}}}",
            "other is missing",
        ),
        ("mentions: a", "is not a list"),
        ("mention: [a]", "mention: unknown expectation"),
    ] {
        assert_fails(wrong, message);
    }
    if env::var_os(GCFG_READER).is_some() {
        assert_fails(
            "gcfg: {good.ini: {provider: gce, values: {Global.project-id: 1}}}",
            r#"Global.project-id: got "1", expected 1"#,
        );
        assert_fails(
            "gcfg: {bad.ini: {provider: gce, values: {}}}",
            "gcfg refuses it",
        );
    }
}

#[test]
fn a_failure_shows_the_reason_the_command_and_its_output() {
    let expected = "\
demo: The reason.
  $ jobsmith interpolate m.yml -l /dev/stdin --vars-env V --vars-store 7
  exit: got 0, expected 2
--- stdout
a: 1
b: \"yes\"
variables: []
--- stderr
";
    assert_eq!(run("exit: 2").unwrap_err(), expected);
}

#[test]
fn a_snapshot_lists_errors_and_warnings_and_reads_back() {
    let ran = Ran {
        status: Some(1),
        stdout: "errors: 1\nwarning[a]: one\n  --> m.yml:10:2\n   |\n".to_owned(),
        stderr: "note[b]: two\n --> m.yml:1:1\nerror: three\n".to_owned(),
    };
    let mut by_case = findings::parse("--- stdout\n# gone\nerror: old\n# quiet\n");
    by_case.insert("loud".to_owned(), findings::summarize(&ran));
    let names = ["loud", "never-run", "quiet"].map(String::from);
    let text = findings::list(&names, &by_case);
    assert_eq!(
        text,
        "# loud\nm.yml:10:2: warning[a]: one\nerror: three\n# quiet\n"
    );
    assert_eq!(findings::parse(&text)["loud"], by_case["loud"]);
}

#[test]
fn a_malformed_case_is_refused() {
    let whole = format!("{CASE}  expect: {{exit: 0}}");
    for (suite, message) in [
        (whole.replace("stdin", "input"), "demo: unknown key `input`"),
        (whole.replace("exit", "stdout"), "demo: `exit` is missing"),
        (whole.replace("7]", "no]"), "demo: false is not a string"),
        (whole.repeat(2), "two cases are named `demo`"),
    ] {
        assert_eq!(parse_suite(&suite).err().as_deref(), Some(message));
    }
}

#[test]
fn yaml_has_the_types_of_pyyaml() {
    for (yaml, json) in [
        ("", "null"),
        (
            "[yes, Off, 'yes', y, ~]",
            r#"[true, false, "yes", "y", null]"#,
        ),
        (
            "[0755, 0x1F, 0b11, -1_000, 1:30]",
            "[493, 31, 3, -1000, 90]",
        ),
        (
            "[089, 0o7, 1e5, 1.0e5]",
            r#"["089", "0o7", "1e5", "1.0e5"]"#,
        ),
        ("[1., .5, 1.0e+5, -1:30.5]", "[1.0, 0.5, 100000.0, -90.5]"),
        ("[!!str 1, !!int '1']", r#"["1", 1]"#),
        (
            "[&a {p: 1, q: 1}, {q: 2, <<: *a}]",
            r#"[{"p": 1, "q": 1}, {"p": 1, "q": 2}]"#,
        ),
    ] {
        assert_eq!(yaml::load(yaml), Data::from_json(json), "{yaml}");
    }
    assert_eq!(yaml::load(".NaN"), Ok(Data::float(f64::NAN)));
    assert_ne!(yaml::load("2020-01-02"), yaml::load("'2020-01-02'"));
    for refused in ["a: [", "a\n---\nb", "!custom a", "*a"] {
        assert!(yaml::load(refused).is_err(), "{refused}");
    }
}
