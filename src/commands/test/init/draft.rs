//! The values of a job's first case, and its text.

use serde_json::json;

use crate::bosh::plan::properties;
use crate::bosh::release::{Job, Release};
use crate::bosh::stand_ins::hints;
use crate::render::{JobSurvey, Need};
use crate::yaml::{self, Map, Node};

#[derive(Clone)]
pub struct Draft<'a> {
    job: &'a Job,
    release: &'a Release,
    properties: Node,
    links: Map,
    /// What has been given a value, the latest last.
    pub given: Vec<Setting>,
}

/// A property of the job, or of one of its links.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Setting {
    pub link: Option<String>,
    pub name: String,
}

impl Setting {
    pub fn own(name: &str) -> Self {
        Self {
            link: None,
            name: name.to_owned(),
        }
    }
}

impl<'a> Draft<'a> {
    /// With the required links, and the properties that a template always reads.
    pub fn first(job: &'a Job, release: &'a Release, survey: &JobSurvey<'_>) -> Self {
        let mut draft = Self {
            job,
            release,
            properties: Map::new().into(),
            links: Map::new(),
            given: Vec::new(),
        };
        for link in job.consumes.iter().filter(|link| !link.optional) {
            draft.link_mut(&link.name);
        }
        for read in survey.iter().flat_map(|(_, survey)| &survey.properties) {
            let property = job.properties.get(&read.name);
            if read.need == Need::Always
                && property.is_some_and(|property| property.default.is_null())
            {
                draft.fill(&Setting::own(&read.name));
            }
        }
        for read in survey.iter().flat_map(|(_, survey)| &survey.links) {
            if read.need == Need::Always {
                draft.link_mut(&read.name);
            }
        }
        draft
    }

    pub fn with_optional_links(&self) -> Self {
        let mut draft = self.clone();
        for link in &self.job.consumes {
            draft.link_mut(&link.name);
        }
        draft
    }

    fn link_mut(&mut self, name: &str) -> &mut Node {
        self.links.entry(name.into()).or_insert_with(|| {
            let instance = json!({"name": name, "index": 0, "id": "example-id", "az": "z1", "bootstrap": true, "address": "192.0.2.10"});
            Node::from_json(&json!({"address": "link.example", "instances": [instance], "properties": {}}))
        })
    }

    /// Gives the setting an example value. False if it has been given one before.
    pub fn fill(&mut self, setting: &Setting) -> bool {
        let is_new = !self.given.contains(setting);
        if is_new {
            self.set(setting, self.examples(setting).remove(0));
        }
        is_new
    }

    /// The likeliest first. For a link, the specs of the release's jobs may know the property.
    pub fn examples(&self, setting: &Setting) -> Vec<Node> {
        let mut examples = Vec::new();
        if setting.link.is_none() {
            examples = hints::of_property(self.job, &setting.name);
        } else {
            for job in self
                .release
                .job_names()
                .filter_map(|name| self.release.job(name)?.as_ref().ok())
            {
                if job.provides_property(&setting.name) {
                    examples.extend(hints::of_property(job, &setting.name));
                }
            }
        }
        examples.push(hints::plain_example(&setting.name));
        examples
    }

    pub fn set(&mut self, setting: &Setting, value: Node) {
        let (tree, name) = match &setting.link {
            Some(link) => (self.link_mut(link), format!("properties.{}", setting.name)),
            None => (&mut self.properties, setting.name.clone()),
        };
        // An earlier guess may have put a scalar where a map is needed.
        for (end, _) in name.match_indices('.') {
            if properties::given_value(tree, &name[..end])
                .is_some_and(|parent| parent.as_map().is_none())
            {
                _ = properties::set(tree, &name[..end], Map::new().into());
            }
        }
        _ = properties::set(tree, &name, value);
        if !self.given.contains(setting) {
            self.given.push(setting.clone());
        }
    }

    /// A case file in which these files are golden.
    pub fn to_text(&self, golden: &[String]) -> String {
        let mut sections = vec![("job", Node::from(self.job.name.as_str()))];
        if self.properties.entries().next().is_some() {
            sections.push(("properties", self.properties.clone()));
        }
        if !self.links.is_empty() {
            sections.push(("links", self.links.clone().into()));
        }
        if self
            .job
            .templates
            .iter()
            .any(|template| template.mentions("vm.cid"))
        {
            let facts =
                json!({"cid": "example-cid", "az_cloud_properties": {"zone": "example-zone"}});
            sections.push(("instance", Node::from_json(&facts)));
        }
        // Each key is written by itself, since the writer sorts keys.
        let written = |key: &str, value: Node| yaml::to_string(&Node::map([(key, value)]));
        let mut text: String = sections
            .into_iter()
            .map(|(key, value)| written(key, value))
            .collect();
        text += "cases:\n- name: example values\n  expect:\n";
        for line in written("golden", Node::list(golden.iter().map(String::as_str))).lines() {
            text += &format!("    {line}\n");
        }
        text
    }
}
