use std::process::Stdio;
use std::thread;
use std::time::Duration;

use super::Answer::{Stalled, Whole};
use super::{SHOW, Site};

#[test]
fn offline_uses_only_the_cache() {
    let site = Site::serving(&[Whole]);
    site.run("validate m.yml --fetch --offline")
        .mentions("it is not in the cache");
    assert_eq!(site.server.requests().len(), 0);
    for flags in ["--fetch", "--fetch", "--offline", "--offline --fetch"] {
        site.renders(flags);
    }
    assert_eq!(site.server.requests().len(), 1);
}

#[test]
fn a_damaged_entry_is_fetched_again() {
    let site = Site::serving(&[Whole]);
    site.renders("--fetch");
    let (path, text) = site.folder.files("cache").pop_first().unwrap();
    assert!(path.starts_with("v1/"));
    for damaged in ["", &text[..text.len() - 9], &text.replace("true", "false")] {
        site.folder.write(&format!("cache/{path}"), damaged);
        site.run(&format!("{SHOW} --offline")).expect(1);
        site.renders("--fetch");
    }
    assert_eq!(site.server.requests().len(), 4);
}

#[test]
fn a_kill_in_mid_download_leaves_no_entry() {
    let site = Site::serving(&[Stalled, Whole]);
    let mut command = site.command(&format!("{SHOW} --fetch"));
    let mut child = command.spawn().unwrap();
    while site.server.requests().is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(site.folder.files("cache").len(), 0);
    site.renders("--fetch");
}

#[test]
fn runs_at_once_share_one_entry() {
    let site = Site::serving(&[Whole]);
    let children = [(); 4].map(|()| {
        let mut command = site.command(&format!("{SHOW} --fetch"));
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        piped.spawn().unwrap()
    });
    for child in children {
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.stdout, b"42");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("fetch-failed"));
    }
    assert_eq!(site.folder.files("cache").len(), 1);
    site.renders("--offline");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let site = Site::serving(&[Whole]);
    site.folder.write("cache", "a file");
    site.renders("--fetch").mentions("cannot be kept");
}

#[test]
fn a_local_tarball_without_a_digest_is_read_each_time() {
    let site = Site::new();
    site.manifest("file://r.tgz", "").renders("--fetch");
    site.folder.write("r.tgz", "");
    site.run(&format!("{SHOW} --fetch")).expect(1);
    site.renders("--offline");
}
