//! What all the deployments of a run share, so that equal work is done once.

use std::path::Path;
use std::sync::Arc;

use crate::base::memo::Memo;
use crate::base::progress::Progress;
use crate::bosh::director::Client;
use crate::bosh::release::fetch::{self, FetchError, Fetched, ReleaseRequest};
use crate::bosh::release::{OpenReleases, Releases};
use crate::diagnostic::Error;
use crate::inputs::project::Project;
use crate::inputs::{Inputs, Sandboxing};
use crate::render::Rubies;
use crate::yaml::Documents;

pub struct Workspace<'a> {
    pub documents: Documents,
    pub rubies: Rubies,
    pub progress: Progress<'a>,
    open_releases: OpenReleases,
    directors: Memo<Option<String>, Arc<Client>>,
    fetched: Memo<ReleaseRequest, Result<Fetched, FetchError>>,
}

impl<'a> Workspace<'a> {
    pub fn new(project: &Project, progress: Progress<'a>) -> Self {
        Self::for_all(&[project], progress)
    }

    pub fn for_all(projects: &[&Project], progress: Progress<'a>) -> Self {
        // Only a flag can name the Ruby, so the chosen deployments agree on it.
        let mut chosen = projects.iter().flat_map(|project| project.chosen());
        let ruby = chosen
            .next()
            .map_or(Path::new("ruby"), |member| &member.inputs.ruby);
        let all = projects.iter().flat_map(|project| &project.deployments);
        let sandboxing = all.map(|member| member.inputs.sandboxing()).max();
        Self {
            documents: Documents::default(),
            rubies: Rubies::new(ruby, sandboxing.unwrap_or(Sandboxing::NotAsked)),
            progress,
            open_releases: OpenReleases::default(),
            directors: Memo::default(),
            fetched: Memo::default(),
        }
    }

    pub fn director(&self, inputs: &Inputs) -> Arc<Client> {
        let environment = &inputs.environment;
        self.directors.get(environment.clone(), || {
            Arc::new(Client::new(environment.clone()))
        })
    }

    pub fn fetch(&self, request: &ReleaseRequest) -> Result<Fetched, FetchError> {
        self.fetched.get(request.clone(), || fetch::fetch(request))
    }

    pub fn releases(&self, inputs: &Inputs) -> Result<Arc<Releases>, Error> {
        self.open_releases
            .open(&inputs.releases, &inputs.release_folders)
    }

    /// Ruby is slow to start, so it does so during `work` if the project is likely to need it.
    pub fn starting_ruby<T>(&self, project: &Project, work: impl FnOnce() -> T) -> T {
        let mut all_inputs = project.chosen().map(|member| &member.inputs);
        if !all_inputs.any(|inputs| {
            inputs.has_releases() && !inputs.no_templates && inputs.selection.is_everything()
        }) {
            return work();
        }
        let rubies = &self.rubies;
        std::thread::scope(|scope| {
            scope.spawn(|| rubies.start_ahead());
            work()
        })
    }
}
