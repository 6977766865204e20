//! Links between the deployments of a project.

use crate::support::Folder;

const SHOW: &str = "render --deployment shop --show conf";

fn project(deployments: &str) -> Folder {
    let folder = Folder::new();
    let provides = "provides: [{name: db, type: sql, properties: [password]}]";
    folder.job(
        "db",
        &format!("{provides}\nproperties: {{password: {{}}}}"),
        &[("ip", "<%= spec.ip %>")],
    );
    folder.job(
        "app",
        "consumes: [{name: db, type: sql}]",
        &[(
            "conf",
            "<%= link('db').p('password') %>@<%= link('db').instances[0].address %>",
        )],
    );
    let db = "{name: db, provides: {db: {shared: true}}, properties: {password: ((password))}}";
    folder.write(
        "data.yml",
        format!("name: data\ninstance_groups:\n- {{name: db, jobs: [{db}]}}"),
    );
    let app = "{name: app, consumes: {db: {deployment: data}}}";
    folder.write(
        "shop.yml",
        format!("name: shop\ninstance_groups:\n- {{name: web, jobs: [{app}]}}"),
    );
    let shop = "- {name: shop, manifest: shop.yml}";
    folder.write(
        "jobsmith.yml",
        format!("defaults: {{releases: [r]}}\ndeployments:\n{shop}\n{deployments}"),
    );
    folder
}

#[test]
fn both_ends_agree_on_the_address_whichever_is_rendered() {
    let folder = project("- {name: store, manifest: data.yml, vars: {password: own}}");
    assert_eq!(folder.run(SHOW).expect(0).stdout, "own@192.0.2.3");
    assert_eq!(
        folder.run("render --deployment store --show ip").stdout,
        "192.0.2.3"
    );
    folder.run("validate --require-checked").expect(0);
}

#[test]
fn flags_give_the_provider_only_what_it_lacks() {
    let folder = project("- {name: store, manifest: data.yml}");
    folder
        .run(SHOW)
        .expect(1)
        .snapshot("provider-lacks-a-variable");
    folder
        .run(&format!("{SHOW} -v password=lent"))
        .expect(0)
        .mentions("lent@");
    folder
        .run(&format!("{SHOW} --stand-ins"))
        .expect(0)
        .mentions("stand-in-password@");
    folder
        .run("validate --deployment shop -v password=lent --strict")
        .expect(0);

    let folder = project("- {name: store, manifest: data.yml, vars: {password: own}}");
    folder.write("ops.yml", "- {type: test, path: /name, value: shop}");
    folder
        .run(&format!("{SHOW} -v password=lent -o ops.yml"))
        .expect(0)
        .mentions("own@");
}

#[test]
fn a_provider_on_another_director_or_unreadable_is_not_checked() {
    for (provider, validated, rendered) in [
        (
            "- {manifest: data.yml, director: staging}",
            "validate-another-director",
            "render-another-director",
        ),
        (
            "- {manifest: absent.yml}",
            "validate-absent-manifest",
            "render-absent-manifest",
        ),
        (
            "- {manifest: data.yml, releases: [absent]}",
            "validate-absent-release",
            "render-absent-release",
        ),
    ] {
        let folder = project(provider);
        folder
            .run("validate --deployment shop")
            .expect(0)
            .snapshot(validated);
        folder.run(SHOW).expect(1).snapshot(rendered);
    }
}

#[test]
fn diff_masks_the_providers_variables() {
    let folder = project("- {name: store, manifest: data.yml, vars: {password: first-secret}}");
    folder.write(
        "new.jobsmith.yml",
        folder
            .read("jobsmith.yml")
            .replace("first-secret", "other-secret"),
    );
    folder
        .run("diff jobsmith.yml new.jobsmith.yml --deployment shop --exit-code")
        .expect(3)
        .omits("-secret");
}
