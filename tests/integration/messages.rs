//! A failed template's message names the property and what it must be, and no value.

use crate::support::{Folder, need_ruby, sketch};

const SECRET: &str = "plum-Otter-7319";
const SPEC: &str = "properties: {port: {default: 1}, ip: {}, max_size: {}, a.clients: {}}";

fn folder(code: &str, properties: &str) -> Folder {
    need_ruby();
    let folder = Folder::new();
    folder.job("j", SPEC, &[("a", &format!("<% {code} %>"))]);
    folder.write("m.yml", sketch("j", &format!("{{{properties}}}")));
    folder
}

#[test]
fn each_message_says_what_to_change() {
    let checks_ip = "require 'ipaddr'\ndef check(ip, name)\nIPAddr.new(ip)\nrescue => e\n\
        raise \"Invalid #{name} '#{ip}': #{e}\"\nend\ncheck(p('ip'), 'ip')";
    let checks_clients =
        "p('a.clients').each { |id, own| raise \"Bad key: a.clients.#{id}.old\" if own['old'] }";
    for (code, properties, expected) in [
        (
            "size = p('max_size')\np('port') + 1 if size > 2",
            "max_size: S",
            "`max_size` must be a number",
        ),
        (
            "Integer(p('port'))",
            "port: S",
            "invalid value for Integer(); `port` must be a number",
        ),
        (
            "if_p('ip') do |all|\nall.each_key {}\nend",
            "ip: S",
            "`ip` must be a map",
        ),
        ("[] + p('ip')", "ip: S", "`ip` must be a list"),
        (
            checks_ip,
            "ip: S",
            "Invalid ip '***'; `ip` must be an IP address or a CIDR range",
        ),
        (
            "size = p('max_size')\nraise 'max size is odd'",
            "max_size: S",
            "max size is odd; see `max_size`",
        ),
        (
            checks_clients,
            "a: {clients: {cf: {old: S, url: cf.old.a}}}",
            "Bad key: a.clients.cf.old",
        ),
    ] {
        let folder = folder(code, &properties.replace('S', SECRET));
        let ran = folder.run("validate m.yml --release r").expect(1);
        ran.mentions(&format!("{expected}\n"))
            .mentions("--> m.yml:6:")
            .omits("Otter");
    }
}

#[test]
fn only_no_redact_shows_a_value() {
    let folder = folder(
        "raise \"bad #{p('ip')}\" if p('port') == 2 %><%= p('ip') %><% ",
        "ip: ((ip))",
    );
    let case =
        "cases: [{name: c, deployment: {manifest: m.yml, vars_files: [vars.yml], releases: [r]},
        expect: {golden: [g/0/j/a]}}]";
    folder
        .write("vars.yml", format!("ip: {SECRET}"))
        .write(
            "literal.yml",
            sketch("j", &format!("{{ip: {SECRET}, port: 2}}")),
        )
        .write("c_spec.yml", case)
        .write("golden/c/c/g/0/j/a", "other");
    for (command, shown) in [
        ("validate literal.yml --release r", format!("bad {SECRET}")),
        (
            "validate literal.yml --release r",
            format!("{{ip: {SECRET},"),
        ),
        ("test c_spec.yml", SECRET.to_owned()),
        (
            "explain j ip --manifest m.yml --release r -l vars.yml",
            SECRET.to_owned(),
        ),
        (
            "explain --variable ip --manifest m.yml -l vars.yml",
            SECRET.to_owned(),
        ),
    ] {
        folder.run(command).omits("Otter");
        folder
            .run(&format!("{command} --no-redact"))
            .mentions(&shown);
    }
}
