//! `--vars-store`: generates what is declared and missing, and never loses what the file holds.

use std::path::Path;
use std::time::SystemTime;

use rand::RngExt;
use rayon::prelude::*;
use rsa::PrivateKey;

use super::certificate::{self, Authority, CertificateRequest};
use super::generation_spec::{GenerationSpec, cannot_generate};
use super::keys;
use crate::base::limits;
use crate::base::progress::{Progress, ProgressCounter};
use crate::base::replace::LockedFile;
use crate::bosh::interpolate::{self, Declaration, Filled, Variables};
use crate::diagnostic::{Diagnostic, Error, Rule, Severity};
use crate::yaml::{self, Map, Node};

const NEW_STORE_MODE: u32 = 0o600;

/// Fills the document, adding to the store at `path` whatever had to be generated.
pub fn fill_from_store(
    document: &Node,
    variables: &mut Variables,
    path: &Path,
    progress: Progress<'_>,
) -> Result<Filled, Error> {
    // A dry run finds out which keys are needed, so they can be made in parallel before locking.
    let mut specs = Vec::new();
    let mut dry_run_variables = variables.clone();
    let dry_run = interpolate::fill(
        document,
        &mut dry_run_variables,
        &mut |declaration, variables| {
            let spec = GenerationSpec::of(declaration)?;
            if let GenerationSpec::Certificate(request) = &spec {
                signer_value(declaration, request, variables)?;
            }
            let placeholder = placeholder(&spec);
            specs.push(spec);
            Ok(Some(placeholder))
        },
    );
    if specs.is_empty() {
        *variables = dry_run_variables;
        return dry_run;
    }
    check_size(specs.iter().map(password_length).sum(), path)?;
    let mut pool = KeyPool::for_specs(&specs, progress);
    let store = LockedFile::open(path).map_err(|cause| Error::writing(path, &cause))?;

    // Another run may have added values while the keys were made.
    variables.stored = read_without_loss(path)?;
    let before = variables.stored.len();
    let filled = interpolate::fill(document, variables, &mut |declaration, variables| {
        generate(declaration, variables, &mut pool).map(Some)
    });
    if variables.stored.len() > before {
        let text = yaml::to_string(&variables.stored.clone().into());
        check_size(text.len(), path)?;
        store
            .replace(text.as_bytes(), NEW_STORE_MODE)
            .map_err(|cause| Error::writing(path, &cause))?;
    }
    filled
}

fn password_length(spec: &GenerationSpec) -> usize {
    match spec {
        GenerationSpec::Password(length) => *length,
        _ => 0,
    }
}

/// Refuses to write a store that jobsmith could not read again.
fn check_size(bytes: usize, path: &Path) -> Result<(), Diagnostic> {
    if bytes as u64 <= limits::FILE_BYTES {
        return Ok(());
    }
    let message = format!(
        "the store {} is left as it is, since it would grow past the limit of {} MiB",
        path.display(),
        limits::FILE_BYTES >> 20
    );
    Err(Diagnostic::without_span(Rule::LimitExceeded, message))
}

fn read_without_loss(path: &Path) -> Result<Map, Error> {
    let mut dropped = Vec::new();
    let values = interpolate::read_store(path, &mut dropped)?;
    if dropped.is_empty() {
        return Ok(values);
    }
    let refusals = dropped.into_iter().map(|finding| {
        finding
            .with_severity(Severity::Error)
            .with_help("mend the store: rewriting it would lose this")
    });
    Err(Error::invalid(refusals.collect()))
}

/// An empty value with the right sub-keys, for the dry run.
fn placeholder(spec: &GenerationSpec) -> Node {
    let keys: &[&str] = match spec {
        GenerationSpec::Password(_) => return "".into(),
        GenerationSpec::Rsa => &["private_key", "public_key"],
        GenerationSpec::Ssh => &["private_key", "public_key", "public_key_fingerprint"],
        GenerationSpec::Certificate(_) => &["ca", "certificate", "private_key"],
    };
    Node::map(keys.iter().map(|&key| (key, "".into())))
}

/// Keys made ahead of their use, each with its size in bits.
struct KeyPool(Vec<(usize, PrivateKey)>);

impl KeyPool {
    fn for_specs(specs: &[GenerationSpec], progress: Progress<'_>) -> Self {
        let sizes: Vec<usize> = specs.iter().filter_map(GenerationSpec::key_bits).collect();
        let meter = ProgressCounter::new(progress, "generating keys", sizes.len());
        let keys = sizes.into_par_iter().with_max_len(1).map(|bits| {
            let key = keys::generate(&mut rand::rng(), bits);
            meter.advance(1);
            (bits, key)
        });
        Self(keys.collect())
    }

    fn take(&mut self, spec: &GenerationSpec) -> PrivateKey {
        let bits = spec.key_bits().unwrap_or_default();
        match self.0.iter().position(|(size, _)| *size == bits) {
            Some(index) => self.0.swap_remove(index).1,
            None => keys::generate(&mut rand::rng(), bits),
        }
    }
}

fn password(length: usize) -> String {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    let mut rng = rand::rng();
    (0..length)
        .map(|_| char::from(ALPHABET[rng.random_range(0..ALPHABET.len())]))
        .collect()
}

fn generate(
    declaration: &Declaration,
    variables: &Variables,
    pool: &mut KeyPool,
) -> Result<Node, Diagnostic> {
    let spec = GenerationSpec::of(declaration)?;
    let value = match &spec {
        GenerationSpec::Password(length) => Ok(password(*length).into()),
        GenerationSpec::Rsa => keys::rsa_value(&pool.take(&spec)),
        GenerationSpec::Ssh => keys::ssh_value(&pool.take(&spec)),
        GenerationSpec::Certificate(request) => {
            let signer = signer_value(declaration, request, variables)?
                .map(Authority::from_value)
                .transpose();
            let signer = signer.map_err(|problem| bad_signer(declaration, request, problem))?;
            let (key, serial) = (pool.take(&spec), rand::random());
            certificate::issue(request, &key, signer.as_ref(), serial, SystemTime::now())
        }
    };
    value.map_err(|cause| cannot_generate(declaration, &declaration.options, &cause.to_string()))
}

fn signer_value<'a>(
    declaration: &Declaration,
    request: &CertificateRequest,
    variables: &'a Variables,
) -> Result<Option<&'a Node>, Diagnostic> {
    let Some(name) = &request.ca else {
        return Ok(None);
    };
    match variables.get(name) {
        Some(value) => Ok(Some(value)),
        None => Err(bad_signer(declaration, request, "has no value yet")
            .with_help("declare a CA before the certificates that it signs")),
    }
}

fn bad_signer(
    declaration: &Declaration,
    request: &CertificateRequest,
    problem: &str,
) -> Diagnostic {
    let options = &declaration.options;
    let at = options.get("ca").unwrap_or(options);
    let ca = request.ca.as_deref().unwrap_or_default();
    cannot_generate(declaration, at, &format!("its CA `{ca}` {problem}"))
}
