use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::test_support::{parse as tree, seeded, trees};

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn what_is_written_reads_back(node in trees()) {
        let text = to_string(&node);
        prop_assert!(tree(&text) == node, "{text}");
    }
}

#[test]
fn base64_may_have_bits_left_over_as_in_go() {
    assert_eq!(tree("!!binary YR==").as_str(), Some("a"));
}

#[test]
fn the_director_retypes_what_go_leaves_unquoted() {
    let sent = tree("['80,443', yEs, '443', '10.0.0.1', 1000000.0, 2.5]");
    assert_eq!(
        psych::retyped(&sent).to_json(),
        json!([80443, true, "443", "10.0.0.1", "1e+06", 2.5])
    );
}

#[test]
fn columns_count_characters() {
    let read = tree("é: 1\nñandú: {clé: x}");
    assert_eq!(
        read.get("ñandú")
            .unwrap()
            .get("clé")
            .unwrap()
            .span
            .position(),
        Some((2, 14))
    );
}

#[test]
fn a_duplicate_names_its_variable_unless_that_may_be_the_rest_of_a_secret() {
    for (comma, name) in [(", ", "a key of `((b))`"), (",", "this key")] {
        let text = format!("{{pw: a{comma}b: {{k: 1, k: 2}}}}");
        let source = Source::new("vars.yml", text, Exposure::Hidden);
        let mut warnings = Vec::new();
        parse(&source, Dialect::GoVars, &mut warnings).unwrap();
        let expected = format!("{name} is given twice, and only this one counts");
        assert_eq!(warnings[0].message(), expected);
    }
}

#[test]
fn an_aliased_node_has_the_spans_of_both_anchor_and_alias() {
    let read = tree("a: &the-1 {k: v}\nb: *the-1\nc: {<<: [*the-1], own: 1}");
    assert!(read.get("a").unwrap().span.alias().is_none());

    let aliased = read.get("b").unwrap().with_value("other");
    let finding = aliased.finding(Rule::WrongType, "");
    assert_eq!(finding.line(), Some(1));
    assert_eq!(finding.related()[0].span.position(), Some((2, 4)));
    assert_eq!(finding.related()[0].span.text(), "*the-1");

    let merging = read.get("c").unwrap();
    let (key, value) = merging.entry("k").unwrap();
    for node in [key, value] {
        assert_eq!(node.span.alias().unwrap().position(), Some((3, 10)));
    }
    assert!(merging.get("own").unwrap().span.alias().is_none());
}

#[test]
fn a_span_ends_where_its_value_does() {
    for (value, end) in [
        ("é", (1, 5)),
        ("[1, {b: 2} ]", (1, 16)),
        ("\n  b: 1 # why", (2, 7)),
        ("\n  b:", (2, 5)),
        ("\n  ? b", (2, 6)),
        ("\n- &x 1\n- *x", (3, 5)),
        ("\n- 1\n-", (3, 2)),
        ("\n  b: |\n    text", (3, 9)),
    ] {
        let read = tree(&format!("a: {value}\n\n# next\nz: 1\n"));
        let span = &read.get("a").unwrap().span;
        assert_eq!(span.end_position(), Some(end), "{value}");
    }
    assert_eq!(tree("[1, 2]").span.text(), "[");
}

#[test]
fn a_node_is_small() {
    assert!(size_of::<Node>() <= 64);
}
