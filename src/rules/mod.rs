//! The rules, a file for each thing found. A rule reports and goes on; it never prints or stops.
//!
//! To add one, implement [`Check`](walk::Check) in a new file and list it in [`RULES`].

pub mod authoring;
mod certificates;
mod create_env;
mod links;
mod manifest;
mod networks;
pub mod properties;
mod releases;
mod rendered;
#[cfg(test)]
mod testing;
mod variables;
mod vm;
mod walk;
mod words;

use rayon::prelude::*;

use crate::bosh::Target;
use crate::bosh::interpolate::OpsLog;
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
    pub ops: &'a OpsLog,
    /// What any deployment of the project uses, of the inputs that they may share.
    pub project_uses: &'a InputUses,
    pub certificates: certificates::traits::Known,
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

const ANY: &[Target] = &[Target::Director, Target::CreateEnv];
const DIRECTOR: &[Target] = &[Target::Director];
const CREATE_ENV: &[Target] = &[Target::CreateEnv];

/// Findings of one severity at one place are shown in this order.
#[rustfmt::skip]
const RULES: &[(Stage, &[Target], Runner)] = &[
    (Render, ANY,        run::<manifest::wrong_type::WrongType>),
    (Render, ANY,        run::<manifest::invalid_value::InvalidValue>),
    (Render, DIRECTOR,   run::<manifest::refused_key::RefusedKey>),
    (Render, ANY,        run::<manifest::unknown_key::UnknownKey>),
    (Render, ANY,        run::<manifest::missing_key::MissingKey>),
    (Render, ANY,        run::<manifest::duplicate_name::DuplicateName>),
    (Render, ANY,        run::<manifest::unknown_reference::UnknownReference>),
    (Render, DIRECTOR,   run::<manifest::invalid_dns_name::InvalidDnsName>),
    (Render, DIRECTOR,   run::<manifest::migrations::Migrations>),
    (Render, DIRECTOR,   run::<manifest::conflicting_keys::ConflictingKeys>),
    (Render, ANY,        run::<manifest::empty_list::EmptyList>),
    (Render, DIRECTOR,   run::<manifest::deployment_filter::DeploymentFilter>),
    (Render, DIRECTOR,   run::<releases::runtime_version::RuntimeVersion>),
    (Render, DIRECTOR,   run::<manifest::no_instance_groups::NoInstanceGroups>),
    (Render, DIRECTOR,   run::<manifest::sketch::Sketch>),
    (Render, ANY,        run::<networks::default_network::DefaultNetwork>),
    (Render, DIRECTOR,   run::<networks::static_ip_count::StaticIpCount>),
    (Render, DIRECTOR,   run::<networks::static_ip_repeated::StaticIpRepeated>),
    (Render, DIRECTOR,   run::<networks::cloud_config_mismatch::CloudConfigMismatch>),
    (Render, DIRECTOR,   run::<networks::uncovered_az::UncoveredAz>),
    (Render, DIRECTOR,   run::<networks::static_ip_misplaced::StaticIpMisplaced>),
    (Render, CREATE_ENV, run::<create_env::group::SoleGroup>),
    (Render, CREATE_ENV, run::<create_env::cloud_provider::CloudProvider>),
    (Render, CREATE_ENV, run::<create_env::networks::Networks>),
    (Render, CREATE_ENV, run::<create_env::non_string_key::NonStringKey>),
    (Lint,   CREATE_ENV, run::<create_env::sources::Sources>),
    (Render, ANY,        run::<releases::other_version::OtherVersion>),
    (Render, ANY,        run::<releases::other_jobs::OtherJobs>),
    (Render, ANY,        run::<releases::unlisted::Unlisted>),
    (Render, DIRECTOR,   run::<releases::package_conflict::PackageConflict>),
    (Render, DIRECTOR,   run::<manifest::unknown_link::UnknownLink>),
    (Render, DIRECTOR,   run::<links::conflicting_entry::ConflictingEntry>),
    (Render, ANY,        run::<properties::schema::SchemaViolation>),
    (Render, ANY,        run::<properties::free_ini::FreeIni>),
    (Render, ANY,        run::<properties::hidden::Hidden>),
    (Render, ANY,        run::<properties::dotted_key::DottedKey>),
    (Render, ANY,        run::<properties::undeclared::Undeclared>),
    (Render, ANY,        run::<properties::renamed::Renamed>),
    (Render, ANY,        run::<properties::retyped::Retyped>),
    (Lint,   ANY,        run::<releases::built_in_only::BuiltInOnly>),
    (Lint,   DIRECTOR,   run::<releases::exported_from::ExportedFrom>),
    (Lint,   DIRECTOR,   run::<networks::subnet_addresses::SubnetAddresses>),
    (Lint,   DIRECTOR,   run::<networks::subnet_clash::SubnetClash>),
    (Lint,   DIRECTOR,   run::<networks::subnet_azs::SubnetAzs>),
    (Lint,   DIRECTOR,   run::<networks::compilation::Compilation>),
    (Lint,   DIRECTOR,   run::<networks::static_ip_spread::StaticIpSpread>),
    (Lint,   DIRECTOR,   run::<networks::vip_misuse::VipMisuse>),
    (Lint,   DIRECTOR,   run::<links::errand_provider::ErrandProvider>),
    (Lint,   ANY,        run::<variables::ca_order::CaOrder>),
    (Lint,   ANY,        run::<variables::undeclared_ca::UndeclaredCa>),
    (Lint,   ANY,        run::<variables::invalid_declaration::InvalidDeclaration>),
    (Lint,   ANY,        run::<variables::unfit_signer::UnfitSigner>),
    (Lint,   ANY,        run::<variables::unused::Unused>),
    (Lint,   DIRECTOR,   run::<variables::misread_brackets::MisreadBrackets>),
    (Lint,   ANY,        run::<variables::unknown_part::UnknownPart>),
    (Lint,   ANY,        run::<variables::misspelt::Misspelt>),
    (Lint,   ANY,        run::<variables::expired::Expired>),
    (Lint,   ANY,        run::<variables::key_mismatch::KeyMismatch>),
    (Output, ANY,        run::<rendered::built_in_mismatch::BuiltInMismatch>),
    (Output, ANY,        run::<rendered::ini_misread::IniMisread>),
    (Output, ANY,        run::<rendered::invalid_syntax::InvalidSyntax>),
    (Output, ANY,        run::<vm::monit_names::MonitNames>),
    (Output, ANY,        run::<vm::bpm::Bpm>),
    (Output, ANY,        run::<vm::absent_path::AbsentPath>),
    (Output, ANY,        run::<vm::store_without_disk::StoreWithoutDisk>),
    (Output, DIRECTOR,   run::<vm::dns_aliases::DnsAliases>),
    (Output, ANY,        run::<vm::unescaped_in_shell::UnescapedInShell>),
    (Output, ANY,        run::<vm::unescaped_in_url::UnescapedInUrl>),
    (Output, ANY,        run::<vm::damaged_pem::DamagedPem>),
    (Lint,   ANY,        run::<certificates::foreign_key::ForeignKey>),
    (Lint,   ANY,        run::<certificates::wrong_authority::WrongAuthority>),
    (Lint,   ANY,        run::<certificates::wrong_usage::WrongUsage>),
    (Lint,   ANY,        run::<properties::text_for_boolean::TextForBoolean>),
    (Lint,   ANY,        run::<properties::malformed::Malformed>),
    (Output, ANY,        run::<vm::port_conflict::PortConflict>),
    (Lint,   DIRECTOR,   run::<networks::aws_addresses::AwsAddresses>),
    (Lint,   ANY,        run::<properties::unread::Unread>),
];

/// The rules that need no template to run.
pub fn inputs(subject: &Subject<'_>, depth: Depth) -> Vec<Diagnostic> {
    let stages: &[Stage] = match depth {
        Depth::Render => &[Render],
        Depth::Lint => &[Render, Lint],
    };
    run_stages(stages, subject, &Visits::of_inputs(subject))
}

/// The rules on what the templates wrote, which only `validate` runs.
pub fn outputs(subject: &Subject<'_>, results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let files = walk::all_files(results);
    run_stages(
        &[Output],
        subject,
        &Visits::of_outputs(subject, results, &files),
    )
}

fn run_stages(stages: &[Stage], subject: &Subject<'_>, visits: &Visits<'_>) -> Vec<Diagnostic> {
    let target = subject.world.deployment.target;
    RULES
        .par_iter()
        .with_max_len(1)
        .filter(|(stage, targets, _)| stages.contains(stage) && targets.contains(&target))
        .flat_map_iter(|(_, _, runner)| runner(visits))
        .collect()
}
