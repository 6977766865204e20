use crate::support::{Folder, need_ruby};

const MANIFEST: &str = "\
name: lab
releases: [{name: r, url: 'file://../r'}]
networks: [{name: net, type: manual, subnets: [{range: 10.0.0.0/24, gateway: 10.0.0.1}]}]
resource_pools: [{name: vms, network: net, stemcell: {url: 'file://s.tgz'}}]
cloud_provider:
  template: {name: cpi, release: r}
  mbus: https://mbus:MBUS-SECRET@10.0.0.6:6868
  properties: {a: cloud}
instance_groups:
- name: box
  instances: 1
  resource_pool: vms
  networks: [{name: net, static_ips: [10.0.0.6]}]
  jobs: [{name: app, release: r}]
  properties: {a: {z: 1, b: '1,000'}}
";

/// The manifest `lab` in `env/`, and its release, whose job `app` has these templates.
fn lab(templates: &[(&str, &str)]) -> Folder {
    need_ruby();
    let folder = Folder::new();
    folder
        .job(
            "cpi",
            "properties: {a: {}}",
            &[("bin/cpi", "<%= p('a') %> <%= spec.address.inspect %>")],
        )
        .job(
            "app",
            "properties: {a: {}, d: {default: y}}\nconsumes: [{name: db, type: db}]",
            templates,
        )
        .write("env/m.yml", MANIFEST);
    folder
}

#[test]
fn each_job_sees_what_create_env_gives_it() {
    let values = "<%= [name, spec.address, spec.name, p('a'), p('d'), if_link('db')].to_json %>";
    let members = "<%= spec.cluster_properties.a.z %> <%= spec.default_properties.d %> <%= spec.to_h.inspect %>";
    let folder = lab(&[("values", values), ("members", members)]);
    folder
        .run("render env/m.yml --release r --out out")
        .expect(0);
    assert_eq!(folder.read("out/cloud_provider/0/cpi/bin/cpi"), "cloud nil");
    assert_eq!(
        folder.read("out/box/0/app/values"),
        r#"["app","10.0.0.6",null,{"b":"1,000","z":1},true,false]"#
    );
    assert_eq!(folder.read("out/box/0/app/members"), "1 true nil");
}

#[test]
fn nothing_carries_over_and_nothing_of_the_director_is_loaded() {
    for lacking in ["helper", "''.blank?", "SecureRandom.hex", "link('db')"] {
        let second = format!("<%= {lacking} %>");
        let folder = lab(&[
            ("first", "<% def helper = 1 %><%= helper %>"),
            ("second", &second),
        ]);
        assert_eq!(
            folder.findings("env/m.yml --release r"),
            ["template-failed env/m.yml:14"],
            "{lacking}"
        );
    }
}

#[test]
fn a_director_s_deployment_in_the_same_run_keeps_its_own_ruby() {
    let folder = lab(&[]);
    folder
        .job("web", "", &[("out", "<%= ''.blank? && Shellwords.escape(spec.name) %>")])
        .write("web.yml", "instance_groups: [{name: g, jobs: [{name: web}]}]")
        .write("cloud.yml", "networks: [{name: default, type: dynamic}]")
        .write("jobsmith.yml", "defaults: {releases: [r], cloud_configs: [cloud.yml]}\ndeployments: [{manifest: env/m.yml}, {manifest: web.yml}]");
    folder
        .run("validate --strict")
        .expect(0)
        .snapshot("two-targets");
}

#[test]
fn a_relative_url_starts_beside_the_manifest() {
    lab(&[])
        .run("validate env/m.yml --fetch --require-checked")
        .expect(0)
        .mentions("checked 2 of 2 jobs");
}

#[test]
fn explain_and_schema_know_it_and_no_finding_shows_its_secrets() {
    let folder = lab(&[]);
    folder
        .run("explain cpi a --manifest env/m.yml --release r")
        .expect(0)
        .snapshot("explain-cpi");
    let schema = folder.run("schema").expect(0).json();
    let is_valid = |text: &str| jsonschema::is_valid(&schema, &serde_yaml::from_str(text).unwrap());
    assert!(is_valid(MANIFEST));
    assert!(!is_valid(&MANIFEST.replace("  resource_pool: vms\n", "")));

    folder.write("env/m.yml", MANIFEST.replace("mbus: https", "mbuss: https"));
    folder
        .run("validate env/m.yml")
        .snapshot("misspelt-mbus")
        .omits("MBUS-SECRET");
}

#[test]
fn any_change_makes_a_new_vm() {
    let folder = lab(&[]);
    folder
        .write("env/next.yml", format!("{MANIFEST}tags: {{a: b}}\n"))
        .run("diff env/m.yml env/next.yml --release r --exit-code")
        .expect(3)
        .snapshot("new-vm")
        .omits("MBUS-SECRET");
}
