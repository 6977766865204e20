use regex::Regex;

use crate::support::{Folder, ROOT, Ran, sketch};

const DROP_IN: &str = "config/kubelet.conf.d/50-provider-id.conf";

#[test]
fn the_golden_cases_pass_and_cover_both_jobs() {
    let ran: Ran = Folder::new()
        .command("test --coverage")
        .current_dir(ROOT)
        .env("CI", "true")
        .output()
        .unwrap()
        .into();
    ran.expect(0).mentions(" 0 failed");
}

#[test]
fn the_samples_are_clean_and_render_without_ruby() {
    let folder = Folder::with_fixtures();
    folder
        .run("validate fixtures/samples --strict --require-checked --ruby /absent")
        .expect(0);
    for provider in ["gce", "vsphere", "openstack", "aws", "azure"] {
        folder
            .run(&format!(
                "render fixtures/samples --deployment {provider} --show bin/cloud-provider_utils --ruby /absent"
            ))
            .expect(0)
            .mentions(&format!("cloud_provider={provider}\n"));
    }
}

#[test]
fn every_provider_id_matches_the_pattern_of_its_controller() {
    let patterns = [
        ("gce", "^gce://([^/]+)/([^/]+)/([^/]+)$"),
        ("aws", "^aws:///[^/]+/i-[^/]*$"),
        ("openstack", "^openstack://([^/]*)/([^/]+)$"),
        (
            "vsphere",
            "^vsphere://[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$",
        ),
        (
            "azure-from",
            "^azure:///subscriptions/.*/resourceGroups/.*/providers/Microsoft.Compute/virtualMachines/(.+)$",
        ),
        (
            "azure-in",
            r"^azure:///subscriptions/.*/resourceGroups/(.+)/providers/Microsoft.Compute/virtualMachineScaleSets/(.+)/virtualMachines/\d+$",
        ),
    ];
    let goldens = Folder::new().files(&format!("{ROOT}/spec/golden/provider-id"));
    assert!(goldens.len() >= patterns.len());
    for (path, text) in goldens {
        let (_, pattern) = patterns
            .iter()
            .find(|(case, _)| path.starts_with(case))
            .unwrap();
        let config: serde_json::Value = serde_yaml::from_str(&text).unwrap();
        assert!(
            Regex::new(pattern)
                .unwrap()
                .is_match(config["providerID"].as_str().unwrap()),
            "{path}"
        );
    }
}

#[test]
fn the_script_can_be_sourced_and_runs_no_value() {
    let (folder, secret) = (Folder::new(), "a'b\"$(touch hacked)`touch hacked`\\ ;c");
    let properties = "{cloud-provider: {type: aws, aws: {access_key_id: id, secret_access_key: ((key))}, gce: {service_key: '{}'}}}";
    folder
        .write("m.yml", sketch("cloud-provider", properties))
        .write("key", secret);
    folder
        .run("render m.yml --var-file key=key --jobs-dir jobs")
        .expect(0);
    let script = r#"set -eu; . jobs/cloud-provider/bin/cloud-provider_utils; set_cloud_provider; echo "$cloud_provider"; printenv AWS_SECRET_ACCESS_KEY GOOGLE_APPLICATION_CREDENTIALS"#;
    assert_eq!(
        folder.shell(script).expect(0).stdout,
        format!("aws\n{secret}\n/var/vcap/jobs/cloud-provider/config/service_key.json\n")
    );
    assert!(!folder.path("hacked").exists());
}

#[test]
fn a_fault_on_many_instances_is_reported_once() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        sketch(
            "cloud-provider",
            "{cloud-provider: {type: gce, gce: {network-name: k8s}}}",
        )
        .replace("instances: 1", "instances: 50"),
    );
    assert_eq!(folder.findings("m.yml"), ["property-missing m.yml:6"]);
}

#[test]
fn provider_ids_come_from_the_instances_file_and_must_differ() {
    let folder = Folder::new();
    let manifest = sketch("cloud-provider", "{cloud-provider: {type: aws}}")
        .replace("instances: 1", "instances: 2\n  azs: [z1]")
        + "  - name: provider-id\n";
    folder.write("m.yml", manifest).write(
        "cloud.yml",
        "azs: [{name: z1, cloud_properties: {availability_zone: eu-west-1a}}]",
    );
    let instances = |second: &str| {
        let row = |index: u8, cid: &str| serde_json::json!({"instance": format!("g/id{index}"), "index": index.to_string(), "az": "z1", "vm_cid": cid});
        folder.write(
            "instances.json",
            serde_json::json!({"Tables": [{"Rows": [row(0, "i-0a"), row(1, second)]}]}).to_string(),
        );
    };
    let inputs = "m.yml --cloud-config cloud.yml --instances instances.json";
    instances("i-0b");
    folder
        .run(&format!("render {inputs} --instance g/1 --show {DROP_IN}"))
        .expect(0)
        .mentions("aws:///eu-west-1a/i-0b");
    instances("i-0a");
    assert_eq!(folder.findings(inputs), ["duplicate-identity m.yml:8"]);
    folder
        .run(&format!("render {inputs} --out out"))
        .expect(1)
        .snapshot("same-provider-id");
    folder
        .run("validate m.yml")
        .expect(0)
        .snapshot("validate-without-instances");
    folder
        .run("render m.yml --out out")
        .expect(1)
        .snapshot("render-without-instances");
}

#[test]
fn a_supplied_job_of_the_same_name_is_held_to_our_schema_and_to_gcfg() {
    let folder = Folder::new();
    let names = [
        "type",
        "vsphere.user",
        "vsphere.password",
        "vsphere.server",
        "vsphere.port",
    ]
    .map(|name| format!("cloud-provider.{name}: {{}}"));
    let template = "[Global]\n<% %w[user password].each do |key| -%>\n<%= key %>=<%= p('cloud-provider.vsphere.' + key) %>\n<% end -%>\n";
    folder.job(
        "cloud-provider",
        &format!("properties: {{{}}}", names.join(", ")),
        &[("config/cloud-provider.ini", template)],
    );
    let findings = |user: &str, password: &str, port: &str| {
        let block = format!(
            "\n      cloud-provider:\n        type: vsphere\n        vsphere:\n          server: vc\n          user: {user}\n          password: {password}\n          port: {port}"
        );
        folder
            .write("m.yml", sketch("cloud-provider", &block))
            .findings("m.yml --release r")
    };
    assert_eq!(findings("ops", "plain", "443"), [""; 0]);
    assert_eq!(
        findings(r"CORP\ops", "'a;b'", "0"),
        [
            "ini-misread m.yml:11",
            "ini-misread m.yml:12",
            "property-invalid m.yml:13"
        ]
    );
    assert_eq!(
        findings("ops", "'\"a;b\"'", "443"),
        ["stray-characters m.yml:12"]
    );
}

/// The findings on the built-in job as `RULE PROPERTY`, with only the last part of the name.
fn property_findings(properties: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.write("m.yml", sketch("cloud-provider", properties));
    let report = folder.run("validate m.yml --format json").json();
    let mut found = Vec::new();
    for finding in report["diagnostics"].as_array().unwrap() {
        if finding["severity"] != "note" {
            let property = finding["property"].as_str().unwrap();
            let (_, key) = property.rsplit_once('.').unwrap();
            found.push(format!("{} {key}", finding["rule"].as_str().unwrap()));
        }
    }
    found.sort();
    found
}

// Values of `cloud-provider.consumers`. With none, the reader is Kubernetes of 2017.
const CURRENT_READERS: &str = "[controller-manager]";
const READERS_OF_2017: &str = "[]";
const V2: &str = "https://keystone/v2.0";
const V3: &str = "https://keystone/v3/";
const NO_VERSION: &str = "https://keystone";
const NONE: [&str; 0] = [];
const NO_DOMAIN: [&str; 1] = ["property-missing domain-name"];
const NO_PROJECT: [&str; 1] = ["property-missing tenant-id"];

fn login(consumers: &str, url: &str, keys: &str) -> Vec<String> {
    let block = format!("openstack: {{auth-url: '{url}', {keys}}}");
    property_findings(&format!(
        "{{cloud-provider: {{type: openstack, consumers: {consumers}, {block}}}}}"
    ))
}

fn by_password(consumers: &str, url: &str, keys: &str) -> Vec<String> {
    let keys = format!("username: u, password: ((password)), {keys}");
    login(consumers, url, &keys)
}

#[test]
fn a_keystone_v3_login_by_password_needs_exactly_one_domain() {
    for readers in [CURRENT_READERS, READERS_OF_2017] {
        assert_eq!(by_password(readers, V3, "tenant-id: t"), NO_DOMAIN);
        assert_eq!(
            by_password(readers, V3, "tenant-id: t, domain-id: d, domain-name: D"),
            ["property-invalid domain-name"]
        );
        for domain in ["domain-id: d", "domain-name: D", "domain-id: ((d))"] {
            let keys = format!("tenant-id: t, {domain}");
            assert_eq!(by_password(readers, V3, &keys), NONE);
        }
        assert_eq!(by_password(readers, V2, "tenant-id: t"), NONE);
        assert_eq!(by_password(readers, "((url))", "tenant-id: t"), NONE);
    }
    assert_eq!(
        by_password(CURRENT_READERS, NO_VERSION, "tenant-id: t"),
        NO_DOMAIN
    );
    assert_eq!(
        by_password(READERS_OF_2017, NO_VERSION, "tenant-id: t"),
        NONE
    );
}

#[test]
fn a_login_by_password_needs_a_project_by_id_or_name() {
    for readers in [CURRENT_READERS, READERS_OF_2017] {
        assert_eq!(by_password(readers, V3, "domain-id: d"), NO_PROJECT);
        for name in ["t", "((project))"] {
            let keys = format!("domain-id: d, tenant-name: {name}");
            assert_eq!(by_password(readers, V3, &keys), NONE);
        }
    }
    let empty = "domain-id: d, tenant-id: ''";
    assert_eq!(by_password(CURRENT_READERS, V3, empty), NO_PROJECT);
    assert_eq!(
        by_password(READERS_OF_2017, V3, empty),
        ["misleading-property tenant-id"]
    );
}

#[test]
fn a_trust_forces_keystone_v3_and_replaces_the_project_only_in_2017() {
    let alone = "domain-id: d, tenant-id: '', trust-id: r";
    assert_eq!(by_password(READERS_OF_2017, V3, alone), NONE);
    assert_eq!(by_password(CURRENT_READERS, V3, alone), NO_PROJECT);
    assert_eq!(by_password(READERS_OF_2017, V2, "trust-id: r"), NO_DOMAIN);
    let with_project = "domain-id: d, tenant-id: t, trust-id: r";
    assert_eq!(by_password(CURRENT_READERS, V3, with_project), NONE);
    assert_eq!(
        by_password(CURRENT_READERS, V2, with_project),
        ["property-invalid auth-url"]
    );
}

#[test]
fn a_named_credential_needs_a_domain_and_no_project() {
    let named =
        "username: u, application-credential-name: k8s, application-credential-secret: ((s))";
    assert_eq!(login(CURRENT_READERS, V3, named), NO_DOMAIN);
    assert_eq!(
        login(CURRENT_READERS, V3, &format!("{named}, domain-id: d")),
        NONE
    );
    assert_eq!(
        login(
            CURRENT_READERS,
            V3,
            &format!("{named}, domain-id: d, domain-name: D")
        ),
        ["misleading-property domain-name"]
    );
}

#[test]
fn a_credential_needs_keystone_v3_and_gives_way_to_a_password() {
    let by_id = "application-credential-id: i, application-credential-secret: s";
    let also_named = format!("{by_id}, application-credential-name: k8s");
    assert_eq!(login(CURRENT_READERS, V3, &also_named), NONE);
    assert_eq!(
        login(CURRENT_READERS, V2, by_id),
        ["property-invalid auth-url"]
    );
    let with_password = format!("{by_id}, password: p, domain-id: d");
    assert_eq!(
        login(
            CURRENT_READERS,
            V3,
            &format!("{with_password}, username: u")
        ),
        ["misleading-property password"]
    );
    assert_eq!(
        login(CURRENT_READERS, V3, &with_password),
        ["misleading-property password", "property-missing username"]
    );
}

#[test]
fn an_empty_node_tag_is_not_the_same_as_none() {
    let gce = "{cloud-provider: {type: gce, gce: {project-id: p, network-name: net, TAG}}}";
    assert_eq!(
        property_findings(&gce.replace("TAG", "worker-node-tag: ''")),
        ["misleading-property worker-node-tag"]
    );
    assert_eq!(
        property_findings(&gce.replace("TAG", "worker-node-tag: null")),
        NONE
    );
}

fn azure(consumers: &str, keys: &str) -> Vec<String> {
    let place = "tenant-id: t, subscription-id: s, resource-group-name: g, location: l";
    property_findings(&format!(
        "{{cloud-provider: {{type: azure, consumers: {consumers}, azure: {{{place}, {keys}}}}}}}"
    ))
}

fn in_cloud(consumers: &str, name: &str) -> Vec<String> {
    let keys = format!("use-managed-identity: true, cloud: '{name}'");
    azure(consumers, &keys)
}

#[test]
fn an_azure_cloud_is_known_in_any_letter_case() {
    let unknown = ["misleading-property cloud"];
    for name in ["azurechinacloud", "AzureCloud", "AzureUSGovernment", ""] {
        assert_eq!(in_cloud(CURRENT_READERS, name), NONE, "{name}");
    }
    assert_eq!(in_cloud(CURRENT_READERS, "AzureChina"), unknown);
    assert_eq!(in_cloud(READERS_OF_2017, "AzureChina"), unknown);
    assert_eq!(in_cloud(CURRENT_READERS, "AzureGermanCloud"), unknown);
    assert_eq!(in_cloud(READERS_OF_2017, "AzureGermanCloud"), NONE);
}

#[test]
fn an_azure_id_of_the_other_way_to_log_in_is_ignored() {
    let managed = "use-managed-identity: true, service-principal-id";
    assert_eq!(
        azure(CURRENT_READERS, &format!("{managed}: abc")),
        ["misleading-property service-principal-id"]
    );
    assert_eq!(azure(CURRENT_READERS, &format!("{managed}: msi")), NONE);
    let principal = "service-principal-id: abc, service-principal-secret: s";
    assert_eq!(
        azure(
            CURRENT_READERS,
            &format!("{principal}, user-assigned-identity-id: i")
        ),
        ["misleading-property user-assigned-identity-id"]
    );
}

fn with_free_map(cloud: &str, map: &str) -> Folder {
    let properties = format!("{{cloud-provider: {{type: {cloud}}}, cloud-config: {map}}}");
    let folder = Folder::new();
    folder.write("m.yml", sketch("cloud-provider", &properties));
    folder
}

#[test]
fn an_unknown_ini_name_comes_with_the_nearest_or_with_its_section() {
    for (map, snapshot) in [
        ("{Metadta: {search-order: configDrive}}", "misspelt-section"),
        ("{Route: {routerid: r}}", "misspelt-key"),
        ("{Route: {bs-version: v3}}", "key-in-another-section"),
        (r#"{'Route "a"': {router-id: r}}"#, "needless-subsection"),
    ] {
        let map = map.replacen('{', "{Global: {use-clouds: true}, ", 1);
        with_free_map("openstack", &map)
            .run("validate m.yml")
            .expect(0)
            .snapshot(snapshot);
    }
}

#[test]
fn an_ini_key_from_a_variable_is_neither_named_nor_guessed() {
    with_free_map("gce", "{Global: ((global))}")
        .write("vars.yml", "global: {multizones: true}")
        .run("validate m.yml -l vars.yml")
        .snapshot("key-from-a-variable")
        .omits("multizone");
}
