//! Gives `validate` a stand-in for each unknown value of a job, so that its templates run on.

use std::collections::{BTreeMap, HashMap};

use super::Planned;
use crate::bosh::credentials::StandIns;
use crate::bosh::interpolate::{Declaration, references, whole_reference};
use crate::bosh::plan::{Link, LinkResolution, PlannedJob, properties};
use crate::bosh::release::Job;
use crate::diagnostic::DeploymentId;
use crate::render::{JobStandIns, StandInFidelity};
use crate::yaml::{Node, Value, psych};

/// The stand-ins of one deployment.
pub struct StandInBuilder<'a> {
    fakes: &'a StandIns,
    deployment: DeploymentId,
    declared: HashMap<&'a str, &'a Declaration>,
}

impl<'a> StandInBuilder<'a> {
    pub fn new(planned: &'a Planned<'_>, fakes: &'a StandIns) -> Self {
        let mut declared = HashMap::new();
        for filled in &planned.loaded.documents {
            for declaration in &filled.declarations {
                declared
                    .entry(declaration.name.as_str())
                    .or_insert(declaration);
            }
        }
        Self {
            fakes,
            deployment: planned.loaded.plan_input.id,
            declared,
        }
    }

    pub fn for_job(&self, planned: &PlannedJob, job: &Job) -> JobStandIns {
        let mut likeness = BTreeMap::new();
        let mut values = self.with_generated(&planned.properties, &mut likeness);
        for name in job.properties.keys() {
            if let Some(value) = properties::given_value(&values, name)
                && !value.unknowns().is_empty()
            {
                let guessed = properties::with_stand_ins(job, name, value, Some(self.fakes));
                // Binding has set this name before, so nothing is in its way.
                let _ = properties::set(&mut values, name, guessed);
            }
        }
        let mut links = HashMap::new();
        for (name, link) in &planned.links {
            if link.content.as_map().is_some() && !link.content.unknowns().is_empty() {
                links.insert(name.clone(), self.for_link(link, &mut likeness));
            }
        }
        JobStandIns {
            properties: values,
            links,
            likeness,
        }
    }

    fn for_link(&self, link: &Link, likeness: &mut BTreeMap<String, StandInFidelity>) -> Node {
        let content = match link.resolution {
            // That deployment declares its own variables.
            LinkResolution::Provider { job: Some(job), .. }
                if job.deployment != self.deployment =>
            {
                link.content.clone()
            }
            _ => self.with_generated(&link.content, likeness),
        };
        psych::stored_as_json(&self.fakes.replace("", &content))
    }

    /// Fills in what the Director will generate, and notes what is certain of each unknown.
    fn with_generated(
        &self,
        node: &Node,
        likeness: &mut BTreeMap<String, StandInFidelity>,
    ) -> Node {
        for unknown in node.unknowns() {
            let text = unknown.key_text();
            if references(&text).all(|reference| self.generated(reference.name).is_some()) {
                likeness.insert(text.into_owned(), StandInFidelity::SameForm);
            } else if whole_reference(&text).is_none() {
                likeness.insert(text.into_owned(), StandInFidelity::SameClass);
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
        let value = self.fakes.declared(self.declared.get(variable)?)?;
        if keys.is_empty() {
            Some(value)
        } else {
            properties::given_value(&value, keys)
        }
    }
}
