//! The rules, a file for each thing found. A rule reports and goes on; it never prints or stops.
//!
//! To add one, implement [`InputRule`](walk::InputRule) or [`OutputRule`] in a new file, and list it
//! in a table below.

pub mod authoring;
mod certificates;
mod cpi;
mod create_env;
mod director;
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

use std::collections::HashSet;

use rayon::prelude::*;

use crate::bosh::Target;
use crate::bosh::interpolate::OpsLog;
use crate::bosh::interpolate::{Filled, Variables};
use crate::bosh::plan::{Plan, PlanInput};
use crate::bosh::release::Job;
use crate::diagnostic::Diagnostic;
use crate::inputs::{InputUses, Selection};
use crate::render::{JobSurvey, Rubies};
pub use cpi::NAMES as CPI_NAMES;
pub use walk::OutputCheck;
use walk::{OutputRule, Visits, run};

/// Everything that a rule may look at.
pub struct Subject<'a> {
    pub plan_input: &'a PlanInput,
    pub plan: &'a Plan,
    pub variables: &'a Variables,
    /// The manifest and the configs as the bosh CLI leaves them.
    pub documents: &'a [Filled],
    pub ops: &'a OpsLog,
    /// What any deployment of the project uses, of the inputs that they may share.
    pub project_uses: &'a InputUses,
    /// A test case of one job, or a values file. It says nothing of the other jobs, disks or groups around it.
    pub is_one_job: bool,
    /// The output rules skip a file that this leaves out.
    pub selection: &'a Selection,
    /// The groups whose templates `diff --base` does not look at, since the change does not touch them.
    pub skipped_groups: &'a HashSet<String>,
    /// For the surveys of templates. None under `--no-templates`.
    pub rubies: Option<&'a Rubies>,
    pub certificates: certificates::facts::CertificateCache,
    pub passed_scripts: vm::shell_syntax::PassedScripts,
}

impl Subject<'_> {
    /// None if Ruby may not run, or cannot.
    fn survey<'j>(&self, job: &'j Job) -> Option<JobSurvey<'j>> {
        self.rubies
            .filter(|_| !job.is_spec_only)?
            .survey_job(job)
            .ok()
    }
}

type Runner = fn(&Visits<'_>) -> Vec<Diagnostic>;

const ANY: &[Target] = &[Target::Director, Target::CreateEnv];
const DIRECTOR: &[Target] = &[Target::Director];
const CREATE_ENV: &[Target] = &[Target::CreateEnv];

/// The input rules that bear on rendered files. `render` runs only these. Findings of one severity
/// at one place are shown in the order of these tables.
#[rustfmt::skip]
const RENDER_RULES: &[(&[Target], Runner)] = &[
    (ANY,        run::<manifest::wrong_type::WrongType>),
    (ANY,        run::<manifest::invalid_value::InvalidValue>),
    (DIRECTOR,   run::<manifest::refused_key::RefusedKey>),
    (ANY,        run::<manifest::unknown_key::UnknownKey>),
    (ANY,        run::<manifest::missing_key::MissingKey>),
    (ANY,        run::<manifest::duplicate_name::DuplicateName>),
    (ANY,        run::<manifest::unknown_reference::UnknownReference>),
    (DIRECTOR,   run::<manifest::invalid_dns_name::InvalidDnsName>),
    (DIRECTOR,   run::<manifest::migrations::Migrations>),
    (DIRECTOR,   run::<manifest::conflicting_keys::ConflictingKeys>),
    (ANY,        run::<manifest::empty_list::EmptyList>),
    (DIRECTOR,   run::<manifest::deployment_filter::DeploymentFilter>),
    (DIRECTOR,   run::<releases::runtime_version::RuntimeVersion>),
    (DIRECTOR,   run::<manifest::no_instance_groups::NoInstanceGroups>),
    (DIRECTOR,   run::<manifest::sketch::Sketch>),
    (ANY,        run::<networks::default_network::DefaultNetwork>),
    (DIRECTOR,   run::<networks::static_ip_count::StaticIpCount>),
    (DIRECTOR,   run::<networks::static_ip_repeated::StaticIpRepeated>),
    (DIRECTOR,   run::<networks::cloud_config_mismatch::CloudConfigMismatch>),
    (DIRECTOR,   run::<networks::uncovered_az::UncoveredAz>),
    (DIRECTOR,   run::<networks::static_ip_misplaced::StaticIpMisplaced>),
    (CREATE_ENV, run::<create_env::group::SingleGroup>),
    (CREATE_ENV, run::<create_env::cloud_provider::CloudProvider>),
    (CREATE_ENV, run::<create_env::networks::Networks>),
    (CREATE_ENV, run::<create_env::non_string_key::NonStringKey>),
    (ANY,        run::<releases::version_mismatch::VersionMismatch>),
    (ANY,        run::<releases::modified_jobs::ModifiedJobs>),
    (ANY,        run::<releases::unlisted::Unlisted>),
    (DIRECTOR,   run::<releases::package_conflict::PackageConflict>),
    (DIRECTOR,   run::<manifest::unknown_link::UnknownLink>),
    (DIRECTOR,   run::<links::conflicting_entry::ConflictingEntry>),
    (ANY,        run::<properties::schema::SchemaViolation>),
    (ANY,        run::<properties::built_in_mismatch::MissingInExport>),
    (DIRECTOR,   run::<properties::untyped_values::UntypedValues>),
    (ANY,        run::<properties::free_config::FreeConfigKeys>),
    (ANY,        run::<properties::overrides::UnreadOverrides>),
    (ANY,        run::<properties::discarded::Discarded>),
    (ANY,        run::<properties::hidden::Hidden>),
    (ANY,        run::<properties::dotted_key::DottedKey>),
    (ANY,        run::<properties::undeclared::Undeclared>),
    (ANY,        run::<properties::renamed::Renamed>),
    (ANY,        run::<properties::retyped::Retyped>),
];

/// The other input rules.
#[rustfmt::skip]
const LINT_RULES: &[(&[Target], Runner)] = &[
    (CREATE_ENV, run::<create_env::download_urls::DownloadUrls>),
    (ANY,        run::<releases::built_in_only::BuiltInOnly>),
    (ANY,        run::<releases::url_mismatch::UrlMismatch>),
    (DIRECTOR,   run::<releases::exported_from::ExportedFrom>),
    (DIRECTOR,   run::<networks::subnet_addresses::SubnetAddresses>),
    (DIRECTOR,   run::<networks::conflicting_subnets::ConflictingSubnets>),
    (DIRECTOR,   run::<networks::subnet_azs::SubnetAzs>),
    (DIRECTOR,   run::<networks::compilation::Compilation>),
    (DIRECTOR,   run::<networks::static_ip_azs::StaticIpAzs>),
    (DIRECTOR,   run::<networks::static_ip_held::StaticIpHeld>),
    (DIRECTOR,   run::<director::not_uploaded::NotUploaded>),
    (DIRECTOR,   run::<director::stored_configs::StoredConfigs>),
    (DIRECTOR,   run::<director::consumed_link::ConsumedLink>),
    (DIRECTOR,   run::<networks::vip_misuse::VipMisuse>),
    (ANY,        run::<cpi::cloud_properties::CloudProperties>),
    (DIRECTOR,   run::<cpi::cpi_config::CpiConfig>),
    (DIRECTOR,   run::<manifest::misspelt_os::MisspeltOs>),
    (DIRECTOR,   run::<manifest::idle_addon::IdleAddon>),
    (DIRECTOR,   run::<releases::singular_latest::SingularLatest>),
    (DIRECTOR,   run::<releases::spec_faults::SpecFaults>),
    (DIRECTOR,   run::<properties::non_finite::NonFinite>),
    (DIRECTOR,   run::<variables::generated_too_late::GeneratedTooLate>),
    (ANY,        run::<variables::stored_certificate::StoredCertificate>),
    (DIRECTOR,   run::<links::errand_provider::ErrandProvider>),
    (ANY,        run::<variables::ca_order::CaOrder>),
    (ANY,        run::<variables::undeclared_ca::UndeclaredCa>),
    (ANY,        run::<variables::invalid_declaration::InvalidDeclaration>),
    (ANY,        run::<variables::invalid_signer::InvalidSigner>),
    (ANY,        run::<variables::unused::Unused>),
    (DIRECTOR,   run::<variables::misread_brackets::MisreadBrackets>),
    (ANY,        run::<variables::unknown_part::UnknownPart>),
    (ANY,        run::<variables::misspelt::Misspelt>),
    (ANY,        run::<variables::expired::Expired>),
    (ANY,        run::<variables::key_mismatch::KeyMismatch>),
    (ANY,        run::<certificates::mismatched_pair::MismatchedPair>),
    (ANY,        run::<certificates::wrong_ca::WrongCa>),
    (ANY,        run::<certificates::wrong_usage::WrongUsage>),
    (ANY,        run::<properties::text_for_boolean::TextForBoolean>),
    (ANY,        run::<properties::malformed::Malformed>),
    (DIRECTOR,   run::<networks::aws_addresses::AwsAddresses>),
    (ANY,        run::<properties::unread::Unread>),
    (ANY,        run::<properties::free_config::FreeConfig>),
    (ANY,        run::<properties::built_in_mismatch::BuiltInMismatch>),
];

#[rustfmt::skip]
const OUTPUT_RULES: &[(&[Target], &dyn OutputRule)] = &[
    (ANY,      &rendered::ini_misread::IniMisread),
    (ANY,      &rendered::invalid_syntax::InvalidSyntax),
    (ANY,      &rendered::provider_file::ProviderFile),
    (DIRECTOR, &rendered::gce_nodes::GceNodes),
    (ANY,      &vm::monit_syntax::MonitSyntax),
    (ANY,      &vm::shell_syntax::ShellSyntax),
    (ANY,      &vm::monit_names::MonitNames),
    (ANY,      &vm::bpm::Bpm),
    (ANY,      &vm::absent_path::AbsentPath),
    (ANY,      &vm::store_without_disk::StoreWithoutDisk),
    (DIRECTOR, &vm::dns_aliases::DnsAliases),
    (ANY,      &vm::unescaped_in_shell::UnescapedInShell),
    (ANY,      &vm::unescaped_in_url::UnescapedInUrl),
    (ANY,      &vm::damaged_pem::DamagedPem),
    (ANY,      &vm::port_conflict::PortConflict),
];

/// The findings of the rules that `render` runs.
pub fn for_render(subject: &Subject<'_>) -> Vec<Diagnostic> {
    run_all(RENDER_RULES, &Visits::of(subject))
}

/// The findings of all input rules: first those of [`for_render`], and then the lints.
pub fn inputs(subject: &Subject<'_>) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let visits = Visits::of(subject);
    rayon::join(
        || run_all(RENDER_RULES, &visits),
        || run_all(LINT_RULES, &visits),
    )
}

fn run_all(rules: &[(&[Target], Runner)], visits: &Visits<'_>) -> Vec<Diagnostic> {
    let target = visits.subject.plan_input.deployment.target;
    rules
        .par_iter()
        .with_max_len(1)
        .filter(|(targets, _)| targets.contains(&target))
        .flat_map_iter(|(_, runner)| runner(visits))
        .collect()
}
