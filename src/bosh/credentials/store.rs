//! `--vars-store`: generates what is declared and missing, and never loses what the file holds.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;

use rand::RngExt;
use rayon::prelude::*;
use rsa::PrivateKey;

use super::certificate::{self, Authority, Request};
use super::keys;
use super::recipe::{Recipe, cannot_generate};
use crate::base::progress::{Meter, Progress};
use crate::base::scratch::Scratch;
use crate::bosh::interpolate::{self, Declaration, Filled, Variables};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::yaml::{self, Node};

/// Fills the document, adding to the store at `path` whatever had to be generated.
pub fn fill_from_store(
    document: &Node,
    variables: &mut Variables,
    path: &Path,
    progress: Progress<'_>,
) -> Result<Filled, Error> {
    // A rehearsal finds out which keys are needed, so that they can be made in parallel and without the lock.
    let mut recipes = Vec::new();
    let rehearsal = interpolate::fill(
        document,
        &mut variables.clone(),
        &mut |declaration, variables| {
            let recipe = Recipe::of(declaration)?;
            if let Recipe::Certificate(request) = &recipe {
                signer_value(declaration, request, variables)?;
            }
            let placeholder = placeholder(&recipe);
            recipes.push(recipe);
            Ok(Some(placeholder))
        },
    );
    if recipes.is_empty() {
        return rehearsal;
    }
    let mut pool = generate_keys(&recipes, progress);

    let failed = |cause: std::io::Error| Error::writing(path, &cause);
    // Through a symlink, the file to replace is its target.
    let target = fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder).map_err(failed)?;
    let scratch = Scratch::new(folder).map_err(failed)?;

    // Another run may have added values while the keys were made.
    let mut dropped = Vec::new();
    variables.stored = interpolate::read_store(path, &mut dropped)?;
    if !dropped.is_empty() {
        let refuse = |finding: Diagnostic| {
            finding
                .with_severity(Severity::Error)
                .with_help("mend the store: rewriting it would lose this")
        };
        return Err(Error::invalid(dropped.into_iter().map(refuse).collect()));
    }
    let before = variables.stored.len();
    let filled = interpolate::fill(document, variables, &mut |declaration, variables| {
        generate(declaration, variables, &mut pool).map(Some)
    });
    if variables.stored.len() > before {
        let mode = fs::metadata(&target).map_or(0o600, |old| old.permissions().mode());
        scratch
            .replace_file(
                &target,
                yaml::to_string(&variables.stored.clone().into()).as_bytes(),
                mode,
            )
            .map_err(failed)?;
    }
    filled
}

/// A value with the right sub-keys.
fn placeholder(recipe: &Recipe) -> Node {
    let keys: &[&str] = match recipe {
        Recipe::Password(_) => return "".into(),
        Recipe::Rsa => &["private_key", "public_key"],
        Recipe::Ssh => &["private_key", "public_key", "public_key_fingerprint"],
        Recipe::Certificate(_) => &["ca", "certificate", "private_key"],
    };
    Node::map(keys.iter().map(|&key| (key, "".into())))
}

fn generate_keys(recipes: &[Recipe], progress: Progress<'_>) -> Vec<(usize, PrivateKey)> {
    let sizes: Vec<usize> = recipes.iter().filter_map(Recipe::key_bits).collect();
    let meter = Meter::new(progress, "generating keys", sizes.len());
    let generate = |bits: usize| (bits, keys::generate(&mut rand::rng(), bits));
    sizes
        .into_par_iter()
        .with_max_len(1)
        .map(generate)
        .inspect(|_| meter.advance(1))
        .collect()
}

fn generate(
    declaration: &Declaration,
    variables: &Variables,
    pool: &mut Vec<(usize, PrivateKey)>,
) -> Result<Node, Diagnostic> {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    let recipe = Recipe::of(declaration)?;
    let mut key = || {
        let bits = recipe.key_bits().unwrap_or_default();
        let ready = pool.iter().position(|&(size, _)| size == bits);
        ready.map_or_else(
            || keys::generate(&mut rand::rng(), bits),
            |index| pool.swap_remove(index).1,
        )
    };
    let value = match &recipe {
        Recipe::Password(length) => {
            let mut rng = rand::rng();
            Ok((0..*length)
                .map(|_| char::from(ALPHABET[rng.random_range(0..ALPHABET.len())]))
                .collect::<String>()
                .into())
        }
        Recipe::Rsa => keys::rsa_value(&key()),
        Recipe::Ssh => keys::ssh_value(&key()),
        Recipe::Certificate(request) => {
            let signer = signer_value(declaration, request, variables)?
                .map(Authority::from_value)
                .transpose();
            let signer = signer.map_err(|fault| bad_signer(declaration, request, fault))?;
            certificate::issue(
                request,
                &key(),
                signer.as_ref(),
                rand::random(),
                SystemTime::now(),
            )
        }
    };
    value.map_err(|cause| cannot_generate(declaration, &declaration.options, &cause.to_string()))
}

fn signer_value<'a>(
    declaration: &Declaration,
    request: &Request,
    variables: &'a Variables,
) -> Result<Option<&'a Node>, Diagnostic> {
    let absent = || {
        bad_signer(declaration, request, "has no value yet")
            .with_help("declare a CA before the certificates that it signs")
    };
    request
        .ca
        .as_ref()
        .map(|name| variables.get(name).ok_or_else(absent))
        .transpose()
}

fn bad_signer(declaration: &Declaration, request: &Request, fault: &str) -> Diagnostic {
    let at = declaration
        .options
        .get("ca")
        .unwrap_or(&declaration.options);
    cannot_generate(
        declaration,
        at,
        &format!(
            "its CA `{}` {fault}",
            request.ca.as_deref().unwrap_or_default()
        ),
    )
}
