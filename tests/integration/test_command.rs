//! `jobsmith test`: expectations, golden files and coverage.

use crate::support::{Folder, sketch};

const GOLDEN: &str = "r/spec/golden/j/one/a";

fn release(cases: &str) -> Folder {
    let folder = Folder::new();
    let templates = [
        ("a", "text=<%= p('text') %>\n"),
        ("b.yml", "at: <%= link('db').address %>\n"),
    ];
    folder.job(
        "j",
        "properties: {text: {default: first}, spare: {}}\nconsumes: [{name: db, type: db}]",
        &templates,
    );
    folder.write("r/spec/j_spec.yml", format!("job: j\ncases:\n{cases}"));
    folder
}

#[test]
fn a_golden_file_is_written_compared_updated_and_found_stale() {
    let folder = release("- {name: one, expect: {golden: [a]}}");
    folder
        .shell("CI=true jobsmith test r/spec")
        .expect(1)
        .snapshot("missing-golden-file");
    folder
        .run("test r/spec")
        .expect(0)
        .snapshot("golden-file-written");
    folder
        .write(GOLDEN, "text=other\n")
        .shell("CLICOLOR_FORCE=1 jobsmith test r/spec")
        .expect(1)
        .mentions("\u{1b}[31m-   1 | text=other")
        .mentions("+   1 | text=first");
    folder
        .write("r/spec/golden/j/gone/a", "")
        .run("test r/spec --update")
        .expect(0)
        .snapshot("stale-golden-file");
    assert_eq!(folder.read(GOLDEN), "text=first\n");
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let unmet = [
        ("expect: {contains: {a: [second]}}", "unmet-contains"),
        (
            "links: {db: {address: here}}, expect: {values: {b.yml: {/at: there}}}",
            "another-value",
        ),
        (
            "links: {db: {address: here}}, expect: {values: {b.yml: {/to: here}}}",
            "no-value",
        ),
        ("expect: {values: {b.yml: {/at: here}}}", "link-not-given"),
        ("expect: {absent: [a]}", "unmet-absent"),
        ("expect: {golden: [c]}", "file-not-rendered"),
        (
            "links: {db: {}}, expect: {errors: [{rule: template-failed}]}",
            "unmet-error",
        ),
        ("expect: {}", "no-expectation"),
        ("expect: {contain: {}}", "misspelt-expectation"),
    ];
    for (case, snapshot) in unmet {
        release(&format!("- {{name: one, {case}}}"))
            .run("test r/spec")
            .expect(1)
            .snapshot(snapshot);
    }
}

#[test]
fn coverage_lists_templates_properties_and_whole_jobs() {
    let folder = release("- {name: one, properties: {text: x}, expect: {contains: {a: [x]}}}");
    folder
        .job("k", "properties: {new: {}}", &[])
        .run("test r/spec")
        .expect(0);
    folder
        .run("test r/spec --coverage")
        .expect(1)
        .snapshot("coverage");
    folder
        .run("test r/spec --coverage --job j")
        .expect(1)
        .snapshot("coverage-of-one-job");
}

#[test]
fn cases_are_filtered_and_reported_as_junit() {
    let folder = release(
        "- {name: good, expect: {contains: {a: [first]}}}\n- {name: bad <&>, expect: {contains: {a: [second]}}}",
    );
    folder
        .run("test r/spec --filter good")
        .expect(0)
        .snapshot("filtered");
    folder.run("test r/spec --filter none").expect(2);
    folder.run("test r/spec --junit junit.xml").expect(1);
    let xml = folder.read("junit.xml");
    assert!(
        xml.contains(r#"tests="2""#)
            && xml.contains(r#"failures="1""#)
            && xml.contains("bad &lt;&amp;&gt;"),
        "{xml}"
    );
}

#[test]
fn one_case_cannot_reach_the_next() {
    let folder = release(&(0..4).map(|number| format!("- {{name: case {number}, properties: {{text: {number}}}, expect: {{contains: {{a: [count=1]}}}}}}\n")).collect::<String>());
    folder
        .job(
            "j",
            "properties: {text: {}}",
            &[("a", "count=<%= $count = ($count || 0) + 1 %>.")],
        )
        .run("test r/spec")
        .expect(0)
        .mentions("4 passed");
}

#[test]
fn lacks_and_matches_hold_and_fail() {
    release("- {name: one, expect: {lacks: {a: [second]}, matches: {a: ['^text=f.*t$']}}}")
        .run("test r/spec")
        .expect(0);
    for expectation in [
        "lacks: {a: [first]}",
        "matches: {a: ['^first']}",
        "matches: {a: ['(']}",
    ] {
        release(&format!("- {{name: one, expect: {{{expectation}}}}}"))
            .run("test r/spec")
            .expect(1);
    }
}

#[test]
fn a_case_runs_only_the_templates_that_it_names() {
    let folder =
        release("- {name: one, properties: {text: ((x))}, expect: {contains: {a: [((x))]}}}");
    let templates = [
        ("a", "<%= p('text') %>"),
        ("b", "<% File.write('ran', '') %>"),
    ];
    folder
        .job("j", "properties: {text: {}}", &templates)
        .run("test r/spec")
        .expect(0);
    assert!(!folder.path("ran").exists());
}

#[test]
fn an_expected_error_names_its_template_and_is_not_masked() {
    let templates = [("a", "<% raise \"bad #{p('text')}\" %>"), ("b", "<%= 1 %>")];
    for (template, status) in [("a", 0), ("b", 1)] {
        let expect = format!("{{errors: [{{template: {template}, message: bad zebra}}]}}");
        release(&format!(
            "- {{name: one, properties: {{text: zebra}}, expect: {expect}}}"
        ))
        .job("j", "properties: {text: {}}", &templates)
        .run("test r/spec")
        .expect(status);
    }
}

#[test]
fn coverage_names_the_branches_that_no_case_reaches() {
    let source = "\
<% if p('n') == 1 -%>
one
<% elsif p('n') == 2 -%>
two
<% else -%>
<%= 'many' %>
<% end -%>
<% raise 'no' if p('n') < 0 -%>
<% if_p('n') do |n| -%>
<%= n > 9 ? 'large' : 'small' %>
<% end -%>
<% [].each { |item| item } -%>
";
    let case = |n| {
        format!("- {{name: n{n}, properties: {{n: {n}}}, expect: {{contains: {{a: [small]}}}}}}\n")
    };
    let ran = release(&(case(1) + &case(2)).replace("{n:", "{'n':"))
        .job("j", "properties: {'n': {}}", &[("a", source)])
        .run("test r/spec --coverage")
        .expect(0);
    let places = ran
        .stdout
        .lines()
        .filter_map(|line| line.split("a.erb:").nth(1));
    assert_eq!(places.collect::<Vec<_>>(), ["6", "8", "10", "12"]);
}

#[test]
fn a_broken_job_fails_coverage() {
    let folder = release("- {name: one, expect: {contains: {a: [first]}}}");
    folder.write("r/jobs/k/spec", "name: k\ntemplates: {gone.erb: gone}");
    folder.run("test r/spec").expect(0);
    folder
        .run("test r/spec --coverage")
        .expect(1)
        .snapshot("coverage-of-a-broken-job");
}

#[test]
fn a_broken_file_fails_its_case_and_is_not_written_as_golden() {
    let folder = Folder::new();
    let templates = [("a.json", "[<%= p('a') %>]"), ("b.json", "[<%= 1 %>]")];
    folder.job("j", "properties: {a: {default: x}}", &templates);
    let cases = "job: j
cases:
- {name: broken, expect: {golden: [a.json]}}
- {name: other file, expect: {golden: [b.json]}}
- {name: expected, expect: {errors: [{rule: output-invalid, template: a.json}]}}";
    folder
        .write("r/spec/j_spec.yml", cases)
        .run("test r/spec")
        .snapshot("broken-file");
    let goldens = folder.files("r/spec/golden");
    assert_eq!(Vec::from_iter(goldens.keys()), ["j/other-file/b.json"]);
}

#[test]
fn a_jobs_case_says_nothing_of_the_jobs_and_disks_around_it() {
    let folder = Folder::new();
    let script = "#!/bin/sh\nmkdir -p /var/vcap/store/j\n/var/vcap/jobs/other/bin/run <%= 1 %>\n";
    let aliases = r#"{"a": ["*.db.default.test.bosh"]}"#;
    let templates = [("bin/pre-start", script), ("dns/aliases.json", aliases)];
    folder
        .job("j", "packages: []", &templates)
        .write("r/jobs/j/monit", "check file j path /j depends on other")
        .write("m.yml", format!("name: test\n{}", sketch("j", "{}")));
    assert_eq!(folder.findings("m.yml --release r").len(), 4);
    let files = "[monit, bin/pre-start, dns/aliases.json]";
    let cases = format!("job: j\ncases: [{{name: all, expect: {{golden: {files}}}}}]");
    folder
        .write("r/spec/j_spec.yml", cases)
        .run("test r/spec")
        .expect(0)
        .omits("warning");
}

fn run_at(expected: &str) -> crate::support::Ran {
    let folder = Folder::new();
    let data = "url: http://a:80\nnone: null\nlist: [a, {k: x, v: 1}, {k: x}]\nmap: {on_: true, inner: {a: 1, b: [1, 2]}}\n";
    let files = [
        ("c.conf", data),
        ("i", "; note\n[s]\nk = 1\n"),
        ("j", "{\n\"a\": 1,,\n}"),
    ];
    folder.job("j", "", &files);
    folder.write(
        "r/spec/j_spec.yml",
        format!("job: j\ncases:\n- name: one\n  expect:\n    at: {{{expected}}}"),
    );
    folder.run("test r/spec")
}

#[test]
fn each_matcher_holds_and_fails() {
    for (path, holding, failing) in [
        ("/url", "contains: [http, 80]", "contains: [http, 81]"),
        ("/url", "lacks: [x, y]", "lacks: [x, http]"),
        ("/url", "matches: ['^h', '0$']", "matches: '^x'"),
        ("/list", "contains: [a, {v: 1}]", "contains: {v: 2}"),
        (
            "/map",
            "contains: {inner: {b: [2]}}",
            "contains: {inner: {b: [3]}}",
        ),
        ("/map", "lacks: gone", "lacks: {on_: true, gone: 1}"),
        ("/none", "equals: null, exists: true", "exists: false"),
        ("/gone", "exists: false", "lacks: a"),
        ("/gone?", "equals: null, exists: false", "exists: true"),
        ("/list/k=x", "exists: true", "exists: false"),
        ("", "contains: [url, map]", "contains: gone"),
    ] {
        run_at(&format!("c.conf: {{'{path}': {{{holding}}}}}")).expect(0);
        let ran = run_at(&format!("c.conf: {{'{path}': {{{failing}}}}}"));
        ran.expect(1).mentions("0 passed, 1 failed");
    }
    run_at("i: {/s/k: {equals: 1}}").expect(0);
}

#[test]
fn a_matcher_that_cannot_fail_is_refused() {
    for expected in [
        "/url: {}",
        "/url: {lacks: []}",
        "url: {exists: false}",
        "/url: {matches: '('}",
        "/url: {has: a}",
    ] {
        run_at(&format!("c.conf: {{{expected}}}"))
            .expect(1)
            .mentions("file-invalid");
    }
}

#[test]
fn a_failure_shows_what_differs_and_where() {
    let ran = run_at("c.conf: {/map/inner: {equals: {a: 2, b: [1, 2]}}}");
    ran.mentions("/map/inner/a: 2 -> 1").omits("/inner/b");
    run_at("j: {/a: {equals: 1}}")
        .mentions("j is not valid JSON")
        .mentions("line 2");
    run_at("c.cnf: {/a: {equals: 1}}").mentions("job `j` has c.conf, ");
}

#[test]
fn a_case_runs_for_each_job_of_a_list_and_a_null_switches_a_required_link_off() {
    let folder = Folder::new();
    let template = "<% if_link('db') do %>linked<% end %>";
    for name in ["a", "b"] {
        folder.job(name, "consumes: [{name: db, type: db}]", &[("f", template)]);
    }
    let cases = "anchors: [&text [linked]]
job: [a, b]
links: {db: {}}
cases:
- {name: with, expect: {contains: {f: *text}, golden: [f]}}
- {name: without, links: {db: null}, expect: {lacks: {f: *text}}}";
    folder.write("r/spec/s_spec.yml", cases);
    folder
        .run("test r/spec --update")
        .expect(0)
        .mentions("4 passed");
    assert_eq!(folder.read("r/spec/golden/s/with-b/f"), "linked");
    folder
        .run("test r/spec --job a")
        .expect(0)
        .mentions("2 passed");
}

#[test]
fn init_finds_values_that_a_job_accepts_and_overwrites_nothing() {
    let folder = Folder::new();
    let spec = "properties: {db.port: {}, peers: {}, mode: {}, spare: {}}\nconsumes: [{name: db, type: db}]";
    let template = "<% raise 'bad' unless p('mode') == 'fast' %><%= p('db.port') + 1 %>
<% p('peers').each do |peer| %><%= peer %><% end %><%= link('db').p('user.name') %>";
    folder.job("a", spec, &[("f", template), ("random", "<%= rand %>")]);
    folder
        .job("b", "", &[])
        .job("c", "", &[])
        .job("d", "", &[("f", "<% raise 'never' %>")]);
    let taken = "job: c\ncases: [{name: x, expect: {absent: [f]}}]";
    folder.write("r/spec/b_spec.yml", taken);
    let ran = folder.run("test r/spec --init").expect(0);
    ran.mentions("job `b`, since r/spec/b_spec.yml exists")
        .mentions("job `c`, since it has a case")
        .mentions("1 passed, 1 failed");
    assert_eq!(folder.read("r/spec/b_spec.yml"), taken);
    let text = folder.read("r/spec/a_spec.yml");
    assert!(
        text.contains("mode: fast") && !text.contains("spare") && !text.contains("random"),
        "{text}"
    );
    assert!(
        folder
            .read("r/spec/golden/a/example-values/f")
            .starts_with("8444\n")
    );
    folder.shell("CI=1 jobsmith test r/spec --job a").expect(0);
    folder
        .run("test r/spec --init e")
        .expect(2)
        .mentions("no job `e`");
}

#[test]
fn init_in_an_empty_folder_starts_with_the_built_in_jobs() {
    let folder = Folder::new();
    folder.run("test --init").expect(0);
    folder
        .shell("CI=1 jobsmith test")
        .expect(0)
        .mentions("2 passed");
}
