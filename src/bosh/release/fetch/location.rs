//! Where a release's URL leads: to a tarball, a git repository or both.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::FetchError;
use crate::yaml;

pub const FILE_SCHEME: &str = "file://";

#[derive(Debug, PartialEq)]
pub enum Location {
    Tarball(Tarball),
    /// A URL of GitHub or with `file://`, so git cannot mistake it for an option or a command.
    Repository(String),
    Both(String, Tarball),
}

#[derive(Debug, PartialEq)]
pub enum Tarball {
    File(PathBuf),
    Web(String),
}

impl Location {
    pub fn of(url: &str) -> Result<Self, FetchError> {
        if let Some(path) = url.strip_prefix(FILE_SCHEME) {
            return Ok(Self::Tarball(Tarball::File(with_home_expanded(path))));
        }
        if let Some(repository) = url
            .strip_prefix("git+")
            .filter(|rest| rest.starts_with(FILE_SCHEME))
        {
            return Ok(Self::Repository(repository.to_owned()));
        }
        let is_web = url.starts_with("https://") || url.starts_with("http://");
        match github_repository(url) {
            Some(repository) if is_web => Ok(Self::Both(repository, Tarball::Web(url.to_owned()))),
            Some(repository) => Ok(Self::Repository(repository)),
            None if is_web => Ok(Self::Tarball(Tarball::Web(url.to_owned()))),
            None if !url.contains("://")
                && !url.starts_with("git@")
                && !url.starts_with("git+") =>
            {
                Ok(Self::Tarball(Tarball::File(with_home_expanded(url))))
            }
            None => Err(FetchError::permanent(
                "its URL is not https://, http://, a path, git+file:// or git+https://github.com",
            )),
        }
    }
}

fn with_home_expanded(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// `https://github.com/a/b`, for `https://bosh.io/d/github.com/a/b?v=1`.
fn github_repository(url: &str) -> Option<String> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let start = r"(?:git\+)?https?://(?:[^/]*@)?(?:bosh\.io/d/)?github\.com";
        let name = "[A-Za-z0-9_][A-Za-z0-9._-]*";
        yaml::pattern(&format!("^{start}/({name}/{name})(?:[/?]|$)"))
    });
    let slug = &PATTERN.captures(url)?[1];
    Some(format!("https://github.com/{slug}"))
}

/// Splits `https://user:password@host/a` into `https://host/a` and `user:password`.
pub fn split_credentials(url: &str) -> (String, Option<&str>) {
    if let Some((scheme, rest)) = url.split_once("://")
        && let Some(authority) = rest.split('/').next()
        && let Some((credentials, _)) = authority.rsplit_once('@')
    {
        let bare = format!("{scheme}://{}", &rest[credentials.len() + 1..]);
        return (bare, Some(credentials));
    }
    (url.to_owned(), None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_name_on_github_becomes_a_repository() {
        for url in [
            "https://bosh.io/d/github.com/a/b.c?v=1",
            "https://u:p@github.com/a/b.c/releases/download/v1/b.tgz",
            "git+https://github.com/a/b.c",
        ] {
            let repository = github_repository(url);
            assert_eq!(repository.as_deref(), Some("https://github.com/a/b.c"));
        }
        for url in [
            "https://github.com.example/a/b",
            "https://example/github.com/a/b",
            "https://github.com/a/..",
            "https://github.com/a/b c",
        ] {
            assert_eq!(github_repository(url), None, "{url}");
        }
    }

    #[test]
    fn any_other_form_is_refused() {
        for url in [
            "git+--upload-pack=x",
            "git+ext::x",
            "git+ssh://host/a",
            "git@host:a",
            "ftp://host/a",
        ] {
            assert!(Location::of(url).is_err(), "{url}");
        }
    }

    #[test]
    fn credentials_end_at_the_last_at_sign_of_the_host() {
        assert_eq!(
            split_credentials("http://u:p@q@host/a@b"),
            ("http://host/a@b".to_owned(), Some("u:p@q"))
        );
        assert_eq!(split_credentials("http://host/a@b").1, None);
    }
}
