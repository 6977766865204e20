//! Declared and given variables, and the certificates in them.

pub mod ca_order;
pub mod expired;
pub mod generated_too_late;
pub mod invalid_declaration;
pub mod invalid_signer;
pub mod key_mismatch;
pub mod misread_brackets;
pub mod misspelt;
mod placeholders;
pub mod stored_certificate;
pub mod undeclared_ca;
pub mod unknown_part;
pub mod unused;

use crate::bosh::interpolate::Declaration;
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Topic};
use crate::rules::Subject;
use crate::yaml::Node;

/// The entries of `variables` in all the documents, in order.
fn declarations<'a>(subject: &Subject<'a>) -> Vec<&'a Declaration> {
    let documents = subject.documents.iter();
    documents.flat_map(|filled| &filled.declarations).collect()
}

/// The entries of `variables` as YAML nodes, with the references in them filled in.
fn entries<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Node> {
    subject
        .plan_input
        .deployment
        .files()
        .flat_map(|file| file.items_of("variables"))
}

/// The variable that signs a declared certificate, unless its name holds a variable.
fn ca_name(declaration: &Declaration) -> Option<Name> {
    let ca = Name::at(&declaration.options, "ca")?;
    if ca.as_str().contains("((") {
        return None;
    }
    Some(ca)
}

/// A tree that may hold certificates and keys: a variable's value, or the manifest.
struct CredentialTree<'a> {
    variable: Option<&'a str>,
    root: &'a Node,
}

impl<'a> CredentialTree<'a> {
    /// The variables that are used, and then the manifest.
    fn all(subject: &Subject<'a>) -> Vec<Self> {
        let mut trees = Vec::new();
        for (name, _, root) in subject.variables.iter() {
            if subject.documents.iter().any(|file| file.has_value(name)) {
                trees.push(Self {
                    variable: Some(name),
                    root,
                });
            }
        }
        trees.push(Self {
            variable: None,
            root: &subject.plan_input.deployment.root,
        });
        trees
    }

    /// For messages: "a certificate" gives "a certificate of `tls`".
    fn describe(&self, thing: &str) -> String {
        match self.variable {
            Some(name) => format!("{thing} of `{name}`"),
            None => thing.to_owned(),
        }
    }

    fn with_topic(&self, finding: Diagnostic) -> Diagnostic {
        match self.variable {
            Some(name) => finding.about(Topic::Variable(name.to_owned())),
            None => finding,
        }
    }
}

fn holds_certificate(node: &Node) -> bool {
    node.as_str()
        .is_some_and(|text| text.contains("BEGIN CERTIFICATE"))
}
