//! Releases and stemcells that create-env would not download.

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::Node;

#[derive(Default)]
pub struct DownloadUrls;

impl InputRule for DownloadUrls {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if setting.accepted_keys().contains(&"url") {
            findings.extend(fault(setting));
        }
    }
}

/// A URL may hold credentials, so no message quotes it.
fn fault(setting: &SettingVisit<'_>) -> Option<Diagnostic> {
    let url = setting.node.get_non_null("url")?;
    let text = url.text().unwrap_or_default();
    if text.starts_with("((") || text.starts_with("file://") {
        return None;
    }
    let what = &setting.what;
    if !text.starts_with("http://") && !text.starts_with("https://") {
        let message = format!("the `url` of {what} must start with file://, http:// or https://");
        return Some(
            url.finding(Rule::InvalidValue, message)
                .with_help("put `file://` before a path"),
        );
    }
    let digest = setting.node.get_non_null("sha1").and_then(Node::text);
    if digest.is_some_and(|digest| !digest.trim().is_empty()) {
        return None;
    }
    let message = format!("{what} is downloaded, and so needs `sha1`");
    Some(
        url.finding(Rule::MissingKey, message)
            .with_help("add its digest"),
    )
}
