//! The commands. This is the only module that prints or decides an exit status.

mod args;
mod inputs;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use indexmap::IndexMap;

use args::{Cli, Command, DiffFormat, ReportFormat};
use terminal::{print, print_styled, with_progress};

use crate::bosh::interpolate::value_at;
use crate::bosh::release::Job;
use crate::commands::test::{self, Goldens};
use crate::commands::{diff, explain, schema};
use crate::diagnostic::{Error, ErrorKind, wording};
use crate::inputs::Inputs;
use crate::output::Rendered;
use crate::output::report::{Format, Report};
use crate::pipeline;
use crate::rules::Depth;
use crate::yaml::{self, Value};

#[derive(Clone, Copy)]
enum Status {
    Fine = 0,
    Invalid = 1,
    Trouble = 2,
    Different = 3,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Validate(args) => validate(&args),
        Command::Render(args) => render(&args),
        Command::Interpolate(args) => interpolate(&args),
        Command::Test(args) => test(&args),
        Command::Diff(args) => diff(&args),
        Command::Explain(args) => explain(&args),
        Command::Schema(args) => schema(&args),
        Command::Completions { shell } => completions(shell),
        Command::Man => man(),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| fail(&error)) as u8)
}

fn fail(error: &Error) -> Status {
    if error.kind() == ErrorKind::Invalid {
        terminal::report(error.diagnostics());
        return Status::Invalid;
    }
    terminal::complain(&format!(
        "error: {}\n",
        wording::printable(&error.to_string())
    ));
    Status::Trouble
}

fn validate(args: &args::Validate) -> Result<Status, Error> {
    let (deployments, mut findings) = match args.inputs.all(args.manifest.as_deref()) {
        Err(error) if error.kind() == ErrorKind::Invalid => {
            (Vec::new(), error.diagnostics().to_vec())
        }
        found => (found?, Vec::new()),
    };
    for (_, inputs) in deployments {
        let inputs = Inputs {
            no_templates: args.no_templates,
            var_errs: args.var_errs,
            ..inputs
        };
        findings.extend_from_slice(
            with_progress(|progress| pipeline::validate(&inputs, progress))?.diagnostics(),
        );
    }
    let report = Report::new(findings);
    match args.format {
        ReportFormat::Human => print_styled(&report.to_styled_text(Format::Human, true)),
        ReportFormat::Json => print(report.to_text(Format::Json)),
        ReportFormat::Sarif => print(report.to_text(Format::Sarif)),
        ReportFormat::Github => print(report.to_text(Format::Github)),
    }?;
    let fails = report.errors() > 0
        || (args.strict && report.warnings() > 0)
        || (args.require_checked && report.not_checked() > 0);
    Ok(if fails { Status::Invalid } else { Status::Fine })
}

fn render(args: &args::Render) -> Result<Status, Error> {
    let mut inputs = args
        .scope
        .apply(args.inputs.one(args.manifest.as_deref())?)?;
    inputs.selection.destinations = args
        .target
        .show
        .clone()
        .map(|destination| vec![destination]);
    let rendered = with_progress(|progress| pipeline::render(&inputs, progress))?;
    terminal::report(rendered.diagnostics());
    match (&args.target.out, &args.target.jobs_dir) {
        (Some(folder), _) => rendered.write(folder),
        (_, Some(folder)) => rendered.write_jobs_dir(folder),
        _ => print(sole_content(&rendered)?),
    }?;
    Ok(Status::Fine)
}

/// The file of `--show`, if every selected instance has the same.
fn sole_content(rendered: &Rendered) -> Result<&[u8], Error> {
    let variants: IndexMap<&[u8], String> = rendered
        .jobs
        .iter()
        .rev()
        .flat_map(|job| {
            job.files
                .iter()
                .map(|(_, content)| (&**content, job.folder()))
        })
        .collect();
    match variants.first() {
        None => Err(Error::usage(
            "no selected job writes that file; `jobsmith explain JOB` lists a job's files",
        )),
        Some((content, _)) if variants.len() == 1 => Ok(content),
        Some(_) => Err(Error::usage(format!(
            "the file differs between {}; choose with --instance and --job",
            wording::list(variants.values().rev())
        ))),
    }
}

fn interpolate(args: &args::Interpolate) -> Result<Status, Error> {
    let inputs = Inputs {
        var_errs: args.var_errs,
        var_errs_unused: args.var_errs_unused,
        ..args.variables.apply(inputs::manifest(&args.manifest)?)?
    };
    let mut warnings = Vec::new();
    let document =
        with_progress(|progress| pipeline::interpolate(&inputs, &mut warnings, progress));
    terminal::report(&crate::diagnostic::tidy(warnings));
    let path = args.path.as_deref().filter(|path| !path.is_empty());
    let Some(path) = path else {
        return print(yaml::to_string(&document?)).map(|()| Status::Fine);
    };
    let value = value_at(&document?, path)?;
    match &value.value {
        Value::Str(text) => print(format!("{text}\n")),
        Value::Bytes(bytes) => print([bytes, &b"\n"[..]].concat()),
        _ => print(yaml::to_string(&value)),
    }?;
    Ok(Status::Fine)
}

fn test(args: &args::Test) -> Result<Status, Error> {
    let in_ci = std::env::var_os("CI")
        .is_some_and(|value| !value.is_empty() && value != "false" && value != "0");
    let goldens = match (args.update, in_ci) {
        (true, _) => Goldens::Rewrite,
        (false, true) => Goldens::Compare,
        (false, false) => Goldens::WriteMissing,
    };
    let shared = &args.releases.apply(Inputs::new(""));
    let request = test::Request {
        paths: &args.paths,
        filter: args.filter.as_deref(),
        job: args.job.as_deref(),
        goldens,
        coverage: args.coverage,
        shared,
    };
    let run = with_progress(|progress| test::run(&request, progress))?;
    print_styled(&test::present::human(&run))?;
    if let Some(path) = &args.junit {
        std::fs::write(path, test::present::junit(&run)?)
            .map_err(|cause| Error::writing(path, &cause))?;
    }
    Ok(if run.is_success() {
        Status::Fine
    } else {
        Status::Invalid
    })
}

fn diff(args: &args::Diff) -> Result<Status, Error> {
    let old = args.scope.apply(args.inputs.one(Some(&args.old))?)?;
    // Standard input can be read only once.
    let new = if args.new == args.old {
        old.clone()
    } else {
        args.scope.apply(args.inputs.one(Some(&args.new))?)?
    };
    let new = inputs::with_releases(
        args.new_ops_file.iter().fold(new, Inputs::ops_file),
        &args.new_release,
    );
    let diff::Outcome { diff, findings } =
        with_progress(|progress| diff::compare(&old, &new, !args.no_redact, progress))?;
    findings
        .iter()
        .for_each(|findings| terminal::report(findings));
    match args.format {
        DiffFormat::Json if findings.is_ok() => print(diff::present::json(&diff))?,
        DiffFormat::Json => {}
        DiffFormat::Human => {
            let summary = findings
                .as_ref()
                .map(|_| diff::present::summary(&diff))
                .unwrap_or_default();
            print_styled(&format!(
                "{}{}{summary}",
                diff::present::human(&diff),
                if diff.is_empty() { "" } else { "\n" }
            ))?;
        }
    }
    findings?;
    Ok(if args.exit_code && !diff.is_empty() {
        Status::Different
    } else {
        Status::Fine
    })
}

fn explain(args: &args::Explain) -> Result<Status, Error> {
    if let Some(entry) = explain::rule(&args.name).filter(|_| args.property.is_none()) {
        return print(entry).map(|()| Status::Fine);
    }
    let inputs = args.manifest.as_deref().map_or_else(
        || args.inputs.releases_only(),
        |path| args.inputs.one(Some(path)),
    )?;
    let releases = inputs.open_releases()?;
    let prepared = args
        .manifest
        .as_ref()
        .map(|_| pipeline::prepare(&inputs, releases.clone(), Depth::Render))
        .transpose()?;
    print(explain::job(
        &args.name,
        args.property.as_deref(),
        &releases,
        prepared.as_ref().map(|prepared| &prepared.plan),
    )?)?;
    Ok(Status::Fine)
}

fn schema(args: &args::Schema) -> Result<Status, Error> {
    let releases = args.inputs.releases_only()?.open_releases()?;
    let schema = match &args.job {
        Some(name) => schema::of_job(explain::find_job(&releases, name)?),
        None => {
            let names: indexmap::IndexSet<&str> = releases
                .all()
                .flat_map(|release| release.job_names())
                .collect();
            let found = names.iter().map(|name| {
                explain::find_job(&releases, name).inspect_err(|error| _ = fail(error))
            });
            schema::of_manifests(&found.flatten().collect::<Vec<&Job>>())
        }
    };
    print(format!("{schema:#}\n")).map(|()| Status::Fine)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jobsmith", &mut script);
    print(script).map(|()| Status::Fine)
}

/// One page, with a section for each command's flags.
fn man() -> Result<Status, Error> {
    let write = || {
        let (mut page, mut root) = (Vec::new(), Cli::command().disable_help_subcommand(true));
        root.build();
        let top = clap_mangen::Man::new(root.clone());
        top.render_title(&mut page)?;
        top.render_name_section(&mut page)?;
        top.render_synopsis_section(&mut page)?;
        for command in root.get_subcommands() {
            let mut section = Vec::new();
            let inner = clap_mangen::Man::new(command.clone());
            inner.render_description_section(&mut section)?;
            inner.render_synopsis_section(&mut section)?;
            inner.render_options_section(&mut section)?;
            let section = String::from_utf8_lossy(&section)
                .replace(".SH DESCRIPTION\n", "")
                .replace(".SH ", ".SS ");
            page.extend(
                format!(
                    ".SH \"JOBSMITH {}\"\n{section}",
                    command.get_name().to_uppercase()
                )
                .bytes(),
            );
        }
        top.render_extra_section(&mut page).map(|()| page)
    };
    print(write().map_err(|cause: std::io::Error| Error::system(cause.to_string()))?)
        .map(|()| Status::Fine)
}
