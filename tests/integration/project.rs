use crate::support::{Folder, sketch};

const SHOW: &str = "--show config/cloud-provider.ini";

fn project() -> Folder {
    let folder = Folder::new();
    folder.write(
        "infra/m.yml",
        sketch(
            "cloud-provider",
            "{cloud-provider: {type: gce, gce: {project-id: ((project)), network-name: ((net))}}}",
        ),
    );
    folder.write("infra/vars.yml", "{project: from-file, net: k8s}");
    folder.write("infra/jobsmith.yml", "version: 1\ndeployments:\n- {name: prod, manifest: m.yml, vars_files: [vars.yml], vars: {project: prod}}\n- {name: dev, manifest: m.yml, vars: {project: [1]}}");
    folder
}

#[test]
fn paths_are_relative_to_the_file_and_flags_win() {
    project()
        .run(&format!(
            "render infra/jobsmith.yml --deployment prod {SHOW}"
        ))
        .expect(0)
        .mentions("project-id=prod\nnetwork-name=k8s");
    project()
        .run(&format!(
            "render infra --deployment prod -v project=flag {SHOW}"
        ))
        .expect(0)
        .mentions("project-id=flag");
}

#[test]
fn validate_takes_every_deployment_and_render_only_one() {
    let folder = project();
    folder
        .shell("cd infra && jobsmith validate")
        .expect(1)
        .snapshot("two-deployments");
    folder
        .shell("cd infra && jobsmith validate --deployment prod")
        .expect(0);
    folder
        .run(&format!("render infra {SHOW}"))
        .expect(2)
        .mentions("`prod`, `dev`");
    folder.run("validate").expect(2).mentions("jobsmith.yml");
}

#[test]
fn a_mistake_in_the_file_is_placed() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .write("jobsmith.yml", "deployments:\n- manifest: m.yml\n  ops: []")
            .findings(""),
        ["file-invalid jobsmith.yml:3"]
    );
    folder
        .write("jobsmith.yml", "version: 2\nnew: 1")
        .run("validate")
        .expect(1)
        .mentions("upgrade jobsmith");
}

#[test]
fn a_manifest_can_come_from_standard_input() {
    project()
        .shell(&format!(
            "jobsmith render - -l infra/vars.yml {SHOW} < infra/m.yml"
        ))
        .expect(0)
        .mentions("from-file");
}

#[test]
fn any_kind_of_flag_wins_over_the_project_files_variables() {
    let folder = project();
    folder.write("over.yml", "project: from-flag");
    let render = format!("jobsmith render infra --deployment prod {SHOW}");
    folder
        .shell(&format!("X_project=from-env {render} --vars-env X"))
        .mentions("project-id=from-env\n");
    folder
        .shell(&format!("{render} -v project=strongest -l over.yml"))
        .mentions("project-id=strongest\n");
    folder
        .shell(&format!("{render} --vars-store over.yml"))
        .mentions("project-id=prod\n");
}

fn with_defaults() -> Folder {
    let folder = project();
    folder.write(
        "first.yml",
        "- {type: replace, path: '/tags?', value: {order: first}}",
    );
    folder.write(
        "second.yml",
        "- {type: replace, path: /tags/order, value: second}",
    );
    folder.write(
        "jobsmith.yml",
        "defaults: {manifest: infra/m.yml, ops_files: [first.yml], vars: {project: p, net: k8s}}
deployments:
- &staging {name: staging, vars: {net: test}}
- {name: production, ops_files: [second.yml], <<: *staging, vars_files: [infra/vars.yml]}
",
    );
    folder
}

#[test]
fn a_deployment_follows_the_defaults_and_wins_over_them() {
    let folder = with_defaults();
    folder
        .run("int --deployment staging")
        .expect(0)
        .mentions("order: first")
        .mentions("project-id: p\n");
    folder
        .run("int --deployment production")
        .mentions("order: second")
        .mentions("project-id: from-file")
        .mentions("network-name: test");
}

#[test]
fn a_null_takes_a_default_away_and_a_manifest_is_needed() {
    let folder = project();
    let defaults = "defaults: {manifest: infra/m.yml, instances: absent.json}";
    folder.write(
        "jobsmith.yml",
        format!("{defaults}\ndeployments: [{{instances: null}}]"),
    );
    folder.run("validate").expect(0);
    folder.write("jobsmith.yml", "defaults: {}\ndeployments:\n- name: a");
    assert_eq!(folder.findings(""), ["file-invalid jobsmith.yml:3"]);
}

#[test]
fn interpolate_reads_a_named_project_file_as_yaml_unless_a_deployment_is_chosen() {
    let folder = with_defaults();
    assert_eq!(
        folder
            .run("int jobsmith.yml --path /deployments/0/name")
            .stdout,
        "staging\n"
    );
    assert_eq!(
        folder
            .run("int jobsmith.yml --deployment staging --path /tags/order")
            .stdout,
        "first\n"
    );
    folder
        .run("int")
        .expect(2)
        .mentions("choose one of `staging`, `production`");
}

#[test]
fn explain_traces_each_deployment_of_the_project_file() {
    let folder = with_defaults();
    folder
        .run("explain cloud-provider project-id")
        .expect(0)
        .snapshot("explain-two-deployments");
    folder
        .run("explain cloud-provider project-id --deployment staging")
        .omits("vars.yml");
    folder
        .run("explain provider-id")
        .expect(0)
        .mentions("job provider-id");
}

#[test]
fn a_deployment_that_cannot_be_read_is_counted_and_hides_nothing() {
    let folder = project();
    folder.write(
        "jobsmith.yml",
        "deployments:\n- {name: a, manifest: absent.yml}\n- {name: b, manifest: bad.yml}",
    );
    folder.write("bad.yml", "instance_groups: wrong");
    let ran = folder.run("validate --format json").expect(2);
    assert!(
        ran.stderr
            .contains("in deployment `a`, cannot read absent.yml")
    );
    let report = ran.json();
    assert_eq!(report["diagnostics"][0]["rule"], "wrong-type");
    assert_eq!(
        report["diagnostics"][0]["deployments"],
        serde_json::json!(["b"])
    );
    assert_eq!(report["summary"]["not_checked"], 1);
}

#[test]
fn a_shared_input_is_unused_only_if_no_deployment_uses_it() {
    let folder = Folder::new();
    folder.job("app", "", &[]);
    folder.write("vars.yml", "for_a: a\nfor_b: b\nspare: c");
    folder.write(
        "a.yml",
        "{name: ((for_a)), instance_groups: [], releases: [{name: r, version: 1}]}",
    );
    folder.write(
        "b.yml",
        "{name: ((for_b)), instance_groups: [], releases: [{name: s, version: 1}]}",
    );
    folder.write("jobsmith.yml", "defaults: {vars_files: [vars.yml], releases: [r]}\ndeployments: [{manifest: a.yml}, {manifest: b.yml}]");
    for arguments in ["", "--deployment a.yml", "--deployment b.yml"] {
        assert_eq!(folder.findings(arguments), ["unused-variable vars.yml:3"]);
    }
}

#[test]
fn a_pipe_serves_every_deployment() {
    let folder = project();
    folder.write(
        "jobsmith.yml",
        "defaults: {manifest: infra/m.yml}\ndeployments: [{name: a}, {name: b}]",
    );
    folder
        .shell("jobsmith validate --require-checked -l <(cat infra/vars.yml)")
        .expect(0);
}

#[test]
fn a_job_that_cannot_render_never_counts_as_checked() {
    let folder = Folder::new();
    folder.job(
        "app",
        "properties: {app.port: {}}",
        &[("conf", "<%= p('app.port') %>")],
    );
    for (job, properties, rule, snapshot) in [
        (
            "app",
            "{app: text}",
            "property-invalid",
            "ignored-invalid-property",
        ),
        ("app", "{}", "property-missing", "ignored-missing-property"),
    ] {
        folder.write("m.yml", sketch(job, properties));
        let validate = format!("validate m.yml --release r --ignore {rule} --strict");
        folder.run(&validate).expect(0).snapshot(snapshot);
        folder
            .run(&format!("{validate} --require-checked"))
            .expect(1);
    }
}
