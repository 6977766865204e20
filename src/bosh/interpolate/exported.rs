//! Adds a deployment's CredHub exports to its variables.

use std::sync::Arc;

use super::credhub::read::Export;
use super::credhub::{CredHub, CredentialOwner};
use super::{Filled, Variables, fill};
use crate::diagnostic::{Diagnostic, Error};
use crate::inputs::VariableLayers;
use crate::yaml::{Documents, Node};

impl Variables {
    /// Call this after [`load`](Self::load), since the deployment's name may come from a variable.
    pub fn add_exports(
        &mut self,
        layers: &VariableLayers,
        manifest: &Node,
        documents: &Documents,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Error> {
        if layers.exports.is_empty() {
            return Ok(());
        }
        let mut exports = Vec::new();
        for path in &layers.exports {
            exports.push(Export::load(path, documents, warnings)?);
        }
        let deployment = self.deployment_name(manifest);
        let owner = CredentialOwner {
            director: layers.director.as_deref(),
            deployment: deployment.as_deref(),
        };
        self.credhub = Some(Arc::new(CredHub::new(exports, owner)?));
        Ok(())
    }

    /// A note that the exports have nothing for the deployment. None if absolute names were found
    /// in them and no relative name is missing.
    pub fn note_on_exports(&self, documents: &[Filled]) -> Option<Diagnostic> {
        let mut missing = documents.iter().flat_map(|filled| filled.missing.keys());
        if !self.fetched.is_empty() && missing.all(|name| name.starts_with('/')) {
            return None;
        }
        self.credhub.as_ref()?.no_credentials_note.clone()
    }

    /// An error in the name is dropped here, and reported when the whole manifest is filled in.
    fn deployment_name(&mut self, manifest: &Node) -> Option<String> {
        let filled = fill(manifest.get("name")?, self, &mut |_, _| Ok(None)).ok()?;
        if filled.document.is_unknown() {
            return None;
        }
        Some(filled.document.text()?.into_owned())
    }
}
