//! Text that the plan derives from names and addresses. It remembers which variables it came from,
//! since masking would otherwise take it for public.

use std::sync::Arc;

use crate::bosh::interpolate::references;
use crate::bosh::manifest::Name;
use crate::yaml::{Filling, Node, Origin};

/// A suffix for a [`Filling`]'s name: the text is computed from that variable, and is not its
/// value.
pub const COMPUTED_SUFFIX: &str = ".computed-by-bosh";

/// Concatenates the pieces, and keeps track of the variables in each.
pub fn joined(pieces: &[Node]) -> Node {
    let text: String = pieces.iter().map(Node::key_text).collect();
    if pieces.iter().all(|piece| piece.origin.is_none()) {
        return text.into();
    }
    let mut written = String::new();
    let mut parts = Vec::new();
    for piece in pieces {
        match &piece.origin {
            Some(origin) => {
                written += &origin.written();
                parts.extend(cloned_fillings(origin));
            }
            None => written += &piece.key_text(),
        }
    }
    with_written(text, written, parts)
}

/// The form that a name has in DNS.
pub fn dns_label(name: &Name) -> Node {
    let Some(origin) = &name.node.origin else {
        return name.dns_label().into();
    };
    let whole = origin.written();
    let mut rest = whole.as_str();
    let mut written = String::new();
    for reference in references(&whole) {
        let (before, after) = rest.split_once(reference.written).unwrap_or_default();
        written += &Name::assumed(before, name.span()).dns_label();
        written += reference.written;
        rest = after;
    }
    written += &Name::assumed(rest, name.span()).dns_label();
    with_written(name.dns_label(), written, cloned_fillings(origin))
}

/// A node for `text`, which was computed from `sources`: an address from a range, or a hash from
/// names. It counts as coming from the first variable among them.
pub fn computed<'a>(text: String, sources: impl IntoIterator<Item = &'a Node>) -> Node {
    let mut node = Node::from(text);
    let Some(source) = sources.into_iter().find(|source| source.origin.is_some()) else {
        return node;
    };
    if *source == node {
        return source.clone();
    }
    let fillings = source.origin.as_deref().map_or(&[][..], Origin::fillings);
    let variable = fillings.first().map_or("", Filling::variable);
    node.origin = Some(Arc::new(Origin::Whole(Filling {
        name: format!("{variable}{COMPUTED_SUFFIX}").into(),
        value: node.clone(),
        is_fetched: false,
    })));
    node
}

fn cloned_fillings(origin: &Origin) -> Vec<Filling> {
    let mut parts = Vec::new();
    for filling in origin.fillings() {
        parts.push(Filling {
            name: Arc::clone(&filling.name),
            value: filling.value.clone(),
            is_fetched: filling.is_fetched,
        });
    }
    parts
}

fn with_written(text: String, written: String, parts: Vec<Filling>) -> Node {
    let written = written.into();
    Node {
        origin: Some(Arc::new(Origin::Text { written, parts })),
        ..Node::from(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group_name() -> Node {
        let part = Filling {
            name: "my_env".into(),
            value: "Prod".into(),
            is_fetched: false,
        };
        with_written("Prod_web".into(), "((my_env))_web".into(), vec![part])
    }

    #[test]
    fn a_dns_name_is_written_with_the_variables_of_its_labels() {
        let label = dns_label(&Name::of(&group_name()).unwrap());
        let name = joined(&[label, ".bosh".into()]);
        assert_eq!(name.as_str(), Some("prod-web.bosh"));
        assert_eq!(name.origin.unwrap().written(), "((my_env))-web.bosh");
    }

    #[test]
    fn what_is_computed_has_an_origin_only_if_a_source_has() {
        assert!(computed("id".into(), [&"web".into()]).origin.is_none());
        let origin = computed("id".into(), [&group_name()]).origin.unwrap();
        assert_eq!(origin.fillings()[0].variable(), "my_env");
    }
}
