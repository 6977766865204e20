use crate::support::Folder;

const MANIFEST: &str = "\
name: d
instance_groups:
- name: g
  env: {bosh: {password: SECRETenv}, bosh: {}} # SECRETcomment
  propertes: {a: SECRETmisspelt}
  properties: {shared: SECRETgroup}
  vm_type: [((flag))]
  lifecycle: ((flag))
  jobs:
  - name: cloud-provider
    properties:
      cloud-provider: {type: vsphere, vsphere: {password: SECRETa,SECRETb, port: SECRETport, user: ((map)), server: \"SECRETcr\\r\"}}
      stray: |
        SECRETblock
  - name: j
    properties: {text: ((file)), other: SECRETliteral, list: [((env)), ((store)), ((project))]}
    consumes: {db: {instances: [], properties: {password: SECRETlink}}}
";

#[test]
fn a_secret_planted_in_every_input_shows_in_no_format() {
    let folder = Folder::new();
    let templates = [
        (
            "a",
            "<% raise \"bad #{p('text')} #{p('other').reverse} #{[p('other')].pack('m')} #{p('list')} #{link('db').p('password')}\" %>",
        ),
        ("b", "<%= undefined_name %>"),
        ("c", "<%= p('other').undefined_method %>"),
        ("d", "<%= Integer(p('other')) %>"),
        ("e", "<%= JSON.parse(p('other')) %>"),
        ("f", "<%= p(p('other')) %>"),
        ("g", "<%= {}.fetch(p('other')) %>"),
        ("h", "<%= p('list').send(p('other')) %>"),
        ("i", "<%= link(p('other')) %>"),
        ("k", "<% require p('other') %>"),
        ("x.json", "{<%= p('other') %>"),
        ("x.yml", "[<%= p('other') %>: }"),
    ];
    folder.job(
        "j",
        "properties: {text: {}, other: {}, list: {}}\nconsumes: [{name: db, type: db}]",
        &templates,
    );
    folder
        .write("m.yml", MANIFEST)
        .write("file", "SECRETfile")
        .write("store.yml", "store: SECRETstore\nspare: SECRETspare");
    folder.write(
        "vars.yml",
        "map: {a: SECRETvars}\nunused: SECRETunused\nunused: SECRETtwice",
    );
    folder.write("ops.yml", "- {type: replace, path: '/instance_groups/0/jobs/1/properties/extra?', value: SECRETop}\n- {type: replace, path: '/oops?', value: {name: SECRETname}}");
    folder.write(
        "cloud.yml",
        "azs: [{name: z, cloud_properties: {key: SECRETcloud}, typo: SECRETtypo}]",
    );
    folder.write(
        "runtime.yml",
        "addons: [{name: a, properties: {key: SECRETruntime}, typo: 1}]",
    );
    folder.write(
        "jobsmith.yml",
        "deployments: [{manifest: m.yml, vars: {project: SECRETproject, idle: SECRETidle}}]",
    );
    let inputs = "-o ops.yml -l vars.yml --vars-store store.yml --var-file file=file --vars-env X -v flag=SECRETflag --release r --cloud-config cloud.yml --runtime-config runtime.yml";
    for command in [
        "validate",
        "validate --format json",
        "validate --format sarif",
        "validate --format github",
        "render --out out",
        "diff . .",
    ] {
        let ran = folder
            .shell(&format!("X_env=SECRETfromenv jobsmith {command} {inputs}"))
            .expect(1)
            .mentions("cannot render a of job");
        ran.omits("SECRET").omits("TERCES").omits("U0VDUkVU");
    }
    folder
        .shell(&format!(
            "X_env=SECRETfromenv jobsmith explain j --manifest . {inputs}"
        ))
        .expect(0)
        .mentions("variable `file`")
        .omits("SECRET");
}

#[test]
fn input_that_does_not_parse_is_not_quoted() {
    let folder = Folder::new();
    folder.write("m.yml", "a: ((v))");
    for text in [
        "password: SECRET: x",
        "password: *SECRET",
        "password: !!int SECRET",
        "password: \"SECRET",
        "password: \"\\SECRET\"",
        "SECRET",
        "{SECRET}: 1",
    ] {
        folder.write("bad.yml", text);
        for arguments in [
            "validate bad.yml",
            "int m.yml -l bad.yml",
            "int m.yml -o bad.yml",
            "validate m.yml --instances bad.yml",
        ] {
            folder.run(arguments).expect(1).omits("SECRET");
        }
    }
    folder.run("int m.yml -v SECRET").expect(2).omits("SECRET");
    folder
        .run("int m.yml -v v=@SECRET")
        .expect(1)
        .omits("SECRET");
    folder
        .write(
            "jobsmith.yml",
            "deployments: [{manifest: m.yml, vars: SECRET}]",
        )
        .run("validate")
        .expect(1)
        .mentions("file-invalid")
        .omits("SECRET");
    folder
        .write("m.yml", "instance_groups: []\n---\npassword: SECRET")
        .run("validate m.yml")
        .expect(0)
        .mentions("ignored-text")
        .omits("SECRET");
}

#[test]
fn the_words_of_a_raise_survive() {
    let folder = Folder::new();
    folder.job(
        "j",
        "properties: {mode: {}}",
        &[(
            "a",
            "<% raise \"mode '#{p('mode')}' is not one of: fast, safe.\" %>",
        )],
    );
    folder
        .write("m.yml", crate::support::sketch("j", "{mode: turbo}"))
        .run("validate m.yml --release r")
        .expect(1)
        .snapshot("words-of-a-raise");
}

const MAP_VARIABLES: &str = "\
name: d
tags: ((tags))
update: ((update))
stemcells: [((stemcell))]
instance_groups:
- name: g
  ((key)): 1
  jobs:
  - name: j
    consumes: ((links))
    provides: {((key)): nil}
    properties:
      ((key)): 1
      db: ((db))
      users: ((users))
      closed: ((closed))
      sealed: ((closed))
      named: ((closed))
      free: [((env)), ((project)), {pw: a,SECRETa,SECRETa,b:SECRETb,SECRETc',SECRETc'}]
      written: {pw: a,SECRETd:e}
  - {name: raises, properties: {users: ((users))}}
  - {name: absent, release: other, properties: ((users))}
";

const SCHEMA_OF_MAPS: &str = r#"{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "properties": {
    "users": {"additionalProperties": {"properties": {"id": {"type": "string"}}}},
    "closed": {"properties": {"a": {}}, "additionalProperties": false},
    "written": {"properties": {"pw": {}}, "additionalProperties": false},
    "sealed": {"unevaluatedProperties": false},
    "named": {"propertyNames": {"maxLength": 2}}
  }
}"#;

const MAPS: &str = "\
tags: {SECRETtag: 1.10}
update: {SECRETupdate: 1}
stemcell: {aliasSEC: a, os: b, version: '1'}
key: SECRETkey
links: {SECRETlink: {SECRETinner: 1}, SECRETother: 1}
db: {prot: 1, SECRETstray: 1}
users: {SECRETuser: {id: 0123, SECRETtwice: 1, SECRETtwice: 2}}
closed: {SECRETclosed: 1}
";

fn with_map_variables() -> Folder {
    let folder = Folder::new();
    folder.job(
        "j",
        "properties: {db.port: {}, users: {}, closed: {}, sealed: {}, named: {}, free: {}, \
         written: {}}",
        &[],
    );
    folder.job(
        "raises",
        "properties: {users: {}}",
        &[
            ("a", "<% raise \"bad users #{p('users')}\" %>"),
            ("b", "<%= {}.fetch(p('users').keys.first) %>"),
        ],
    );
    folder
        .write("r/jobs/j/properties_schema.json", SCHEMA_OF_MAPS)
        .write("m.yml", MAP_VARIABLES)
        .write("vars.yml", MAPS)
        .write(
            "jobsmith.yml",
            "deployments:\n- name: d\n  manifest: m.yml\n  vars: {project: {SECRETproject: 010}}",
        );
    folder
}

#[test]
fn a_secret_planted_as_a_key_shows_in_no_format() {
    let folder = with_map_variables();
    let command = "X_env='{SECRETenv: 1, SECRETenv: 2}' \
                   jobsmith validate -l vars.yml --vars-env X --release r";
    for format in ["json", "sarif", "github"] {
        let ran = folder.shell(&format!("{command} --format {format}"));
        ran.expect(1).mentions("a key of").omits("SEC");
    }
    folder
        .shell(command)
        .expect(1)
        .mentions("a key of `((users))` is given twice")
        .mentions("a key of `((db))` (vars.yml:6:15) is not a property")
        .mentions("did you mean `db.port`?")
        .mentions("`users.***.id` (vars.yml:7:26) does not fit")
        .mentions("a key of `((closed))` (vars.yml:8:10) is not allowed")
        .mentions("no link named by a key of `((links))`")
        .mentions("ignores `((key))`")
        .mentions("bad users {***}")
        .omits("SEC");
    folder
        .shell(&format!(
            "{command} --baseline b.yml --update-baseline; cat b.yml"
        ))
        .mentions("rule: unknown-link")
        .omits("SEC");
}

#[test]
fn a_missing_sub_key_lists_only_the_parts_of_a_credential() {
    let folder = Folder::new();
    folder
        .write("vars.yml", "v: {token-SEC: a, SECRET: b, certificate: c}")
        .write("m.yml", "a: ((v.token-XYZ))")
        .run("int m.yml -l vars.yml")
        .expect(1)
        .snapshot("missing-sub-key")
        .omits("SEC");
}

#[test]
fn a_snippet_shows_the_reference_that_a_finding_is_about() {
    let folder = Folder::new();
    let manifest = "url: https://SECRET.((domain))/SECRET\n\
                    run: |\n  SECRET ((known))\n  SECRET ((token)) $((1+SECRET))\n";
    folder
        .write("m.yml", manifest)
        .run("int m.yml -v known=1 --var-errs")
        .expect(1)
        .snapshot("references-in-a-snippet")
        .omits("SECRET");
}

#[test]
fn jinjas_own_sentences_quote_no_argument() {
    let folder = Folder::new();
    folder.job(
        "j",
        "engine: jinja\nproperties: {a: {}}",
        &[
            ("a", "{% include p('a') | reverse %}"),
            ("b", "{{ [1] | map(p('a') | lower) | join }}"),
            ("c", "{{ p('a') - 1 }}"),
            ("d", "{{ p('a') | absent }}"),
        ],
    );
    folder
        .write("m.yml", crate::support::sketch("j", "{a: SECRET}"))
        .run("validate m.yml --release r")
        .expect(1)
        .snapshot("jinja-errors")
        .omits("TERCES")
        .omits("secret");
}

#[test]
fn a_variables_key_is_not_named_as_an_option_or_a_link() {
    let folder = Folder::new();
    folder.write("vars.yml", "v: {SECRET: {from: db}}");
    folder
        .write(
            "m.yml",
            "variables: [{name: c, type: certificate, options: ((v))}]",
        )
        .run("int m.yml -l vars.yml --vars-store store.yml")
        .expect(1)
        .snapshot("key-as-an-option")
        .omits("SECRET");
    let variables = "variables: [{name: c, type: certificate, consumes: ((v))}]";
    folder
        .write("m.yml", format!("instance_groups: []\n{variables}"))
        .run("validate m.yml -l vars.yml")
        .expect(1)
        .snapshot("key-as-a-link")
        .omits("SECRET");
}

#[test]
fn a_value_given_to_fail_as_a_property_is_masked() {
    let folder = Folder::new();
    let template = ("a", "{{ fail('no', p('a')) }}");
    folder.job("j", "engine: jinja\nproperties: {a: {}}", &[template]);
    folder
        .write("m.yml", crate::support::sketch("j", "{a: SECRET}"))
        .run("validate m.yml --release r --format json")
        .expect(1)
        .omits("SECRET");
}

#[test]
fn a_url_in_place_of_a_path_is_not_shown() {
    let folder = Folder::new();
    folder
        .job("j", "", &[("a", "<%= 1 %>")])
        .write("m.yml", crate::support::sketch("j", "{}"));
    let url = "https://ci:HUSH@127.0.0.1:1/a.tgz";
    let flags = "--release --releases-dir -o -l --public-vars-file --credhub-export --cloud-config --runtime-config \
                 --instances --baseline --ruby";
    for flag in flags.split(' ') {
        folder
            .run(&format!("validate m.yml --release r=r {flag} {url}"))
            .expect(2)
            .omits("HUSH");
    }
    folder.write(
        "jobsmith.yml",
        format!("deployments: [{{name: a, manifest: m.yml, releases: ['{url}']}}]"),
    );
    for command in [
        "validate",
        "validate URL",
        "diff m.yml URL",
        "release lint URL",
        "test URL",
        "int URL",
        "validate m.yml URL",
    ] {
        folder
            .run(&command.replace("URL", url))
            .expect(2)
            .omits("HUSH");
    }
}

#[test]
fn a_custom_provider_s_name_from_a_variable_is_not_shown() {
    let manifest = "instance_groups:
    - name: g
      jobs:
      - name: j
        provides: {other: {as: x}}
        custom_provider_definitions:
        - {name: ((a)), type: t, properties: [((a))]}
        - {name: ((a)), type: t}
        - {name: x-((a)), type: t}";
    let folder = Folder::new();
    folder
        .job("j", "consumes: [{name: c, type: t}]", &[])
        .write("m.yml", manifest);
    let ran = folder
        .run("validate m.yml --release r=r -v a=HUSH")
        .expect(1);
    ran.omits("HUSH")
        .mentions("a link named `((a))`")
        .mentions("x-((a))");
    folder
        .run("explain j --manifest m.yml --release r=r -v a=HUSH")
        .omits("HUSH");
}
