//! `render --secret`.

use crate::support::{Folder, Ran, sketch};

const PASSWORD: &str = "plum-Otter-7319";
const VSPHERE: &str = "type: vsphere, consumers: [controller-manager]";
const LOGIN: &str = "vsphere: {server: vc, user: u, password: ((pw)), datacenter: d}";

fn render(values: &str, flag: &str) -> Ran {
    let folder = Folder::new();
    folder.write("v.yml", values);
    folder.run(&format!("render v.yml -v pw={PASSWORD} {flag}"))
}

fn of_provider(provider: &str, flag: &str) -> Ran {
    render(&format!("cloud-provider: {{{provider}}}"), flag)
}

#[test]
fn each_consumer_gets_its_object_with_the_ca_at_the_mounted_path() {
    let folder = Folder::with_fixtures();
    let inputs = "fixtures/values/vsphere.yml -v vcenter_password=a;b \
        --var-file vcenter_ca=fixtures/values/ca.pem";
    let ran = folder.run(&format!("render {inputs} --secret")).expect(0);
    folder.write("objects.yml", &ran.stdout);
    ran.omits("/var/vcap").snapshot("vsphere");
    let ran = folder.run("validate objects.yml --strict").expect(0);
    ran.mentions("checked 2 provider files");

    let ran = folder.run(&format!("render {inputs} --secret=infra/all"));
    ran.expect(0).omits("ConfigMap").snapshot("vsphere-named");
    let ran = folder.run(&format!("render {inputs} --show vsphere.yaml"));
    ran.expect(0)
        .mentions("caFile: /var/vcap/jobs/cloud-provider/config/vsphere-ca.crt");
}

#[test]
fn two_consumers_of_one_secret_get_it_once() {
    let inputs = "fixtures/values/openstack.yml -l fixtures/values/vars.yml";
    let ran = Folder::with_fixtures().run(&format!("render {inputs} --secret"));
    ran.expect(0).snapshot("openstack");
}

#[test]
fn every_login_leaves_the_config_map() {
    let more = "overrides: {vsphere.yaml: {global: {user: g, password: ((pw))}, vcenter: {
        six: {server: 'fd00::1'}, own: {server: o, secretName: s, secretNamespace: ns}}}}";
    let ran = of_provider(&format!("{VSPHERE}, {LOGIN}, {more}"), "--secret");
    ran.expect(0).snapshot("several-vcenters");

    let map = r#"{global: {User: g, Password: ((pw))}, 'VirtualCenter "a"': {user: own}}"#;
    let values = format!("cloud-provider: {{{VSPHERE}}}\ncloud-config: {map}");
    render(&values, "--secret").expect(0).snapshot("from-ini");
}

#[test]
fn a_login_that_is_in_a_secret_already_gives_only_the_config_map() {
    let typed = "vsphere: {server: vc, datacenter: d, secret-name: s, secret-namespace: ns}";
    let ran = of_provider(&format!("{VSPHERE}, {typed}"), "--secret").expect(0);
    ran.mentions("kind: ConfigMap").omits("kind: Secret");
}

#[test]
fn a_password_that_cannot_move_is_refused() {
    for more in [
        "{nsxt: {host: h, user: u, password: ((pw))}}",
        "{nsxt: {host: h, vmcAuthHost: a, vmcAccessToken: ((pw))}}",
        "{global: {secretName: s, secretNamespace: ns}}",
    ] {
        let provider = format!("{VSPHERE}, {LOGIN}, overrides: {{vsphere.yaml: {more}}}");
        let ran = of_provider(&provider, "--secret").expect(2);
        ran.mentions("--secret=NAMESPACE/NAME").omits(PASSWORD);
        of_provider(&provider, "--secret=a/b")
            .expect(0)
            .mentions(PASSWORD);
    }
}

#[test]
fn a_cloud_without_a_usual_secret_needs_a_name() {
    let gce = "type: gce, consumers: [controller-manager], gce: {service_key: {type: k}}";
    of_provider(gce, "--secret")
        .expect(2)
        .mentions("--secret=NAMESPACE/NAME");
    of_provider(gce, "--secret=a/b").expect(0).snapshot("gce");
}

#[test]
fn what_must_not_reach_a_cluster_prints_nothing() {
    let good = format!("{VSPHERE}, {LOGIN}");
    let refused = format!("{good}, overrides: {{vsphere.yaml: {{vcenter: {{b: {{server: b}}}}}}}}");
    for (provider, flags, status) in [
        (&refused, "--secret", 1),
        (&good.replace("((pw))", "((other))"), "--secret", 1),
        (&good, "--secret --stand-ins", 2),
        (&good, "--secret --job other", 2),
        (&good, "--secret=Upper/case", 2),
        (&good, &format!("--secret={PASSWORD}"), 2),
        (&"type: external".to_owned(), "--secret", 2),
    ] {
        let ran = of_provider(provider, flags).expect(status).omits(PASSWORD);
        assert_eq!(ran.stdout, "", "{flags}");
    }
}

#[test]
fn a_manifest_gives_the_objects_if_its_groups_agree() {
    let group = |name: &str, server: &str| {
        let properties =
            format!("{{cloud-provider: {{{VSPHERE}, {LOGIN}}}}}").replace("vc", server);
        format!("- {{name: {name}, jobs: [{{name: cloud-provider, properties: {properties}}}]}}\n")
    };
    let same = format!("instance_groups:\n{}{}", group("a", "x"), group("b", "x"));
    render(&same, "--secret").expect(0).mentions("x.password");
    let different = same + &group("c", "z");
    render(&different, "--secret")
        .expect(2)
        .mentions("a/0, c/0");
    let ran = render(&different, "--secret --instance c");
    ran.expect(0).mentions("z.password");
    let ran = render(&sketch("provider-id", "{}"), "--secret");
    ran.expect(2).mentions("there is no job `cloud-provider`");
}
