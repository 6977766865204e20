use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::*;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Sample {
    name: Option<String>,
    words: Vec<String>,
    files: BTreeMap<String, String>,
    vars: BTreeMap<String, IgnoredAny>,
    count: u8,
    color: Option<Color>,
    parts: Vec<Sample>,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Color {
    Red,
}

fn read(text: &str) -> Result<(Sample, Node), Diagnostic> {
    parse_typed(&Source::new("f.yml", text, Exposure::Masked), 1)
}

fn refusal(text: &str) -> String {
    let finding = read(text).unwrap_err();
    assert_eq!(finding.rule(), "file-invalid");
    format!("{} {}", finding.span(), finding.message())
}

#[test]
fn a_string_keeps_its_spelling() {
    let text = "words: [no, 1.10, 0123, ~, Null, &a 0x1F, *a, !!binary YQ==, &b , 'a b']";
    let words = [
        "no", "1.10", "0123", "~", "Null", "0x1F", "0x1F", "YQ==", "", "a b",
    ];
    assert_eq!(read(text).unwrap().0.words, words);
    assert_eq!(read("name: ~").unwrap().0.name, None);
    let (sample, _) = read("files: {y: a, on: b, 1.1: c, 1.10: d}").unwrap();
    assert_eq!(
        json!(sample.files),
        json!({"y": "a", "on": "b", "1.1": "c", "1.10": "d"})
    );
}

#[test]
fn a_blank_is_an_empty_collection_and_a_null_is_not() {
    assert!(read("").is_ok());
    assert_eq!(read("words:\nfiles:\nparts:\n-").unwrap().0.parts.len(), 1);
    assert_eq!(
        refusal("words: ~"),
        "f.yml:1:8 words: invalid type: null, expected a sequence"
    );
}

#[test]
fn own_keys_win_over_a_merge_wherever_they_stand() {
    let text = "parts:
- &a {name: a, count: 1, files: &f {x: a, z: a}}
- &b {name: b, files: {x: b, <<: *f}, <<: *a}
- {<<: [*b, *a], count: 3}";
    let (sample, tree) = read(text).unwrap();
    for (index, count) in [(1, 1), (2, 3)] {
        let part = &sample.parts[index];
        assert_eq!(part.name.as_deref(), Some("b"));
        assert_eq!(part.count, count);
        assert_eq!(part.files["x"], "b");
        assert_eq!(
            tree.items_of("parts")[index].to_json(),
            json!({"name": "b", "count": count, "files": {"x": "b", "z": "a"}})
        );
    }
}

#[test]
fn free_form_values_merge_as_in_go() {
    let (_, tree) = read("vars: {a: 1, <<: {a: 2}, b: {c: 1, <<: {c: 2}, d: no}}").unwrap();
    assert_eq!(
        tree.to_json(),
        json!({"vars": {"a": 2, "b": {"c": 2, "d": false}}})
    );
}

#[test]
fn what_would_be_dropped_is_refused() {
    assert_eq!(
        refusal("name: a\n<<: {name: b}\nname: c"),
        "f.yml:3:1 duplicate field `name`"
    );
    assert_eq!(
        refusal("<<: {name: a, name: b}"),
        "f.yml:1:15 duplicate field `name`"
    );
    assert_eq!(
        refusal("name: a\n---\nname: b"),
        "f.yml:3:1 this file may hold only one YAML document"
    );
}

#[test]
fn an_unknown_field_gets_its_path_and_a_suggestion() {
    let text = "parts:\n- count: 1\n  word: []";
    assert!(
        refusal(text)
            .starts_with("f.yml:3:3 parts[0]: unknown field `word`, expected one of `name`")
    );
    assert_eq!(
        read(text).unwrap_err().help(),
        Some("did you mean `words`?")
    );
}

#[test]
fn no_refusal_quotes_a_value() {
    for text in [
        "words: s3cret",
        "count: s3cret",
        "count: 31337",
        "files: 31337",
        "color: s3cret",
        "{name: a,s3cret}",
        "{name:s3cret}",
    ] {
        let refusal = refusal(text);
        assert!(!refusal.contains("s3cret"), "{refusal}");
        assert!(!refusal.contains("31337"), "{refusal}");
    }
}

#[test]
fn a_nested_entry_is_read_like_the_root() {
    let (sample, _) = read("parts: [{name: 1.10, color: Red}]").unwrap();
    let part = &sample.parts[0];
    assert_eq!(part.name.as_deref(), Some("1.10"));
    assert_eq!(part.color, Some(Color::Red));
}
