use sha1::{Digest, Sha1};
use sha2::Sha512;

use super::Answer::{Cut, Redirect, Status, Whole};
use super::{SHOW, Setup, hex};

#[test]
fn without_the_flag_nothing_is_fetched_and_the_note_suggests_it() {
    let setup = Setup::serving(&[Whole]);
    setup.run("validate m.yml").expect(0).mentions("--fetch");
    setup.renders("--fetch --release r");
    assert_eq!(setup.server.requests().len(), 0);
    assert!(!setup.folder.path("cache").exists());
    setup.renders("--fetch").omits("unverified");
    setup.run(SHOW).expect(1).mentions("release-missing");
}

#[test]
fn every_command_fetches_and_so_does_a_project() {
    let setup = Setup::serving(&[Whole]);
    let case =
        "cases: [{name: c, deployment: {manifest: m.yml}, expect: {contains: {g/0/j/a: ['42']}}}]";
    setup.folder.write("a_spec.yml", case);
    setup.run("test a_spec.yml --fetch").expect(0);
    setup.run("diff m.yml m.yml --fetch --exit-code").expect(0);
    setup.run("explain j --manifest m.yml --fetch").expect(0);
    let project = "defaults: {fetch: true}\ndeployments: [{name: a, manifest: m.yml}]";
    setup.folder.write("jobsmith.yml", project);
    setup.run("validate --require-checked").expect(0);
    setup.run("schema j").expect(0);
    let inputs = jobsmith::Inputs::new(setup.folder.path("m.yml"));
    let manifest = setup.folder.read("m.yml").replace(&setup.server.url(), "");
    setup.folder.write("m.yml", manifest);
    let report = jobsmith::validate(&inputs.fetch()).unwrap();
    let mut findings = report.diagnostics().iter();
    assert!(findings.any(|note| note.message().contains("no `url`")));
}

#[test]
fn a_wrong_digest_is_an_error_and_its_jobs_never_run() {
    let setup = Setup::serving(&[Whole]);
    setup
        .manifest(&setup.server.url(), &"a".repeat(40))
        .run("validate m.yml --fetch")
        .expect(1)
        .snapshot("wrong-digest");
    assert_eq!(setup.folder.files("cache").len(), 0);
}

#[test]
fn the_strongest_digest_counts() {
    let setup = Setup::serving(&[Whole]);
    let sha1 = hex(&Sha1::digest(setup.tarball()));
    let sha512 = hex(&Sha512::digest(setup.tarball()));
    let url = setup.server.url();
    setup.manifest(&url, &sha1).renders("--fetch");
    setup
        .manifest(&url, &format!("sha512:{sha512};sha1:aa"))
        .renders("--fetch");
    setup
        .manifest(&url, &format!("{sha1};sha256:aa"))
        .run("validate m.yml --fetch")
        .expect(1);
}

#[test]
fn a_tarball_without_a_digest_is_never_used_silently() {
    let setup = Setup::serving(&[Whole]);
    for digest in ["", "((digest))"] {
        setup.manifest(&setup.server.url(), digest);
        for flag in ["--fetch", "--offline"] {
            setup
                .run(&format!("validate m.yml {flag}"))
                .mentions("note[unverified-release]");
        }
    }
}

#[test]
fn a_redirect_a_cut_connection_and_a_503_are_overcome() {
    for first in [Redirect, Cut, Status(503)] {
        let setup = Setup::serving(&[first, Whole]);
        setup.renders("--fetch");
        assert_eq!(setup.server.requests().len(), 2);
    }
}

#[test]
fn a_connection_that_is_always_cut_is_given_up() {
    let setup = Setup::serving(&[Cut]);
    setup.fails_with("the download broke off");
    assert_eq!(setup.server.requests().len(), 3);
}

#[test]
fn a_404_is_named_and_the_other_releases_are_checked() {
    let setup = Setup::serving(&[Status(404)]);
    setup.fails_with("the server answers 404");
    assert_eq!(setup.server.requests().len(), 1);

    let other =
        "  - {name: k, release: s}\nreleases: [{name: s, version: create, url: 'file://r'}, ";
    let manifest = setup.folder.read("m.yml").replace("releases: [", other);
    setup
        .folder
        .job("k", "", &[("b", "<% raise 'checked' %>")])
        .write("m.yml", manifest);
    setup
        .run("validate m.yml --fetch")
        .expect(1)
        .snapshot("not-found");
}

#[test]
fn credentials_follow_a_redirect_on_their_server_and_are_never_printed_or_kept() {
    let setup = Setup::serving(&[Redirect, Status(403), Whole]);
    let url = setup.server.url().replace("://", "://u:SEC%40RET@") + "?token=SECRET";
    setup.manifest(&url, &setup.digest());
    setup.fails_with("403").omits("SEC");
    let requests = setup.server.requests();
    assert!(requests[0].contains("Basic dTpTRUNAUkVU"));
    assert!(requests[1].contains("Basic dTpTRUNAUkVU"));
    setup.renders("--fetch");
    assert!(!format!("{:?}", setup.folder.files("cache")).contains("SECRET"));
}

#[test]
fn an_entry_that_names_nothing_to_fetch_gets_a_note() {
    let setup = Setup::serving(&[Whole]);
    let manifest = setup.folder.read("m.yml");
    for (old, new, why) in [
        ("'1'", "latest", "`latest`"),
        ("url:", "x:", "no `url`"),
        ("r.tgz", "((file))", "has no value"),
    ] {
        setup.folder.write("m.yml", manifest.replace(old, new));
        setup.run("validate m.yml --fetch").expect(0).mentions(why);
        setup.run(&format!("{SHOW} --fetch --stand-ins")).expect(1);
    }
    assert_eq!(setup.server.requests().len(), 0);
}

#[test]
fn a_download_of_the_bosh_cli_is_used_if_it_is_whole() {
    for (length, requests) in [(usize::MAX, 0), (100, 1)] {
        let setup = Setup::serving(&[Whole]);
        let url = hex(&Sha1::digest(setup.server.url()));
        let mut tarball = setup.tarball();
        tarball.truncate(length);
        let path = format!("home/.bosh/downloads/{url}-{}", setup.digest());
        setup.folder.write(&path, tarball);
        setup.renders("--fetch");
        assert_eq!(setup.server.requests().len(), requests);
    }
}

#[test]
fn a_runtime_config_s_release_is_fetched_from_a_url_that_a_variable_gives() {
    let setup = Setup::serving(&[Whole]);
    let runtime_config = "releases: [{name: r, version: '1', url: ((url))}]\n\
                          addons: [{name: a, jobs: [{name: j, release: r}]}]";
    setup
        .folder
        .write("m.yml", "instance_groups: [{name: g, jobs: []}]")
        .write("runtime.yml", runtime_config);
    let url = setup.server.url();
    setup.renders(&format!(
        "--fetch --runtime-config runtime.yml -v url={url}"
    ));
}

#[test]
fn credentials_do_not_reach_another_server() {
    let other = Setup::serving(&[Whole]);
    let setup = Setup::serving(&[super::Answer::RedirectTo(other.server.address.port())]);
    let url = setup.server.url().replace("://", "://u:p@");
    setup.manifest(&url, &other.digest()).renders("--fetch");
    assert!(!other.server.requests()[0].contains("Basic"));
}

#[test]
fn a_short_retry_after_is_waited_for_and_a_long_one_is_named() {
    let setup = Setup::serving(&[super::Answer::Busy("1"), Whole]);
    setup.renders("--fetch");
    for pause in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let setup = Setup::serving(&[super::Answer::Busy(pause), Whole]);
        setup.fails_with("429, and asks for a pause of");
        assert_eq!(setup.server.requests().len(), 1);
    }
}

#[test]
fn no_download_goes_past_a_proxy() {
    let proxy = super::Server::start();
    for (address, cause) in [
        (
            format!("http://{}", proxy.address),
            "the proxy does not connect",
        ),
        (format!("socks5://{}", proxy.address), "names no http://"),
        ("http://u:SECRET@[".to_owned(), "names no http://"),
    ] {
        let setup = Setup::serving(&[Whole]);
        let mut command = setup.command("validate m.yml --fetch");
        command
            .env("http_proxy", address)
            .env("no_proxy", "other.example");
        super::Ran::from(command.output().unwrap())
            .mentions(cause)
            .omits("SECRET");
        assert_eq!(setup.server.requests().len(), 0);
    }
    assert_eq!(proxy.requests().len(), 1);
}

#[test]
fn a_url_without_a_digest_is_downloaded_each_time() {
    let setup = Setup::serving(&[Whole]);
    setup.manifest(&setup.server.url(), "").renders("--fetch");
    setup.renders("--fetch");
    setup.renders("--offline");
    assert_eq!(setup.server.requests().len(), 2);
}
