//! Runs the docs. `UPDATE_DOCS=1 cargo test docs` rewrites the output in them; `docs/contributing.md` has the format.

use std::fs;

use regex::{Captures, Regex};

use crate::support::{Folder, ROOT, need_ruby};

const CUT: &str = "...\n";

fn pages() -> Vec<String> {
    let docs = fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path().to_string_lossy().into_owned());
    docs.chain([format!("{ROOT}/README.md")]).collect()
}

/// Each block: the file that the line before it names, its language, and its text.
fn blocks() -> Regex {
    Regex::new(r"(?m)^(?:`(?<file>[^`\n]+)`:\n\n)?```(?<language>\w*)\n(?<text>(?s:.*?))^```\n")
        .unwrap()
}

/// The output of one command. Where the page cuts it short, only the first finding of `rule` is kept.
fn transcript(
    folder: &Folder,
    place: &mut String,
    command: &str,
    documented: &str,
    rule: &str,
) -> String {
    let ran = folder.shell(&format!("cd '{place}'; {{ {command}\n}} 2>&1; pwd >&2"));
    *place = ran.stderr.trim().to_owned();
    let output = Regex::new(r"Ruby 3\.\d+\.\d+")
        .unwrap()
        .replace(&ran.stdout, "Ruby 3.1.2")
        .into_owned();
    let paragraphs = || output.split_inclusive("\n\n");
    match paragraphs().find(|paragraph| {
        paragraph
            .lines()
            .next()
            .is_some_and(|title| title.contains(&format!("[{rule}]")))
    }) {
        Some(finding) if documented.ends_with(CUT) => format!("{}\n{CUT}", finding.trim_end()),
        // A Ruby as new as the Director's causes no such note.
        None if rule == "ruby-version"
            && folder.shell("ruby -e 'exit RUBY_VERSION.to_i >= 4'").status == Some(0) =>
        {
            documented.to_owned()
        }
        _ => paragraphs()
            .filter(|paragraph| !paragraph.starts_with("note[ruby-version]"))
            .collect(),
    }
}

fn run(section: &str, rule: &str) -> String {
    let (folder, mut place) = (Folder::with_fixtures(), ".".to_owned());
    let run_block = |block: &Captures<'_>| {
        if let Some(file) = block.name("file") {
            folder.write(&format!("{place}/{}", file.as_str()), &block["text"]);
        }
        if &block["language"] != "console" {
            return block[0].to_owned();
        }
        let steps = format!("\n{}", &block["text"]);
        let replayed = steps.split("\n$ ").skip(1).map(|step| {
            let (command, documented) = step.split_once('\n').unwrap_or((step, ""));
            format!(
                "$ {command}\n{}",
                transcript(
                    &folder,
                    &mut place,
                    command,
                    &format!("{}\n", documented.trim_end()),
                    rule
                )
            )
        });
        format!("```console\n{}```\n", replayed.collect::<String>())
    };
    blocks().replace_all(section, run_block).into_owned()
}

#[test]
fn every_console_block_prints_what_it_shows() {
    need_ruby();
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        // Each rule starts in a fresh folder. On other pages, a command builds on those before it.
        let sections: Vec<&str> = if path.ends_with("rules.md") {
            page.split("\n## ").collect()
        } else {
            vec![&page]
        };
        let replayed = sections
            .iter()
            .map(|section| run(section, section.lines().next().unwrap()))
            .collect::<Vec<_>>()
            .join("\n## ");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &replayed).unwrap();
        } else {
            assert!(
                replayed == page,
                "{path} is out of date:\n{}",
                similar::TextDiff::from_lines(&page, &replayed).unified_diff()
            );
        }
    }
}

#[test]
fn every_rule_has_an_entry_that_shows_it_and_a_remedy() {
    let folder = Folder::with_fixtures();
    let log = folder
        .run("validate fixtures/samples --format sarif")
        .json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap();
    for rule in rules.iter().map(|rule| rule["id"].as_str().unwrap()) {
        folder
            .run(&format!("explain {rule}"))
            .expect(0)
            .mentions(&format!("[{rule}]: "))
            .mentions("\nRemedy: ");
    }
    assert_eq!(
        fs::read_to_string(format!("{ROOT}/docs/rules.md"))
            .unwrap()
            .matches("\n## ")
            .count(),
        rules.len()
    );
}

#[test]
fn the_property_reference_is_that_of_the_built_in_jobs() {
    let path = format!("{ROOT}/docs/properties.md");
    let made = Folder::new()
        .run(&format!("release docs '{ROOT}'"))
        .expect(0)
        .stdout;
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &made).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), made);
}

#[test]
fn every_shell_block_is_run_by_a_ci_script() {
    let scripts: String = Folder::new()
        .files(&format!("{ROOT}/.ci"))
        .into_values()
        .collect();
    for page in pages().iter().map(|path| fs::read_to_string(path).unwrap()) {
        for block in blocks()
            .captures_iter(&page)
            .filter(|block| &block["language"] == "sh")
        {
            for command in block["text"]
                .lines()
                .map(|line| line.split(" #").next().unwrap().trim())
            {
                assert!(
                    scripts.contains(command),
                    "no script in .ci/ runs `{command}`"
                );
            }
        }
    }
}

#[test]
fn the_commands_of_the_pre_commit_hooks_work() {
    need_ruby();
    let recipes = fs::read_to_string(format!("{ROOT}/.pre-commit-hooks.yaml")).unwrap();
    let commands: Vec<&str> = Regex::new(r"(?m)entry: (jobsmith .*)$")
        .unwrap()
        .captures_iter(&recipes)
        .map(|found| found.get(1).unwrap().as_str())
        .collect();
    assert!(commands.len() >= 2);
    for command in commands {
        let below = if command.contains(" release ") {
            "release"
        } else {
            ""
        };
        Folder::with_fixtures()
            .shell(&format!("cd fixtures/demo/{below} && {command}"))
            .expect(0);
    }
}

#[test]
fn the_hook_for_provider_files_takes_only_their_usual_names() {
    let hooks = fs::read_to_string(format!("{ROOT}/.pre-commit-hooks.yaml")).unwrap();
    let hooks: Vec<serde_yaml::Value> = serde_yaml::from_str(&hooks).unwrap();
    let hook = hooks
        .iter()
        .find(|hook| hook["id"] == "jobsmith-provider-files")
        .unwrap();
    let pattern = Regex::new(hook["files"].as_str().unwrap()).unwrap();
    for name in [
        "cloud-config.yml",
        "nginx.conf",
        "nextcloud.conf",
        "package.json",
        "cloud.cfg",
    ] {
        assert!(!pattern.is_match(name), "{name}");
    }
    let names = [
        "fixtures/providers/cloud.conf",
        "fixtures/providers/azure.json",
    ];
    assert!(names.iter().all(|name| pattern.is_match(name)));
    let command = format!("{} {}", hook["entry"].as_str().unwrap(), names.join(" "));
    let ran = Folder::with_fixtures().shell(&command);
    ran.expect(0).mentions("checked 2 provider files");
}
