//! Strategies for values that need escaping.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// Strings that one YAML reader or another takes for something else.
const LOOK_ALIKES: &str = "y N off ~ null True 007 0x1F 0o17 0b11 1_000 1e3 .5 5. -.inf .nan \
    1:30 2001-02-03 2001-2-3T4:05:06Z 0x 1e - ? = --- ... a:b";

/// It has a letter and no colon in front, so that the Director leaves it a string.
pub fn text() -> impl Strategy<Value = String> {
    let special = r#"[ \t\n"'\\#;$`!^=%&<>{}\[\]@:,*?|~/.+_a1\x01\x08\x0c\x1b\x7f\u{85}\u{a0}é\u{2028}\u{feff}😀-]"#;
    let mixed = proptest::string::string_regex(&format!("{special}{{0,5}}q{special}{{0,5}}"));
    let words = Vec::from_iter(LOOK_ALIKES.split_whitespace().map(String::from));
    prop_oneof![
        6 => mixed.unwrap().prop_filter("a symbol", |text| !text.starts_with(':')),
        1 => "(q{1,9} ){15,30}q",
        2 => select(words),
    ]
}

pub fn scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        8 => text().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<bool>().prop_map(Value::from),
        1 => select(vec![0.25, -1.5, 1234567.5, 0.00012]).prop_map(Value::from),
    ]
}

fn map_of(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key = prop_oneof!["k[aZ_019]{0,3}", text()];
    prop::collection::btree_map(key, value, 0..5).prop_map(|map| json!(map))
}

pub fn tree() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![9 => scalar(), 1 => Just(Value::Null)];
    map_of(leaf.prop_recursive(2, 12, 3, |inner| {
        let list = prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from);
        prop_oneof![list, map_of(inner)]
    }))
}

/// JSON quotes every string, but leaves raw some characters that YAML does not.
pub fn as_yaml(json: &Value) -> String {
    let mut text = format!("{json:#}");
    for c in ['\u{7f}', '\u{85}', '\u{2028}', '\u{feff}'] {
        text = text.replace(c, &format!("\\u{:04x}", u32::from(c)));
    }
    text
}
