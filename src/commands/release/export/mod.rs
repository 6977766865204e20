//! `jobsmith release export`: the built-in jobs as a release that a Director can render.

mod jobs;
mod schema;

use std::path::Path;

use crate::bosh::release;
use crate::diagnostic::Error;
use crate::output::generated::{FileTexts, GeneratedFolder};
use crate::yaml::{self, Node};

const DEFAULT_NAME: &str = "cloud-provider";
const FINAL_CONFIG: &str = "config/final.yml";

/// Writes the release into `folder`, and gives its name.
pub fn run(folder: &Path, name: Option<&str>) -> Result<String, Error> {
    let current_name = release::configured_name(folder)?;
    let name = name.or(current_name.as_deref()).unwrap_or(DEFAULT_NAME);
    check_name(name)?;

    let generated = GeneratedFolder::open(folder)?;
    let mut files = jobs::files();
    let mut config = config_files(name);
    // The user may edit the config files, such as to add a blobstore, so the user's files stay.
    // Only a change of name replaces final.yml.
    config.retain(|path, _| {
        let needs_name = path == FINAL_CONFIG && current_name.as_deref() != Some(name);
        needs_name || !generated.is_foreign(path)
    });
    files.extend(config);
    generated.replace(&files)?;
    Ok(name.to_owned())
}

/// The bosh CLI uses the name as a folder name, and the Director restricts its characters.
fn check_name(name: &str) -> Result<(), Error> {
    if release::is_safe_name(name) {
        return Ok(());
    }
    Err(Error::usage(
        "a release's name starts with a letter or a digit, and has only those and `-_+.`; \
         choose one with --name",
    ))
}

fn config_files(name: &str) -> FileTexts {
    let final_config = Node::map([("name", Node::from(name))]);
    FileTexts::from([
        (FINAL_CONFIG.to_owned(), yaml::to_string(&final_config)),
        ("config/blobs.yml".to_owned(), "{}\n".to_owned()),
    ])
}
