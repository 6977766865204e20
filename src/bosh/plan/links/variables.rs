//! The links from which a certificate variable takes its DNS names.

use super::Provider;
use super::deployment::{LinkDeployment, LinkView};
use super::search::{LinkError, ProviderSearch};
use crate::bosh::Target;
use crate::bosh::manifest::Name;
use crate::bosh::plan::dns::AddressForm;
use crate::bosh::release::Typing;
use crate::diagnostic::{Diagnostic, JobId};
use crate::yaml::{Node, key_name};

pub struct VariableLink {
    pub variable: Name,
    /// `common_name` or `alternative_name`.
    pub key: Node,
    pub provider: Option<JobId>,
    /// The length of the DNS name that the certificate gets, if that is known.
    pub name_length: Option<usize>,
}

pub fn resolve(own: &LinkDeployment<'_>, findings: &mut Vec<Diagnostic>) -> Vec<VariableLink> {
    let mut links = Vec::new();
    if own.input.deployment.target == Target::CreateEnv {
        return links;
    }
    for declaration in own.input.deployment.root.items_of("variables") {
        let Some(variable) = Name::at(declaration, "name") else {
            continue;
        };
        for (key, entry) in declaration.entries_of("consumes") {
            if !entry.unknowns().is_empty() {
                continue;
            }
            let search = ProviderSearch {
                consumer: format!("{} of variable `{variable}`", key_name::phrase(key)),
                kind: entry
                    .get("link_type")
                    .and_then(Node::as_str)
                    .unwrap_or("address"),
                alias: Name::at(entry, "from").or_else(|| Name::of(key)),
                span: &key.span,
            };
            match search.in_own_deployment(own) {
                Ok(provider) => links.push(VariableLink {
                    variable: variable.clone(),
                    key: key.clone(),
                    provider: provider.id.job,
                    name_length: name_length(own, provider, entry),
                }),
                Err(LinkError::NoProvider(why) | LinkError::Invalid(why)) => findings.push(why),
                Err(LinkError::Undetermined(_)) => {}
            }
        }
    }
    links
}

fn name_length(own: &LinkDeployment<'_>, provider: &Provider, entry: &Node) -> Option<usize> {
    let view = LinkView {
        network: own.groups[provider.id.group].group.addressable_network(),
        form: AddressForm::Dns,
        typing: Typing::Psych,
    };
    let content = own.content(provider, view);
    let query = content.get("query")?;
    if !query.items_of("unresolved").is_empty() {
        return None;
    }
    let wildcard = entry
        .get("properties")
        .and_then(|properties| properties.get("wildcard"));
    let head = if wildcard.and_then(Node::as_bool) == Some(true) {
        "*."
    } else {
        "q-s0."
    };
    Some(head.len() + query.get("suffix")?.as_str()?.len())
}
