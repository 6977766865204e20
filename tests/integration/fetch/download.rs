use sha1::{Digest, Sha1};
use sha2::Sha512;

use super::Answer::{Cut, Redirect, Status, Whole};
use super::{SHOW, Site, hex};

#[test]
fn without_the_flag_nothing_is_fetched_and_the_note_suggests_it() {
    let site = Site::serving(&[Whole]);
    site.run("validate m.yml").expect(0).mentions("--fetch");
    site.renders("--fetch --release r");
    assert_eq!(site.server.requests().len(), 0);
    assert!(!site.folder.path("cache").exists());
    site.renders("--fetch").omits("unverified");
    site.run(SHOW).expect(1).mentions("release-missing");
}

#[test]
fn every_command_fetches_and_so_does_a_project() {
    let site = Site::serving(&[Whole]);
    let case =
        "cases: [{name: c, deployment: {manifest: m.yml}, expect: {contains: {g/0/j/a: ['42']}}}]";
    site.folder.write("a_spec.yml", case);
    site.run("test a_spec.yml --fetch").expect(0);
    site.run("diff m.yml m.yml --fetch --exit-code").expect(0);
    site.run("explain j --manifest m.yml --fetch").expect(0);
    let project = "defaults: {fetch: true}\ndeployments: [{name: a, manifest: m.yml}]";
    site.folder.write("jobsmith.yml", project);
    site.run("validate --require-checked").expect(0);
    site.run("schema j").expect(0);
    let inputs = jobsmith::Inputs::new(site.folder.path("m.yml"));
    let manifest = site.folder.read("m.yml").replace(&site.server.url(), "");
    site.folder.write("m.yml", manifest);
    let report = jobsmith::validate(&inputs.fetch()).unwrap();
    let mut findings = report.diagnostics().iter();
    assert!(findings.any(|note| note.message().contains("no `url`")));
}

#[test]
fn a_wrong_digest_is_an_error_and_its_jobs_never_run() {
    let site = Site::serving(&[Whole]);
    site.manifest(&site.server.url(), &"a".repeat(40))
        .run("validate m.yml --fetch")
        .expect(1)
        .mentions("does not have the digest")
        .mentions("checked 0 of 1 job");
    assert_eq!(site.folder.files("cache").len(), 0);
}

#[test]
fn the_strongest_digest_counts() {
    let site = Site::serving(&[Whole]);
    let sha1 = hex(&Sha1::digest(site.tarball()));
    let sha512 = hex(&Sha512::digest(site.tarball()));
    let url = site.server.url();
    site.manifest(&url, &sha1).renders("--fetch");
    site.manifest(&url, &format!("sha512:{sha512};sha1:aa"))
        .renders("--fetch");
    site.manifest(&url, &format!("{sha1};sha256:aa"))
        .run("validate m.yml --fetch")
        .expect(1);
}

#[test]
fn a_tarball_without_a_digest_is_never_used_silently() {
    let site = Site::serving(&[Whole]);
    for digest in ["", "((digest))"] {
        site.manifest(&site.server.url(), digest);
        for flag in ["--fetch", "--offline"] {
            site.run(&format!("validate m.yml {flag}"))
                .mentions("note[unverified-release]");
        }
    }
}

#[test]
fn a_redirect_a_cut_connection_and_a_503_are_overcome() {
    for first in [Redirect, Cut, Status(503)] {
        let site = Site::serving(&[first, Whole]);
        site.renders("--fetch");
        assert_eq!(site.server.requests().len(), 2);
    }
}

#[test]
fn a_connection_that_is_always_cut_is_given_up() {
    let site = Site::serving(&[Cut]);
    site.fails_with("the download broke off");
    assert_eq!(site.server.requests().len(), 3);
}

#[test]
fn a_404_is_named_and_the_other_releases_are_checked() {
    let site = Site::serving(&[Status(404)]);
    site.fails_with("the server answers 404");
    assert_eq!(site.server.requests().len(), 1);

    let other =
        "  - {name: k, release: s}\nreleases: [{name: s, version: create, url: 'file://r'}, ";
    let manifest = site.folder.read("m.yml").replace("releases: [", other);
    site.folder
        .job("k", "", &[("b", "<% raise 'checked' %>")])
        .write("m.yml", manifest);
    site.run("validate m.yml --fetch")
        .expect(1)
        .mentions("the server answers 404")
        .mentions("error[template-failed]");
}

#[test]
fn credentials_are_sent_once_and_never_printed_or_kept() {
    let site = Site::serving(&[Redirect, Status(403), Whole]);
    let url = site.server.url().replace("://", "://u:SEC%40RET@") + "?token=SECRET";
    site.manifest(&url, &site.digest());
    site.fails_with("403").omits("SEC");
    let requests = site.server.requests();
    assert!(requests[0].contains("Basic dTpTRUNAUkVU"));
    assert!(!requests[1].contains("Basic"));
    site.renders("--fetch");
    assert!(!format!("{:?}", site.folder.files("cache")).contains("SECRET"));
}

#[test]
fn an_entry_that_names_nothing_to_fetch_gets_a_note() {
    let site = Site::serving(&[Whole]);
    let manifest = site.folder.read("m.yml");
    for (old, new, why) in [
        ("'1'", "latest", "`latest`"),
        ("url:", "x:", "no `url`"),
        ("r.tgz", "((file))", "has no value"),
    ] {
        site.folder.write("m.yml", manifest.replace(old, new));
        site.run("validate m.yml --fetch").expect(0).mentions(why);
        site.run(&format!("{SHOW} --fetch --stand-ins")).expect(1);
    }
    assert_eq!(site.server.requests().len(), 0);
}

#[test]
fn a_download_of_the_bosh_cli_is_used_if_it_is_whole() {
    for (length, requests) in [(usize::MAX, 0), (100, 1)] {
        let site = Site::serving(&[Whole]);
        let url = hex(&Sha1::digest(site.server.url()));
        let mut tarball = site.tarball();
        tarball.truncate(length);
        let path = format!("home/.bosh/downloads/{url}-{}", site.digest());
        site.folder.write(&path, tarball);
        site.renders("--fetch");
        assert_eq!(site.server.requests().len(), requests);
    }
}

#[test]
fn a_runtime_config_s_release_is_fetched_from_a_url_that_a_variable_gives() {
    let site = Site::serving(&[Whole]);
    let runtime_config = "releases: [{name: r, version: '1', url: ((url))}]\n\
                          addons: [{name: a, jobs: [{name: j, release: r}]}]";
    site.folder
        .write("m.yml", "instance_groups: [{name: g, jobs: []}]")
        .write("runtime.yml", runtime_config);
    let url = site.server.url();
    site.renders(&format!(
        "--fetch --runtime-config runtime.yml -v url={url}"
    ));
}
