//! `--deployed`, against a stub of the bosh CLI that answers from files.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, need_ruby};

/// It logs its arguments. The answer to a path is in the file whose name has `_` for each sign.
const STUB: &str = r#"#!/bin/sh
echo "$*" >> calls
while [ "$1" != curl ] && [ "$1" != instances ]; do shift; done
[ "$1" = curl ] && name=$2 || name="instances $5"
[ -e failure ] && cat failure >&2 && exit 1
exec cat "replies/$(printf %s "$name" | tr -c 'a-z0-9' _)"
"#;
const MANIFEST: &str = "name: shop
releases: [{name: r, version: latest}]
stemcells: [{alias: s, os: ubuntu-noble, version: latest}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1, update_watch_time: 1}
instance_groups:
- name: db
  instances: 1
  azs: [z1]
  stemcell: s
  vm_type: small
  networks: [{name: net, static_ips: [10.0.0.20]}]
  jobs:
  - name: db
    release: r
    provides: {db: {shared: true}}
    properties: {port: 1, word: ((word))}
";
const CLOUD: &str = "azs: [{name: z1}]
vm_types: [{name: small, cloud_properties: {size: one}}]
compilation: {workers: 1, az: z1, network: net, vm_type: small}
networks: [{name: net, subnets: [{az: z1, range: 10.0.0.0/24, gateway: 10.0.0.1, static: [10.0.0.20-10.0.0.30]}]}]";
const DIFF: &str = "diff m.yml --deployed -e lab";

struct Director(Folder);

impl Director {
    /// It runs `shop`, deployed with `-v word=HUSH`, and `blog`, which consumes its link.
    fn new() -> Self {
        need_ruby();
        let director = Self(Folder::new());
        let spec = json!({"name": "db", "packages": ["p"], "templates": {"a.erb": "a"},
            "provides": [{"name": "db", "type": "db", "properties": ["port"]}],
            "properties": {"port": {}, "word": {"default": ""}}});
        let web = json!({"name": "web", "consumes": [{"name": "db", "type": "db"}]});
        let used = |name: &str| json!({"name": name, "releases": [{"name": "r", "version": "1"}], "stemcells": [{"name": "noble", "version": "1.1"}]});
        let row = json!({"deployment": "shop", "instance": "db/i", "index": "0", "az": "z1", "ips": "10.0.0.20", "vm_cid": "vm", "bootstrap": "true"});
        let package = |fingerprint: &str| json!({"name": "p", "version": fingerprint, "fingerprint": fingerprint, "dependencies": [], "blobstore_id": "b"});
        let jobs = json!([{"name": "db", "fingerprint": "d"}, {"name": "web", "fingerprint": "w"}]);
        for (path, reply) in [
            ("/info", json!({})),
            ("/deployments", json!([used("shop"), used("blog")])),
            (
                "/deployments/shop",
                json!({"manifest": MANIFEST.replace("((word))", "HUSH")}),
            ),
            ("/deployments/shop/instances", json!([])),
            (
                "/deployments/blog/instances",
                json!([{"job": "web", "id": "b", "index": 0, "ips": ["10.0.0.21"]}]),
            ),
            ("instances shop", json!({"Tables": [{"Rows": [row]}]})),
            (
                "/deployment_configs?deployment[]=shop",
                json!([{"config": {"id": 1}}]),
            ),
            (
                "/configs/1",
                json!({"type": "cloud", "name": "default", "content": CLOUD}),
            ),
            (
                "/stemcells",
                json!([{"name": "noble", "operating_system": "ubuntu-noble", "version": "1.1"}]),
            ),
            (
                "/releases/r",
                json!({"packages": [package("p1"), package("p2")]}),
            ),
            (
                "/releases/r?version=1",
                json!({"jobs": jobs, "packages": [package("p1")]}),
            ),
            (
                "/releases/r?version=2",
                json!({"jobs": jobs, "packages": [package("p1")]}),
            ),
            (
                "/releases/r?version=10",
                json!({"jobs": jobs, "packages": [package("p2")]}),
            ),
            (
                "/jobs?release_name=r&name=db&fingerprint=d",
                json!([{"spec": spec}]),
            ),
            (
                "/jobs?release_name=r&name=web&fingerprint=w",
                json!([{"spec": web}]),
            ),
            (
                "/link_providers?deployment=shop",
                json!([{"id": "1", "name": "db", "shared": true, "link_provider_definition": {"type": "db"}}]),
            ),
            ("/links?deployment=blog", json!([{"link_provider_id": "1"}])),
        ] {
            director.answer(path, &reply);
        }
        director.cloud_config(CLOUD).versions(&["1"]);
        director
            .0
            .write("m.yml", MANIFEST)
            .write("bin/bosh", STUB)
            .shell("chmod +x bin/bosh");
        director
    }

    fn answer(&self, path: &str, reply: &Value) -> &Self {
        let name = path.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.0.write(&format!("replies/{name}"), reply.to_string());
        self
    }

    fn cloud_config(&self, text: &str) -> &Self {
        self.answer(
            "/configs?latest=true",
            &json!([{"type": "cloud", "name": "default", "content": text}]),
        )
    }

    fn versions(&self, versions: &[&str]) -> &Self {
        let versions = Vec::from_iter(versions.iter().map(|version| json!({"version": version})));
        self.answer(
            "/releases",
            &json!([{"name": "r", "release_versions": versions}]),
        )
    }

    fn edit(&self, from: &str, to: &str) -> &Self {
        self.0.write("m.yml", MANIFEST.replace(from, to));
        self
    }

    fn run(&self, arguments: &str) -> Ran {
        self.0
            .shell(&format!("PATH=$PWD/bin:$PATH jobsmith {arguments}"))
    }
}

#[test]
fn nothing_changes_and_only_reads_are_made() {
    let director = Director::new();
    director.run("validate m.yml").expect(0);
    assert!(!director.0.path("calls").exists());
    director.run(&format!("{DIFF} --exit-code")).expect(0);
    for call in director.0.read("calls").lines() {
        let is_get = call
            .strip_prefix("-n -e lab curl /")
            .is_some_and(|path| !path.contains(' '));
        assert!(
            is_get || call == "-n -e lab instances --details --json -d shop",
            "{call}"
        );
    }
    assert!(!director.0.path("cache").exists());
}

#[test]
fn an_edited_cloud_config_recreates() {
    let director = Director::new();
    director
        .cloud_config(&CLOUD.replace("size: one", "size: two"))
        .run(DIFF)
        .expect(0)
        .snapshot("cloud-config");
}

#[test]
fn latest_restarts_a_job_only_for_other_packages() {
    let director = Director::new();
    director
        .versions(&["1", "2"])
        .run(DIFF)
        .mentions("r: 1 -> 2")
        .omits("restart db/0");
    director
        .versions(&["1", "10", "2"])
        .run(DIFF)
        .mentions("r: 1 -> 10")
        .mentions("restart db/0");
}

#[test]
fn a_deployed_value_is_shown_only_if_the_manifest_has_it() {
    let director = Director::new();
    director.0.job(
        "db",
        "packages: [p]\nproperties: {port: {}, word: {default: ''}}",
        &[("a", "<%= p('word') %> <%= p('word').to_s.reverse %>\n")],
    );
    for (deployed, new) in [
        ("HUSH", "plain"),
        ("{HUSH: [HUSH]}", "((word))"),
        ("HUSH-((x))", "plain"),
        ("4815", "null"),
    ] {
        let manifest = MANIFEST
            .replace("((word))", deployed)
            .replace("latest}]\nstem", "create}]\nstem");
        director.answer("/deployments/shop", &json!({"manifest": manifest}));
        director.0.write(
            "m.yml",
            MANIFEST
                .replace("((word))", new)
                .replace("latest}]\nstem", "create, url: r}]\nstem"),
        );
        for format in ["human", "json", "markdown"] {
            let ran = director.run(&format!(
                "{DIFF} --release r=r -v word=new --format {format}"
            ));
            ran.expect(0)
                .mentions("files of db")
                .omits("HUSH")
                .omits("HSUH")
                .omits("4815");
        }
    }
}

#[test]
fn what_the_director_would_refuse_is_an_error() {
    let director = Director::new();
    for (from, to, message) in [
        (
            "r, version: latest",
            "r, version: '3'",
            "has no version `3` of release `r`",
        ),
        (
            "noble, version: latest",
            "noble, version: '9.9'",
            "has no version `9.9` of stemcell",
        ),
        ("10.0.0.20", "10.0.0.21", "is held by deployment `blog`"),
        (
            "- name: db\n  inst",
            "- name: data\n  inst",
            "still held by an instance of another group",
        ),
    ] {
        director
            .edit(from, to)
            .run("validate m.yml --deployed")
            .expect(1)
            .mentions(message);
    }
    director
        .edit("r, version: latest", "r, version: '3', url: 'file://r'")
        .run("validate m.yml --deployed")
        .expect(0);
    director
        .edit("port: 1", "prot: 1")
        .run("validate m.yml --deployed")
        .mentions("did you mean `port`")
        .mentions("gives only the spec");

    let package = json!({"name": "p", "fingerprint": "p1", "compiled_packages": [{"stemcell": "ubuntu-jammy/1.1"}]});
    director.answer(
        "/releases/r?version=1",
        &json!({"jobs": [{"name": "db", "fingerprint": "d"}], "packages": [package]}),
    );
    director.cloud_config(
        &CLOUD
            .replace("one", "((size))")
            .replace("compilation:", "#"),
    );
    let ran = director
        .run("validate m.yml --deployed")
        .expect(1)
        .mentions("is compiled for ubuntu-jammy/1.1");
    ran.mentions("no cloud config has `compilation`")
        .mentions("`size`, whose name is not absolute");
}

#[test]
fn the_consumers_of_a_link_that_changes_or_goes_are_named() {
    let director = Director::new();
    director
        .edit("port: 1", "port: 2")
        .run(DIFF)
        .mentions("link db changes, which takes a deploy of blog");
    director
        .edit("shared: true", "shared: false")
        .run(DIFF)
        .mentions("link db goes");
    director
        .run("validate m.yml --deployed")
        .mentions("warning[link-consumed]")
        .mentions("`blog`");
}

#[test]
fn a_new_deployment_is_all_create_and_gets_its_links_from_the_director() {
    let director = Director::new();
    let consumer = |from: &str| {
        let start = MANIFEST.split("  - name: db\n    rel").next().unwrap();
        let job = format!("  - {{name: web, release: r, consumes: {{db: {from}}}}}");
        director.0.write(
            "m.yml",
            start.replace("shop", "news").replace(".20]", ".25]") + &job,
        );
    };
    consumer("{deployment: shop}");
    director.run(DIFF).expect(0).mentions("+ create db/0");
    for from in ["{deployment: shop, from: other}", "{deployment: absent}"] {
        consumer(from);
        director
            .run("validate m.yml --deployed")
            .expect(1)
            .mentions("error[link-missing]");
    }
}

#[test]
fn a_project_names_each_environment() {
    let director = Director::new();
    director.0.write("jobsmith.yml", "deployments: [{name: a, manifest: m.yml, environment: one}, {name: b, manifest: m.yml, environment: two}]");
    director
        .run("diff --deployed")
        .expect(0)
        .mentions("a: no change")
        .mentions("b: no change");
    let calls = director.0.read("calls");
    assert!(calls.contains("-e one curl /info") && calls.contains("-e two curl /info"));
}

#[test]
fn a_director_that_cannot_be_read_gives_no_pass() {
    for (failure, message) in [
        (
            "Director responded with non-successful status code '401'",
            "refuses the login",
        ),
        ("dial tcp 127.0.0.1:1: i/o timeout", "timed out"),
        ("bad https://u:HUSH@host thing", "it says: bad thing"),
    ] {
        let director = Director::new();
        director.0.write("failure", failure);
        for command in ["validate", "diff"] {
            director
                .run(&format!("{command} m.yml --deployed"))
                .expect(2)
                .mentions(message)
                .omits("HUSH");
        }
    }
    let director = Director::new();
    director
        .answer("/configs?latest=true", &json!([]))
        .run(DIFF)
        .expect(2)
        .mentions("from a team's user");
    let without_path = director.0.command(DIFF).env("PATH", "").output().unwrap();
    Ran::from(without_path)
        .expect(2)
        .mentions("`bosh` is not on PATH");
}
