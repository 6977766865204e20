//! `--jobs-dir` in the layout that the BOSH agent makes.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::owners::{another_owner, is_root, owner_and_mode, run_as_other_user};
use crate::support::{Folder, sketch};

const RENDER: &str = "render m.yml --release r --jobs-dir jobs -v text=";
const REAL: &str = "data/j/hash";

/// Jobs `j` and `k`, of which the manifest has `j`.
fn release() -> Folder {
    let folder = Folder::new();
    let spec = "engine: jinja\nproperties: {text: {default: ''}}";
    let text = "{{ p('text') }}";
    for job in ["j", "k"] {
        folder.job(job, spec, &[("config/a", text), ("bin/sub/run", text)]);
    }
    folder.write("m.yml", sketch("j", "{text: ((text))}"));
    folder
}

/// With `j` installed as the agent does it.
fn vm() -> Folder {
    let folder = release();
    let script = format!(
        "mkdir -p jobs {REAL}/{{config,packages}} && ln -s \"$PWD/{REAL}\" jobs/j && cd {REAL} &&
         echo agent | tee config/a config/theirs && ln -s /no/such/package packages/p"
    );
    folder.shell(&script).expect(0);
    folder
}

fn add_job_k(folder: &Folder) {
    folder.write("m.yml", folder.read("m.yml") + "  - name: k\n");
}

#[track_caller]
fn render(folder: &Folder, text: &str) {
    folder.run(&format!("{RENDER}{text}")).expect(0);
    assert_no_scratch(folder);
}

#[track_caller]
fn assert_no_scratch(folder: &Folder) {
    assert_eq!(folder.shell("find . -name '.jobsmith-*'").stdout, "");
}

fn link(folder: &Folder, path: &str) -> String {
    let target = fs::read_link(folder.path(path)).unwrap();
    target.display().to_string()
}

#[test]
fn the_agents_symlink_is_followed_and_stays() {
    let folder = vm();
    let before = link(&folder, "jobs/j");
    for text in ["one", "two"] {
        render(&folder, text);
        assert_eq!(link(&folder, "jobs/j"), before);
        assert_eq!(folder.read("data/j/hash/config/a"), text);
        assert_eq!(folder.read("jobs/j/config/theirs"), "agent\n");
        assert_eq!(link(&folder, "jobs/j/packages/p"), "/no/such/package");
    }
}

#[test]
fn the_target_may_be_on_another_file_system() {
    let folder = release();
    // Where there is no /dev/shm, this is one more absolute link.
    let disk = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
    let disk = disk.unwrap();
    let real = disk.path().join("hash");
    fs::create_dir(&real).unwrap();
    fs::write(real.join("theirs"), "agent").unwrap();
    fs::create_dir(folder.path("jobs")).unwrap();
    symlink(&real, folder.path("jobs/j")).unwrap();
    render(&folder, "one");
    assert_eq!(fs::read(real.join("config/a")).unwrap(), b"one");
    assert_eq!(fs::read(real.join("theirs")).unwrap(), b"agent");
    assert_eq!(fs::read_dir(disk.path()).unwrap().count(), 1);
}

#[test]
fn relative_links_chains_and_targets_side_by_side_are_followed() {
    for script in [
        "mkdir -p jobs d/{j,k} && ln -s j d/hop && ln -s ../d/hop jobs/j && ln -s ../d/k/ jobs/k",
        "mkdir -p jobs/{j1,k1} && ln -s j1 jobs/j && ln -s k1 jobs/k",
    ] {
        let folder = release();
        add_job_k(&folder);
        folder.shell(script).expect(0);
        render(&folder, "one");
        assert_eq!(folder.read("jobs/j/config/a"), "one");
        assert_eq!(folder.read("jobs/k/config/a"), "");
        assert!(folder.path("jobs/j").is_symlink() && folder.path("jobs/k").is_symlink());
    }
}

#[test]
fn a_link_that_leads_to_no_folder_of_its_own_changes_nothing() {
    for (target, message) in [
        ("../gone", "jobs/k: it is a symlink to ../gone, which does"),
        ("k", "symbolic links"),
        ("../m.yml", "m.yml is a file, not a folder"),
        (".", "which holds all the jobs"),
        ("..", "which holds all the jobs"),
        ("j", "jobs `j` and `k` both lead into"),
        ("j/config", "jobs `j` and `k` both lead into"),
    ] {
        let folder = vm();
        add_job_k(&folder);
        symlink(target, folder.path("jobs/k")).unwrap();
        let ran = folder.run(&format!("{RENDER}one"));
        ran.expect(2).mentions(message);
        assert_eq!(folder.read("jobs/j/config/a"), "agent\n");
        assert_no_scratch(&folder);
    }
}

#[test]
fn a_link_into_a_job_outside_the_selection_is_refused() {
    let folder = vm();
    render(&folder, "one");
    add_job_k(&folder);
    symlink("j", folder.path("jobs/k")).unwrap();
    let ran = folder.run(&format!("{RENDER}two --job k"));
    ran.expect(2).mentions("both lead into");
}

#[test]
fn out_refuses_a_symlink_for_a_job() {
    let folder = vm();
    folder
        .shell(
            "mkdir -p out/g/0 && ln -s ../../../data/j/hash out/g/0/j &&
             jobsmith render m.yml --release r --out out -v text=one",
        )
        .expect(2)
        .mentions("is a symlink, not a folder");
}

#[test]
fn a_stale_job_behind_a_link_loses_only_our_files() {
    for (script, left) in [
        ("true", &["config/theirs"][..]),
        ("rm -r jobs/j/{packages,config/theirs}", &[]),
    ] {
        let folder = vm();
        render(&folder, "one");
        folder.write("m.yml", sketch("k", "{}"));
        folder.shell(script).expect(0);
        render(&folder, "two");
        assert_eq!(Vec::from_iter(folder.files(REAL).into_keys()), left);
        assert!(folder.path("jobs/j").is_symlink() && folder.path("jobs/j").is_dir());
        assert!(!folder.read("jobs/.jobsmith").contains("\"j\""));
    }
}

#[test]
fn a_stale_job_whose_target_is_gone_is_forgotten() {
    let folder = vm();
    render(&folder, "one");
    fs::remove_dir_all(folder.path("data")).unwrap();
    folder.write("m.yml", sketch("k", "{}"));
    render(&folder, "two");
    assert!(!folder.read("jobs/.jobsmith").contains("\"j\""));
    assert!(!folder.path("data").exists());
}

#[test]
fn owners_groups_and_setgid_bits_stay_and_reach_new_files() {
    let folder = vm();
    let owner = another_owner();
    let own = owner_and_mode(&folder, "m.yml");
    let (own, _) = own.split_once(' ').unwrap();
    let script = format!(
        "chown -Rh {owner} {REAL} && cd {REAL} && chown {own} config/a && chmod 2755 . &&
         chmod 604 config/theirs && chmod 2555 packages"
    );
    folder.shell(&script).expect(0);
    for text in ["one", "two"] {
        render(&folder, text);
        for (path, owner, mode) in [
            ("", &*owner, "2750"),
            ("config", &owner, "750"),
            ("config/a", own, "640"),
            ("config/theirs", &owner, "604"),
            ("packages", &owner, "2555"),
            ("monit", &owner, "640"),
            ("bin/sub", &owner, "2750"),
            ("bin/sub/run", &owner, "750"),
        ] {
            let found = owner_and_mode(&folder, &format!("{REAL}/{path}"));
            assert_eq!(found, format!("{owner} {mode}"), "{path}");
        }
    }
    folder.shell("chmod u+w jobs/j/packages").expect(0);
}

#[test]
fn a_second_render_takes_nothing_from_its_owner_in_either_layout() {
    let owner = another_owner();
    for flag in ["--jobs-dir", "--out"] {
        let folder = release();
        let render = format!("jobsmith render m.yml --release r -v text=a {flag} to");
        // The new template has the record rewritten.
        let script = format!(
            "{render} && chown -R {owner} to && chmod 600 to/.jobsmith &&
             sed -i.old 's|: config/a|: config/b|' r/jobs/j/spec && {render} &&
             find to ! -user {}",
            owner.replace(':', " -o ! -group ")
        );
        assert_eq!(folder.shell(&script).expect(0).stdout, "");
        assert_eq!(
            owner_and_mode(&folder, "to/.jobsmith"),
            format!("{owner} 600")
        );
        let record = folder.read("to/.jobsmith");
        assert!(record.starts_with("{\"version\":1,") && record.contains("config/b"));
    }
}

#[test]
fn a_new_job_takes_the_group_and_setgid_bit_of_the_jobs_dir() {
    let owner = another_owner();
    let (_, group) = owner.split_once(':').unwrap();
    for mode in ["750", "2750"] {
        let folder = release();
        let script = format!(
            "mkdir jobs && chgrp {group} jobs && chmod {mode} jobs && umask 077 &&
             jobsmith {RENDER}one"
        );
        folder.shell(&script).expect(0);
        for (path, mode) in [("j", mode), ("j/bin/sub", mode), ("j/config/a", "640")] {
            let found = owner_and_mode(&folder, &format!("jobs/{path}"));
            assert!(found.ends_with(&format!(":{group} {mode}")), "{found}");
        }
    }
}

#[test]
fn an_ordinary_user_locks_no_reader_out_and_leaves_no_scratch_folder() {
    let folder = vm();
    folder.shell("chmod 555 jobs/j/packages").expect(0);
    if !is_root() {
        render(&folder, "one");
        folder.shell("chmod u+w jobs/j/packages").expect(0);
        return;
    }
    for (change, status, message) in [
        (
            "chgrp 4001 config/a",
            2,
            "config/a: it belongs to group 4001",
        ),
        ("chgrp 4001 .", 2, "jobs/j: monit: it belongs to group 4001"),
        ("chown 1 config/a", 2, "config/a: it belongs to user 1,"),
        ("chown 0 packages", 2, "packages: it is user 0's"),
        // Root reads it anyway.
        ("chown 0 config/a", 0, ""),
    ] {
        let script = format!("chown -Rh 4000:4000 jobs data && cd {REAL} && {change}");
        folder.shell(&script).expect(0);
        let ran = run_as_other_user(&folder, &format!("{RENDER}one"));
        ran.expect(status).mentions(message);
        let text = if status == 0 { "one" } else { "agent\n" };
        assert_eq!(folder.read("jobs/j/config/a"), text);
        assert_no_scratch(&folder);
    }
}

#[test]
fn runs_whose_links_lead_into_each_others_folder_take_turns() {
    let folder = release();
    let script = "mkdir -p {a,b}/real && ln -s ../b/real a/j && ln -s ../a/real b/j";
    folder.shell(script).expect(0);
    let mut runs = Vec::new();
    for root in ["a", "b"].repeat(4) {
        let arguments = format!("render m.yml --release r --jobs-dir {root} -v text={root}");
        let mut command = folder.command(&arguments);
        runs.push(command.stderr(Stdio::null()).spawn().unwrap());
    }
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(folder.read("a/real/config/a"), "b");
    assert_eq!(folder.read("b/real/config/a"), "a");
    assert_no_scratch(&folder);
}
