//! What `diff`, `test` and `validate` print holds nothing of a variable, whatever a template does.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value, json};

use crate::support::{Folder, sketch};

/// Ruby, on the text `s`.
const TRANSFORMATIONS: [&str; 18] = [
    "s",
    "s.reverse",
    "[s].pack('m')",
    "s.unpack1('m').unpack1('H*')",
    "s.unpack1('m').gsub(/[^ -~]/n, '')",
    "s.unpack1('H*')",
    "Digest::SHA256.hexdigest(s)",
    "Shellwords.escape(s)",
    "CGI.escape(s)",
    "s.upcase",
    "s.chars.join(' ')",
    "s.to_json",
    "s.to_yaml",
    "s.inspect",
    "s[2, 9]",
    "s.to_i.to_s",
    "s.scan(/.{1,7}/).join(\"\\n\")",
    "s.tr('a-zA-Z', 'n-za-mN-ZA-M')",
];

/// How each kind of file holds the transformed text `t`: as a value and as a key, escaped and not.
const FORMATS: [(&str, &str); 6] = [
    ("raw", "<%= t %>"),
    ("conf", "top\nkey=<%= t %> # end\n<%= t %>\n"),
    ("json", "<%= {'a' => {'b' => t}, t => [t, 1]}.to_json %>"),
    ("yml", "<%= {'a' => {'b' => t}, t => t.chars}.to_yaml %>"),
    ("yaml", "a:\n  b: <%= t %>\n"),
    ("ini", "[a]\nb = <%= t %>\n[<%= t %>]\n<%= t %> = 1\n"),
];

const ALPHABETS: [&str; 6] = [
    "abcdefghijklmnopqrstuvwxyz0123456789",
    "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz+/",
    "123456789",
    "qzxjkvw0123456789QZXJKVW$&#!'\"\\:;=,{}[]%*@ ",
    "qzxjkvw0123456789äßж漢",
    "qzxjkvw0123456789QZXJKVW\n",
];
const SUBSTRING_LENGTH: usize = 6;

/// One secret of each alphabet, and one that is the key of a map.
fn random_variables(random: &mut ChaCha8Rng) -> Map<String, Value> {
    let mut variables = Map::new();
    for (number, alphabet) in ALPHABETS.iter().chain(&ALPHABETS[..1]).enumerate() {
        let alphabet: Vec<char> = alphabet.chars().collect();
        let mut secret = String::new();
        for _ in 0..random.random_range(12..40) {
            secret.push(alphabet[random.random_range(0..alphabet.len())]);
        }
        let is_key = number == ALPHABETS.len();
        let value = if is_key {
            json!({secret: 1})
        } else {
            json!(secret)
        };
        variables.insert(format!("s{number}"), value);
    }
    variables
}

/// A group for each secret, whose job writes each transformation in each format, or raises it.
fn deployment() -> Folder {
    let mut files = Vec::new();
    let mut raising = Vec::new();
    for (number, code) in TRANSFORMATIONS.iter().enumerate() {
        let start = format!(
            "<% require 'digest'; s = p('s'); s = s.keys[0] if s.is_a?(Hash); t = {code} %>"
        );
        for (ending, text) in FORMATS {
            files.push((format!("{number}.{ending}"), format!("{start}{text}")));
        }
        raising.push((format!("{number}.raw"), start + "<% raise \"not #{t}\" %>"));
    }
    let folder = Folder::new();
    for (job, files) in [("writes", files), ("raises", raising)] {
        let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
        let mut manifest = "instance_groups:\n".to_owned();
        for number in 0..=ALPHABETS.len() {
            let job = format!("{{name: {job}, properties: {{s: ((s{number}))}}}}");
            manifest += &format!("- {{name: g{number}, jobs: [{job}]}}\n");
        }
        folder.job(job, "properties: {s: {}}", &files);
        folder.write(&format!("{job}.yml"), manifest);
    }
    folder
}

fn substrings(text: &str) -> HashSet<String> {
    let characters: Vec<char> = text.chars().collect();
    characters
        .windows(SUBSTRING_LENGTH)
        .map(String::from_iter)
        .collect()
}

/// Expects all that the old side rendered, as golden files, as text and as values.
fn case_file(folder: &Folder) -> String {
    let mut expect = json!({"golden": [], "contains": {}, "values": {}});
    let files = folder.files("old");
    for path in files.keys() {
        let Some((stem, ending)) = path.split_once('.') else {
            continue;
        };
        let text = &files[&format!("{stem}.raw")];
        expect["golden"].as_array_mut().unwrap().push(json!(path));
        expect["contains"][path] = json!([text]);
        if !matches!(ending, "raw" | "conf") {
            expect["values"][path] = json!({"/a/b": text, "/a": {"b": text}, "": 1});
        }
    }
    let deployment = json!({"manifest": "writes.yml", "releases": ["r"], "vars_files": ["new.yml"], "ignore": ["output-invalid"]});
    json!({"cases": [{"name": "all", "deployment": deployment, "expect": expect}]}).to_string()
}

#[test]
fn no_substring_of_a_secret_is_printed_however_it_is_transformed() {
    let folder = deployment();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut secret = HashSet::new();
    for side in ["old", "new"] {
        let variables = Value::from(random_variables(&mut random));
        let entry = format!("{{manifest: writes.yml, releases: [r], vars_files: [{side}.yml]}}");
        folder
            .write(&format!("{side}.yml"), variables.to_string())
            .write(
                &format!("{side}.jobsmith.yml"),
                format!("deployments: [{entry}]"),
            )
            .run(&format!("render {side}.jobsmith.yml --out {side}"))
            .expect(0);
        for (path, text) in folder.files(side) {
            if path.ends_with(".raw") {
                secret.extend(substrings(&text));
            }
        }
    }
    folder.write("m_spec.yml", case_file(&folder));
    folder
        .shell("mkdir -p golden/m && cp -R old golden/m/all")
        .expect(0);

    let diff = "diff old.jobsmith.yml new.jobsmith.yml --ignore output-invalid";
    let tested = folder.run("test m_spec.yml --junit junit.xml").expect(1);
    let validated = folder.run("validate raises.yml --release r -l new.yml");
    for output in [
        folder.run(diff).expect(0).mentions("7 updated").text(),
        folder
            .run(&format!("{diff} --format json"))
            .expect(0)
            .text(),
        tested
            .mentions("differs from")
            .mentions("not the value at")
            .text(),
        folder.read("junit.xml"),
        validated.expect(1).mentions("template-failed").text(),
    ] {
        let leaked = Vec::from_iter(substrings(&output).intersection(&secret).cloned());
        assert!(leaked.is_empty(), "{leaked:?} in:\n{output}");
    }
    let open = folder.run(&format!("{diff} --no-redact")).text();
    assert!(substrings(&open).intersection(&secret).count() > secret.len() / 2);
}

/// Writes two projects that give `m.yml` different variables, and returns the command that diffs them.
fn write_diff_sides(folder: &Folder, old: &Value, new: &Value) -> &'static str {
    for (side, vars) in [("old", old), ("new", new)] {
        let entry = json!({"manifest": "m.yml", "releases": ["r"], "vars": vars});
        let project = json!({"deployments": [entry]}).to_string();
        folder.write(&format!("{side}.jobsmith.yml"), project);
    }
    "diff old.jobsmith.yml new.jobsmith.yml --ignore output-invalid"
}

#[test]
fn a_rotated_service_key_names_the_file_and_the_variable_and_nothing_else() {
    let folder = Folder::new();
    folder
        .write(
            "keys.yml",
            "variables: [{name: old, type: rsa}, {name: new, type: rsa}]",
        )
        .run("interpolate keys.yml --vars-store store.yml")
        .expect(0);
    let keys = ["old", "new"].map(|side| {
        let key = folder.run(&format!("interpolate store.yml --path /{side}/private_key"));
        let key = key.expect(0).mentions("BEGIN RSA").stdout;
        json!({"type": "service_account", "private_key_id": side, "private_key": key})
    });
    let gce = "{project-id: acme, network-name: ((net)), service_key: ((gce_key))}";
    let properties = format!("{{cloud-provider: {{type: gce, gce: {gce}}}}}");
    folder
        .job("unused", "", &[])
        .write("m.yml", sketch("cloud-provider", &properties));
    let [old, new] = keys.map(|key| json!({"net": "k8s", "gce_key": format!("{key:#}\n")}));
    let diff = write_diff_sides(&folder, &old, &new);
    assert_eq!(
        folder.run(diff).expect(0).text(),
        "plan\n  ~ restart g/0\n      files of cloud-provider\n\nvariables\n  ~ gce_key: a new value\n\ncloud-provider/config/service_key.json on g/0\n  \
         variables: gce_key\n  ~ /: \"((gce_key))\" (changed)\n\n\
         0 instances added, 0 removed, 1 updated\n"
    );
    let report = folder.run(&format!("{diff} --format json")).json();
    assert_eq!(report["files"][0]["variables"], json!(["gce_key"]));
}

#[test]
fn a_literal_stays_readable_beside_a_secret() {
    let folder = Folder::new();
    let template = "url=db://u:<%= CGI.escape(p('pw')) %>@host:<%= p('port') %>\n";
    folder
        .job(
            "j",
            "properties: {pw: {}, port: {default: 5432}}",
            &[("a", template)],
        )
        .write("old.yml", sketch("j", "{pw: ((pw))}"))
        .write("new.yml", sketch("j", "{pw: ((pw)), port: 6543}"))
        .run("diff old.yml new.yml --release r -v pw=a@host:1")
        .snapshot("literal-beside-a-secret");
}

#[test]
fn a_template_that_refuses_stand_ins_gets_the_default_or_shows_only_its_own_lines() {
    let template = "<% raise 'no' unless p('mode').reverse =~ /^(tsaf|wols)$/ -%>\n\
                    mode=<%= p('mode') %>\n<% if p('mode').start_with?('s') -%>\nwait\n<% end -%>\n";
    for (declared, snapshot) in [
        ("{default: fast}", "refused-with-a-default"),
        ("{}", "refused-without-a-default"),
    ] {
        let folder = Folder::new();
        folder
            .job(
                "j",
                &format!("properties: {{mode: {declared}}}"),
                &[("a", template)],
            )
            .write("m.yml", sketch("j", "{mode: ((m))}"))
            .run(write_diff_sides(
                &folder,
                &json!({"m": "fast"}),
                &json!({"m": "slow"}),
            ))
            .snapshot(snapshot)
            .omits("fast")
            .omits("slow");
    }
}

#[test]
fn what_the_plan_derives_from_a_variable_is_masked() {
    let folder = Folder::new();
    let template = "ip <%= spec.ip %>\nnet <%= spec.networks.to_h.keys[0] %>\n\
                    gateway <%= spec.networks.to_h.values[0].gateway %>\n\
                    address <%= spec.address %>\nall <%= link('l').address(azs: [spec.az]) %>\n";
    let links = "provides: [{name: l, type: t}]\nconsumes: [{name: l, type: t}]";
    let group = "{name: ((env))-web, azs: [((az))], jobs: [{name: j}], \
                 networks: [{name: ((net)), static_ips: ((ips))}]}";
    let manifest =
        format!("name: ((d))\nfeatures: {{use_dns_addresses: true}}\ninstance_groups: [{group}]");
    folder
        .job("j", links, &[("a", template)])
        .write("m.yml", manifest);
    let [old, new] = [1, 2].map(|n| {
        json!({"env": "Hush", "az": "hush", "net": format!("hush{n}"), "d": format!("hush_{n}"),
               "ips": [format!("10.9.{n}.7 - 10.9.{n}.7")]})
    });
    folder
        .run(write_diff_sides(&folder, &old, &new))
        .expect(0)
        .snapshot("derived-values")
        .omits("ush")
        .omits("10.9");
}

#[test]
fn a_golden_file_shows_an_old_line_only_where_no_variable_goes() {
    let folder = Folder::new();
    let case = "{name: one, deployment: {manifest: m.yml, releases: [r], vars: {pw: new-secret}}, \
                expect: {golden: [g/0/j/a], contains: {g/0/j/a: [pw=old-secret]}}}";
    folder
        .job(
            "j",
            "properties: {pw: {}}",
            &[("a", "port=81\npw=<%= p('pw') %>\n")],
        )
        .write("m.yml", sketch("j", "{pw: ((pw))}"))
        .write("m_spec.yml", format!("cases: [{case}]"))
        .write(
            "golden/m/one/g/0/j/a",
            "port=80\npw=old-secret\ngone=old-secret\n",
        )
        .run("test m_spec.yml")
        .expect(1)
        .snapshot("golden-file")
        .omits("secret");
}

#[test]
fn a_public_value_is_shown_unless_a_secret_source_overrides_it() {
    let folder = Folder::new();
    folder.job(
        "j",
        "properties: {url: {}}",
        &[("a", "url=<%= p('url') %>\n")],
    );
    folder
        .write("old.yml", sketch("j", "{url: none}"))
        .write(
            "new.yml",
            sketch("j", "{url: '((user)):((pw))@((db.host))'}"),
        )
        .write("public.yml", "{user: ann, db: {host: db.example}}");
    let inputs = "--release r --public-vars-file public.yml -v pw=plum-Otter-7319";
    let diff = |more: &str| {
        folder
            .run(&format!("diff old.yml new.yml {inputs} {more}"))
            .expect(0)
    };
    diff("")
        .mentions("url=ann:((pw))@db.example\n")
        .omits("Otter");
    diff("-v user=bob")
        .mentions("url=((user)):((pw))@db.example\n")
        .omits("bob");
    diff("-v db.host=inner")
        .mentions("url=ann:((pw))@((db.host))\n")
        .omits("inner");
    let ran = folder.run(&format!(
        "explain --variable user --manifest new.yml {inputs}"
    ));
    ran.expect(0).mentions("url of job j");
}

#[test]
fn a_word_that_a_template_compares_with_is_shown_unless_it_is_named_as_a_secret() {
    for (property, is_shown) in [("mode", true), ("password", false)] {
        let template = format!("<%= p('{property}') %> <%= p('{property}') == 'slow' %>\n");
        let folder = Folder::new();
        let ran = folder
            .job(
                "j",
                &format!("properties: {{{property}: {{}}}}"),
                &[("a", &template)],
            )
            .write("m.yml", sketch("j", &format!("{{{property}: ((m))}}")))
            .run(write_diff_sides(
                &folder,
                &json!({"m": "HUSH"}),
                &json!({"m": "slow"}),
            ))
            .expect(0)
            .omits("HUSH");
        assert_eq!(ran.stdout.contains("slow"), is_shown, "{}", ran.stdout);
    }
}
