use super::MAX_MESSAGE_CHARS;
use crate::test_support::{Folder, messages};

/// What `validate` shows of the failure. The code has the properties `a` and `b` as variables.
fn shown(code: &str, properties: &str) -> String {
    let folder = Folder::new();
    let template = format!("<% a, b = p('a', 0), p('b', 0)\n{code}\n%>");
    folder.job("j", "properties: {a: {}, b: {}}", &[("f", &template)]);
    let manifest =
        format!("instance_groups: [{{name: g, jobs: [{{name: j, properties: {properties}}}]}}]");
    let message = messages("template-failed", &folder.inputs(&manifest)).concat();
    let (_, cause) = message.split_once("`: ").unwrap();
    cause.to_owned()
}

#[test]
fn the_words_of_the_raise_stay_though_a_value_equals_them() {
    for (code, message) in [
        (r#"raise "not for driver mysql""#, "not for driver mysql"),
        (r#"raise "mysql""#, "mysql"),
        ("raise <<~TEXT\n  mysql\nTEXT", "mysql"),
        ("raise 'not for ' \\\n 'mysql'", "not for mysql"),
        ("raise 'not for ' +\n 'mysql'", "not for mysql"),
    ] {
        assert_eq!(shown(code, "{a: mysql}"), message);
    }
}

#[test]
fn a_value_is_one_mask_whatever_words_it_has() {
    let code = "raise \"bad: #{a}\"\n'kept in the database, or in a file'";
    for value in [
        "x1-in-y2-database-z3",
        "x1 in y2 database z3",
        "x1 in the y2",
        "file database",
        "!@$%^&",
    ] {
        assert_eq!(shown(code, &format!("{{a: '{value}'}}")), "bad: ***");
    }
}

#[test]
fn a_changed_value_is_masked() {
    for changed in [
        "a.tr('FILE', 'pabp').chars.join(' ')",
        "a[0].tr('F', 'a')",
        "a.downcase",
        "a.reverse",
        "Base64.strict_encode64(a)",
    ] {
        let code = format!("raise \"bad #{{{changed}}}\"\n# a, b, p and file; a b; p a");
        assert_eq!(shown(&code, "{a: FILE}"), "bad ***");
    }
}

#[test]
fn two_values_that_are_common_words_are_masked() {
    let code = "raise \"bad #{a}:#{b}\"\n# the admin has a password";
    assert_eq!(shown(code, "{a: admin, b: password}"), "bad ***");
}

#[test]
fn a_comment_beside_the_raise_makes_no_value_public() {
    let code = "raise \"bad #{a}\" # such as (changeme)";
    assert_eq!(shown(code, "{a: changeme}"), "bad ***");
}

#[test]
fn a_list_of_allowed_values_stays() {
    let code = "ALL = %w[mysql postgres]\nraise \"'#{a}' is none of #{ALL}.\"";
    assert_eq!(
        shown(code, "{a: plum, b: mysql}"),
        r#"'***' is none of ["mysql", "postgres"]."#
    );
}

#[test]
fn only_a_key_that_the_manifest_spells_out_is_named() {
    let code = r#"raise "set users.#{a.keys.last}.role first""#;
    assert_eq!(shown(code, "{a: {plum: {}}}"), "set users.plum.role first");
    assert_eq!(shown(code, "{a: {c: d,plum}}"), "set users.***.role first");
}

#[test]
fn a_long_message_is_cut() {
    let code = "raise 'one two one two ' * 10_000\n".repeat(2000);
    assert_eq!(shown(&code, "{}").len(), MAX_MESSAGE_CHARS - 1);
}
