//! Runs the scripts of `recipes/` on a pull request, with a local archive and a stub of `gh`.

use serde_yaml::Value;

use crate::support::{Folder, ROOT, Ran, need_ruby};

const PLAN: &str = "+ create web/2";

/// The repository `pull-request`, whose last commit replaces a text of the manifest.
fn pull_request(from: &str, to: &str) -> Folder {
    need_ruby();
    let folder = Folder::with_fixtures();
    folder
        .shell("mv fixtures/demo pull-request; mkdir plan")
        .expect(0);
    let manifest = folder.read("pull-request/manifest.yml").replace(from, to);
    folder
        .commit("pull-request")
        .write("pull-request/manifest.yml", manifest)
        .commit("pull-request");
    // The archive has a script that leaves a mark and then runs the binary under test.
    let pack = r#"mkdir v1; printf '#!/bin/sh\ntouch %s/used; exec %s "$@"' "$PWD" "$(command -v jobsmith)" > v1/jobsmith
        chmod +x v1/jobsmith; tar -czf v1.tgz v1; sha256sum v1.tgz | cut -d' ' -f1 > digest
        mkdir pull-request/.git/resource; git -C pull-request rev-parse HEAD~ > pull-request/.git/resource/base_sha"#;
    folder.shell(pack).expect(0);
    folder
}

fn recipe(name: &str) -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(format!("{ROOT}/recipes/{name}")).unwrap())
        .unwrap()
}

fn run(folder: &Folder, place: &str, script: &Value) -> Ran {
    folder.write("script", script.as_str().unwrap()).shell(&format!(
        r#"export JOBSMITH_URL="file://$PWD/v1.tgz" JOBSMITH_SHA256=$(cat digest) RUNNER_TEMP=$PWD
        export GITHUB_PATH=$PWD/path GITHUB_STEP_SUMMARY=$PWD/summary PULL_REQUEST=7
        touch path; PATH=$(cat path):$PATH
        gh() {{ echo "gh $*"; cat plan.md; }}; export -f gh
        cd {place} && bash -eo pipefail "$RUNNER_TEMP/script""#
    ))
}

/// What each step with a script gave.
fn github(folder: &Folder) -> Vec<Ran> {
    let mut results = Vec::new();
    for (job, place) in [("review", "pull-request"), ("comment", ".")] {
        for step in recipe("github.yml")["jobs"][job]["steps"]
            .as_sequence()
            .unwrap()
        {
            results.extend(step.get("run").map(|script| run(folder, place, script)));
        }
    }
    results
}

fn concourse(folder: &Folder) -> Ran {
    run(
        folder,
        ".",
        &recipe("concourse.yml")["jobs"][0]["plan"][1]["config"]["run"]["args"][1],
    )
}

#[test]
fn the_plan_is_posted_whether_or_not_the_pull_request_passes() {
    for (change, status) in [("instances: 3", 0), ("instances: 3\n  nmae: x", 1)] {
        let folder = pull_request("instances: 2", change);
        let steps = github(&folder);
        assert_eq!(
            Vec::from_iter(steps.iter().flat_map(|ran| ran.status)),
            [0, status, 0, 0]
        );
        assert!(steps[3].stdout.starts_with("gh pr comment 7 ") && steps[3].stdout.contains(PLAN));
        assert!(folder.read("summary").contains(PLAN) && folder.path("used").exists());

        concourse(&folder).expect(status);
        assert!(folder.read("plan/plan.md").contains(PLAN));
    }
}

#[test]
fn an_archive_with_another_digest_is_not_run() {
    let folder = pull_request("instances: 2", "instances: 3");
    folder.write("digest", "0".repeat(64));
    assert_eq!(github(&folder)[0].status, Some(1));
    concourse(&folder).expect(1);
    assert!(!folder.path("used").exists());
}
