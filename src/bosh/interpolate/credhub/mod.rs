//! `--credhub-export`: the credentials that the Director would fetch for one deployment.

mod directors;
mod parts;
pub mod read;

use std::collections::HashMap;

use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Error, Rule, wording};
use read::{Credential, Export};

pub use parts::{PARTS, has_missing_part, with_unknown_parts};

pub struct CredHub {
    /// By name in lower case.
    credentials: HashMap<String, Credential>,
    /// `/DIRECTOR/DEPLOYMENT/`, if both are known.
    folder: Option<String>,
    /// Set if the exports have nothing under `folder`, and says why.
    pub no_credentials_note: Option<Diagnostic>,
}

/// Whose credentials are wanted, as far as that is known.
#[derive(Clone, Copy)]
pub struct CredentialOwner<'a> {
    pub director: Option<&'a str>,
    pub deployment: Option<&'a str>,
}

impl CredHub {
    /// If two exports have the same name, this Director's export wins, or else the later one.
    pub fn new(mut exports: Vec<Export>, owner: CredentialOwner<'_>) -> Result<Self, Error> {
        let director = match (owner.director, owner.deployment) {
            (Some(name), _) => Some(name.trim_matches('/').to_owned()),
            (None, Some(deployment)) => directors::only(&exports, deployment)?.map(str::to_owned),
            (None, None) => None,
        };
        let mut folder = None;
        if let Some(director) = director {
            directors::isolate(&mut exports, &director, owner.deployment);
            folder = owner
                .deployment
                .map(|name| format!("/{director}/{name}/").to_lowercase());
        }
        let mut no_credentials_note = Some(no_credentials_for(owner, &exports));
        let mut credentials = HashMap::new();
        for credential in exports.into_iter().flat_map(|export| export.credentials) {
            let name = credential.name.to_lowercase();
            if folder.as_ref().is_some_and(|own| name.starts_with(own)) {
                no_credentials_note = None;
            }
            credentials.insert(name, credential);
        }
        parts::rebuild(&mut credentials);
        Ok(Self {
            credentials,
            folder,
            no_credentials_note,
        })
    }

    pub fn get(&self, name: &str) -> Option<&Credential> {
        let mut name = name.to_lowercase();
        if !name.starts_with('/') {
            name.insert_str(0, self.folder.as_ref()?);
        }
        self.credentials.get(&name)
    }
}

/// The deployment is not named, since its name may be a variable's value.
fn no_credentials_for(owner: CredentialOwner<'_>, exports: &[Export]) -> Diagnostic {
    let start = exports.last().map(|export| export.span.clone());
    let start = start.unwrap_or_default();
    let Some(deployment) = owner.deployment else {
        let help = "relative names are looked up under the manifest's `name`: give it a value";
        return note(&start, "this deployment, whose name is unknown").with_help(help);
    };
    let others = directors::with_deployment(exports, deployment);
    match owner.director {
        Some(director) if !others.is_empty() => {
            let help = format!(
                "they have it on {}; if that is its Director, say so with --director, or with \
                 `director` in jobsmith.yml",
                wording::names(others.values())
            );
            note(&start, &format!("this deployment on `{director}`")).with_help(help)
        }
        _ => note(&start, "this deployment")
            .with_help("no name starts with /DIRECTOR/DEPLOYMENT/ for the manifest's `name`"),
    }
}

/// The note adds nothing to the count of unchecked things, since each missing variable is counted.
fn note(span: &Span, whom: &str) -> Diagnostic {
    let message = format!("the CredHub exports have nothing for {whom}");
    Diagnostic::new(Rule::NotChecked, span, message).with_unchecked_count(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    /// Each credential's value is `label`.
    fn export(label: &str, names: &[&str]) -> Export {
        let mut text = "credentials:\n".to_owned();
        for name in names {
            text += &format!("- {{name: {name}, type: value, value: {label}}}\n");
        }
        Export::of(&parse(&text)).unwrap()
    }

    fn shop(director: Option<&str>, exports: Vec<Export>) -> Result<CredHub, Error> {
        let deployment = Some("Shop");
        CredHub::new(
            exports,
            CredentialOwner {
                director,
                deployment,
            },
        )
    }

    fn label<'a>(credhub: &'a CredHub, name: &str) -> Option<&'a str> {
        credhub.get(name)?.value.as_str()
    }

    #[test]
    fn names_are_the_directors_in_any_letter_case() {
        let names = ["/Lab/shop/db/PW", "/lab/shopping/a", "/other/shop", "/top"];
        let credhub = shop(None, vec![export("x", &names)]).unwrap();
        for name in ["DB/pw", "/TOP", "/lab/shopping/a"] {
            assert_eq!(label(&credhub, name), Some("x"), "{name}");
        }
        for name in ["pw", "a", "top"] {
            assert_eq!(label(&credhub, name), None, "{name}");
        }
        assert!(credhub.no_credentials_note.is_none());
    }

    #[test]
    fn no_director_gets_what_was_exported_from_another() {
        let production = export("production", &["/prod/shop/a", "/ca"]);
        let staging = export("staging", &["/lab/shop/a", "/lab/shop/b", "/ca", "/key"]);
        let shared = export("shared", &["/dns", "/ca"]);
        let credhub = shop(Some("prod"), vec![production, staging, shared]).unwrap();
        assert_eq!(label(&credhub, "a"), Some("production"));
        assert_eq!(label(&credhub, "/ca"), Some("production"));
        assert_eq!(label(&credhub, "b"), None);
        assert_eq!(label(&credhub, "/key"), None);
        assert_eq!(label(&credhub, "/lab/shop/b"), Some("staging"));
        assert_eq!(label(&credhub, "/dns"), Some("shared"));
    }
}
