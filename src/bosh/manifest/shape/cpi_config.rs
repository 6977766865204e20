//! The keys of a CPI config.

use super::Shape::{self, Any, Entries, List, Object, Text};
use super::{optional, required};

const CPI: Shape = Object(&[
    required("name", Text),
    required("type", Text),
    optional("exec_path", Text),
    optional("properties", Entries(&Any)),
    optional("migrated_from", List(&Object(&[required("name", Text)]))),
]);

pub const CPI_CONFIG: Shape = Object(&[required("cpis", List(&CPI))]);
