//! Which Director's credentials are a deployment's, in names like `/DIRECTOR/DEPLOYMENT/NAME`.

use std::collections::{BTreeMap, BTreeSet};

use super::read::Export;
use crate::diagnostic::{Error, wording};

/// The Directors that have credentials for the deployment, keyed by their names in lower case.
pub fn with_deployment<'a>(
    exports: impl IntoIterator<Item = &'a Export>,
    deployment: &str,
) -> BTreeMap<String, &'a str> {
    let deployment = deployment.to_lowercase();
    let mut directors = BTreeMap::new();
    for credential in exports.into_iter().flat_map(|export| &export.credentials) {
        let mut folders = credential.name.splitn(4, '/').skip(1);
        if let Some(director) = folders.next()
            && let Some(folder) = folders.next()
            && folders.next().is_some()
            && folder.to_lowercase() == deployment
        {
            directors.entry(director.to_lowercase()).or_insert(director);
        }
    }
    directors
}

/// The one Director that has the deployment, if any has.
pub fn only<'a>(exports: &'a [Export], deployment: &str) -> Result<Option<&'a str>, Error> {
    let directors = with_deployment(exports, deployment);
    if directors.len() > 1 {
        return Err(Error::usage(format!(
            "several Directors have credentials for this deployment: {}; name one with \
             --director, or with `director` in jobsmith.yml",
            wording::names(directors.values())
        )));
    }
    Ok(directors.into_values().next())
}

/// Staging and production may both have a `/shared/ca`, and neither may get the other's. Moves this
/// Director's exports to the end, where they win, and drops ambiguous names from other Directors'.
pub fn isolate(exports: &mut [Export], director: &str, deployment: Option<&str>) {
    let own = format!("/{}/", director.to_lowercase());
    exports.sort_by_cached_key(|export| has_folder(export, &own));
    for export in exports {
        if let Some(deployment) = deployment
            && !has_folder(export, &own)
        {
            keep_only_directors_folders(export, deployment);
        }
    }
}

fn has_folder(export: &Export, folder: &str) -> bool {
    let mut credentials = export.credentials.iter();
    credentials.any(|credential| credential.name.to_lowercase().starts_with(folder))
}

/// If the export has this deployment under other Directors, it was made there. Keeps only the names
/// that start with one of those Directors, since any other name could be mistaken for ours.
fn keep_only_directors_folders(export: &mut Export, deployment: &str) {
    let others: BTreeSet<String> = with_deployment([&*export], deployment)
        .into_keys()
        .collect();
    if others.is_empty() {
        return;
    }
    export.credentials.retain(|credential| {
        let first = credential.name.split('/').nth(1).unwrap_or_default();
        others.contains(&first.to_lowercase())
    });
}
