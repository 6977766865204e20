//! The flags that commands share. They are applied after the project file, and so override it.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::files;
use crate::diagnostic::Error;
use crate::inputs::project::{self, Project};
use crate::inputs::{ConfigInputs, Inputs, split_release};
use crate::rules::CPI_NAMES;

#[derive(Args)]
pub struct SelectionFlags {
    /// Only this instance group, or one instance of it
    #[arg(long, value_name = "GROUP[/INDEX]")]
    instance: Option<String>,
    /// Only the jobs of this name
    #[arg(long, value_name = "NAME")]
    job: Option<String>,
    /// Fill unresolved variables with made-up values, for a preview. `diff` always does
    #[arg(long)]
    stand_ins: bool,
}

/// `NAME=VALUE` is split here, because clap's error for a malformed pair would print the secret.
#[derive(Args)]
#[command(next_help_heading = "Ops files and variables")]
pub struct VariableFlags {
    /// Apply an ops file
    #[arg(short, long, value_name = "FILE")]
    ops_file: Vec<PathBuf>,
    /// Set a variable
    #[arg(short, long, value_name = "NAME=VALUE")]
    var: Vec<String>,
    /// Set a variable to a file's content
    #[arg(long, value_name = "NAME=FILE")]
    var_file: Vec<String>,
    /// Take variables from a YAML file
    #[arg(short = 'l', long, value_name = "FILE")]
    vars_file: Vec<PathBuf>,
    /// Take variables that are no secrets from a YAML file. They are not masked
    #[arg(long, value_name = "FILE")]
    public_vars_file: Vec<PathBuf>,
    /// Take variables from the environment: PREFIX_name
    #[arg(long, value_name = "PREFIX")]
    vars_env: Vec<String>,
    /// Take variables from a store; `interpolate` also generates into it
    #[arg(long, value_name = "FILE")]
    vars_store: Option<PathBuf>,
    /// Take the remaining variables from the output of `credhub export`
    #[arg(long, value_name = "FILE")]
    credhub_export: Vec<PathBuf>,
    /// The Director whose credentials to take, if the exports have several
    #[arg(long, value_name = "NAME")]
    director: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Releases")]
pub struct ReleaseFlags {
    /// A release folder or tarball
    #[arg(long, value_name = "[NAME=]PATH")]
    release: Vec<String>,
    /// A folder of release folders and tarballs
    #[arg(long, value_name = "DIR")]
    releases_dir: Vec<PathBuf>,
    /// Get the other releases from their URLs. Their templates run in the sandbox
    #[arg(long)]
    fetch: bool,
    /// Take the other releases only from the cache of --fetch
    #[arg(long)]
    offline: bool,
    /// Keep templates from the environment, files, the network and other processes
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,
    /// Run templates with your rights, even with --fetch or --offline
    #[arg(long, overrides_with = "sandbox")]
    no_sandbox: bool,
    /// The Ruby that evaluates ERB [default: ruby on PATH]
    #[arg(long, value_name = "PATH")]
    ruby: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Deployment")]
pub struct InputFlags {
    /// A cloud config
    #[arg(long, value_name = "FILE")]
    cloud_config: Vec<PathBuf>,
    /// A runtime config
    #[arg(long, value_name = "FILE")]
    runtime_config: Vec<PathBuf>,
    /// A CPI config
    #[arg(long, value_name = "FILE")]
    cpi_config: Vec<PathBuf>,
    /// The CPI that gets the cloud_properties [default: told from the inputs]
    #[arg(long, value_name = "NAME", value_parser = CPI_NAMES)]
    cpi: Option<String>,
    /// The output of `bosh instances --details --json`, which pins ids, indexes, AZs and IPs
    #[arg(long, value_name = "FILE")]
    instances: Option<PathBuf>,
    /// Only this deployment of a jobsmith.yml
    #[arg(short, long, value_name = "NAME")]
    deployment: Option<String>,
    #[arg(from_global)]
    environment: Option<String>,
    /// Leave out a rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    variables: VariableFlags,
    #[command(flatten)]
    releases: ReleaseFlags,
}

/// The manifest at a path, or on standard input.
pub fn manifest(path: &Path) -> Result<Inputs, Error> {
    if path != Path::new("-") {
        return Ok(Inputs::new(path));
    }
    match files::read_limited(std::io::stdin()) {
        Ok(bytes) => Ok(Inputs::from_text("<stdin>", bytes)),
        Err(cause) => Err(Error::reading(Path::new("standard input"), &cause)),
    }
}

/// The deployments that a path stands for. Without a path, those of `jobsmith.yml`.
pub fn project(path: Option<&Path>, deployment: Option<&str>) -> Result<Project, Error> {
    let default = Path::new(project::FILE_NAME);
    if path.is_none() && !default.exists() {
        return Err(Error::usage(format!(
            "name a manifest, or run this in a folder that has a {}",
            project::FILE_NAME
        )));
    }
    let path = path.unwrap_or(default);
    if Project::is_at(path) {
        return Project::open(path, deployment);
    }
    Ok(manifest(path)?.into())
}

pub fn configs(paths: &[PathBuf]) -> Vec<ConfigInputs> {
    paths.iter().map(ConfigInputs::of).collect()
}

pub fn with_releases(mut inputs: Inputs, arguments: &[String]) -> Inputs {
    for argument in arguments {
        let (name, path) = split_release(argument);
        inputs = inputs.release(name, files::expand_home(path));
    }
    inputs
}

fn pair<'a>(flag: &str, argument: &'a str) -> Result<(&'a str, &'a str), Error> {
    match argument.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name, value)),
        _ => Err(Error::usage(format!(
            "an argument of {flag} must have the form NAME=VALUE"
        ))),
    }
}

impl VariableFlags {
    pub fn apply(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        inputs.ops_files.extend_from_slice(&self.ops_file);
        for prefix in &self.vars_env {
            inputs = inputs.vars_env(prefix);
        }
        for path in &self.vars_file {
            inputs = inputs.vars_file(path);
        }
        for path in &self.public_vars_file {
            inputs = inputs.public_vars_file(path);
        }
        for argument in &self.var {
            let (name, value) = pair("--var", argument)?;
            inputs = inputs.var(name, value);
        }
        for argument in &self.var_file {
            let (name, path) = pair("--var-file", argument)?;
            inputs = inputs.var_file(name, files::expand_home(path));
        }
        if let Some(path) = &self.vars_store {
            inputs = inputs.vars_store(path);
        }
        for path in &self.credhub_export {
            inputs = inputs.credhub_export(path);
        }
        if let Some(name) = &self.director {
            inputs = inputs.director(name);
        }
        Ok(inputs)
    }
}

impl ReleaseFlags {
    pub fn apply(&self, mut inputs: Inputs) -> Inputs {
        inputs.release_folders.extend_from_slice(&self.releases_dir);
        if let Some(path) = &self.ruby {
            inputs = inputs.ruby(path);
        }
        if self.sandbox {
            inputs = inputs.sandbox();
        }
        if self.no_sandbox {
            inputs = inputs.no_sandbox();
        }
        if self.fetch {
            inputs = inputs.fetch();
        }
        if self.offline {
            inputs = inputs.offline();
        }
        with_releases(inputs, &self.release)
    }
}

impl InputFlags {
    pub fn project(&self, path: Option<&Path>) -> Result<Project, Error> {
        project(path, self.deployment.as_deref())?.with_added(|inputs| self.apply(inputs))
    }

    /// For commands that can do without a project. None if there is no path and no `jobsmith.yml`.
    pub fn optional_project(&self, path: Option<&Path>) -> Result<Option<Project>, Error> {
        let has_project = path.is_some() || Path::new(project::FILE_NAME).exists();
        has_project.then(|| self.project(path)).transpose()
    }

    /// For commands that need only releases. A project's inputs already include the flags'
    /// releases.
    pub fn releases_of(&self, project: Option<&Project>) -> Inputs {
        match project {
            Some(project) => project.releases(),
            None => self.releases.apply(Inputs::new("")),
        }
    }

    pub fn apply(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        inputs.cloud_configs.extend(configs(&self.cloud_config));
        inputs.runtime_configs.extend(configs(&self.runtime_config));
        inputs.cpi_configs.extend(configs(&self.cpi_config));
        inputs.cpi = self.cpi.clone().or(inputs.cpi);
        inputs.ignored.extend_from_slice(&self.ignore);
        if let Some(name) = &self.environment {
            inputs = inputs.environment(name);
        }
        if let Some(path) = &self.instances {
            inputs = inputs.instances(path);
        }
        self.variables.apply(self.releases.apply(inputs))
    }
}

impl SelectionFlags {
    pub fn apply(&self, project: &mut Project) -> Result<(), Error> {
        if self.stand_ins {
            project.use_stand_ins();
        }
        project.change_chosen(|inputs| self.select(inputs))
    }

    pub fn select(&self, mut inputs: Inputs) -> Result<Inputs, Error> {
        if let Some(name) = &self.job {
            inputs = inputs.job(name);
        }
        let Some(instance) = &self.instance else {
            return Ok(inputs);
        };
        let Some((group, index)) = instance.split_once('/') else {
            return Ok(inputs.instance(instance, None));
        };
        match index.parse() {
            Ok(index) => Ok(inputs.instance(group, Some(index))),
            Err(_) => Err(Error::usage(
                "--instance takes GROUP, or GROUP/INDEX with a number",
            )),
        }
    }
}
