//! `release lint`, `release diff` and `release docs`.

use crate::support::Folder;

const SPEC: &str = "properties: {tls.ca: {}, port: {}}\nconsumes: [{name: db, type: db}]";

fn lint(spec: &str, template: &str) -> Vec<String> {
    let report = Folder::new()
        .job("j", spec, &[("a", template)])
        .run("release lint r --format json")
        .json();
    let mut found = Vec::new();
    for finding in report["diagnostics"].as_array().unwrap() {
        found.push(format!(
            "{} {}",
            finding["rule"].as_str().unwrap(),
            finding["line"]
        ));
    }
    found
}

#[test]
fn every_way_to_read_a_property_counts() {
    for template in [
        "<%= p('tls.ca') %><%= p(['port'], 1) %>",
        "<% if_p('tls.ca', 'port') { } %>",
        "<%= p('tls') %><%= properties.port %>",
        "<%= p(\"tls.#{part}\") %><%= p('port') %>",
        "<%= p(name) %>",
        "<%= p('tls.ca') %><%= p('port') %><%= link('db').p('theirs') %><%# p('gone') %>",
    ] {
        assert_eq!(lint(SPEC, template), [""; 0], "{template}");
    }
}

#[test]
fn each_mismatch_is_found_at_its_line() {
    let template = "<%= p('tls.ca') %>\n<%= p('prot') %>\n<% if_link('bd') { } %>";
    assert_eq!(
        lint(SPEC, template),
        [
            "unread-property 3",
            "undeclared-read 2",
            "undeclared-read 3"
        ]
    );
    assert_eq!(lint("", "\n<%= ) %>\n"), ["template-syntax 2"]);
    assert_eq!(lint("propertys: {}", ""), ["unknown-key 3"]);
}

#[test]
fn the_lint_runs_no_template_and_exits_as_validate_does() {
    let folder = Folder::new();
    folder.job(
        "j",
        "packages: [app]\nproperties: {spare: {}}",
        &[("a", "<% File.write('ran', '') %>")],
    );
    folder.write("r/packages/other/spec", "name: other");
    folder
        .run("release lint r")
        .expect(1)
        .snapshot("missing-package");
    folder.write("r/packages/app/spec", "name: app");
    folder.run("release lint r").expect(0);
    folder.run("release lint r --strict").expect(1);
    folder
        .run("release lint r --strict --ignore unread-property")
        .expect(0);
    assert!(!folder.path("ran").exists());
}

#[test]
fn breaking_changes_come_first() {
    let folder = Folder::new();
    let old = "properties: {port: {default: 1}, legacy: {}}\nprovides: [{name: l, type: t, properties: [port]}]";
    folder
        .job("j", old, &[])
        .job("gone", "", &[])
        .shell("mv r old")
        .expect(0);
    let new = "properties: {port: {default: 2}}\nprovides: [{name: l, type: t}]\nconsumes: [{name: db, type: db}]";
    folder.job("j", new, &[]).job("fresh", "", &[]);
    let expected = "\
breaking
  gone: the job is removed
  j: property legacy is removed
  j: provided link l no longer carries port
  j: consumed link db is new, and required

changed
  j: property port has another default: 1 -> 2

added
  fresh: the job is new

4 breaking, 1 changed, 1 added
";
    assert_eq!(folder.run("release diff old r").expect(0).stdout, expected);
    folder.run("release diff old r --exit-code").expect(3);
    folder.run("release diff r r --exit-code").expect(0);
}

#[test]
fn a_description_stays_text_in_the_reference() {
    Folder::new()
        .job(
            "j",
            "properties: {a: {description: \"x | <b>\\n*y* `<z>`\", default: 'p|q'}}",
            &[],
        )
        .run("release docs r")
        .expect(0)
        .snapshot("description-as-text");
}
