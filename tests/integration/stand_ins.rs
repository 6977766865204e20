//! `validate` runs templates with stand-ins, and blames the manifest only for what they cannot cause.

use serde_json::Value;

use crate::support::Folder;

const SPEC: &str = "
consumes: [{name: db, type: db, optional: true}]
properties: {open: {}, url: {}, pw: {}, tls: {}, users: {}, mode: {}, unset: {}}";

const PROPERTIES: &str = "{open: ((open)), url: 'https://((domain))/x', pw: ((pw)), tls: ((tls)), \
                          users: [{name: a, password: ((pw))}], mode: quick}";

/// Each fails for any value of the variables.
const ALWAYS_FAILING: &[&str] = &[
    "<%= p('open') %>\n<% raise 'no' if p('mode') == 'quick' %>",
    "<%= p('open') %> <%= p('unset') %>",
    "<%= p('tls.ca').lines.join %>\n<% raise \"no #{p('url')}\" if p('mode') == 'quick' %>",
    "<% if p('open') == 'a' %>a<% end %>\n<% raise 'no' unless %w[a b].include?(p('mode')) %>",
    "<% all = { 'a' => p('open'),\n'b' => p('mode') }\nraise 'no' if all['b'] == 'quick' %>",
    "<% if_p('pw', 'mode') do |pw, mode|\nraise 'no' if !pw.empty? && mode == 'quick'\nend %>",
    "<% if p('url') != ''\np('unset')\nend %>",
    "<% p('users').each do |user|\nraise 'no' if user['name'] == 'a'\nend %>",
    "<% names = p('users').map { |user| user['name'] }\nraise 'no' unless names.include?('b') %>",
    "<% def get(name) = p(name)\nget('open')\nraise 'no' if get('mode') == 'quick' %>",
    "<% def check(x)\nraise 'no' if x == 'quick'\nend\ncheck(p('open'))\ncheck(p('mode')) %>",
    "<%= properties.open %>\n<% raise 'no' if properties.mode == 'quick' %>",
    "<% if_link('db') { |db| db.address } %>\n<% raise 'no' if p('mode') == 'quick' %>",
    "<% p('pw').each { |part| part } %>",
    "<% p('users').first.merge(p('mode')) %>",
    "<%= p('open') %>\n<%= Integer(p('mode')) %>",
];

/// For each, some value of a variable, or a link, would let it render.
const FAILING_ON_STAND_INS: &[&str] = &[
    "<% raise 'no' unless %w[a b].include?(p('open')) %>",
    "<% raise 'no' unless p('open').to_s =~ /\\A\\d{4}-[A-F]+\\z/ %>",
    "<% if p('open')\np('unset')\nend %>",
    "<% if_p('open') do\np('unset')\nend %>",
    "<% if p('open') != 'off'\nraise 'no' if p('mode') == 'quick'\nend %>",
    "<% v = p('open')\nm = p('mode')\nraise 'no' if m == 'quick' && v !~ /x9/ %>",
    "<% text = \"#{p('open')}:80\"\nraise 'no' unless text.start_with?('10.') %>",
    "<% errors = []\nerrors << 'no' if p('open') != 'a'\nraise errors.join if errors.any? %>",
    "<% ok = false\nok = true if p('url').end_with?('.org/x')\nraise 'no' unless ok %>",
    "<% case p('open')\nwhen 'a' then 1\nelse raise 'no'\nend %>",
    "<% case p('open')\nin { port: }\nelse raise 'no'\nend %>",
    "<% begin\nInteger(p('open'))\nrescue ArgumentError\nraise 'no'\nend %>",
    "<% ok = false\nbegin\nInteger(p('open'))\nok = true\nrescue\nend\nraise 'no' unless ok %>",
    "<% size = { 'a' => 1 }[p('open')]\nsize + 1 %>",
    "<% p('open').each { |item| item } %>",
    "<%= p('open.host') %>",
    "<% def check(x)\nraise 'no' if x != 'quick'\nend\ncheck(p('mode'))\ncheck(p('open')) %>",
    "<% def check(x)\nreturn if x == 'a'\nraise 'no'\nend\ncheck(p('open')) %>",
    "<% def stop = raise('no')\nif p('open') != 'a'\nstop\nend %>",
    "<% def get = p('open')\nv = get\nraise 'no' if v != 'a' %>",
    "<% def fill(all) = all.push(p('open'))\nl = []\nfill(l)\nraise 'no' if l != ['a'] %>",
    "<% def load = @v = p('open')\nload\nraise 'no' if @v != 'a' %>",
    "<% def with = yield(p('open'))\nwith do |v|\nraise 'no' if v != 'a'\nend %>",
    "<% check = ->(v) do\nraise 'no' if v != 'a'\nend\ncheck.(p('open')) %>",
    "<% stop = -> do\nraise 'no'\nend\nstop.call if p('open') != 'a' %>",
    "<% all = { 'a' => [] }\nl = all['a']\nl << p('open')\nraise 'no' if all['a'] != ['a'] %>",
    "<% a, b = p('open').split(':')\nraise 'no' unless b %>",
    "<% p('open') =~ /:(\\d+)/\nraise 'no' unless $1 %>",
    "<% /:(?<port>\\d+)/ =~ p('open')\nraise 'no' unless port %>",
    "<% [1].each do\nnext if p('open') == 'a'\nraise 'no'\nend %>",
    "<% v = 'a'\n2.times do\nraise 'no' if v != 'a'\nv = p('open')\nend %>",
    "<% for v in [p('open')]\nraise 'no' if v != 'a'\nend %>",
    "<% v = send(:p, 'open')\nraise 'no' if v != 'a' %>",
    "<% v = nil\neval(\"v = p('open')\")\nraise 'no' if v != 'a' %>",
    "<% v = properties.open\nraise 'no' if v != 'a' %>",
    "<% v = raw_properties['open']\nraise 'no' if v != 'a' %>",
    "<% v = spec.properties.open\nraise 'no' if v != 'a' %>",
    "<% p('users').each do |user|\nraise 'no' if user['password'] !~ /\\d/\nend %>",
    "<% all = p('users').map { |u| u['password'] }\nraise 'no' if all.first.size < 99 %>",
    "<% cert = OpenSSL::X509::Certificate.new(p('tls.certificate'))\n\
     raise 'no' if cert.public_key.n.num_bits < 2048 %>",
    "<% host = nil\nif_link('db') { |db| host = db.address }\nraise 'no' unless host %>",
    "<% if_link('db') { 1 }.else do\np('unset')\nend %>",
    "<%= link('db').address %>",
];

/// The report on one job that has all these templates, named by their positions.
fn report(templates: &[&str]) -> Value {
    let names: Vec<String> = (0..templates.len())
        .map(|number| format!("t{number}"))
        .collect();
    let folder = Folder::new();
    let mut jobs = String::new();
    for (name, source) in names.iter().zip(templates) {
        folder.job(name, SPEC, &[("conf", source)]);
        jobs += &format!("  - {{name: {name}, properties: {PROPERTIES}}}\n");
    }
    // The job whose release is not supplied may provide the link.
    let variables = "[{name: pw, type: password}, {name: tls, type: certificate}]";
    folder.write(
        "m.yml",
        format!(
            "variables: {variables}\ninstance_groups:\n- name: g\n  jobs:\n  - name: other\n{jobs}"
        ),
    );

    folder
        .run("validate m.yml --release r --format json")
        .json()
}

fn with_an_error<'a>(templates: &[&'a str], report: &Value) -> Vec<&'a str> {
    let mut failed = Vec::new();
    for (number, template) in templates.iter().enumerate() {
        let job = Value::from(format!("g/t{number}"));
        let mut findings = report["diagnostics"].as_array().unwrap().iter();
        if findings.any(|found| found["severity"] == "error" && found["jobs"][0] == job) {
            failed.push(*template);
        }
    }
    failed
}

#[test]
fn a_failure_that_no_real_value_could_prevent_is_an_error() {
    let reported = with_an_error(ALWAYS_FAILING, &report(ALWAYS_FAILING));
    let missed: Vec<&&str> = ALWAYS_FAILING
        .iter()
        .filter(|fault| !reported.contains(fault))
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_failure_that_a_real_value_might_prevent_is_no_error() {
    // With the word computed, no other stand-in passes, so the taint analysis has to decide.
    let computed = Vec::from_iter(
        FAILING_ON_STAND_INS
            .iter()
            .map(|one| one.replace("'a'", "113.chr")),
    );
    let computed = Vec::from_iter(computed.iter().map(String::as_str));
    let mut undecided = Vec::new();
    for templates in [FAILING_ON_STAND_INS, &computed] {
        let report = report(templates);
        assert_eq!(with_an_error(templates, &report), [""; 0]);
        let count = |key: &str| report["summary"]["templates"][key].as_u64().unwrap();
        undecided.push(count("total") - count("checked"));
    }
    assert!(
        0 < undecided[0] && 2 * undecided[0] < undecided[1],
        "{undecided:?}"
    );
}

#[test]
fn a_value_that_an_earlier_template_kept_is_not_blamed_on_the_manifest() {
    let folder = Folder::new();
    folder.job(
        "app",
        "properties: {open: {}}",
        &[
            ("a", "<% @kept = p('open') %>"),
            ("b", "<% raise 'no' if @kept != 'a' %>"),
        ],
    );
    folder.write("m.yml", crate::support::sketch("app", "{open: ((open))}"));
    folder
        .run("validate m.yml --release r")
        .expect(0)
        .snapshot("value-kept-by-a-template");
}

#[test]
fn what_is_not_checked_names_its_template_and_its_variable_or_link() {
    let report = report(&[
        "<% raise 'no' if p('url').size > 1 %>",
        "<%= link('db').address %>",
    ]);
    let findings = report["diagnostics"].as_array().unwrap();
    let messages: Vec<&str> = findings
        .iter()
        .filter_map(|found| found["message"].as_str())
        .collect();
    for expected in [
        "1 template not checked, for lack of variable `domain`: `t0/conf`",
        "1 template not checked, for lack of link `db`: `t1/conf`",
        "2 variables without a value: `domain`, `open`",
        "2 variables that the Director will generate: `pw`, `tls`",
    ] {
        assert!(
            messages.contains(&expected),
            "no {expected:?} in {messages:#?}"
        );
    }
    assert_eq!(report["summary"]["generated"], 2);
    assert_eq!(
        report["summary"]["jobs"],
        serde_json::json!({"checked": 0, "total": 3})
    );
}

#[test]
fn a_file_is_held_to_its_syntax_if_only_generated_values_are_unknown() {
    let folder = Folder::new();
    folder.job(
        "app",
        "properties: {ca: {}}",
        &[("a.json", r#"{"ca": "<%= p('ca') %>"}"#)],
    );
    let manifest = crate::support::sketch("app", "{ca: ((tls.ca))}");
    assert_eq!(
        folder
            .write("m.yml", &manifest)
            .findings("m.yml --release r"),
        [""; 0]
    );
    folder.write(
        "m.yml",
        format!("{manifest}variables: [{{name: tls, type: certificate, options: {{is_ca: true, common_name: a}}}}]"),
    );
    assert_eq!(
        folder.findings("m.yml --release r"),
        ["output-invalid m.yml:5"]
    );
}

#[test]
fn a_variable_that_the_director_generates_leaves_nothing_unchecked() {
    let folder = Folder::new();
    folder.job(
        "app",
        "properties: {pw: {}}",
        &[("conf", "<%= p('pw').reverse %>")],
    );
    let manifest = crate::support::sketch("app", "{pw: ((pw))}");
    folder.write(
        "m.yml",
        format!("{manifest}variables: [{{name: pw, type: password}}]"),
    );
    folder
        .run("validate m.yml --release r --require-checked")
        .expect(0)
        .snapshot("generated-variable");
}
