//! Edits of a key or a value, which leave every other byte of its file as it is.

use super::{Node, Origin};
use crate::diagnostic::{Edit, Fix};

/// The edit that renames a key. None unless the key is written in its map or in an op's path.
pub fn rename_edit(key: &Node, name: &str) -> Option<Edit> {
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let old = key
        .as_str()
        .filter(|old| is_plain && key.origin.is_none() && !old.is_empty())?;
    let written = key.span.text();
    let mut places = Vec::new();
    for (at, _) in written.match_indices(old) {
        let before = written[..at].chars().next_back();
        let after = written[at + old.len()..].chars().next();
        if before.is_none_or(|c| "/'\"".contains(c)) && after.is_none_or(|c| "/?'\"".contains(c)) {
            places.push(key.span.range().start + at);
        }
    }
    let [start] = places[..] else { return None };
    Some(Edit {
        node: key.span.clone(),
        range: start..start + old.len(),
        text: name.to_owned(),
    })
}

pub fn rename(key: &Node, name: &str) -> Option<Fix> {
    Some(Fix {
        title: format!("rename it to `{name}`"),
        edits: vec![rename_edit(key, name)?],
    })
}

/// Quotes a number or a boolean so that it stays text. A variable is quoted where it is set.
pub fn quote(value: &Node) -> Option<Fix> {
    let node = match value.origin.as_deref() {
        Some(Origin::Whole(filling)) => &filling.value.span,
        Some(Origin::Text { .. }) => return None,
        None => &value.span,
    };
    let is_bare = node
        .text()
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c));
    if !is_bare || node.text().is_empty() {
        return None;
    }
    let edits = [node.range().start, node.range().end].map(|at| Edit {
        node: node.clone(),
        range: at..at,
        text: "\"".to_owned(),
    });
    Some(Fix {
        title: "put the value in quotes".to_owned(),
        edits: edits.into(),
    })
}
