//! The sources of variables, as a list of layers. A later layer overrides an earlier layer.

use std::path::PathBuf;

use crate::yaml::Node;

#[derive(Clone)]
pub enum VariableSource {
    /// `--vars-env`, with its prefix.
    Environment(String),
    /// `--vars-file`.
    File(PathBuf),
    /// `--public-vars-file`, whose values are no secrets.
    PublicFile { path: PathBuf, is_masked: bool },
    /// `--var-file`.
    Content { name: String, path: PathBuf },
    /// `--var`.
    Text { name: String, text: String },
    /// An entry of `vars` in a project or case file.
    Written { name: Node, value: Node },
}

impl VariableSource {
    /// The bosh CLI's priority for this kind of source. A higher rank overrides a lower rank.
    fn rank(&self) -> u8 {
        match self {
            Self::Environment(_) => 0,
            Self::PublicFile { .. } => 1,
            Self::File(_) => 2,
            Self::Content { .. } => 3,
            Self::Text { .. } | Self::Written { .. } => 4,
        }
    }
}

#[derive(Clone, Default)]
pub struct VariableLayers {
    /// The vars store, which has a lower priority than every layer.
    pub store: Option<PathBuf>,
    /// CredHub exports, which rank below the store. A later export overrides an earlier export.
    pub exports: Vec<PathBuf>,
    /// The Director's name in the paths of the exported credentials.
    pub director: Option<String>,
    /// Gives only the variables that no layer, store or export has.
    pub fallback: Option<Box<VariableLayers>>,
    /// The finished layers, lowest priority first.
    lower: Vec<Vec<VariableSource>>,
    top: Vec<VariableSource>,
}

impl VariableLayers {
    pub fn add(&mut self, source: VariableSource) {
        self.top.push(source);
    }

    /// Sources that are added after this call override all earlier sources.
    pub fn finish_layer(&mut self) {
        self.lower.push(std::mem::take(&mut self.top));
    }

    /// Every source, in no particular order.
    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut VariableSource> {
        self.layers_mut().flatten()
    }

    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Vec<VariableSource>> {
        self.lower.iter_mut().chain([&mut self.top])
    }

    /// Lowest priority first: by layer, then by kind, then in the order given.
    pub fn sources(&self) -> Vec<&VariableSource> {
        let mut all = Vec::new();
        for layer in self.lower.iter().chain([&self.top]) {
            let mut sources: Vec<&VariableSource> = layer.iter().collect();
            sources.sort_by_key(|source| source.rank());
            all.extend(sources);
        }
        all
    }
}
