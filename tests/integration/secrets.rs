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
        .mentions(": mode '***' is not one of: fast, safe.");
}
