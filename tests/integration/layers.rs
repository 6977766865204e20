//! Data flows one way: a folder of `src` uses only those above it.

use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::ROOT;

const LAYERS: [&str; 13] = [
    "base",
    "diagnostic",
    "yaml",
    "inputs",
    "bosh",
    "render",
    "readers",
    "secrets",
    "rules",
    "output",
    "pipeline",
    "commands",
    "cli",
];

/// The paths from the crate's root that `code` may not use. `depth` is how many `super`s lead from
/// its module to the root. Groups and the root's re-exports are refused, since they hide the folder.
fn forbidden_paths(layer: &str, depth: usize, code: &str) -> Vec<String> {
    let position = LAYERS.iter().position(|name| *name == layer);
    let allowed = &LAYERS[..=position.unwrap_or_else(|| panic!("src/{layer} is no layer"))];
    let from_root = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth},}})(\w+|\W)")).unwrap();
    let mut found = Vec::new();
    for line in code.lines() {
        if line.trim_start().starts_with("//") || line.trim() == "use super::*;" {
            continue;
        }
        for path in from_root.captures_iter(line) {
            if !allowed.contains(&&path[1]) && &path[1] != "test_support" {
                found.push(path[0].to_owned());
            }
        }
    }
    found
}

#[test]
fn no_folder_uses_one_below_it() {
    let source = format!("{ROOT}/src");
    let mut files = 0;
    for entry in WalkDir::new(&source).min_depth(2) {
        let entry = entry.unwrap();
        if entry.path().extension() != Some("rs".as_ref()) {
            continue;
        }
        let path = entry.path().strip_prefix(&source).unwrap();
        let layer = path.iter().next().unwrap().to_str().unwrap();
        let depth = entry.depth() - usize::from(entry.file_name() == "mod.rs");
        let code = fs::read_to_string(entry.path()).unwrap();
        assert_eq!(forbidden_paths(layer, depth, &code), [""; 0], "in {path:?}");
        files += 1;
    }
    assert!(files > LAYERS.len());
}

#[test]
fn each_way_to_reach_a_lower_folder_is_seen() {
    for code in [
        "use crate::pipeline::Workspace;",
        "let plan = crate::bosh::plan::new();",
        "use crate::{base, cli};",
        "use crate::Report;",
        "use super::super::rules::Subject;",
    ] {
        assert_eq!(forbidden_paths("yaml", 2, code).len(), 1, "{code}");
    }
    let allowed = "use crate::base::limits;\nuse super::Node;";
    assert_eq!(forbidden_paths("yaml", 2, allowed), [""; 0]);
}
