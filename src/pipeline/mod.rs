//! The stages in order: load, plan, check, evaluate, and check the results.

mod assumptions;
mod failures;
mod ignore;
mod load;
mod needs;
mod selection;
mod unchecked;

use std::collections::HashSet;
use std::sync::Arc;

use assumptions::assumptions;
use failures::failures;
use ignore::Ignored;
use load::Loaded;

use crate::base::progress::Progress;
use crate::bosh::credentials;
use crate::bosh::interpolate::{self, Variables};
use crate::bosh::plan::Plan;
use crate::bosh::release::{Engine, Releases};
use crate::diagnostic::{self, Diagnostic, Error, ErrorKind, Rule};
use crate::inputs::{Inputs, Selection};
use crate::output::Rendered;
use crate::output::report::Report;
use crate::render::Evaluated;
use crate::render::{self, Options, Task};
use crate::rules::{self, Depth, Subject};
use crate::yaml::Node;

/// A deployment that is planned, and whose templates have not run yet.
pub struct Prepared<'a> {
    pub inputs: &'a Inputs,
    pub loaded: Loaded,
    pub plan: Plan,
    pub findings: Vec<Diagnostic>,
    ignored: Ignored,
    uses: crate::inputs::InputUses,
}

pub fn prepare(
    inputs: &Inputs,
    releases: Arc<Releases>,
    depth: Depth,
) -> Result<Prepared<'_>, Error> {
    prepare_adjusted(inputs, releases, depth, |_| {})
}

/// `adjust` may change the plan before it is checked.
pub fn prepare_adjusted(
    inputs: &Inputs,
    releases: Arc<Releases>,
    depth: Depth,
    adjust: impl FnOnce(&mut Prepared<'_>),
) -> Result<Prepared<'_>, Error> {
    let ignored = Ignored::new(&inputs.ignored)?;
    let mut findings = Vec::new();
    let planned = inputs.load(releases, &mut findings).and_then(|loaded| {
        crate::bosh::plan::check_limits(&loaded.world.deployment)?;
        let plan = crate::bosh::plan::place(&[&loaded.world])
            .collect_providers()
            .resolve_links()
            .remove(0);
        findings.extend(plan.findings.clone());
        Ok((plan, loaded))
    });
    // What stops the plan, or leaves a job without its links or properties, cannot be ignored.
    findings.retain(|finding| finding.is_error() || !ignored.covers(finding));
    let (plan, loaded) = planned.map_err(|error| error.after(findings.clone()))?;
    let mut prepared = Prepared {
        inputs,
        loaded,
        plan,
        findings,
        ignored,
        uses: Default::default(),
    };
    adjust(&mut prepared);
    let mut checked = rules::inputs(&prepared.subject(), depth);
    checked.retain(|finding| !prepared.ignored.covers(finding));
    prepared.findings.extend(checked);
    Ok(prepared)
}

impl Prepared<'_> {
    fn subject(&self) -> Subject<'_> {
        Subject {
            world: &self.loaded.world,
            plan: &self.plan,
            variables: &self.loaded.variables,
            documents: &self.loaded.documents,
            project_uses: &self.uses,
        }
    }

    /// The selected jobs that can be evaluated. One whose properties are at fault would only fail a second time.
    fn tasks(&self) -> Vec<Task<'_>> {
        let is_blocking = |finding: &&Diagnostic| {
            finding.is_error()
                && matches!(
                    finding.kind(),
                    Rule::PropertyMissing | Rule::PropertyInvalid | Rule::ReleaseInvalid
                )
        };
        let blocked: HashSet<&diagnostic::JobRef> = self
            .findings
            .iter()
            .filter(is_blocking)
            .flat_map(|finding| finding.jobs())
            .collect();
        let selected = self
            .inputs
            .selection
            .jobs(&self.plan)
            .into_iter()
            .filter(|(_, planned, _)| !blocked.contains(&planned.identity));
        selected
            .filter_map(|(group, planned, instances)| {
                Some(Task {
                    plan: &self.plan,
                    group,
                    planned,
                    job: planned.job()?,
                    instances,
                })
            })
            .collect()
    }

    fn rendered(
        &self,
        results: &[Evaluated<'_>],
        ruby_version: Option<&str>,
    ) -> Result<Rendered, Error> {
        let selected = self.inputs.selection.jobs(&self.plan);
        let labels: HashSet<&diagnostic::JobRef> = selected
            .iter()
            .map(|(_, planned, _)| &planned.identity)
            .collect();
        let is_everything = self.inputs.selection.is_everything();
        let concerns_selection = |finding: &&Diagnostic| {
            is_everything
                || finding.jobs().is_empty()
                || finding.jobs().iter().any(|job| labels.contains(job))
        };
        let mut findings: Vec<Diagnostic> = self
            .findings
            .iter()
            .filter(concerns_selection)
            .cloned()
            .collect();
        findings.extend(needs::unmet(self, &selected, results));
        findings.extend(failures(results, &self.inputs.selection));
        findings.extend(assumptions(
            &self.subject(),
            results,
            ruby_version,
            Depth::Render,
        ));
        findings.retain(|finding| finding.is_error() || !self.ignored.covers(finding));
        if findings.iter().any(Diagnostic::is_error) {
            return Err(Error::invalid(findings));
        }
        Ok(Rendered::new(
            results,
            &self.inputs.selection,
            diagnostic::tidy(findings),
        ))
    }
}

pub fn validate(inputs: &Inputs, progress: Progress<'_>) -> Result<Report, Error> {
    match inputs
        .open_releases()
        .and_then(|releases| prepare(inputs, releases, Depth::Lint))
    {
        Ok(prepared) => lint(&prepared, progress).map(Report::new),
        Err(error) if error.kind() == ErrorKind::Invalid => {
            Ok(Report::new(error.diagnostics().to_vec()))
        }
        Err(error) => Err(error),
    }
}

fn lint(prepared: &Prepared<'_>, progress: Progress<'_>) -> Result<Vec<Diagnostic>, Error> {
    let (inputs, subject) = (prepared.inputs, prepared.subject());
    let (tasks, skipped): (Vec<Task<'_>>, Vec<Task<'_>>) = prepared
        .tasks()
        .into_iter()
        .partition(|task| !inputs.no_templates || task.job.engine == Engine::Jinja);
    let options = Options {
        doubt_absent_links: true,
        isolate_tasks: false,
        progress,
    };
    let rubies = render::Rubies::new(&inputs.ruby);
    let results = render::evaluate(tasks, &rubies, &options)?;
    let mut findings = prepared.findings.clone();
    findings.extend(judge(&subject, &results));
    findings.extend(assumptions(
        &subject,
        &results,
        rubies.version(),
        Depth::Lint,
    ));
    findings.extend(unchecked::summarise(prepared, &results, &skipped));
    findings.retain(|finding| !prepared.ignored.covers(finding));
    Ok(findings)
}

pub fn render(inputs: &Inputs, progress: Progress<'_>) -> Result<Rendered, Error> {
    let prepared = prepare(inputs, inputs.open_releases()?, Depth::Render)?;
    prepared.verify_selection()?;
    render_together(&[&prepared], false, progress)?.remove(0)
}

impl Prepared<'_> {
    /// A name that cannot be found may only be hidden by a fault, which is then the thing to report.
    pub fn verify_selection(&self) -> Result<(), Error> {
        self.inputs.selection.verify(&self.plan).map_err(|error| {
            let mut faults: Vec<Diagnostic> = self
                .findings
                .iter()
                .filter(|finding| finding.is_error() && finding.jobs().is_empty())
                .cloned()
                .collect();
            faults.extend(needs::open_structure(self));
            if faults.is_empty() {
                error
            } else {
                Error::invalid(faults)
            }
        })
    }
}

/// Renders several deployments with one set of Rubies, which evaluate what they have in common once.
pub fn render_together(
    all: &[&Prepared<'_>],
    isolate_tasks: bool,
    progress: Progress<'_>,
) -> Result<Vec<Result<Rendered, Error>>, Error> {
    let Some(first) = all.first() else {
        return Ok(Vec::new());
    };
    let (mut tasks, mut counts) = (Vec::new(), Vec::new());
    for own in all.iter().map(|prepared| prepared.tasks()) {
        counts.push(own.len());
        tasks.extend(own);
    }
    let rubies = render::Rubies::new(&first.inputs.ruby);
    let evaluation = render::evaluate(
        tasks,
        &rubies,
        &Options {
            doubt_absent_links: false,
            isolate_tasks,
            progress,
        },
    )?;
    let mut results = evaluation.into_iter();
    let finish = |(prepared, count): (&&Prepared<'_>, usize)| {
        prepared.rendered(
            &results.by_ref().take(count).collect::<Vec<_>>(),
            rubies.version(),
        )
    };
    Ok(all.iter().zip(counts).map(finish).collect())
}

/// The document that `bosh interpolate` prints.
pub fn interpolate(
    inputs: &Inputs,
    warnings: &mut Vec<Diagnostic>,
    progress: Progress<'_>,
) -> Result<Node, Error> {
    let document = inputs.patched_manifest(warnings)?;
    let mut variables = Variables::load(
        &inputs.variables,
        &crate::yaml::Documents::default(),
        warnings,
    )?;
    let filled = match &inputs.variables.store {
        Some(path) => credentials::fill_from_store(&document, &mut variables, path, progress)?,
        None => interpolate::fill(&document, &mut variables, &mut |_, _| Ok(None))?,
    };
    let mut faults = Vec::new();
    if inputs.var_errs {
        faults.extend(
            filled
                .missing
                .iter()
                .map(|(name, span)| interpolate::missing_variable(name, span)),
        );
    }
    if inputs.var_errs_unused {
        faults.extend(
            interpolate::unused_variables(&variables, &[&filled], |_, _| false)
                .into_iter()
                .map(|finding| finding.with_severity(diagnostic::Severity::Error)),
        );
    }
    if faults.is_empty() {
        Ok(filled.without_settled_declarations()?)
    } else {
        Err(Error::invalid(faults))
    }
}

/// What `validate` learns from the templates.
fn judge(subject: &Subject<'_>, results: &[Evaluated<'_>]) -> Vec<Diagnostic> {
    let mut findings = rules::outputs(subject, results);
    // A built-in schema says more about a property than the template that stumbled over it.
    let repeats = |failure: &Diagnostic, known: &[Diagnostic]| {
        failure.property().is_some()
            && known.iter().any(|finding| {
                finding.is_error()
                    && finding.property() == failure.property()
                    && !finding.jobs().is_disjoint(failure.jobs())
            })
    };
    let news: Vec<Diagnostic> = failures(results, &Selection::default())
        .into_iter()
        .filter(|failure| !repeats(failure, &findings))
        .collect();
    findings.extend(news);
    findings
}
