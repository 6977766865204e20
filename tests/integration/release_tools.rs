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
            "undeclared-read 2",
            "unread-property 3",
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
    folder.write("r/packages/other/packaging", "");
    folder
        .run("release lint r")
        .expect(1)
        .snapshot("missing-package");
    folder.write("r/packages/app/spec", "name: app");
    folder.write("r/packages/app/packaging", "");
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

#[test]
fn only_a_read_that_every_deploy_reaches_is_an_error() {
    for (template, status) in [
        ("<%= p('x') %>", 1),
        ("<% if p('x') then end %>", 1),
        ("<% p('x').each { } %>", 1),
        ("<%= link('x').address %>", 1),
        ("<%= p('x', nil) %>", 0),
        ("<%= p(['x', 'port']) %>", 0),
        ("<% if_p('x') { p('x') } %>", 0),
        ("<% if spec.bootstrap %><%= p('x') %><% end %>", 0),
        ("<%= spec.bootstrap && p('x') %>", 0),
        ("<%= (p('x') rescue 1) %>", 0),
        ("<% def unused = p('x') %>", 0),
        ("<% return if spec.bootstrap %><%= p('x') %>", 0),
    ] {
        let folder = Folder::new();
        folder.job("j", SPEC, &[("a", template)]);
        let ran = folder.run("release lint r").expect(status);
        ran.mentions("undeclared-read");
    }
}

#[test]
fn a_package_needs_its_script_and_its_files_unless_they_come_later() {
    let folder = Folder::new();
    folder.job("j", "packages: [app]", &[]);
    folder.write(
        "r/packages/app/spec",
        "name: app\nfiles: [a/**/*.c, b-*.tgz, sub/*, made/*]",
    );
    let ran = folder.run("release lint r").expect(1);
    ran.mentions("app/packaging, which does not exist")
        .mentions("5 errors");

    folder
        .write("r/packages/app/packaging", "")
        .write("r/src/a/main.c", "");
    folder.write("r/config/blobs.yml", "b-1.tgz: {sha: abc}");
    folder
        .write("r/.gitmodules", "")
        .write("r/.gitignore", "made/");
    folder.commit("r").shell("mkdir r/src/sub").expect(0);
    let ran = folder.run("release lint r --strict").expect(0);
    ran.mentions("a submodule that is not checked out")
        .mentions("git ignores these files");
}

#[test]
fn a_revision_is_compared_by_what_the_templates_need() {
    let folder = Folder::new();
    let spec = |defaults: &str, size: u8| {
        let long = "a-long-enough-name-to-fill-the-line";
        format!(
            "properties: {{late: {{}}, soft: {{{defaults}}}, hard: {{{defaults}}}, big: {{default: {{{long}: {long}, size: {size}}}}}}}"
        )
    };
    folder
        .job("j", &spec("default: 1", 1), &[("a", "")])
        .commit("r");
    let template =
        "<%= p('late') %><% if_p('soft') { p('soft') } %><% p('hard') if spec.bootstrap %>";
    folder.job("j", &spec("", 2), &[("a", template)]);
    let expected = "\
2 breaking, 2 changed, 0 added

### Breaking

- `j`: property hard loses its default 1
- `j`: property late is now required

### Changed

- `j`: property soft loses its default 1, and is optional
- `j`: property big has another default
  - `~ /size: 1 -> 2`
";
    let ran = folder.shell("cd r && jobsmith release diff HEAD --format markdown");
    assert_eq!(ran.expect(0).stdout, expected);
    folder
        .shell("cd r && jobsmith release diff v9")
        .expect(2)
        .mentions("no file, folder or git revision");
    let reference = folder.run("release docs r").expect(0).stdout;
    assert!(
        reference.contains("| `late` |  | Required: always |\n| `soft` |  |  |"),
        "{reference}"
    );
    let ran = folder.run("release docs r --ruby absent").expect(0);
    ran.mentions("the templates were not read");
}

#[test]
fn a_url_that_is_given_as_a_version_is_not_shown() {
    let ran = Folder::new().run("release diff https://ann:HUSH@example.com/r.tgz");
    ran.expect(2).mentions("looks like a URL").omits("HUSH");
}
