//! Gives the check a stand-in for each unknown value of a job, so that its templates can run to the end.

use std::collections::{BTreeMap, HashMap};

use super::Planned;
use crate::bosh::interpolate::rotation::Rotation;
use crate::bosh::interpolate::{Declaration, references, whole_reference};
use crate::bosh::plan::{Link, LinkResolution, PlannedJob, properties};
use crate::bosh::release::{Engine, Job};
use crate::bosh::stand_ins::{StandIns, hints, map_stand_ins};
use crate::diagnostic::DeploymentId;
use crate::render::{Choices, JobStandIns, StandInFidelity};
use crate::yaml::{Node, Value, psych};

/// Makes the stand-ins of one deployment.
pub struct StandInBuilder<'a> {
    rotation: &'a Rotation,
    stand_ins: StandIns,
    /// For the links of other deployments, where a relative name is another variable.
    foreign: StandIns,
    deployment: DeploymentId,
    declared: HashMap<&'a str, &'a Declaration>,
}

impl<'a> StandInBuilder<'a> {
    pub fn new(planned: &'a Planned<'_>) -> Self {
        let mut declared = HashMap::new();
        for filled in &planned.loaded.documents {
            for declaration in &filled.declarations {
                declared
                    .entry(declaration.name.as_str())
                    .or_insert(declaration);
            }
        }
        let rotation = &planned.loaded.variables.rotation;
        Self {
            rotation,
            stand_ins: StandIns::with_rotation(rotation.clone()),
            foreign: StandIns::with_rotation(rotation.of_absolute_names()),
            deployment: planned.loaded.plan_input.id,
            declared,
        }
    }

    /// A Jinja template can print an unknown value, so it gets a stand-in only for one that
    /// `rotations` change. They are those of both sides of a diff.
    pub fn for_job(
        &self,
        planned: &PlannedJob,
        job: &Job,
        rotations: &[&Rotation],
    ) -> Option<JobStandIns> {
        if job.engine == Engine::Erb {
            return Some(self.for_all_unknowns(planned, job));
        }
        rotations.iter().flat_map(|one| one.iter()).next()?;
        let if_rotated = |unknown: &Node, stand_in: &Node| {
            if rotations.iter().any(|one| one.affects(unknown)) {
                stand_in.clone()
            } else {
                unknown.clone()
            }
        };
        let mut stand_ins = self.for_all_unknowns(planned, job);
        stand_ins.hints.clear();
        stand_ins.properties =
            map_stand_ins(&planned.properties, &stand_ins.properties, &if_rotated);
        for (name, content) in &mut stand_ins.links {
            *content = map_stand_ins(&planned.links[name].content, content, &if_rotated);
        }
        Some(stand_ins)
    }

    fn for_all_unknowns(&self, planned: &PlannedJob, job: &Job) -> JobStandIns {
        let mut fidelity = BTreeMap::new();
        let mut values = self.with_generated(&planned.properties, &mut fidelity);
        for name in job.properties.keys() {
            if let Some(value) = properties::given_value(&values, name)
                && !value.unknowns().is_empty()
            {
                let guessed = properties::with_stand_ins(job, name, value, Some(&self.stand_ins));
                // The name has a value already, so setting it cannot fail.
                let _ = properties::set(&mut values, name, guessed);
            }
        }
        let mut links = HashMap::new();
        for (name, link) in &planned.links {
            if link.content.as_map().is_some() && !link.content.unknowns().is_empty() {
                links.insert(name.clone(), self.for_link(link, &mut fidelity));
            }
        }
        let hints = hints_for_guesses(planned, job, &fidelity);
        JobStandIns {
            properties: values,
            links,
            fidelity,
            shapes: if hints.is_empty() {
                Vec::new()
            } else {
                hints::shapes()
            },
            hints,
            choices: Choices::new(),
        }
    }

    fn for_link(&self, link: &Link, fidelity: &mut BTreeMap<String, StandInFidelity>) -> Node {
        let content = match link.resolution {
            // That deployment declares its own variables.
            LinkResolution::Provider { job: Some(job), .. }
                if job.deployment != self.deployment =>
            {
                self.foreign.replace("", &link.content)
            }
            _ => self
                .stand_ins
                .replace("", &self.with_generated(&link.content, fidelity)),
        };
        psych::stored_as_json(&content)
    }

    /// Fills in the variables that the Director will generate, and records the fidelity of each
    /// unknown value's stand-in.
    fn with_generated(
        &self,
        node: &Node,
        fidelity: &mut BTreeMap<String, StandInFidelity>,
    ) -> Node {
        for unknown in node.unknowns() {
            let text = unknown.key_text();
            if references(&text).all(|reference| self.generated(reference.name).is_some()) {
                fidelity.insert(text.into_owned(), StandInFidelity::SameForm);
            } else if whole_reference(&text).is_none() {
                fidelity.insert(text.into_owned(), StandInFidelity::SameClass);
            }
        }
        node.map_scalars(&|scalar| match self.generated_as_a_whole(scalar) {
            Some(generated) => scalar.with_value(generated.value),
            None => scalar.clone(),
        })
    }

    fn generated_as_a_whole(&self, node: &Node) -> Option<Node> {
        let Value::Unknown(text) = &node.value else {
            return None;
        };
        self.generated(whole_reference(text)?.name)
    }

    /// `name` may have sub-keys, as in `tls.ca`.
    fn generated(&self, name: &str) -> Option<Node> {
        let (variable, keys) = name.split_once('.').unwrap_or((name, ""));
        let value = self.stand_ins.declared(self.declared.get(variable)?)?;
        let value = self.rotation.applied(variable, value);
        if keys.is_empty() {
            Some(value)
        } else {
            properties::given_value(&value, keys)
        }
    }
}

fn hints_for_guesses(
    planned: &PlannedJob,
    job: &Job,
    fidelity: &BTreeMap<String, StandInFidelity>,
) -> BTreeMap<String, Vec<Node>> {
    let mut all: BTreeMap<String, Vec<Node>> = BTreeMap::new();
    let carried = planned
        .links
        .values()
        .filter_map(|link| link.content.get("properties"));
    for unknown in carried
        .chain([&planned.properties])
        .flat_map(Node::unknowns)
    {
        if !fidelity.contains_key(&*unknown.key_text()) {
            all.entry(unknown.key_text().into_owned()).or_default();
        }
    }
    if all.is_empty() {
        return all;
    }
    for name in job.properties.keys() {
        if let Some(value) = properties::given_value(&planned.properties, name)
            && value.is_unknown()
            && let Some(own) = all.get_mut(&*value.key_text())
        {
            own.extend(hints::of_property(job, name));
        }
    }
    all
}
