//! The command line. Its flags and exit codes never change their meaning.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  jobsmith validate manifest.yml -o prod.yml --releases-dir releases
  jobsmith render manifest.yml -l vars.yml --job cloud-provider --out out
  jobsmith explain cloud-provider cloud-provider.vsphere

Exit status: 0 fine, 1 the input has errors, 2 wrong usage or an unreadable file, 3 `diff --exit-code` found differences.";

/// Renders and validates BOSH job configuration offline
#[derive(Parser)]
#[command(name = "jobsmith", version, after_help = EXAMPLES, args_override_self = true, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report everything that is wrong with a deployment
    #[command(
        after_help = "Examples:\n  jobsmith validate manifest.yml\n  jobsmith validate --strict --format github"
    )]
    Validate(Validate),
    /// Write the files that a deployment puts on its VMs
    #[command(
        after_help = "Examples:\n  jobsmith render manifest.yml -l vars.yml --out out\n  jobsmith render manifest.yml --instance master/0 --jobs-dir /var/vcap/jobs"
    )]
    Render(Render),
    /// Apply ops files and variables, as `bosh interpolate` does
    #[command(
        visible_alias = "int",
        after_help = "Examples:\n  jobsmith int manifest.yml -o prod.yml --vars-store creds.yml\n  jobsmith int creds.yml --path /admin_password"
    )]
    Interpolate(Interpolate),
    /// Run the cases in *_spec.yml files
    #[command(
        after_help = "Examples:\n  jobsmith test --coverage\n  jobsmith test spec/web_spec.yml --filter tls --update"
    )]
    Test(Test),
    /// Show what would change on the VMs between two deployments
    #[command(
        after_help = "Examples:\n  jobsmith diff manifest.yml manifest.yml --new-ops-file scale.yml --stand-ins\n  jobsmith diff old/jobsmith.yml jobsmith.yml --exit-code"
    )]
    Diff(Diff),
    /// Describe a job, one of its properties, or a rule
    #[command(
        after_help = "Examples:\n  jobsmith explain cloud-provider password --manifest manifest.yml\n  jobsmith explain dotted-key"
    )]
    Explain(Explain),
    /// Print a JSON Schema for manifests, or for one job's properties
    #[command(
        after_help = "Example:\n  jobsmith schema --releases-dir releases > manifest.schema.json"
    )]
    Schema(Schema),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  jobsmith completions bash > /etc/bash_completion.d/jobsmith"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  jobsmith man > /usr/local/share/man/man1/jobsmith.1")]
    Man,
}

#[derive(Args)]
pub struct Validate {
    /// A manifest, `-` for standard input, or a jobsmith.yml [default: jobsmith.yml]
    pub manifest: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Fail if anything could not be checked
    #[arg(long)]
    pub require_checked: bool,
    /// Demand every variable that the manifest does not declare
    #[arg(long)]
    pub var_errs: bool,
    /// Run no Ruby, and so no code from a release
    #[arg(long)]
    pub no_templates: bool,
    /// How to write the report
    #[arg(long, value_enum, default_value = "human")]
    pub format: ReportFormat,
    #[command(flatten)]
    pub inputs: InputFlags,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum ReportFormat {
    Human,
    Json,
    Sarif,
    Github,
}

#[derive(Args)]
pub struct Render {
    /// A manifest, `-` for standard input, or a jobsmith.yml [default: jobsmith.yml]
    pub manifest: Option<PathBuf>,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub inputs: InputFlags,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Target {
    /// Write DIR/GROUP/INDEX/JOB/DESTINATION
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write DIR/JOB/DESTINATION for one instance, as under /var/vcap/jobs
    #[arg(long, value_name = "DIR", conflicts_with = "stand_ins")]
    pub jobs_dir: Option<PathBuf>,
    /// Print one file, such as config/cloud-provider.ini
    #[arg(long, value_name = "DESTINATION")]
    pub show: Option<String>,
}

#[derive(Args)]
pub struct Scope {
    /// Only this instance group, or one instance of it
    #[arg(long, value_name = "GROUP[/INDEX]")]
    pub instance: Option<String>,
    /// Only the jobs of this name
    #[arg(long, value_name = "NAME")]
    pub job: Option<String>,
    /// Fill unresolved variables with fakes, for a preview
    #[arg(long)]
    pub stand_ins: bool,
}

#[derive(Args)]
pub struct Interpolate {
    /// Any YAML file, or `-` for standard input
    pub manifest: PathBuf,
    /// Print only the value at this path, such as /instance_groups/0/name
    #[arg(long, value_name = "OP-PATH")]
    pub path: Option<String>,
    /// Fail if a variable has no value
    #[arg(long)]
    pub var_errs: bool,
    /// Fail if a variable is given and not used
    #[arg(long)]
    pub var_errs_unused: bool,
    #[command(flatten)]
    pub variables: VariableFlags,
}

#[derive(Args)]
pub struct Test {
    /// Case files, or folders of them
    #[arg(value_name = "PATH", default_value = "spec")]
    pub paths: Vec<PathBuf>,
    /// Rewrite the golden files, and list stale ones
    #[arg(long)]
    pub update: bool,
    /// Fail while a template has no expectation, or a property is never set
    #[arg(long, conflicts_with = "filter")]
    pub coverage: bool,
    /// Only the cases whose `file: name` contains this
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Only the cases, and the coverage, of this job
    #[arg(long, value_name = "NAME")]
    pub job: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub releases: ReleaseFlags,
}

#[derive(Args)]
pub struct Diff {
    /// A manifest or a jobsmith.yml
    pub old: PathBuf,
    /// A manifest or a jobsmith.yml, which may be the same as OLD
    pub new: PathBuf,
    /// An ops file for NEW alone
    #[arg(long, value_name = "FILE")]
    pub new_ops_file: Vec<PathBuf>,
    /// A release for NEW alone
    #[arg(long, value_name = "[NAME=]PATH")]
    pub new_release: Vec<String>,
    /// Show the values of variables
    #[arg(long)]
    pub no_redact: bool,
    /// Exit with 3 if there are differences
    #[arg(long)]
    pub exit_code: bool,
    /// How to write the differences
    #[arg(long, value_enum, default_value = "human")]
    pub format: DiffFormat,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub inputs: InputFlags,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum DiffFormat {
    Human,
    Json,
}

#[derive(Args)]
pub struct Explain {
    /// A job or a rule
    #[arg(value_name = "JOB|RULE")]
    pub name: String,
    /// A property, its parent, or the last part of its name
    pub property: Option<String>,
    /// Also show where this deployment's values and links come from
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    #[command(flatten)]
    pub inputs: InputFlags,
}

#[derive(Args)]
pub struct Schema {
    /// Describe only this job's properties
    pub job: Option<String>,
    #[command(flatten)]
    pub inputs: InputFlags,
}

/// Pairs are split by hand, because clap would print a malformed one, secret and all.
#[derive(Args)]
#[command(next_help_heading = "Ops files and variables")]
pub struct VariableFlags {
    /// Apply an ops file
    #[arg(short, long, value_name = "FILE")]
    pub ops_file: Vec<PathBuf>,
    /// Set a variable
    #[arg(short, long, value_name = "NAME=VALUE")]
    pub var: Vec<String>,
    /// Set a variable to a file's content
    #[arg(long, value_name = "NAME=FILE")]
    pub var_file: Vec<String>,
    /// Take variables from a YAML file
    #[arg(short = 'l', long, value_name = "FILE")]
    pub vars_file: Vec<PathBuf>,
    /// Take variables from the environment: PREFIX_name
    #[arg(long, value_name = "PREFIX")]
    pub vars_env: Vec<String>,
    /// Take variables from a store; `interpolate` also generates into it
    #[arg(long, value_name = "FILE")]
    pub vars_store: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Releases")]
pub struct ReleaseFlags {
    /// A release folder or tarball
    #[arg(long, value_name = "[NAME=]PATH")]
    pub release: Vec<String>,
    /// A folder of release folders and tarballs
    #[arg(long, value_name = "DIR")]
    pub releases_dir: Vec<PathBuf>,
    /// The Ruby that evaluates ERB [default: ruby on PATH]
    #[arg(long, value_name = "PATH")]
    pub ruby: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Deployment")]
pub struct InputFlags {
    /// A cloud config
    #[arg(long, value_name = "FILE")]
    pub cloud_config: Vec<PathBuf>,
    /// A runtime config
    #[arg(long, value_name = "FILE")]
    pub runtime_config: Vec<PathBuf>,
    /// The output of `bosh instances --details --json`, which pins ids, indexes, AZs and IPs
    #[arg(long, value_name = "FILE")]
    pub instances: Option<PathBuf>,
    /// Only this deployment of a jobsmith.yml
    #[arg(long, value_name = "NAME")]
    pub deployment: Option<String>,
    /// Leave out a rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub ignore: Vec<String>,
    #[command(flatten)]
    pub variables: VariableFlags,
    #[command(flatten)]
    pub releases: ReleaseFlags,
}
