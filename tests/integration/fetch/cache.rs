use std::process::Stdio;
use std::thread;
use std::time::Duration;

use super::Answer::{Stalled, Whole};
use super::{SHOW, Setup};

#[test]
fn offline_uses_only_the_cache() {
    let setup = Setup::serving(&[Whole]);
    setup
        .run("validate m.yml --fetch --offline")
        .mentions("it is not in the cache");
    assert_eq!(setup.server.requests().len(), 0);
    for flags in ["--fetch", "--fetch", "--offline", "--offline --fetch"] {
        setup.renders(flags);
    }
    assert_eq!(setup.server.requests().len(), 1);
}

#[test]
fn a_damaged_entry_is_fetched_again() {
    let setup = Setup::serving(&[Whole]);
    setup.renders("--fetch");
    let (path, text) = setup.folder.files("cache").pop_first().unwrap();
    assert!(path.starts_with("v1/"));
    for damaged in ["", &text[..text.len() - 9], &text.replace("true", "false")] {
        setup.folder.write(&format!("cache/{path}"), damaged);
        setup.run(&format!("{SHOW} --offline")).expect(1);
        setup.renders("--fetch");
    }
    assert_eq!(setup.server.requests().len(), 4);
}

#[test]
fn a_kill_in_mid_download_leaves_no_entry() {
    let setup = Setup::serving(&[Stalled, Whole]);
    let mut command = setup.command(&format!("{SHOW} --fetch"));
    let mut child = command.spawn().unwrap();
    while setup.server.requests().is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(setup.folder.files("cache").len(), 0);
    setup.renders("--fetch");
}

#[test]
fn runs_at_once_share_one_entry() {
    let setup = Setup::serving(&[Whole]);
    let children = [(); 4].map(|()| {
        let mut command = setup.command(&format!("{SHOW} --fetch"));
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        piped.spawn().unwrap()
    });
    for child in children {
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.stdout, b"42");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("fetch-failed"));
    }
    assert_eq!(setup.folder.files("cache").len(), 1);
    setup.renders("--offline");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let setup = Setup::serving(&[Whole]);
    setup.folder.write("cache", "a file");
    setup.renders("--fetch").mentions("cannot be kept");
}

#[test]
fn a_local_tarball_without_a_digest_is_read_each_time() {
    let setup = Setup::new();
    setup.manifest("file://r.tgz", "").renders("--fetch");
    setup.folder.write("r.tgz", "");
    setup.run(&format!("{SHOW} --fetch")).expect(1);
    setup.renders("--offline");
}
