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
        .mentions("jobsmith.yml:4");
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
        .shell(&format!("{render} -l over.yml"))
        .mentions("project-id=from-flag\n");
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
