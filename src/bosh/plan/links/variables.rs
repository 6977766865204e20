//! The links from which a certificate takes its names.

use super::Provider;
use super::host::{Host, Viewpoint};
use super::search::{Miss, Search};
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
    /// The length of the DNS name that the certificate gets, if that can be told.
    pub name_length: Option<usize>,
}

pub fn resolve(home: &Host<'_>, findings: &mut Vec<Diagnostic>) -> Vec<VariableLink> {
    let mut links = Vec::new();
    if home.world.deployment.target == Target::CreateEnv {
        return links;
    }
    for declaration in home.world.deployment.root.items_of("variables") {
        let Some(variable) = Name::at(declaration, "name") else {
            continue;
        };
        for (key, entry) in declaration.entries_of("consumes") {
            if !entry.unknowns().is_empty() {
                continue;
            }
            let search = Search {
                consumer: format!("{} of variable `{variable}`", key_name::phrase(key)),
                kind: entry
                    .get("link_type")
                    .and_then(Node::as_str)
                    .unwrap_or("address"),
                alias: Name::at(entry, "from").or_else(|| Name::of(key)),
                span: &key.span,
            };
            match search.at_home(home) {
                Ok(provider) => links.push(VariableLink {
                    variable: variable.clone(),
                    key: key.clone(),
                    provider: provider.job,
                    name_length: name_length(home, provider, entry),
                }),
                Err(Miss::NoProvider(why) | Miss::Fault(why)) => findings.push(why),
                Err(Miss::Unseen(_)) => {}
            }
        }
    }
    links
}

fn name_length(home: &Host<'_>, provider: &Provider, entry: &Node) -> Option<usize> {
    let view = Viewpoint {
        network: home.groups[provider.group].group.addressable_network(),
        form: AddressForm::Dns,
        typing: Typing::Psych,
    };
    let content = home.content(provider, view);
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
