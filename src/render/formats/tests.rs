use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;

use super::escape::Syntax;
use super::gcfg;
use crate::test_support::{awkward_text, parse, seeded};
use crate::yaml::Node;

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn an_ini_value_reads_back_or_is_refused(text in awkward_text()) {
        match Syntax::Ini.escape(&text.as_str().into()) {
            Ok(escaped) => {
                let entries = gcfg::read(&format!("[S]\nk={escaped}\nnext=1\n"));
                let read: Vec<_> = entries.into_iter().map(|entry| entry.value).collect();
                prop_assert_eq!(read, [Some(text), Some("1".to_owned())]);
            }
            Err(_) => prop_assert!(text.contains(['\r', '\0'])),
        }
    }

    #[test]
    fn json_and_yaml_values_read_back(text in awkward_text()) {
        let value = Node::from(text.as_str());
        let json = Syntax::Json.escape(&value).unwrap();
        prop_assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
        let read = parse(&format!("k: {}\n", Syntax::Yaml.escape(&value).unwrap()));
        prop_assert_eq!(read.get("k"), Some(&value));
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn bash_reads_back_shell_values(texts in proptest::collection::vec(text_without_nul(), 200)) {
        let mut script = String::new();
        for text in &texts {
            let word = Syntax::Shell.escape(&text.as_str().into()).unwrap();
            script.push_str(&format!("v={word}\nprintf '%s\\0' \"$v\"\n"));
        }
        let printed = run_bash(&script);
        prop_assert_eq!(printed.split_terminator('\0').collect::<Vec<_>>(), texts);
    }
}

fn text_without_nul() -> impl Strategy<Value = String> {
    awkward_text().prop_filter("no NUL", |text| !text.contains('\0'))
}

fn run_bash(script: &str) -> String {
    let mut bash = Command::new("bash")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let input = bash.stdin.as_mut().unwrap();
    input.write_all(script.as_bytes()).unwrap();
    String::from_utf8(bash.wait_with_output().unwrap().stdout).unwrap()
}

fn read(value: &str) -> Option<String> {
    gcfg::read(&format!("k={value}\n")).remove(0).value
}

#[test]
fn gcfg_changes_or_refuses_bare_values() {
    assert_eq!(read("a#b").as_deref(), Some("a"));
    assert_eq!(read(" \"a\" b ").as_deref(), Some("a b"));
    assert_eq!(read(r"CORP\\user"), None);
    assert_eq!(read("a\"b"), None);
}
