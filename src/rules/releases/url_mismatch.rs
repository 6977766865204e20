//! Entries whose `url` or `sha1` cannot give what they name. They are only warnings, since the
//! Director may have the release already, and then downloads nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::Target;
use crate::bosh::manifest::Name;
use crate::bosh::release::fetch::Checksum;
use crate::diagnostic::{Diagnostic, Rule, Severity, Topic};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{self, Node};

/// As in `https://bosh.io/d/github.com/a/b?v=1.2`.
static IN_QUERY: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"/d/github\.com/[^?]+\?(?:.*&)?v=([\d.]+)(?:&|$)"));
/// What follows the release's name in `b-1.2.tgz`, or in the name of a compiled release.
static IN_FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(r"^(?:-release|-boshrelease)?-v?(\d+(?:\.\d+)*)(?:\.tgz$|-ubuntu-)")
});

#[derive(Default)]
pub struct UrlMismatch;

impl InputRule for UrlMismatch {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let url =
            Name::at(setting.node, "url").filter(|_| setting.accepted_keys().contains(&"sha1"));
        let Some(url) = url.filter(|url| url.as_str().starts_with("http")) else {
            return;
        };
        findings.extend(malformed_digest(setting));
        // create-env takes whatever version the URL leads to.
        if setting.target == Target::Director {
            findings.extend(other_version(setting.node, &url));
        }
    }
}

fn malformed_digest(setting: &SettingVisit<'_>) -> Option<Diagnostic> {
    let (key, digest) = setting.node.entry("sha1")?;
    let text = digest
        .spelling()
        .filter(|text| !digest.is_unknown() && !text.is_empty())?;
    if Checksum::parse(&text).is_ok_and(|checksum| checksum.is_well_formed()) {
        return None;
    }
    let message = format!(
        "the `sha1` of {} is no digest, so its download would be refused",
        setting.what
    );
    let finding = digest
        .finding(Rule::InvalidValue, message)
        .with_severity(Severity::Warning);
    Some(
        finding
            .with_help("give 40 hexadecimal digits, or `sha256:` and 64")
            .about(setting.topic(key)),
    )
}

fn other_version(entry: &Node, url: &Name) -> Option<Diagnostic> {
    let (name, version) = (Name::at(entry, "name")?, Name::at(entry, "version")?);
    let in_url = version_in(url.as_str(), name.as_str()).filter(|_| url.is_known())?;
    let is_numeric = version
        .as_str()
        .chars()
        .all(|c| c.is_ascii_digit() || c == '.');
    // Another rule reports a version that YAML has made a number of.
    let is_same = |own: &str| own.trim_end_matches(".0") == in_url.trim_end_matches(".0");
    if !is_numeric
        || is_same(version.as_str())
        || version
            .node
            .spelling()
            .is_some_and(|written| is_same(&written))
    {
        return None;
    }
    let other = if url.node.origin.is_some() {
        "another version".to_owned()
    } else {
        format!("version `{in_url}`")
    };
    let message =
        format!("the manifest names version `{version}` of `{name}`, but its `url` has {other}");
    Some(
        version
            .finding(Rule::ReleaseMismatch, message)
            .with_help(
                "change `url` and `sha1` with `version`, or remove both and upload the release",
            )
            .about(Topic::Release(name.to_string())),
    )
}

fn version_in<'a>(url: &'a str, release: &str) -> Option<&'a str> {
    let in_file_name = || {
        let file = url.split('?').next()?.rsplit('/').next()?;
        IN_FILE_NAME.captures(file.strip_prefix(release)?)
    };
    Some(
        IN_QUERY
            .captures(url)
            .or_else(in_file_name)?
            .get(1)?
            .as_str(),
    )
}

#[cfg(test)]
mod tests {
    use crate::inputs::Inputs;
    use crate::rules::testing::{NONE, without_groups};
    use crate::test_support::findings;

    fn of(entry: &str) -> Vec<String> {
        let manifest = without_groups(&format!("releases: [{{name: a, {entry}}}]"));
        findings(&Inputs::from_text("m.yml", manifest))
    }

    #[test]
    fn a_url_with_another_version_is_reported() {
        for path in [
            "d/github.com/o/a?v=1.2",
            "a-1.2.tgz",
            "v1/a-release-1.2.tgz?x=1",
            "a-1.2-ubuntu-noble-1.3-2024.tgz",
        ] {
            assert_eq!(
                of(&format!("version: '1.3', url: 'https://h/{path}'")),
                ["release-mismatch:1"],
                "{path}"
            );
            for version in ["'1.2'", "1.2.0", "latest", "((v))"] {
                assert_eq!(
                    of(&format!("version: {version}, url: 'https://h/{path}'")),
                    NONE,
                    "{path} {version}"
                );
            }
        }
        for path in ["b-1.2.tgz", "a?v=1.2", "a-1.2-rc1.tgz"] {
            assert_eq!(
                of(&format!("version: '1.3', url: 'https://h/{path}'")),
                NONE,
                "{path}"
            );
        }
    }

    #[test]
    fn a_digest_needs_its_length_and_its_prefix() {
        let with = |digest: &str| {
            of(&format!(
                "version: '1', url: 'https://h/x', sha1: '{digest}'"
            ))
        };
        let (short, long) = ("ab".repeat(20), "ab".repeat(32));
        for digest in [
            &long,
            &short[1..],
            &format!("sha256:{short}"),
            "md5:ab",
            &short.replace('b', "x"),
        ] {
            assert_eq!(with(digest), ["invalid-value:1"], "{digest}");
        }
        for digest in [
            &short,
            &format!("sha256:{long}"),
            &format!("{short};sha256:{long}"),
            "((d))",
            "",
        ] {
            assert_eq!(with(digest), NONE, "{digest}");
        }
    }
}
