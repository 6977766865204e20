//! Where variables are to come from.

use std::path::PathBuf;

use crate::yaml::Map;

/// The bosh CLI's variable flags. Within a kind, the last wins.
#[derive(Clone, Default)]
pub struct VariableFlags {
    pub values: Vec<(String, String)>,
    /// Names and values from a project file, which yield only to `values`.
    pub parsed_values: Map,
    pub value_files: Vec<(String, PathBuf)>,
    pub vars_files: Vec<PathBuf>,
    pub env_prefixes: Vec<String>,
    pub store: Option<PathBuf>,
}
