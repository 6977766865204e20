//! Matches each consumed link with its provider.

mod deployment;
pub mod entry;
mod providers;
mod search;
mod variables;

use std::collections::HashMap;

use indexmap::IndexMap;

pub use deployment::LinkDeployment;
use deployment::LinkView;
use providers::ProviderId;
pub use providers::{Provider, collect, declared_by, group_names};
use search::{LinkError, ProviderSearch};
pub use variables::VariableLink;

use super::dns::AddressForm;
use super::{Link, LinkResolution, PlannedGroup, PlannedJob, properties};
use crate::bosh::interpolate;
use crate::bosh::manifest::Name;
use crate::bosh::release::{ConsumedLink, Typing};
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::yaml::{Node, Value, psych};

/// One deployment's links.
pub struct ResolvedLinks {
    /// For each job of each group, in order.
    pub links: Vec<IndexMap<String, Link>>,
    pub variable_links: Vec<VariableLink>,
    pub findings: Vec<Diagnostic>,
}

/// Resolves the links that `own` consumes. `deployments` are all that are planned, including `own`.
pub fn resolve<'h>(own: &LinkDeployment<'h>, deployments: &[LinkDeployment<'h>]) -> ResolvedLinks {
    let mut resolver = Resolver {
        own,
        deployments,
        contents: HashMap::new(),
    };
    let mut findings = Vec::new();
    let mut links = Vec::new();
    for planned in own.groups.iter().flat_map(|group| &group.jobs) {
        links.push(resolver.links_of(planned, &mut findings));
    }
    let variable_links = variables::resolve(own, &mut findings);
    ResolvedLinks {
        links,
        variable_links,
        findings,
    }
}

/// What templates see of a link that cannot be resolved offline.
pub fn unknown_link(name: &str) -> Node {
    Value::Unknown(format!("the link {name}").into()).into()
}

struct Resolver<'a, 'h> {
    own: &'a LinkDeployment<'h>,
    deployments: &'a [LinkDeployment<'h>],
    /// Each link's content is built once, and shared by the consumers that have the same view of
    /// it.
    contents: HashMap<(ProviderId, LinkView), Node>,
}

/// One link of one job.
struct Consumer<'a> {
    link: &'a ConsumedLink,
    typing: Typing,
    /// Its entry under `consumes`.
    entry: Option<&'a Node>,
    search: ProviderSearch<'a>,
}

impl<'a> Consumer<'a> {
    fn new(planned: &'a PlannedJob, link: &'a ConsumedLink, typing: Typing) -> Self {
        let consumes = planned.entry.node.get("consumes");
        let (key, entry) = consumes
            .and_then(|consumes| consumes.entry(&link.name))
            .unzip();
        let span = key.map_or(planned.entry.name.span(), |key| &key.span);
        // An addon's error is the same in every group. Without the group's name it is reported
        // once.
        let job = match planned.addon {
            Some(_) => planned.entry.name.to_string(),
            None => planned.identity.to_string(),
        };
        let alias = entry.map(|entry| {
            Name::at(entry, "from").unwrap_or_else(|| Name::assumed(&link.name, span))
        });
        let consumer = format!("link `{}` of `{job}`", link.name);
        Self {
            link,
            typing,
            entry,
            search: ProviderSearch {
                consumer,
                kind: &link.kind,
                alias,
                span,
            },
        }
    }

    fn unknown(&self, resolution: LinkResolution) -> Link {
        Link {
            resolution,
            content: unknown_link(&self.link.name),
        }
    }

    fn switched_off(&self) -> Result<Link, Diagnostic> {
        if self.link.optional {
            return Ok(absent(LinkResolution::Blocked));
        }
        let message = format!(
            "{} is required, so it cannot be `nil`",
            self.search.consumer
        );
        let finding = Diagnostic::new(Rule::LinkMissing, self.search.span, message);
        Err(finding.with_related(&self.link.span, "declared here"))
    }

    fn after_error(&self, error: LinkError) -> Result<Link, Diagnostic> {
        // An entry under `consumes` makes even an optional link required.
        let may_be_absent = self.link.optional && self.entry.is_none();
        match error {
            LinkError::NoProvider(_) if may_be_absent => Ok(absent(LinkResolution::Absent)),
            LinkError::NoProvider(why) => Err(why.with_related(&self.link.span, "declared here")),
            LinkError::Undetermined(_) if may_be_absent => {
                Ok(absent(LinkResolution::PresumedAbsent))
            }
            LinkError::Undetermined(why) => {
                let why = why.about(Topic::Link(self.link.name.clone()));
                Ok(self.unknown(LinkResolution::Unavailable(why)))
            }
            LinkError::Invalid(why) => Err(why),
        }
    }

    /// The position of the provider's network that the consumer asks for.
    fn network(&self, group: &PlannedGroup, provider: &Provider) -> Result<usize, LinkError> {
        let Some(name) = self.entry.and_then(|entry| Name::at(entry, "network")) else {
            return Ok(group.group.addressable_network());
        };
        let networks = &group.group.networks;
        if let Some(position) = networks.iter().position(|entry| entry.name == name) {
            return Ok(position);
        }
        if !group.unknowns.is_empty() {
            return Ok(0);
        }
        let message = format!(
            "{} asks for network `{name}`, which `{}` is not on",
            self.search.consumer, provider.label
        );
        let known = wording::names(networks.iter().map(|entry| &entry.name));
        let finding = name.finding(Rule::LinkInvalid, message);
        Err(LinkError::Invalid(
            finding.with_help(format!("it is on {known}")),
        ))
    }

    /// The entry's `ip_addresses` decides, or else the `features` of the provider's deployment.
    fn address_form(&self, deployment: &LinkDeployment<'_>) -> AddressForm {
        let wants_ips = self.entry.and_then(|entry| entry.get("ip_addresses"));
        match wants_ips.and_then(Node::as_bool) {
            Some(true) => AddressForm::Ip,
            Some(false) => AddressForm::Dns,
            None => AddressForm::of(deployment.input.deployment.features),
        }
    }
}

fn absent(resolution: LinkResolution) -> Link {
    Link {
        resolution,
        content: Node::default(),
    }
}

impl Resolver<'_, '_> {
    fn links_of(
        &mut self,
        planned: &PlannedJob,
        findings: &mut Vec<Diagnostic>,
    ) -> IndexMap<String, Link> {
        let mut links = IndexMap::new();
        let Some(job) = planned.job() else {
            return links;
        };
        for consumed in &job.consumes {
            let consumer = Consumer::new(planned, consumed, job.typing());
            let link = match self.link(planned, &consumer) {
                Ok(link) => link,
                Err(fault) => {
                    let fault = fault.about(Topic::Link(consumed.name.clone()));
                    findings.push(fault.in_job(&planned.identity));
                    consumer.unknown(LinkResolution::Failed)
                }
            };
            links.insert(consumed.name.clone(), link);
        }
        links
    }

    fn link(&mut self, planned: &PlannedJob, consumer: &Consumer<'_>) -> Result<Link, Diagnostic> {
        if let Some(entry) = consumer.entry
            && entry::is_manual(entry)
        {
            return Ok(self.manual(entry, consumer.typing));
        }
        let settings = match planned.entry.node.get("consumes") {
            Some(consumes) if consumes.is_unknown() => Some(consumes),
            _ => consumer.entry,
        };
        if let Some(why) = settings.and_then(|node| interpolate::missing_variables_in(node).pop()) {
            return Ok(consumer.unknown(LinkResolution::Unavailable(why)));
        }
        if let Some(entry) = consumer.entry {
            if entry.as_str() == Some("nil") {
                return consumer.switched_off();
            }
            // The structure rule reports an entry of the wrong type.
            if entry.as_map().is_none() {
                return Ok(consumer.unknown(LinkResolution::Failed));
            }
        }
        self.provided(consumer)
            .or_else(|error| consumer.after_error(error))
    }

    fn manual(&self, entry: &Node, typing: Typing) -> Link {
        let mut entry = match &self.own.input.stand_ins {
            Some(stand_ins) => stand_ins.replace("", entry),
            None => entry.clone(),
        };
        if let Some(map) = entry.as_map_mut() {
            // Without `instances`, the Director fails as soon as a template asks for the link.
            map.entry("instances".into()).or_default();
        }
        Link {
            resolution: LinkResolution::Manual,
            content: psych::stored_as_json(&properties::retyped(&entry, typing)),
        }
    }

    fn provided(&mut self, consumer: &Consumer<'_>) -> Result<Link, LinkError> {
        let search = &consumer.search;
        let other = consumer
            .entry
            .and_then(|entry| entry::other_deployment(self.own.input, entry));
        let (deployment, provider) = match &other {
            Some(name) => {
                let deployment = search.deployment_named(name, self.own, self.deployments)?;
                (deployment, search.in_other_deployment(deployment, name)?)
            }
            None => (self.own, search.in_own_deployment(self.own)?),
        };
        let view = LinkView {
            network: consumer.network(&deployment.groups[provider.id.group], provider)?,
            form: consumer.address_form(deployment),
            typing: consumer.typing,
        };
        let known = self.contents.entry((provider.id, view));
        let content = known.or_insert_with(|| deployment.content(provider, view));
        let resolution = LinkResolution::Provider {
            job: provider.id.job,
            place: provider.place.clone(),
            label: provider.label.clone(),
            name: provider.alias.clone(),
            explicit: consumer.entry.is_some(),
        };
        Ok(Link {
            resolution,
            content: content.clone(),
        })
    }
}
