use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::test_support::{parse, seeded, trees};
use crate::yaml;

const DOCUMENT: &str = "{a: {b: [1, {name: x, c: 2}, [3]], name: null}, c: ((v)), '0': []}";

fn paths() -> impl Strategy<Value = String> {
    let step = "(a|b|c|name|0|1|-1|9|-|name=x|name=y|~1|)\\??(:prev|:next|:before|:after|:x){0,2}";
    proptest::collection::vec(step, 0..5)
        .prop_map(|steps| steps.iter().map(|step| format!("/{step}")).collect())
}

fn entries() -> impl Strategy<Value = Node> {
    let parts = (
        "replace|remove|test|x",
        paths(),
        proptest::option::of(trees()),
    );
    parts.prop_map(|(kind, path, value)| {
        let mut fields = vec![("type", kind.into()), ("path", path.into())];
        fields.extend(value.map(|value| ("value", value)));
        Node::map(fields)
    })
}

fn apply(document: &mut Node, file: &Node) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for op in ops::parse(file, &mut findings) {
        let outcome = op.apply(document, &mut OpsLog::default(), &mut Default::default());
        findings.extend(outcome.err());
    }
    findings
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_ops_file_panics(entries in proptest::collection::vec(entries(), 0..5), noise in trees()) {
        let mut document = parse(DOCUMENT);
        let mut findings = apply(&mut document, &Node::list(entries));
        findings.extend(apply(&mut document, &noise));
        prop_assert!(findings.iter().all(|finding| finding.rule().starts_with("ops-")));
        prop_assert!(parse(&yaml::to_string(&document)) == document);
    }

    #[test]
    fn a_replaced_value_is_found_at_its_path(steps in proptest::collection::vec("a|b|c|d", 1..5)) {
        let mut document = parse(DOCUMENT);
        let path = format!("/{}?", steps.join("?/"));
        let file = parse(&format!("[{{type: replace, path: '{path}', value: new}}]"));
        let failed = !apply(&mut document, &file).is_empty();
        prop_assert_eq!(value_at(&document, &path).ok(), (!failed).then(|| "new".into()));
    }
}

#[test]
fn a_failed_op_names_its_line_segment_neighbours_and_own_text() {
    let file = parse(
        "- {type: remove, path: /c}\n- {type: remove, path: /a/nane, error: apply base.yml first}",
    );
    let [finding] = &apply(&mut parse(DOCUMENT), &file)[..] else {
        panic!("one op should fail")
    };
    assert_eq!(finding.line(), Some(2));
    assert_eq!(
        finding.message(),
        "`remove` fails at `nane`: `/a` has no such key (the op says: apply base.yml first)"
    );
    let help = finding.help().unwrap();
    assert!(help.starts_with("the nearest keys are: `name`"));
}

#[test]
fn variables_keep_their_type_or_stay_unknown() {
    let mut variables = Variables::default();
    variables.stored.insert("num".into(), parse("1"));
    variables.stored.insert("map".into(), parse("key: text"));
    let document = parse("['((num))', x((num)), ((map.key)), a((gone))]");
    let filled = fill(&document, &mut variables, &mut |_, _| Ok(None)).unwrap();
    assert_eq!(
        filled.document.to_json(),
        json!([1, "x1", "text", "a((gone))"])
    );
    assert!(filled.document.items()[3].is_unknown());
    assert_eq!(filled.missing.keys().collect::<Vec<_>>(), ["gone"]);
}

#[test]
fn an_alias_keeps_its_place_when_variables_are_filled_in() {
    let mut variables = Variables::default();
    variables.stored.insert("v".into(), "text".into());
    let document = parse("- [&a ((v)), &b x((v)), &c [1]]\n- [*a, *b, *c]");
    let filled = fill(&document, &mut variables, &mut |_, _| Ok(None)).unwrap();
    let aliases = filled.document.items()[1].items();
    for (node, name) in aliases.iter().zip(["*a", "*b", "*c"]) {
        assert_eq!(node.span.alias().unwrap().text(), name);
    }
}

fn ops_on_a_long_list() -> impl Strategy<Value = String> {
    let path = "/l/(name=n[0-9]\\??(:before|:after|:next)?|[0-9]|-)(/name|/x\\?)?";
    let value = "n[0-9]|\\{name: n[0-9]\\}";
    (any::<bool>(), path, value).prop_map(|(removes, path, value)| match removes {
        true => format!("- {{type: remove, path: '{path}'}}\n"),
        false => format!("- {{type: replace, path: '{path}', value: {value}}}\n"),
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_index_of_names_stays_true_while_ops_change_its_list(
        ops in proptest::collection::vec(ops_on_a_long_list(), 40),
    ) {
        let items: String = (0..60).map(|number| format!("{{name: n{number}}}, ")).collect();
        let mut fresh = parse(&format!("l: [{items}]"));
        let mut kept = fresh.clone();
        let mut indexes = names::NameIndexes::default();
        let mut log = OpsLog::default();
        for op in ops::parse(&parse(&ops.concat()), &mut Vec::new()) {
            let expected = op.apply(&mut fresh, &mut log, &mut Default::default());
            let found = op.apply(&mut kept, &mut log, &mut indexes);
            prop_assert_eq!(found.is_ok(), expected.is_ok());
            prop_assert_eq!(&kept, &fresh);
        }
    }
}
