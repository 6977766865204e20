//! Gives the check a stand-in for each unknown value of a job, so that its templates can run to the end.

use std::collections::{BTreeMap, HashMap};

use super::Planned;
use crate::bosh::interpolate::{Declaration, references, whole_reference};
use crate::bosh::plan::{Link, LinkResolution, PlannedJob, properties};
use crate::bosh::release::Job;
use crate::bosh::stand_ins::{StandIns, hints};
use crate::diagnostic::DeploymentId;
use crate::render::{Choices, JobStandIns, StandInFidelity};
use crate::yaml::{Node, Value, psych};

/// Makes the stand-ins of one deployment.
pub struct StandInBuilder<'a> {
    stand_ins: &'a StandIns,
    deployment: DeploymentId,
    declared: HashMap<&'a str, &'a Declaration>,
}

impl<'a> StandInBuilder<'a> {
    pub fn new(planned: &'a Planned<'_>, stand_ins: &'a StandIns) -> Self {
        let mut declared = HashMap::new();
        for filled in &planned.loaded.documents {
            for declaration in &filled.declarations {
                declared
                    .entry(declaration.name.as_str())
                    .or_insert(declaration);
            }
        }
        Self {
            stand_ins,
            deployment: planned.loaded.plan_input.id,
            declared,
        }
    }

    pub fn for_job(&self, planned: &PlannedJob, job: &Job) -> JobStandIns {
        let mut fidelity = BTreeMap::new();
        let mut values = self.with_generated(&planned.properties, &mut fidelity);
        for name in job.properties.keys() {
            if let Some(value) = properties::given_value(&values, name)
                && !value.unknowns().is_empty()
            {
                let guessed = properties::with_stand_ins(job, name, value, Some(self.stand_ins));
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
                link.content.clone()
            }
            _ => self.with_generated(&link.content, fidelity),
        };
        psych::stored_as_json(&self.stand_ins.replace("", &content))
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
