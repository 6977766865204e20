use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Instant;

use rand::{RngExt, SeedableRng};

use crate::support::{Folder, eventually, sketch};

/// A job of ten files that all hold the variable `text`, on this many instances.
fn ten_file_job(instances: usize) -> Folder {
    let folder = Folder::new();
    let files: Vec<String> = (0..10).map(|number| format!("config/{number}")).collect();
    folder.job(
        "j",
        "engine: jinja\nproperties: {text: {}}",
        &files
            .iter()
            .map(|file| (file.as_str(), "{{ p('text') }}"))
            .collect::<Vec<_>>(),
    );
    folder.write(
        "m.yml",
        sketch("j", "{text: ((text))}").replace("instances: 1", &format!("instances: {instances}")),
    );
    folder
}

const RENDER: &str = "render m.yml --release r --out out -v text=";

#[track_caller]
fn assert_no_mixed_job(folder: &Folder, instances: usize) {
    for index in 0..instances {
        let files = folder.files(&format!("out/g/{index}/j/config"));
        assert_eq!(
            (files.len(), files.values().collect::<BTreeSet<_>>().len()),
            (10, 1)
        );
    }
}

#[test]
fn modes_are_the_agents_whatever_the_umask() {
    let folder = Folder::with_fixtures();
    folder
        .shell("umask 077; jobsmith render fixtures/samples/gce.yml --jobs-dir jobs")
        .expect(0);
    let mode = |path: &str| {
        folder
            .path("jobs/cloud-provider")
            .join(path)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        [
            "",
            "bin",
            "bin/cloud-provider_utils",
            "config/cloud-provider.ini",
            "monit"
        ]
        .map(mode),
        [0o750, 0o750, 0o750, 0o640, 0o640]
    );
}

#[test]
fn stale_output_goes_and_other_files_stay() {
    let folder = ten_file_job(3);
    folder.run(&format!("{RENDER}a")).expect(0);
    folder
        .write("out/notes", "mine")
        .write("out/g/0/j/config/local", "mine")
        .write("out/g/1/j/local", "mine");
    folder
        .job("j", "", &[("config/new", "new")])
        .write("m.yml", sketch("j", "{}"))
        .run(&format!("{RENDER}a"))
        .expect(0);
    assert_eq!(
        folder.files("out").into_keys().collect::<Vec<_>>(),
        [
            "g/0/j/config/local",
            "g/0/j/config/new",
            "g/0/j/monit",
            "g/1/j/local",
            "notes"
        ]
    );
    assert!(!folder.path("out/g/2").exists());
}

#[test]
fn a_selection_leaves_the_rest_alone() {
    let folder = ten_file_job(2);
    folder.run(&format!("{RENDER}a")).expect(0);
    folder.run(&format!("{RENDER}b --instance g/1")).expect(0);
    assert_eq!(
        [
            folder.read("out/g/0/j/config/0"),
            folder.read("out/g/1/j/config/0")
        ],
        ["a", "b"]
    );
    folder
        .run(&format!("{RENDER}b --instance g/2"))
        .expect(2)
        .mentions("0, 1");
    folder
        .run(&format!("{RENDER}b --job k"))
        .expect(2)
        .mentions("`j`");
    folder
        .run("render m.yml --release r -v text=a --jobs-dir jobs")
        .expect(2)
        .mentions("--instance");
}

#[test]
fn nothing_leads_outside_the_folder() {
    let folder = ten_file_job(1);
    folder
        .shell("mkdir out elsewhere && ln -s ../elsewhere out/g")
        .expect(0);
    folder
        .run(&format!("{RENDER}a"))
        .expect(2)
        .mentions("symlink");
    folder
        .write(
            "m.yml",
            sketch("j", "{text: a}").replace("name: g", "name: ../elsewhere/g"),
        )
        .run(&format!("{RENDER}a"))
        .expect(1)
        .mentions("m.yml:2");
    folder.write("m.yml", sketch("j", "{}")).write(
        "r/jobs/j/spec",
        "name: j\ntemplates: {config/0.erb: ../../../../elsewhere/x}",
    );
    folder
        .run(&format!("{RENDER}a"))
        .expect(1)
        .mentions("inside the job's folder");
    assert!(folder.files("elsewhere").is_empty());
}

#[test]
fn a_write_that_fails_midway_changes_nothing() {
    let folder = ten_file_job(3);
    folder.run(&format!("{RENDER}old")).expect(0);
    let before = folder.files("out");
    folder
        .shell(&format!(
            "trap '' XFSZ; ulimit -f 4; jobsmith {RENDER}{}",
            "x".repeat(9000)
        ))
        .expect(2)
        .mentions("cannot write");
    assert_eq!(folder.files("out"), before);
}

#[test]
fn runs_at_once_take_turns() {
    let folder = ten_file_job(20);
    let runs: Vec<_> = (0..6)
        .map(|number| {
            folder
                .command(&format!("{RENDER}run{number}"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    runs.into_iter()
        .for_each(|mut run| assert!(run.wait().unwrap().success()));
    assert_eq!(
        folder
            .files("out")
            .into_values()
            .filter(|text| !text.is_empty())
            .collect::<BTreeSet<_>>()
            .len(),
        1
    );
    assert_no_mixed_job(&folder, 20);
}

#[test]
fn a_kill_at_any_moment_mixes_no_job_and_leaves_no_copy() {
    let (folder, mut rng) = (ten_file_job(10), rand::rngs::ChaCha8Rng::seed_from_u64(1));
    let start = Instant::now();
    folder.run(&format!("{RENDER}first")).expect(0);
    let whole_run = start.elapsed();
    for round in 0..100 {
        let mut run = folder
            .command(&format!("{RENDER}round{round}"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run.mul_f64(rng.random_range(0.0..1.5)));
        run.kill().unwrap();
        run.wait().unwrap();
        assert_no_mixed_job(&folder, 10);
        eventually(|| {
            folder
                .files("out")
                .keys()
                .all(|path| path.starts_with("g/"))
        });
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    folder.write("m.yml", format!("[{}]", "text, ".repeat(50_000)));
    assert_eq!(
        folder
            .shell("set -o pipefail; jobsmith int m.yml | true")
            .expect(0)
            .stderr,
        ""
    );
}

#[test]
fn show_takes_a_bare_name_where_that_is_unique() {
    let folder = Folder::new();
    let names = ["config/a.yml", "config/b.yml", "bin/b.yml", "c", "bin/c"];
    folder.job("j", "", &names.map(|name| (name, name)));
    folder.write("m.yml", sketch("j", "{}"));
    let show = |name: &str| folder.run(&format!("render m.yml --release r --show {name}"));
    assert_eq!(show("a.yml").expect(0).stdout, "config/a.yml");
    assert_eq!(show("c").expect(0).stdout, "c");
    show("b.yml").expect(2).mentions("config/b.yml, bin/b.yml");
}
