//! `diff` of manifests whose variables have no value, or whose secrets are literals.

use crate::support::{Folder, Ran, sketch};

fn diff(template: &str, [old, new]: [&str; 2], flags: &str) -> Ran {
    let spec = "properties: {mode: {default: a}, port: {default: 1}, db: {default: {}}}";
    Folder::new()
        .job("j", spec, &[("a", template)])
        .write("old.yml", sketch("j", old))
        .write("new.yml", sketch("j", new))
        .run(&format!("diff old.yml new.yml --release r=r {flags}"))
        .expect(0)
}

#[test]
fn a_literal_in_a_branch_that_a_variable_decides_is_shown() {
    let template = "<% if p('mode') == 'on' %>port=<%= p('port') %><% end %>\n";
    let sides = ["{mode: ((mode)), port: 80}", "{mode: ((mode)), port: 81}"];
    diff(template, sides, "").snapshot("behind-a-branch");
}

#[test]
fn a_value_that_no_template_reads_is_no_change() {
    let sides = ["{mode: ((mode)), port: 80}", "{mode: ((mode)), port: 81}"];
    diff("<%= p('mode') %>\n", sides, "--exit-code");
}

#[test]
fn a_stand_in_is_never_printed() {
    let sides = ["{mode: ((key)), port: 80}", "{mode: ((key)), port: 81}"];
    for flags in ["", "--no-redact", "--stand-ins"] {
        diff("<%= p('mode') %>:<%= p('port') %>\n", sides, flags).mentions("| ((key)):81\n");
    }
}

#[test]
fn a_literal_secret_is_masked_in_every_format() {
    let template = "<%= p('db').values.join(':') %> <%= p('db').to_s.reverse %>\n";
    for sides in [
        [
            "{db: {user: ann, password: HUSH-1}}",
            "{db: {user: ann, password: HUSH-2}}",
        ],
        [
            "{db: {user: ann, word: HUSH-1}}",
            "{db: {user: ann, word: ((word))}}",
        ],
        ["{db: {user: ann, api_token: HUSH}}", "{db: {user: ann}}"],
        [
            "{db: {url: 'a://u:HUSH@h/1'}}",
            "{db: {url: 'a://u:HUSH@h/2'}}",
        ],
    ] {
        for format in ["human", "json", "markdown"] {
            diff(template, sides, &format!("--format {format}"))
                .omits("HUSH")
                .omits("HSUH")
                .mentions("restart");
        }
        diff(template, sides, "--no-redact").mentions("HUSH");
    }
}
