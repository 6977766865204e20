//! A template that refuses a stand-in gets another, and its complaints about known values are told
//! from those about stand-ins.

use crate::support::{Folder, Ran, need_ruby, sketch};

const SPEC: &str = r#"properties:
  x: {}
  z: {}
  port: {default: 80}
  clients: {}
  saml.active: {}
  saml.keys: {example: "active: one\nkeys: {one: {key: k}}"}"#;
/// Reached only once the stand-ins are accepted.
const PORT_CHECK: &str = r#"<% raise "port is zero" if p("port") == 0 %>"#;

fn validate(template: &str, properties: &str) -> Ran {
    need_ruby();
    let folder = Folder::new();
    folder.job("j", SPEC, &[("a", template)]);
    folder.write("m.yml", sketch("j", &format!("{{{properties}}}")));
    folder.run("validate m.yml --release r")
}

#[test]
fn the_template_says_which_stand_in_to_try() {
    for code in [
        r#"raise "no" unless %w[mysql postgres].include?(p("x"))"#,
        "case p('x')\nwhen 'tcp' then 1\nelse raise 'no'\nend",
        r#"MODES = {"a" => 1, "b" => 2}.freeze; MODES.fetch(p("x"))"#,
        r#"raise "no" unless p("x") =~ /\A(udp|tcp)\z/"#,
        r#"p("x").each_pair { |key, value| key + value }"#,
        r#"p("x").join(",")"#,
        r#"Integer(p("x")) + 1"#,
        r#"raise "no" unless [true, false].include?(p("x"))"#,
        r#"require "ipaddr"; IPAddr.new(p("x"))"#,
        r#"require "openssl"; OpenSSL::X509::Certificate.new(p("x"))"#,
        r#"[p("x"), p("z")].each { |map| map.each_key { } }"#,
        r#"p("saml.keys").fetch(p("saml.active")).fetch("key")"#,
    ] {
        let template = format!("<% {code} %>\n{PORT_CHECK}");
        let unknowns = "x: ((a)), z: ((b)), saml: {active: ((c)), keys: ((d))}";
        let ran = validate(&template, unknowns).expect(0);
        assert!(
            ran.stdout.contains("2 of 2 templates"),
            "{code}: {}",
            ran.stdout
        );
        let ran = validate(&template, &format!("{unknowns}, port: 0"));
        ran.expect(1).mentions("port is zero").omits("stand-in-");
    }
}

#[test]
fn a_form_that_cannot_be_guessed_is_not_checked() {
    let template = r#"<% raise "x must be 32 hex digits" unless p("x").to_s =~ /\A\h{32}\z/ %>"#;
    let ran = validate(template, "x: ((a))").expect(0);
    ran.mentions("1 template not checked, for lack of variable `a`");
}

#[test]
fn what_one_job_accepts_is_tried_on_another() {
    need_ruby();
    let folder = Folder::new();
    let lists = r#"<% raise "no" unless ["postgres"].include?(p("x")) %>"#;
    let hides = r#"<% raise "no" unless p("x").to_s.reverse.upcase.to_sym.size == 8 && p("x").to_s.sum == 887 %>"#;
    folder.job("lists", SPEC, &[("a", lists)]);
    folder.job("hides", SPEC, &[("a", hides)]);
    let job = |name: &str| format!("{{name: {name}, properties: {{x: ((a))}}}}");
    for (jobs, checked) in [
        (job("hides"), "1 of 2 templates"),
        (job("hides") + ", " + &job("lists"), "4 of 4 templates"),
    ] {
        folder.write(
            "m.yml",
            format!("instance_groups: [{{name: g, jobs: [{jobs}]}}]"),
        );
        folder
            .run("validate m.yml --release r")
            .expect(0)
            .mentions(checked);
    }
}

/// The copy of each client keeps the taint analysis from telling its keys apart.
const GATHERS: &str = r##"<% problems = []
p("clients").each do |id, client|
  own = {}
  client.each { |key, value| own[key] = value }
  problems << "clients.#{id}.token is malformed" if own["token"] && own["token"].to_s !~ /\A\h{32}\z/
  problems << "clients.#{id}.scope is missing" unless own["scope"]
  problems << "clients.#{id}.old is not supported" if own["old"]
  problems << "#{id} is strict, and so needs a good pin" if own["strict"] && own["pin"].to_s !~ /\A\d{6}\z/
end
raise problems.join("\n") unless problems.empty? %>"##;

#[test]
fn of_gathered_complaints_only_those_on_known_values_are_errors() {
    let unknown = "one: {scope: s, token: ((t)), strict: true, pin: ((pin))}";
    let with = |other: &str| validate(GATHERS, &format!("clients: {{{unknown}, two: {other}}}"));
    with("{scope: s}")
        .expect(0)
        .mentions("1 template not checked");
    for (other, complaint) in [
        ("{scope: s, old: x}", "clients.two.old is not supported"),
        ("{scope: s, token: short}", "clients.two.token is malformed"),
        ("{}", "clients.two.scope is missing"),
    ] {
        with(other)
            .expect(1)
            .mentions(complaint)
            .omits("clients.one")
            .omits("good pin");
    }
}
