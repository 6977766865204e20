//! `--fetch` and `--offline`, against a server and repositories that each test sets up.

mod cache;
mod download;
mod repository;
mod server;

use std::fs;
use std::process::Command;

use sha2::{Digest, Sha256};

use crate::releases::tarball;
use crate::support::{Folder, Ran, sketch};
use server::{Answer, Server};

const SHOW: &str = "render m.yml --show a";

/// The release `r` 1 in `r/` and as `r.tgz`, and a server that has not been told its answers.
struct Setup {
    folder: Folder,
    server: Server,
}

impl Setup {
    fn new() -> Self {
        let folder = Folder::new();
        folder.job("j", "", &[("a", "<%= 6 * 7 %>")]);
        tarball(
            &folder,
            "r",
            "{name: r, version: '1', jobs: [{name: j}]}",
            "z",
        );
        // Any URL on GitHub leads git to `r/`, or nowhere.
        let config = format!(
            "[user]\nname = t\nemail = t\n[uploadpack]\nallowFilter = true\n\
             [protocol \"https\"]\nallow = never\n\
             [url \"file://{}\"]\ninsteadOf = https://github.com/o/r\n",
            folder.path("r").display()
        );
        folder.write("gitconfig", config);
        Self {
            folder,
            server: Server::start(),
        }
    }

    /// With a manifest that names the server's tarball and its digest.
    fn serving(answers: &[Answer]) -> Self {
        let setup = Self::new();
        setup.server.answer(answers, setup.tarball());
        setup.manifest(&setup.server.url(), &setup.digest());
        setup
    }

    fn tarball(&self) -> Vec<u8> {
        fs::read(self.folder.path("r.tgz")).unwrap()
    }

    fn digest(&self) -> String {
        format!("sha256:{}", hex(&Sha256::digest(self.tarball())))
    }

    fn manifest(&self, url: &str, digest: &str) -> &Self {
        let release = format!("{{name: r, version: '1', url: '{url}', sha1: '{digest}'}}");
        let manifest = format!(
            "{}    release: r\nreleases: [{release}]\n",
            sketch("j", "{}")
        );
        self.folder.write("m.yml", manifest);
        self
    }

    /// The server is the proxy for every other host, so that none is contacted.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command
            .env("HOME", self.folder.path("home"))
            .env("GIT_CONFIG_GLOBAL", self.folder.path("gitconfig"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for name in ["http_proxy", "https_proxy", "all_proxy"] {
            command.env(name, format!("http://{}", self.server.address));
        }
        for name in ["NO_PROXY", "no_proxy"] {
            command.env(name, "127.0.0.1");
        }
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    fn renders(&self, flags: &str) -> Ran {
        let ran = self.run(&format!("{SHOW} {flags}")).expect(0);
        assert_eq!(ran.stdout, "42");
        ran
    }

    /// The release's jobs count as not checked, for this cause, and nothing is cached.
    #[track_caller]
    fn fails_with(&self, cause: &str) -> Ran {
        let ran = self.run("validate m.yml --fetch").expect(0);
        assert_eq!(self.folder.files("cache").len(), 0);
        ran.mentions("warning[fetch-failed]: release `r`")
            .mentions(cause)
            .mentions("1 not checked")
            .omits("with --fetch")
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
