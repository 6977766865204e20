//! Text that a later step replaces, such as `${USER}` or `<zone>`. Its value is unknown.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::base::source::Source;
use crate::yaml::{self, Node, Value};

/// `$NAME` and `[NAME]` count only as a whole value, since a password may have them inside.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    yaml::pattern(concat!(
        r"\$\{[A-Za-z_][^}]*\}|\$\([A-Za-z0-9_]+\)|<[A-Za-z][A-Za-z0-9_./-]*>|\{\{.*\}\}|\(\(.+\)\)",
        r"|^\$[A-Z_][A-Z0-9_]*$|^\[[A-Z][A-Z0-9_-]*\]$",
    ))
});

pub fn is_in(text: &str) -> bool {
    // Most files have none of these signs, and so need not compile the pattern.
    text.contains(['$', '<', '{', '(', '[']) && PLACEHOLDER.is_match(text)
}

/// In JSON, a bare `${COUNT}` does not parse. `$(COUNT)` does, and moves nothing after it.
pub fn without_braces(source: &Arc<Source>) -> Arc<Source> {
    if !source.text.contains("${") || yaml::check_syntax(&source.text).is_ok() {
        return Arc::clone(source);
    }
    let braced = yaml::pattern(r"\$\{([A-Za-z0-9_]+)\}");
    let text = braced.replace_all(&source.text, "$$($1)");
    Source::new(&source.name, text, source.exposure)
}

/// The tree, with each value that holds a placeholder as an unknown value.
pub fn mark(node: &Node) -> Node {
    match &node.value {
        Value::Str(text) if is_in(text) => node.with_value(Value::Unknown(text.clone())),
        _ => node.map_children(Node::clone, mark),
    }
}
