//! Where variables are to come from: a list of layers, of which a later one wins.

use std::path::PathBuf;

use crate::yaml::Node;

#[derive(Clone)]
pub enum VariableSource {
    /// `--vars-env`, with its prefix.
    Environment(String),
    /// `--vars-file`.
    File(PathBuf),
    /// `--var-file`.
    Content { name: String, path: PathBuf },
    /// `--var`.
    Text { name: String, text: String },
    /// An entry of `vars` in a project or case file.
    Written { name: Node, value: Node },
}

impl VariableSource {
    /// The bosh CLI's order of kinds, weakest first.
    fn rank(&self) -> u8 {
        match self {
            Self::Environment(_) => 0,
            Self::File(_) => 1,
            Self::Content { .. } => 2,
            Self::Text { .. } | Self::Written { .. } => 3,
        }
    }
}

#[derive(Clone, Default)]
pub struct Layers {
    /// Yields to every layer.
    pub store: Option<PathBuf>,
    /// CredHub exports, which yield to the store too. A later one wins.
    pub exports: Vec<PathBuf>,
    /// The Director under whose name the exports have this deployment.
    pub director: Option<String>,
    /// Gives only the variables that no layer, store or export has.
    pub fallback: Option<Box<Layers>>,
    /// The finished layers, weakest first.
    lower: Vec<Vec<VariableSource>>,
    top: Vec<VariableSource>,
}

impl Layers {
    pub fn add(&mut self, source: VariableSource) {
        self.top.push(source);
    }

    /// Whatever is added from now on wins over all that is there.
    pub fn finish_layer(&mut self) {
        self.lower.push(std::mem::take(&mut self.top));
    }

    /// Weakest first: by layer, then by kind, then as given.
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
