//! One consumer's search for a provider, at home or in another deployment.

use super::host::Host;
use super::providers::Provider;
use crate::base::source::Span;
use crate::bosh::manifest::Name;
use crate::bosh::plan::joins;
use crate::diagnostic::{Diagnostic, Rule, wording};

const BY_HAND: &str =
    "give the link by hand under `consumes`, with `instances`, `properties` and `address`";
/// A finding points at no more providers than this.
const MOST_RELATED: usize = 4;

pub struct Search<'a> {
    /// For messages: "link `db` of `web/app`".
    pub consumer: String,
    pub kind: &'a str,
    /// None for a link without an entry, which matches by type alone.
    pub alias: Option<Name>,
    pub span: &'a Span,
}

pub enum Miss {
    /// Nothing provides the link.
    NoProvider(Diagnostic),
    /// The provider may be in something that cannot be seen here.
    Unseen(Diagnostic),
    /// The link fails even if it is optional.
    Fault(Diagnostic),
}

impl Search<'_> {
    pub fn at_home<'h>(&self, home: &Host<'h>) -> Result<&'h Provider, Miss> {
        match self.matches(home)[..] {
            [only] => Ok(only),
            [] if home.may_hide_a_provider => Err(self.unsupplied()),
            [] => Err(Miss::NoProvider(
                self.no_provider(home.of_kind(self.kind), ""),
            )),
            ref several => Err(self.ambiguous(several)),
        }
    }

    /// The deployment of the project that `deployment: NAME` means.
    pub fn host_named<'a, 'h>(
        &self,
        name: &Name,
        home: &Host<'h>,
        hosts: &'a [Host<'h>],
    ) -> Result<&'a Host<'h>, Miss> {
        let unread = &home.world.unread_neighbours;
        let (why, help) =
            match joins::named(hosts.iter().map(|host| host.world), home.world, name)[..] {
                [only] => return Ok(&hosts[only]),
                [] if unread.is_empty() => (
                    "which cannot be seen offline",
                    format!(
                        "list that manifest in jobsmith.yml, with the same `director`, or {BY_HAND}"
                    ),
                ),
                [] => ("which cannot be seen offline", unread_advice(unread)),
                _ => (
                    "which is the name of several in jobsmith.yml",
                    "give each deployment there the `director` that it runs on".to_owned(),
                ),
            };
        let message = format!("{} comes from deployment `{name}`, {why}", self.consumer);
        Err(Miss::Unseen(
            name.finding(Rule::LinkMissing, message).with_help(help),
        ))
    }

    /// Only shared providers count, also towards ambiguity.
    pub fn abroad<'h>(&self, host: &Host<'h>, name: &Name) -> Result<&'h Provider, Miss> {
        let (shared, unshared): (Vec<&Provider>, Vec<&Provider>) = self
            .matches(host)
            .iter()
            .partition(|provider| provider.is_shared);
        match shared[..] {
            [only] => return Ok(only),
            [] => {}
            _ => return Err(self.ambiguous(&shared)),
        }
        if host.may_hide_a_shared_provider(self.wanted_alias().unwrap_or_default()) {
            return Err(self.unseen_abroad(host, name));
        }
        if !unshared.is_empty() {
            return Err(self.not_shared(&unshared, name));
        }
        let place = format!(" in deployment `{name}`");
        if host.may_hide_a_provider {
            return Err(self.nothing_shared(&place));
        }
        Err(Miss::Fault(
            self.no_provider(host.of_kind(self.kind), &place),
        ))
    }

    /// Only what follows the last dot of `from` counts.
    fn wanted_alias(&self) -> Option<&str> {
        self.alias.as_ref()?.as_str().rsplit('.').next()
    }

    fn matches<'a, 'h>(&self, host: &'a Host<'h>) -> &'a [&'h Provider] {
        match self.wanted_alias() {
            Some(alias) => host.named(self.kind, alias),
            None => host.of_kind(self.kind),
        }
    }

    fn missing(&self, what: &str) -> Diagnostic {
        Diagnostic::new(
            Rule::LinkMissing,
            self.span,
            format!("{} {what}", self.consumer),
        )
    }

    fn unsupplied(&self) -> Miss {
        let help = format!("supply the provider's release with --release, or {BY_HAND}");
        Miss::Unseen(
            self.missing("has no provider among the supplied releases")
                .with_help(help),
        )
    }

    fn unseen_abroad(&self, host: &Host<'_>, name: &Name) -> Miss {
        let finding = self.missing(&format!(
            "has no provider that can be seen in deployment `{name}`"
        ));
        Miss::Unseen(finding.with_help(match &host.world.unread_neighbours[..] {
            [] => format!("give that deployment its releases and variables, or {BY_HAND}"),
            unread => unread_advice(unread),
        }))
    }

    fn not_shared(&self, unshared: &[&Provider], name: &Name) -> Miss {
        let mut finding = self.missing(&format!(
            "has a provider in deployment `{name}`, but it is not shared: {}",
            candidates(unshared)
        ));
        for provider in unshared.iter().take(MOST_RELATED) {
            finding = finding.with_related(provider.alias.span(), "not shared");
        }
        Miss::Fault(
            finding.with_help("set `shared: true` on that link, under the job's `provides`"),
        )
    }

    fn nothing_shared(&self, place: &str) -> Miss {
        let alias = self.alias.as_ref().map(Name::to_string).unwrap_or_default();
        let finding = self.missing(&format!(
            "needs a shared provider named `{alias}`{place}, and there is none"
        ));
        Miss::Fault(
            finding.with_help(
                "a provider needs `shared: true`, and `from` must be its `as` or its name",
            ),
        )
    }

    fn ambiguous(&self, found: &[&Provider]) -> Miss {
        let message = format!(
            "{} matches {} providers of type `{}`: {}",
            self.consumer,
            found.len(),
            self.kind,
            candidates(found)
        );
        let mut finding = Diagnostic::new(Rule::LinkAmbiguous, self.span, message).with_help(
            "give one provider an alias with `as` and name it with `from`, \
             or switch the others off with `nil`",
        );
        for provider in found.iter().take(MOST_RELATED) {
            let label = format!("provided by `{}`", provider.label);
            finding = finding.with_related(provider.alias.span(), label);
        }
        Miss::Fault(finding)
    }

    /// `place` names the deployment that was searched, unless it is the consumer's.
    fn no_provider(&self, of_kind: &[&Provider], place: &str) -> Diagnostic {
        let kind = self.kind;
        let Some(alias) = &self.alias else {
            let finding = self.missing(&format!(
                "needs a provider of type `{kind}`, and there is none"
            ));
            return finding.with_help(format!("add a job that provides it, or {BY_HAND}"));
        };
        let message = format!(
            "{} needs a provider named `{alias}` of type `{kind}`{place}; \
             those of that type are: {}",
            self.consumer,
            candidates(of_kind)
        );
        let mut finding = alias.finding(Rule::LinkMissing, message);
        for provider in of_kind.iter().take(MOST_RELATED) {
            let label = format!("`{}` provides `{}`", provider.label, provider.alias);
            finding = finding.with_related(provider.alias.span(), label);
        }
        finding.with_help("`from` must be the provider's `as`, or its name if it has no `as`")
    }
}

fn unread_advice(unread: &[String]) -> String {
    format!(
        "jobsmith.yml lists {}, which could not be read; `jobsmith validate` says why",
        wording::names(unread)
    )
}

fn candidates(providers: &[&Provider]) -> String {
    wording::list(
        providers
            .iter()
            .map(|provider| format!("`{}` of `{}`", provider.alias, provider.label)),
    )
}
