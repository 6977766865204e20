//! Secrets and ConfigMaps, as `kubectl apply` takes them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::json;

use crate::diagnostic::Error;
use crate::yaml::{self, Node};

/// The API server's limits on the values of one object, on a namespace and on a name.
const MAX_BYTES: usize = 1 << 20;
const MAX_NAMESPACE: usize = 63;
const MAX_NAME: usize = 253;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Secret,
    ConfigMap,
}

/// Each object's values, by its kind and its `NAMESPACE/NAME`.
#[derive(Default)]
pub struct Objects(IndexMap<(Kind, String), BTreeMap<String, String>>);

impl Objects {
    /// Two consumers may share an object. One with no values is left out.
    pub fn add(&mut self, kind: Kind, name: &str, values: Vec<(String, String)>) {
        if !values.is_empty() {
            let object = self.0.entry((kind, name.to_owned())).or_default();
            object.extend(values);
        }
    }

    pub fn to_yaml(&self) -> Result<String, Error> {
        let mut documents = Vec::new();
        for ((kind, full_name), values) in &self.0 {
            if values.values().map(String::len).sum::<usize>() > MAX_BYTES {
                let message = format!("{full_name} would be over 1 MiB, which Kubernetes refuses");
                return Err(Error::usage(message));
            }
            let (namespace, name) = full_name.split_once('/').unwrap_or_default();
            let mut object = match kind {
                Kind::Secret => json!({"kind": "Secret", "type": "Opaque", "stringData": values}),
                Kind::ConfigMap => json!({"kind": "ConfigMap", "data": values}),
            };
            object["apiVersion"] = "v1".into();
            object["metadata"] = json!({"namespace": namespace, "name": name});
            documents.push(yaml::to_string(&Node::from_json(&object)));
        }
        Ok(documents.join("---\n"))
    }
}

/// What was typed is not quoted, since `--secret=…` invites a password.
pub fn check_name(full_name: &str) -> Result<(), Error> {
    let label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    let form = yaml::pattern(&format!(r"^{label}/{label}(\.{label})*$"));
    let (namespace, name) = full_name.split_once('/').unwrap_or_default();
    if form.is_match(full_name) && namespace.len() <= MAX_NAMESPACE && name.len() <= MAX_NAME {
        return Ok(());
    }
    Err(Error::usage(format!(
        "--secret takes NAMESPACE/NAME, of at most {MAX_NAMESPACE} and {MAX_NAME} lower-case \
         letters, digits and inner hyphens; NAME may have dots too"
    )))
}
