//! Kubernetes provider files on the command line. Each reader's rules are in
//! `tests/cases/readers.yml` and `reader-checks.yml`.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::{Folder, Ran};

const CLEAN: &str = "[Global]\nproject-id = acme\nnetwork-name = k8s\n";
const TYPO: &str = "[Global]\nproject-id = acme\nnetwork-nmae = k8s\n";
const REFUSED: &str = "[Global]\nproject-id = acme\nmultizone = maybe\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: cloud}\n";
const FORMATS: [&str; 4] = ["human", "json", "sarif", "github"];

/// A Secret whose `|` block has the first line of `text` on line 6.
fn in_block(text: &str) -> String {
    let mut secret = format!("{SECRET}stringData:\n  cloud.conf: |\n");
    for line in text.lines() {
        secret += &format!("    {line}\n");
    }
    secret
}

fn in_base64(text: &str) -> String {
    format!(
        "{SECRET}data:\n  cloud.conf: {}\n",
        BASE64_STANDARD.encode(text)
    )
}

fn validate(name: &str, text: &str, flags: &str) -> Ran {
    Folder::new()
        .write(name, text)
        .run(&format!("validate {name} {flags}"))
}

fn validate_stdin(text: &str) -> Ran {
    Folder::new()
        .write("in", text)
        .shell("cat in | jobsmith validate -")
}

#[test]
fn an_ini_file_gets_its_warnings_and_its_errors() {
    let folder = Folder::with_fixtures();
    let ran = folder.run("validate fixtures/providers/cloud.conf");
    ran.omits("tulip").omits("orchid").snapshot("ini-warnings");
    folder
        .run("validate fixtures/providers/cloud.conf --strict")
        .expect(1);
    validate("gce.conf", REFUSED, "").snapshot("ini-error");
}

#[test]
fn yaml_and_json_files_are_checked() {
    let folder = Folder::with_fixtures();
    let vsphere = folder.read("fixtures/providers/vsphere.yaml");
    validate("v.yaml", &vsphere, "--strict").expect(0);
    let faulty = vsphere
        .replace("443", "https")
        .replace("secretName:", "secretname:");
    validate("v.yaml", &faulty, "").snapshot("vsphere-yaml");

    let azure = folder.read("fixtures/providers/azure.json");
    validate("a.json", &azure, "--strict").expect(0);
    let faulty = azure
        .replace("true", "\"yes\"")
        .replace("location", "locaton");
    validate("a.json", &faulty, "").snapshot("azure-json");
}

#[test]
fn a_named_reader_replaces_the_one_that_the_content_shows() {
    validate("c.conf", CLEAN, "--reader aws").snapshot("named-reader");
    validate("c.conf", CLEAN, "--reader gcp")
        .expect(2)
        .mentions("vsphere-intree");
}

#[test]
fn a_fault_in_a_block_is_at_its_line_in_the_outer_file() {
    let folder = Folder::new();
    folder.write("s.yaml", in_block(TYPO));
    assert_eq!(folder.findings("s.yaml"), ["unknown-provider-key s.yaml:8"]);
    folder.run("validate s.yaml").snapshot("secret-block");
}

#[test]
fn a_fault_in_base64_is_at_the_value_and_names_its_own_line() {
    let ran = validate("s.yaml", &in_base64(REFUSED), "");
    ran.omits(&BASE64_STANDARD.encode(REFUSED))
        .snapshot("secret-base64");
}

#[test]
fn a_stream_has_its_other_objects_counted() {
    let stream = format!(
        "---\n{SERVICE}---\n# switched off\n---\n{}---\n{SERVICE}",
        in_block(TYPO)
    );
    validate_stdin(&stream).snapshot("stream");
}

#[test]
fn a_list_is_checked_item_by_item() {
    let list = r#"apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: web}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: cloud}
  data:
    gce.conf: "[Global]\nproject-id = acme\nmultizone = maybe\n"
"#;
    validate("list.yaml", list, "").snapshot("list");
}

#[test]
fn a_stream_with_nothing_to_check_fails() {
    let stream = format!("{SERVICE}---\n{}", in_block("hello"));
    validate_stdin(&stream)
        .expect(1)
        .snapshot("nothing-to-check");
}

#[test]
fn several_files_share_one_report() {
    let folder = Folder::new();
    folder
        .write("a.conf", REFUSED)
        .write("b.yaml", in_block(TYPO))
        .write("c.yaml", SERVICE);
    folder
        .run("validate a.conf b.yaml c.yaml")
        .snapshot("several-files");
    let ran = folder.run("validate absent.conf b.yaml").expect(2);
    ran.mentions("absent.conf").mentions("network-nmae");
}

#[test]
fn placeholders_are_counted_as_not_checked() {
    let text = "[Global]\nproject-id = ${PROJECT}\nlocal-zone = <zone>\nmultizone = {{ .multi }}\n";
    validate("gce.conf", text, "--strict")
        .expect(0)
        .snapshot("placeholders");
    validate("gce.conf", text, "--require-checked").expect(1);
    validate("gce.conf", CLEAN, "--require-checked").expect(0);
}

#[test]
fn a_file_of_another_kind_gets_one_sentence() {
    let nginx = "server {\n  listen 80;\n  location / {\n    root /srv;\n  }\n}\n";
    validate("nginx.conf", nginx, "")
        .expect(1)
        .snapshot("nginx");
    let samba = "[global]\nworkgroup = HOME\nserver string = files\n\n[homes]\nread only = no\n";
    validate("smb.conf", samba, "").expect(1).snapshot("samba");
    let compose = "services:\n  web:\n    image: nginx\n    ports: ['80:80']\n";
    validate("compose.yml", compose, "")
        .expect(1)
        .snapshot("docker-compose");
}

#[test]
fn each_format_gives_the_place_in_the_outer_file() {
    let secret = format!("{SERVICE}---\n{}", in_block(TYPO));
    validate("s.yaml", &secret, "--format json").snapshot("json");
    validate("s.yaml", &secret, "--format github").snapshot("github");

    // The rest of the log lists every rule and the program's version.
    let mut ran = validate("s.yaml", &secret, "--format sarif");
    let mut results = ran.json()["runs"][0]["results"].take();
    for result in results.as_array_mut().unwrap() {
        result.as_object_mut().unwrap().shift_remove("ruleIndex");
    }
    ran.stdout = format!("{results:#}\n");
    ran.snapshot("sarif-results");
}

#[test]
fn a_flag_or_a_comment_ignores_a_finding() {
    let folder = Folder::new();
    folder
        .write("c.conf", TYPO)
        .run("validate c.conf --strict")
        .expect(1);
    folder
        .run("validate c.conf --strict --ignore unknown-provider-key")
        .snapshot("ignored");

    for (rule, status) in [("unknown-provider-key", 0), ("provider-misread", 1)] {
        let text = TYPO.replace("k8s", &format!("k8s # jobsmith: ignore {rule}"));
        validate("c.conf", &text, "--strict").expect(status);
        validate("s.yaml", &in_block(&text), "--strict").expect(status);
    }
}

#[test]
fn a_baseline_accepts_old_warnings_wherever_they_move() {
    let folder = Folder::new();
    folder.write("a.conf", TYPO).write("b.yaml", in_block(TYPO));
    let both = "jobsmith validate a.conf b.yaml --strict --baseline base.yml";
    let update = format!("{both} --update-baseline && cat base.yml");
    folder.shell(&update).snapshot("baseline-update");

    let moved = format!("# The network.\n\n{TYPO}");
    folder
        .write("a.conf", &moved)
        .write("b.yaml", in_block(&moved));
    folder
        .shell(both)
        .expect(0)
        .mentions("2 accepted by the baseline");
    folder.write("a.conf", format!("{moved}node-tgas = worker\n"));
    folder
        .shell(both)
        .expect(1)
        .mentions("node-tgas")
        .omits("network-nmae");

    folder.write("a.conf", CLEAN);
    folder.shell(both).snapshot("baseline-stale");
}

#[test]
fn a_baseline_keeps_the_entries_of_a_file_that_was_not_checked() {
    let folder = Folder::new();
    folder.write("a.conf", TYPO).write("b.conf", TYPO);
    folder
        .run("validate a.conf b.conf --baseline base.yml --update-baseline")
        .expect(0);
    folder.write("a.conf", CLEAN);
    let ran = folder.run("validate a.conf --baseline base.yml --update-baseline");
    ran.expect(0).omits("b.conf");
    let baseline = folder.read("base.yml");
    assert!(
        baseline.contains("b.conf") && !baseline.contains("a.conf"),
        "{baseline}"
    );
}

/// A deployment and a provider file, each with one warning.
fn mixed_project() -> Folder {
    let folder = Folder::new();
    folder
        .write("p/m.yml", "instance_groups: []\nnmae: shop\n")
        .write("p/k8s/gce.conf", TYPO);
    folder.write(
        "p/jobsmith.yml",
        "ignore: [sketch]\ndeployments: [{name: shop, manifest: m.yml}]\n\
         provider_files: [{path: k8s/gce.conf}]\n",
    );
    folder
}

#[test]
fn a_project_has_deployments_and_provider_files_in_one_report() {
    let folder = mixed_project();
    folder.run("validate p").snapshot("mixed-project");
    assert_eq!(
        folder.findings("p --deployment shop"),
        ["unknown-key p/m.yml:2"]
    );
}

#[test]
fn a_baseline_is_shared_with_a_deployment() {
    let folder = mixed_project();
    let project = folder.read("p/jobsmith.yml");
    folder.write("p/jobsmith.yml", format!("{project}baseline: base.yml\n"));
    let update = "jobsmith validate p --update-baseline && cat p/base.yml";
    folder.shell(update).snapshot("baseline-shared");
    let baseline = folder.read("p/base.yml");

    let ran = folder.shell("cd p && jobsmith validate --strict");
    ran.expect(0).mentions("2 accepted by the baseline");
    for part in ["--deployment shop", "k8s/gce.conf --baseline base.yml"] {
        let script = format!("cd p && jobsmith validate {part} --update-baseline");
        folder.shell(&script).expect(0);
        assert_eq!(folder.read("p/base.yml"), baseline, "{part}");
    }
}

fn project_of_provider_files() -> Folder {
    let folder = Folder::new();
    folder
        .write("a.conf", TYPO)
        .write("b.conf", "[Global]\nZoen = a\n")
        .write(
            "jobsmith.yml",
            "provider_files:\n- {path: a.conf, ignore: [unknown-provider-key]}\n\
         - {path: b.conf, reader: aws}\n",
        );
    folder
}

#[test]
fn a_project_may_have_only_provider_files() {
    project_of_provider_files()
        .run("validate")
        .snapshot("project");
}

#[test]
fn a_listed_path_may_start_in_the_home_folder() {
    Folder::new()
        .write("home/gce.conf", CLEAN)
        .write("jobsmith.yml", "provider_files: [{path: ~/gce.conf}]")
        .shell("HOME=$PWD/home jobsmith validate")
        .expect(0)
        .mentions("checked 1 provider file");
}

#[test]
fn other_commands_say_that_such_a_project_has_no_deployment() {
    let folder = project_of_provider_files();
    for command in [
        "render --out out",
        "interpolate",
        "diff jobsmith.yml jobsmith.yml",
        "explain --variable password",
        "explain cloud-provider --manifest jobsmith.yml",
    ] {
        folder
            .run(command)
            .expect(2)
            .mentions("the project has only provider files");
    }
    let elsewhere = Folder::new();
    for command in ["explain cloud-provider", "explain gce", "schema"] {
        let printed = folder.run(command).expect(0).stdout;
        assert_eq!(printed, elsewhere.run(command).stdout, "{command}");
    }
}

#[test]
fn fix_renames_a_key_and_changes_no_other_byte() {
    validate("c.conf", TYPO, "--fix --diff")
        .omits("k8s")
        .snapshot("fix-diff");
    validate("c.conf", TYPO, "--fix").snapshot("fix");
    for ending in ["\n", "\r\n"] {
        for text in [TYPO.to_owned(), in_block(TYPO)] {
            let text = text.replace('\n', ending);
            let folder = Folder::new();
            folder
                .write("file", &text)
                .run("validate file --fix --strict")
                .expect(0);
            assert_eq!(folder.read("file"), text.replace("nmae", "name"));
        }
    }
}

#[test]
fn fix_leaves_base64_and_standard_input_alone() {
    let folder = Folder::new();
    folder
        .write("s.yaml", in_base64(TYPO))
        .write("c.conf", TYPO);
    let before = folder.files("");
    folder
        .run("validate s.yaml --fix --strict")
        .expect(1)
        .snapshot("fix-base64");
    let ran = folder.shell("jobsmith validate - --fix --strict < c.conf");
    ran.expect(1).snapshot("fix-standard-input");
    assert_eq!(folder.files(""), before);
}

#[test]
fn no_format_shows_a_password() {
    let login = "[Global]\nauth-url = https://example.com/v3\nusername = u\ntenant-id = t\n\
                 domain-name = d\n";
    let mistakes = [
        "password =\ntulipbulb\n",
        "password = tulip\norchidpetal==\n",
        "password = tulip#orchid\n",
        "password = tulip\npassword = orchid\n",
        "password = \"tulip\\orchid\n",
    ];
    let folder = Folder::new();
    for mistake in mistakes {
        let text = format!("{login}{mistake}");
        for file in [in_block(&text), in_base64(&text), text] {
            folder.write("file", &file);
            assert!(!folder.findings("file").is_empty(), "{file}");
            for format in FORMATS {
                let ran = folder.run(&format!("validate file --format {format}"));
                ran.omits("tulip").omits("orchid");
            }
            folder
                .run("validate file --fix --diff")
                .omits("tulip")
                .omits("orchid");
            folder.run("validate file --baseline base.yml --update-baseline");
            folder
                .shell("cat base.yml")
                .expect(0)
                .omits("tulip")
                .omits("orchid");
        }
    }
}

#[test]
fn explain_describes_a_reader_with_or_without_the_flag() {
    let folder = Folder::new();
    let whole = folder.run("explain --reader openstack-csi").expect(0);
    assert_eq!(folder.run("explain openstack-csi").stdout, whole.stdout);
    whole.mentions("[Global \"NAME\"] auth-url\n");
    folder
        .run("explain --reader openstack-csi blockstorage")
        .snapshot("explain-section");
    folder.run("explain vsphere SERVER").snapshot("explain-key");
    folder
        .run("explain --reader gce tags")
        .expect(0)
        .mentions("string, may be repeated");
    folder
        .run("explain --reader gce mutlizone")
        .snapshot("explain-typo");
    for reader in [
        "gce",
        "openstack",
        "vsphere-csi",
        "vsphere-intree",
        "aws",
        "azure",
    ] {
        let ran = folder.run(&format!("explain --reader {reader}")).expect(0);
        ran.mentions(&format!("reader {reader}\n"))
            .mentions("  type: boolean\n");
    }
}

#[test]
fn explain_prefers_a_job_to_a_reader_of_the_same_name() {
    let folder = Folder::new();
    folder.job("aws", "", &[]);
    folder
        .run("explain aws --release r")
        .expect(0)
        .mentions("job aws\n");
    folder
        .run("explain --reader aws --release r")
        .expect(0)
        .mentions("reader aws\n");
}
