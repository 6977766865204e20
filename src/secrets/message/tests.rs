use super::*;
use crate::test_support::parse;

/// The template fails on its first line.
fn shown(template: &str, properties: &str, message: &str) -> String {
    let mut context = Context {
        templates: vec![template.into()],
        ..Context::default()
    };
    context.add_properties(&parse(properties));
    context.scrub(message, Some(1))
}

#[test]
fn the_words_of_the_raise_stay_though_a_value_equals_them() {
    for (template, message) in [
        (r#"raise "not for driver mysql""#, "not for driver mysql"),
        (r#"raise "mysql""#, "mysql"),
        ("raise <<~TEXT\n  mysql\nTEXT", "mysql"),
        ("raise 'not for ' \\\n 'mysql'", "not for mysql"),
    ] {
        assert_eq!(shown(template, "a: mysql", message), message);
    }
}

#[test]
fn a_value_is_one_mask_whatever_words_it_has() {
    let template = "raise \"bad: #{a}\"\n# kept in the database, or in a file";
    for value in [
        "x1-in-y2-database-z3",
        "x1 in y2 database z3",
        "x1 in the y2",
        "file database",
        "!@$%^&",
    ] {
        let properties = format!("a: '{value}'");
        let message = format!("bad: {value}");
        assert_eq!(shown(template, &properties, &message), "bad: ***");
    }
}

#[test]
fn a_changed_value_is_masked() {
    let template = "raise \"bad #{a}\"\n# a, b, p and file; a b; p a";
    for changed in ["p a b a p", "a", "file", "ELIF", "RklMRQ=="] {
        let message = format!("bad {changed}");
        assert_eq!(shown(template, "a: FILE", &message), "bad ***");
    }
}

#[test]
fn two_values_that_are_common_words_are_masked() {
    let template = "raise \"bad #{a}:#{b}\"\n# the admin has a password";
    let properties = "{a: admin, b: password}";
    assert_eq!(shown(template, properties, "bad admin:password"), "bad ***");
}

#[test]
fn a_list_of_allowed_values_stays() {
    let template = "raise \"'#{a}' is none of #{ALL}.\"\nALL = %w[mysql postgres]";
    assert_eq!(
        shown(
            template,
            "{a: plum, b: mysql}",
            r#"'plum' is none of ["mysql", "postgres"]."#
        ),
        r#"'***' is none of ["mysql", "postgres"]."#
    );
}

#[test]
fn only_a_key_that_the_manifest_spells_out_is_named() {
    let template = r#"raise "set users.#{name}.role first""#;
    let message = "set users.plum.role first";
    assert_eq!(shown(template, "users: {plum: {}}", message), message);
    assert_eq!(
        shown(template, "users: {a: b,plum}", message),
        "set users.***.role first"
    );
}

#[test]
fn a_long_message_is_cut() {
    let template = "raise 'one two one'\n".repeat(20_000);
    let text = shown(&template, "a: b", &"one two ".repeat(10_000));
    assert_eq!(text.len(), LONGEST);
}
