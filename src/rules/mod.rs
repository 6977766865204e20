//! The rules, a file for each thing found. A rule reports and goes on; it never prints or stops.
//!
//! To add one, implement [`Check`](walk::Check) in a new file and list it in [`RULES`].

mod links;
mod manifest;
mod networks;
pub mod properties;
mod releases;
mod rendered;
#[cfg(test)]
mod testing;
mod variables;
mod walk;

use rayon::prelude::*;

use crate::bosh::interpolate::{Filled, Variables};
use crate::bosh::plan::{Plan, World};
use crate::diagnostic::Diagnostic;
use crate::inputs::InputUses;
use crate::render::Evaluated;
use Stage::{Lint, Output, Render};
use walk::{Visits, run};

/// Everything that a rule may look at.
pub struct Subject<'a> {
    pub world: &'a World,
    pub plan: &'a Plan,
    pub variables: &'a Variables,
    /// The manifest and the configs as the bosh CLI leaves them.
    pub documents: &'a [Filled],
    /// What any deployment of the project uses, of the inputs that they may share.
    pub project_uses: &'a InputUses,
}

/// `render` runs the rules that bear on its files. `validate` runs all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Render,
    Lint,
}

/// When a rule runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Before the templates, at any depth.
    Render,
    /// Before the templates, in `validate`.
    Lint,
    /// After the templates, in `validate`.
    Output,
}

type Runner = fn(&Visits<'_>) -> Vec<Diagnostic>;

/// Findings of one severity at one place are shown in this order.
#[rustfmt::skip]
const RULES: &[(Stage, Runner)] = &[
    (Render, run::<manifest::wrong_type::WrongType>),
    (Render, run::<manifest::invalid_value::InvalidValue>),
    (Render, run::<manifest::refused_key::RefusedKey>),
    (Render, run::<manifest::unknown_key::UnknownKey>),
    (Render, run::<manifest::missing_key::MissingKey>),
    (Render, run::<manifest::duplicate_name::DuplicateName>),
    (Render, run::<manifest::unknown_reference::UnknownReference>),
    (Render, run::<manifest::invalid_dns_name::InvalidDnsName>),
    (Render, run::<manifest::migrations::Migrations>),
    (Render, run::<manifest::conflicting_keys::ConflictingKeys>),
    (Render, run::<manifest::empty_list::EmptyList>),
    (Render, run::<manifest::deployment_filter::DeploymentFilter>),
    (Render, run::<releases::runtime_version::RuntimeVersion>),
    (Render, run::<manifest::no_instance_groups::NoInstanceGroups>),
    (Render, run::<manifest::sketch::Sketch>),
    (Render, run::<networks::default_network::DefaultNetwork>),
    (Render, run::<networks::static_ip_count::StaticIpCount>),
    (Render, run::<networks::static_ip_repeated::StaticIpRepeated>),
    (Render, run::<networks::cloud_config_mismatch::CloudConfigMismatch>),
    (Render, run::<networks::uncovered_az::UncoveredAz>),
    (Render, run::<networks::static_ip_misplaced::StaticIpMisplaced>),
    (Render, run::<releases::other_version::OtherVersion>),
    (Render, run::<releases::other_jobs::OtherJobs>),
    (Render, run::<releases::unlisted::Unlisted>),
    (Render, run::<releases::package_conflict::PackageConflict>),
    (Render, run::<manifest::unknown_link::UnknownLink>),
    (Render, run::<links::conflicting_entry::ConflictingEntry>),
    (Render, run::<properties::schema::SchemaViolation>),
    (Render, run::<properties::free_ini::FreeIni>),
    (Render, run::<properties::hidden::Hidden>),
    (Render, run::<properties::dotted_key::DottedKey>),
    (Render, run::<properties::undeclared::Undeclared>),
    (Render, run::<properties::renamed::Renamed>),
    (Render, run::<properties::retyped::Retyped>),
    (Lint,   run::<releases::built_in_only::BuiltInOnly>),
    (Lint,   run::<releases::exported_from::ExportedFrom>),
    (Lint,   run::<networks::subnet_addresses::SubnetAddresses>),
    (Lint,   run::<networks::subnet_clash::SubnetClash>),
    (Lint,   run::<networks::subnet_azs::SubnetAzs>),
    (Lint,   run::<networks::compilation::Compilation>),
    (Lint,   run::<networks::static_ip_spread::StaticIpSpread>),
    (Lint,   run::<networks::vip_misuse::VipMisuse>),
    (Lint,   run::<links::errand_provider::ErrandProvider>),
    (Lint,   run::<variables::ca_order::CaOrder>),
    (Lint,   run::<variables::undeclared_ca::UndeclaredCa>),
    (Lint,   run::<variables::invalid_declaration::InvalidDeclaration>),
    (Lint,   run::<variables::unfit_signer::UnfitSigner>),
    (Lint,   run::<variables::unused::Unused>),
    (Lint,   run::<variables::misread_brackets::MisreadBrackets>),
    (Lint,   run::<variables::unknown_part::UnknownPart>),
    (Lint,   run::<variables::misspelt::Misspelt>),
    (Lint,   run::<variables::expired::Expired>),
    (Lint,   run::<variables::key_mismatch::KeyMismatch>),
    (Output, run::<rendered::built_in_mismatch::BuiltInMismatch>),
    (Output, run::<rendered::ini_misread::IniMisread>),
    (Output, run::<rendered::invalid_syntax::InvalidSyntax>),
];

/// The rules that need no template to run.
pub fn inputs(subject: &Subject<'_>, depth: Depth) -> Vec<Diagnostic> {
    let stages: &[Stage] = match depth {
        Depth::Render => &[Render],
        Depth::Lint => &[Render, Lint],
    };
    run_stages(stages, &Visits::of_inputs(subject))
}

/// The rules on what the templates wrote, which only `validate` runs.
pub fn outputs(subject: &Subject<'_>, results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    run_stages(&[Output], &Visits::of_outputs(subject, results))
}

fn run_stages(stages: &[Stage], visits: &Visits<'_>) -> Vec<Diagnostic> {
    RULES
        .par_iter()
        .with_max_len(1)
        .filter(|(stage, _)| stages.contains(stage))
        .flat_map_iter(|(_, runner)| runner(visits))
        .collect()
}
