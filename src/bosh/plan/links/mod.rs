//! Matches each consumed link with its provider.

mod providers;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

pub use providers::declared_by;
use providers::{Provider, View};

use super::dns::Names;
use super::{Link, PlannedGroup, PlannedJob, Resolution, World, properties};
use crate::base::source::Span;
use crate::bosh::interpolate;
use crate::bosh::manifest::Name;
use crate::bosh::release::{Consumed, Engine};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{Node, Value, psych};

const BY_HAND: &str =
    "give the link by hand under `consumes`, with `instances`, `properties` and `address`";

pub fn resolve(
    world: &World,
    names: &Names,
    groups: &mut [PlannedGroup],
    findings: &mut Vec<Diagnostic>,
) {
    let providers = providers::collect(world, groups, findings);
    let mut by_kind: HashMap<&str, Vec<&Provider>> = HashMap::new();
    providers
        .iter()
        .for_each(|provider| by_kind.entry(&provider.kind).or_default().push(provider));
    let hides_providers = |planned: &PlannedJob| {
        planned.job().is_none()
            || ["provides", "custom_provider_definitions"]
                .iter()
                .filter_map(|key| planned.entry.node.get(key))
                .any(|node| !node.unknowns().is_empty())
    };
    let mut resolver = Resolver {
        world,
        names,
        groups,
        by_kind,
        numbers: providers.iter().map(Provider::group_name).collect(),
        incomplete: groups.iter().any(|group| {
            group.jobs.iter().any(hides_providers) || group.group.unknown_jobs().next().is_some()
        }) || world
            .deployment
            .addons
            .iter()
            .any(|addon| !addon.unknowns().is_empty()),
        contents: HashMap::new(),
    };
    let mut resolved = Vec::new();
    for planned in groups.iter().flat_map(|group| &group.jobs) {
        let mut links = IndexMap::new();
        for (job, consumed) in planned
            .job()
            .into_iter()
            .flat_map(|job| job.consumes.iter().map(move |consumed| (job, consumed)))
        {
            let link = resolver
                .link(planned, consumed, job.engine)
                .unwrap_or_else(|fault| {
                    findings.push(fault.in_job(&planned.identity));
                    Link {
                        resolution: Resolution::Failed,
                        content: unknown(&consumed.name),
                    }
                });
            links.insert(consumed.name.clone(), link);
        }
        resolved.push(links);
    }
    findings.extend(resolver.variable_links());
    groups
        .iter_mut()
        .flat_map(|group| &mut group.jobs)
        .zip(resolved)
        .for_each(|(planned, links)| planned.links = links);
}

fn unknown(link: &str) -> Node {
    Value::Unknown(format!("the link {link}").into()).into()
}

struct Resolver<'a> {
    world: &'a World,
    names: &'a Names,
    groups: &'a [PlannedGroup],
    by_kind: HashMap<&'a str, Vec<&'a Provider>>,
    numbers: IndexSet<String>,
    /// Some job's links cannot be seen, so a link without a provider may still have one.
    incomplete: bool,
    contents: HashMap<(*const Provider, View), Node>,
}

/// One consumer's search for a provider.
struct Wanted<'a> {
    /// For messages: "link `db` of job `web` in `front`".
    consumer: String,
    kind: &'a str,
    alias: Option<Name>,
    span: &'a Span,
}

impl<'a> Resolver<'a> {
    fn link(
        &mut self,
        planned: &PlannedJob,
        consumed: &Consumed,
        engine: Engine,
    ) -> Result<Link, Diagnostic> {
        let absent = |resolution: Resolution| {
            Ok(Link {
                resolution,
                content: Node::default(),
            })
        };
        let unavailable = |why: Diagnostic| {
            Ok(Link {
                resolution: Resolution::Unavailable(why),
                content: unknown(&consumed.name),
            })
        };
        let consumes = planned.entry.node.get("consumes");
        let (key, entry) = consumes
            .and_then(|consumes| consumes.entry(&consumed.name))
            .unzip();
        let span = key.map_or(planned.entry.name.span(), |key| &key.span);
        let consumer = format!(
            "link `{}` of `{}`",
            consumed.name,
            if planned.addon.is_some() {
                planned.entry.name.to_string()
            } else {
                planned.identity.to_string()
            }
        );

        if let Some(entry) = entry.filter(|entry| {
            ["instances", "properties", "address"]
                .iter()
                .any(|key| entry.get(key).is_some())
        }) {
            let entry = self
                .world
                .stand_ins
                .as_ref()
                .map_or_else(|| entry.clone(), |stand_ins| stand_ins.replace("", entry));
            return Ok(Link {
                resolution: Resolution::Manual,
                content: psych::stored(&properties::as_received(&entry, engine)),
            });
        }
        let open = consumes.filter(|consumes| consumes.is_unknown()).or(entry);
        if let Some(why) = open.and_then(|open| interpolate::missing_variables_in(open).pop()) {
            return unavailable(why);
        }
        match entry.map(|entry| (entry.as_str(), entry.as_map())) {
            Some((Some("nil"), _)) if consumed.optional => return absent(Resolution::Blocked),
            Some((Some("nil"), _)) => {
                return Err(Diagnostic::new(
                    Rule::LinkMissing,
                    span,
                    format!("{consumer} is required, so it cannot be `nil`"),
                )
                .with_related(&consumed.span, "declared here"));
            }
            // The structure check reports an entry of the wrong type.
            Some((_, None)) => {
                return Ok(Link {
                    resolution: Resolution::Failed,
                    content: unknown(&consumed.name),
                });
            }
            _ => {}
        }
        let setting = |key: &str| entry.and_then(|entry| Name::at(entry, key));
        if let Some(other) =
            setting("deployment").filter(|other| *other != self.world.deployment.name)
        {
            let message =
                format!("{consumer} comes from deployment `{other}`, which cannot be seen offline");
            return unavailable(other.finding(Rule::LinkMissing, message).with_help(BY_HAND));
        }

        let alias =
            entry.map(|_| setting("from").unwrap_or_else(|| Name::assumed(&consumed.name, span)));
        let wanted = Wanted {
            consumer,
            kind: &consumed.kind,
            alias,
            span,
        };
        let provider = match self.find(&wanted)? {
            Some(provider) => provider,
            None if consumed.optional && entry.is_none() => {
                return absent(if self.incomplete {
                    Resolution::PresumedAbsent
                } else {
                    Resolution::Absent
                });
            }
            None if self.incomplete => {
                let message = format!(
                    "{} has no provider among the supplied releases",
                    wanted.consumer
                );
                return unavailable(Diagnostic::new(Rule::LinkMissing, span, message).with_help(
                    format!("supply the provider's release with --release, or {BY_HAND}"),
                ));
            }
            None => {
                return Err(self
                    .no_provider(&wanted)
                    .with_related(&consumed.span, "declared here"));
            }
        };

        let host = &self.groups[provider.group];
        let network = match setting("network") {
            None => host.group.addressable_network(),
            Some(name) => match host
                .group
                .networks
                .iter()
                .position(|entry| entry.name == name)
            {
                Some(position) => position,
                None if !host.unknowns.is_empty() => 0,
                None => {
                    let finding = name.finding(
                        Rule::LinkInvalid,
                        format!(
                            "{} asks for network `{name}`, which `{}` is not on",
                            wanted.consumer, provider.label
                        ),
                    );
                    return Err(finding.with_help(format!(
                        "it is on {}",
                        wording::names(host.group.networks.iter().map(|entry| &entry.name))
                    )));
                }
            },
        };
        let wants_ips = entry.and_then(|entry| entry.get("ip_addresses")?.as_bool());
        let view = View {
            network,
            prefer_dns: wants_ips.map_or(self.world.deployment.features.dns_addresses, |ips| !ips),
            engine,
        };
        let number = self
            .numbers
            .get_index_of(&provider.group_name())
            .unwrap_or(0);
        let content = self
            .contents
            .entry((provider, view))
            .or_insert_with(|| provider.content(self.world, self.names, host, number, view));
        let resolution = Resolution::Provider {
            job: provider.job,
            place: provider.place.clone(),
            label: provider.label.clone(),
            name: provider.alias.clone(),
            explicit: entry.is_some(),
        };
        Ok(Link {
            resolution,
            content: content.clone(),
        })
    }

    fn of_kind(&self, kind: &str) -> &[&'a Provider] {
        self.by_kind.get(kind).map_or(&[], Vec::as_slice)
    }

    fn find(&self, wanted: &Wanted<'_>) -> Result<Option<&'a Provider>, Diagnostic> {
        // Only what follows the last dot of `from` counts.
        let alias = wanted
            .alias
            .as_ref()
            .and_then(|alias| alias.as_str().rsplit('.').next());
        let found: Vec<&Provider> = self
            .of_kind(wanted.kind)
            .iter()
            .copied()
            .filter(|provider| alias.is_none_or(|alias| provider.alias.as_str() == alias))
            .collect();
        if found.len() < 2 {
            return Ok(found.first().copied());
        }
        let message = format!(
            "{} matches {} providers of type `{}`: {}",
            wanted.consumer,
            found.len(),
            wanted.kind,
            candidates(&found)
        );
        let finding = Diagnostic::new(Rule::LinkAmbiguous, wanted.span, message).with_help(
            "give one provider an alias with `as` and name it with `from`, or switch the others off with `nil`",
        );
        Err(found.iter().take(4).fold(finding, |finding, provider| {
            finding.with_related(
                provider.alias.span(),
                format!("provided by `{}`", provider.label),
            )
        }))
    }

    fn no_provider(&self, wanted: &Wanted<'_>) -> Diagnostic {
        let (consumer, kind, of_kind) = (&wanted.consumer, wanted.kind, self.of_kind(wanted.kind));
        let Some(alias) = &wanted.alias else {
            return Diagnostic::new(
                Rule::LinkMissing,
                wanted.span,
                format!("{consumer} needs a provider of type `{kind}`, and there is none"),
            )
            .with_help(format!("add a job that provides it, or {BY_HAND}"));
        };
        let message = format!(
            "{consumer} needs a provider named `{alias}` of type `{kind}`; those of that type are: {}",
            candidates(of_kind)
        );
        let finding = of_kind.iter().take(4).fold(
            alias.finding(Rule::LinkMissing, message),
            |finding, provider| {
                finding.with_related(
                    provider.alias.span(),
                    format!("`{}` provides `{}`", provider.label, provider.alias),
                )
            },
        );
        finding.with_help("`from` must be the provider's `as`, or its name if it has no `as`")
    }

    /// A certificate may take its names from a link.
    fn variable_links(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for variable in self.world.deployment.root.items_of("variables") {
            for (key, entry) in variable
                .entries_of("consumes")
                .filter(|(_, entry)| entry.unknowns().is_empty())
            {
                let kind = entry
                    .get("link_type")
                    .and_then(Node::as_str)
                    .unwrap_or("address");
                let consumer = format!(
                    "`{}` of variable `{}`",
                    key.key_text(),
                    Name::at(variable, "name")
                        .map(|name| name.to_string())
                        .unwrap_or_default()
                );
                let wanted = Wanted {
                    consumer,
                    kind,
                    alias: Name::at(entry, "from").or_else(|| Name::of(key)),
                    span: &key.span,
                };
                match self.find(&wanted) {
                    Ok(None) if !self.incomplete => faults.push(self.no_provider(&wanted)),
                    outcome => faults.extend(outcome.err()),
                }
            }
        }
        faults
    }
}

fn candidates(providers: &[&Provider]) -> String {
    let all: Vec<String> = providers
        .iter()
        .map(|provider| format!("`{}` of `{}`", provider.alias, provider.label))
        .collect();
    if all.is_empty() {
        "none".to_owned()
    } else {
        all.join(", ")
    }
}
