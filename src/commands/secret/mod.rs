//! `jobsmith render --secret`: the `cloud-provider` job's files as Kubernetes objects.

mod objects;
mod vcenter_logins;

use indexmap::IndexMap;

use objects::{Kind, Objects};

use crate::base::progress::Progress;
use crate::diagnostic::{Diagnostic, Error, wording};
use crate::inputs::project::Project;
use crate::output::RenderedJob;
use crate::pipeline::{self, Files, Neighbours, Policy, Work, Workspace};
use crate::readers::consumers::{Consumer, Consumers, JOB, file_name};

const NAME_IT: &str = "--secret=NAMESPACE/NAME";

/// The objects as YAML, with the run's warnings and notes. `name` is `NAMESPACE/NAME` of one Secret
/// for all files. They go straight to a cluster, so they get every check of `validate`.
pub fn run(
    project: &Project,
    name: Option<&str>,
    progress: Progress<'_>,
) -> Result<(String, Vec<Diagnostic>), Error> {
    let member = project.only_chosen()?;
    Policy::of(member)?;
    if member.inputs.stand_ins {
        return Err(Error::usage(
            "--secret takes no --stand-ins, since a fake value must not reach a cluster",
        ));
    }
    if member
        .inputs
        .selection
        .job
        .as_ref()
        .is_some_and(|job| job != JOB)
    {
        return Err(Error::usage(format!("--secret is only for job `{JOB}`")));
    }
    if let Some(name) = name {
        objects::check_name(name)?;
    }
    let mut project = project.clone();
    project.change_chosen(|inputs| Ok(inputs.job(JOB)))?;
    let workspace = Workspace::new(&project, progress);
    let planned_project = pipeline::plan(&workspace, &project, Neighbours::IfLinked);
    let planned = planned_project.only()?;
    pipeline::verify_selection(&workspace, planned)?;
    let checked = pipeline::check(&workspace, vec![Work::of(planned)], Files::Kept)?;
    let rendered = checked[0].rendered().into_result()?;

    // Each text, with the first instance that has it.
    let mut variants = IndexMap::new();
    for job in &rendered.jobs {
        let properties = &planned.plan.groups[job.id.group].jobs[job.id.job].properties;
        let Some(consumers) = Consumers::of(properties) else {
            return Err(Error::usage(
                "--secret needs a `type` of gce, openstack, vsphere, aws or azure",
            ));
        };
        let mut objects = Objects::default();
        for consumer in &consumers.list {
            add_files(&mut objects, job, &consumers, consumer, name)?;
        }
        variants.entry(objects.to_yaml()?).or_insert(job.instance());
    }
    if variants.len() > 1 {
        return Err(Error::usage(format!(
            "the files differ between {}; choose with --instance",
            wording::list(variants.values())
        )));
    }
    match variants.pop() {
        Some((text, _)) => Ok((text, rendered.diagnostics().to_vec())),
        None => Err(Error::usage(format!("no instance runs job `{JOB}`"))),
    }
}

fn add_files(
    objects: &mut Objects,
    job: &RenderedJob,
    consumers: &Consumers,
    consumer: &'static Consumer,
    name: Option<&str>,
) -> Result<(), Error> {
    let mount = &consumer.mount;
    let Some(secret) = name.or(mount.secret.as_deref()) else {
        return Err(Error::usage(format!(
            "there is no usual Secret for the {} consumer `{}`; name one with {NAME_IT}",
            consumers.cloud, consumer.name
        )));
    };
    let destination = consumers.file_of(consumer);
    let mut text = text_of(job, destination);
    let mut files = Vec::new();
    for other in &mount.beside {
        let content = text_of(job, other);
        if !content.trim().is_empty() {
            let mounted = format!("{}/{}", mount.folder, file_name(other));
            text = text.replace(&format!("/var/vcap/jobs/{JOB}/{other}"), &mounted);
            files.push((file_name(other).to_owned(), content));
        }
    }
    match mount.config_map.as_deref().filter(|_| name.is_none()) {
        Some(config_map) => {
            let (text, logins) = vcenter_logins::move_out(&text, destination, secret)?;
            files.push((mount.key.clone(), text));
            objects.add(Kind::ConfigMap, config_map, files);
            objects.add(Kind::Secret, secret, logins);
        }
        None => {
            files.push((mount.key.clone(), text));
            objects.add(Kind::Secret, secret, files);
        }
    }
    Ok(())
}

/// Empty if the job does not write the file.
fn text_of(job: &RenderedJob, destination: &str) -> String {
    match job.files.iter().find(|(own, _)| **own == *destination) {
        Some((_, content)) => String::from_utf8_lossy(content).into_owned(),
        None => String::new(),
    }
}
