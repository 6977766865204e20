//! One consumer's search for a provider, in its own deployment or in another.

use super::deployment::LinkDeployment;
use super::providers::Provider;
use crate::base::source::Span;
use crate::bosh::manifest::Name;
use crate::bosh::plan::joins;
use crate::diagnostic::{Diagnostic, Rule, wording};

const USE_MANUAL_LINK: &str =
    "give the link by hand under `consumes`, with `instances`, `properties` and `address`";
/// A finding points at no more providers than this.
const MAX_RELATED: usize = 4;

pub struct ProviderSearch<'a> {
    /// For messages: "link `db` of `web/app`".
    pub consumer: String,
    pub kind: &'a str,
    /// None for a link without an entry, which matches by type alone.
    pub alias: Option<Name>,
    pub span: &'a Span,
}

pub enum LinkError {
    /// Nothing provides the link.
    NoProvider(Diagnostic),
    /// The provider may be in a release, a variable or a deployment that was not supplied.
    Undetermined(Diagnostic),
    /// The link fails even if it is optional.
    Invalid(Diagnostic),
}

impl ProviderSearch<'_> {
    pub fn in_own_deployment<'h>(
        &self,
        own: &LinkDeployment<'h>,
    ) -> Result<&'h Provider, LinkError> {
        match self.matches(own)[..] {
            [only] => Ok(only),
            [] if own.may_hide_a_provider => Err(self.undetermined_here()),
            [] => Err(LinkError::NoProvider(self.no_provider(own, ""))),
            ref several => Err(self.ambiguous(several)),
        }
    }

    /// The deployment of the project that `deployment: NAME` means.
    pub fn deployment_named<'a, 'h>(
        &self,
        name: &Name,
        own: &LinkDeployment<'h>,
        deployments: &'a [LinkDeployment<'h>],
    ) -> Result<&'a LinkDeployment<'h>, LinkError> {
        let unread = &own.input.unread_deployments;
        let inputs = deployments.iter().map(|deployment| deployment.input);
        let (why, help) = match joins::named(inputs, own.input, name)[..] {
            [only] => return Ok(&deployments[only]),
            [] if unread.is_empty() => {
                let listing = "list that manifest in jobsmith.yml, with the same `director`";
                (
                    "which cannot be seen offline",
                    format!("{listing}, or {USE_MANUAL_LINK}"),
                )
            }
            [] => ("which cannot be seen offline", unread_help(unread)),
            _ => (
                "which is the name of several in jobsmith.yml",
                "give each deployment there the `director` that it runs on".to_owned(),
            ),
        };
        let message = format!("{} comes from deployment `{name}`, {why}", self.consumer);
        let finding = name.finding(Rule::LinkMissing, message);
        Err(LinkError::Undetermined(finding.with_help(help)))
    }

    /// Only shared providers count here, so an unshared one cannot make the link ambiguous.
    pub fn in_other_deployment<'h>(
        &self,
        deployment: &LinkDeployment<'h>,
        name: &Name,
    ) -> Result<&'h Provider, LinkError> {
        let (shared, unshared): (Vec<&Provider>, Vec<&Provider>) = self
            .matches(deployment)
            .iter()
            .partition(|provider| provider.is_shared);
        match shared[..] {
            [only] => return Ok(only),
            [] => {}
            _ => return Err(self.ambiguous(&shared)),
        }
        if deployment.may_hide_a_shared_provider(self.wanted_alias().unwrap_or_default()) {
            return Err(self.undetermined_elsewhere(deployment, name));
        }
        if !unshared.is_empty() {
            return Err(self.not_shared(&unshared, name));
        }
        let place = format!(" in deployment `{name}`");
        if deployment.may_hide_a_provider {
            return Err(self.nothing_shared(&place));
        }
        Err(LinkError::Invalid(self.no_provider(deployment, &place)))
    }

    /// Only what follows the last dot of `from` counts.
    fn wanted_alias(&self) -> Option<&str> {
        self.alias.as_ref()?.as_str().rsplit('.').next()
    }

    fn matches<'a, 'h>(&self, deployment: &'a LinkDeployment<'h>) -> &'a [&'h Provider] {
        match self.wanted_alias() {
            Some(alias) => deployment.named(self.kind, alias),
            None => deployment.of_type(self.kind),
        }
    }

    fn missing(&self, what: &str) -> Diagnostic {
        let message = format!("{} {what}", self.consumer);
        Diagnostic::new(Rule::LinkMissing, self.span, message)
    }

    fn undetermined_here(&self) -> LinkError {
        let help = format!("supply the provider's release with --release, or {USE_MANUAL_LINK}");
        let finding = self.missing("has no provider among the supplied releases");
        LinkError::Undetermined(finding.with_help(help))
    }

    fn undetermined_elsewhere(&self, deployment: &LinkDeployment<'_>, name: &Name) -> LinkError {
        let finding = self.missing(&format!(
            "has no provider that can be seen in deployment `{name}`"
        ));
        let help = match &deployment.input.unread_deployments[..] {
            [] => format!("give that deployment its releases and variables, or {USE_MANUAL_LINK}"),
            unread => unread_help(unread),
        };
        LinkError::Undetermined(finding.with_help(help))
    }

    fn not_shared(&self, unshared: &[&Provider], name: &Name) -> LinkError {
        let mut finding = self.missing(&format!(
            "has a provider in deployment `{name}`, but it is not shared: {}",
            candidates(unshared)
        ));
        for provider in unshared.iter().take(MAX_RELATED) {
            finding = finding.with_related(provider.alias.span(), "not shared");
        }
        let help = "set `shared: true` on that link, under the job's `provides`";
        LinkError::Invalid(finding.with_help(help))
    }

    fn nothing_shared(&self, place: &str) -> LinkError {
        let alias = self.alias.as_ref().map(Name::to_string).unwrap_or_default();
        let finding = self.missing(&format!(
            "needs a shared provider named `{alias}`{place}, and there is none"
        ));
        let help = "a provider needs `shared: true`, and `from` must be its `as` or its name";
        LinkError::Invalid(finding.with_help(help))
    }

    fn ambiguous(&self, found: &[&Provider]) -> LinkError {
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
        for provider in found.iter().take(MAX_RELATED) {
            let label = format!("provided by `{}`", provider.label);
            finding = finding.with_related(provider.alias.span(), label);
        }
        LinkError::Invalid(finding)
    }

    /// `place` names the deployment that was searched, unless it is the consumer's.
    fn no_provider(&self, searched: &LinkDeployment<'_>, place: &str) -> Diagnostic {
        let kind = self.kind;
        let of_type = searched.of_type(kind);
        let Some(alias) = &self.alias else {
            let finding = self.missing(&format!(
                "needs a provider of type `{kind}`, and there is none"
            ));
            return finding.with_help(format!("add a job that provides it, or {USE_MANUAL_LINK}"));
        };
        let message = format!(
            "{} needs a provider named `{alias}` of type `{kind}`{place}; \
             those of that type are: {}",
            self.consumer,
            candidates(of_type)
        );
        let mut finding = alias.finding(Rule::LinkMissing, message);
        for provider in of_type.iter().take(MAX_RELATED) {
            let label = format!("`{}` provides `{}`", provider.label, provider.alias);
            finding = finding.with_related(provider.alias.span(), label);
        }
        finding.with_help("`from` must be the provider's `as`, or its name if it has no `as`")
    }
}

fn unread_help(unread: &[String]) -> String {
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
