//! Finds, replaces and removes the value at a path, with go-patch's rules.

use std::mem;
use std::sync::Arc;

use super::log::{Hop, LoggedOp};
use super::misfit::{Misfit, Problem};
use super::names::{NameIndex, NameIndexes};
use super::pointer::{Modifier, Pointer, Segment, Step};
use crate::base::source::Span;
use crate::yaml::{Map, Node, Value};

/// Where a segment leads in a map or a list.
enum Slot {
    At(usize),
    /// Only for an optional segment, or `-`.
    Vacant,
}

pub fn find(root: &Node, path: &Pointer) -> Result<Node, Misfit> {
    let mut node = root.clone();
    for (at, segment) in path.segments.iter().enumerate() {
        let next = path.segments.get(at + 1).map(|next| &next.step);
        node = find_child(&node, segment, next).map_err(misfit(at, &node))?;
    }
    Ok(node)
}

fn find_child(node: &Node, segment: &Segment, next: Option<&Step>) -> Result<Node, Problem> {
    if let Slot::At(index) = locate(node, segment, &segment.modifiers, None)? {
        return Ok(match node.as_map() {
            Some(map) => map[index].clone(),
            None => node.items()[index].clone(),
        });
    }
    match (&segment.step, next) {
        (Step::Append, _) => Err(NOTHING_AT_DASH),
        (Step::Key(_), None) => Ok(Node::default()),
        (step, next) => seed(step, next, &node.span),
    }
}

/// `op` is the place of the op, which the keys and parents that the path creates get too.
pub fn replace(
    root: &mut Node,
    path: &Pointer,
    value: &Node,
    op: &Span,
    indexes: &mut NameIndexes,
) -> Result<LoggedOp, Misfit> {
    let mut node = root;
    let mut route = Vec::with_capacity(path.segments.len());
    let mut is_added = false;
    let mut positions = Vec::with_capacity(path.segments.len());
    for (at, segment) in path.segments.iter().enumerate() {
        let next = path.segments.get(at + 1).map(|next| &next.step);
        let length = child_count(node);
        let names = if is_by_name(segment) {
            indexes.of(&positions, node)
        } else {
            None
        };
        let index = find_or_add(node, segment, next, op, names).map_err(misfit(at, node))?;
        let has_grown = child_count(node) > length;
        // An insertion moves the items after it.
        if has_grown && index < length {
            indexes.forget(&positions);
        }
        indexes.touch(&positions, index);
        positions.push(index);
        is_added |= has_grown;
        route.push(Hop::to_child(node, index));
        node = child_mut(node, index);
    }
    indexes.forget(&positions);
    let old = mem::replace(node, value.clone());
    Ok(LoggedOp {
        op: op.clone(),
        route,
        old: if is_added { None } else { Some(old) },
        new: Some(value.clone()),
    })
}

/// With a modifier, the op would most likely move the items and so waste the index.
fn is_by_name(segment: &Segment) -> bool {
    matches!(&segment.step, Step::Match(key, _) if key == "name") && segment.modifiers.is_empty()
}

/// The index of the child that a segment of a `replace` leads to. A new last child is null.
fn find_or_add(
    node: &mut Node,
    segment: &Segment,
    next: Option<&Step>,
    span: &Span,
    names: Option<&NameIndex>,
) -> Result<usize, Problem> {
    let step = &segment.step;
    let mut moves = segment.modifiers.as_slice();
    let insertion = match (moves.last(), next) {
        (Some(Modifier::Before), None) => Some(0),
        (Some(Modifier::After), None) => Some(1),
        _ => None,
    };
    if insertion.is_some() {
        moves.split_off_last();
    }
    let position = match (locate(node, segment, moves, names)?, insertion) {
        (Slot::At(index), None) => return Ok(index),
        (Slot::At(index), Some(offset)) => Some(index + offset),
        (Slot::Vacant, _) => None,
    };
    let child = match next {
        Some(_) => seed(step, next, span)?,
        None => Node::default(),
    };
    Ok(add(node, step, position, child, span))
}

/// There is no change if an optional path leads nowhere.
pub fn remove(
    root: &mut Node,
    path: &Pointer,
    op: &Span,
    indexes: &mut NameIndexes,
) -> Result<Option<LoggedOp>, Misfit> {
    let mut node = root;
    let mut route = Vec::with_capacity(path.segments.len());
    let mut old = None;
    let mut positions = Vec::with_capacity(path.segments.len());
    for (at, segment) in path.segments.iter().enumerate() {
        let is_last = at + 1 == path.segments.len();
        let names = if is_by_name(segment) && !is_last {
            indexes.of(&positions, node)
        } else {
            None
        };
        let slot = locate(node, segment, &segment.modifiers, names).map_err(misfit(at, node))?;
        let index = match (slot, &segment.step) {
            (Slot::At(index), _) => index,
            (Slot::Vacant, Step::Append) => return Err(misfit(at, node)(NOTHING_AT_DASH)),
            (Slot::Vacant, _) => return Ok(None),
        };
        route.push(Hop::to_child(node, index));
        if !is_last {
            indexes.touch(&positions, index);
            positions.push(index);
            node = child_mut(node, index);
        } else if let Some(map) = node.as_map_mut() {
            old = map.swap_remove_index(index).map(|(_, value)| value);
        } else if let Some(items) = node.as_list_mut() {
            old = Some(items.remove(index));
        }
    }
    indexes.forget(&positions);
    Ok(Some(LoggedOp {
        op: op.clone(),
        route,
        old,
        new: None,
    }))
}

const NOTHING_AT_DASH: Problem =
    Problem::Unusable("`-` is the place after the last item, which only `replace` can use");

const INSERTION_TOO_EARLY: Problem =
    Problem::Unusable("`:before` and `:after` work only at the very end of a `replace` path");

fn misfit(segment: usize, parent: &Node) -> impl FnOnce(Problem) -> Misfit {
    move |problem| Misfit {
        segment,
        problem,
        parent: parent.clone(),
    }
}

fn locate(
    node: &Node,
    segment: &Segment,
    moves: &[Modifier],
    names: Option<&NameIndex>,
) -> Result<Slot, Problem> {
    if let Step::Key(key) = &segment.step {
        let map = node.as_map().ok_or(Problem::NotAMap)?;
        return match map.get_index_of(key.as_str()) {
            Some(index) => Ok(Slot::At(index)),
            None if segment.optional => Ok(Slot::Vacant),
            None => Err(Problem::NoSuchKey),
        };
    }
    let items = node.as_list().ok_or(Problem::NotAList)?;
    let mut index = match &segment.step {
        Step::Index(index) => i128::from(*index),
        Step::Match(key, value) => match matching(items, key, value, names)[..] {
            [] if segment.optional => return Ok(Slot::Vacant),
            [index] => index as i128,
            ref others => return Err(Problem::Matches(others.len())),
        },
        Step::Append | Step::Key(_) => return Ok(Slot::Vacant),
    };
    for modifier in moves {
        match modifier {
            Modifier::Prev => index -= 1,
            Modifier::Next => index += 1,
            Modifier::Before | Modifier::After => return Err(INSERTION_TOO_EARLY),
        }
    }
    let length = items.len() as i128;
    if (-length..length).contains(&index) {
        Ok(Slot::At(index.rem_euclid(length) as usize))
    } else {
        Err(Problem::NoSuchIndex)
    }
}

/// The indices of the items that have this pair.
fn matching(items: &[Node], key: &str, value: &str, names: Option<&NameIndex>) -> Vec<usize> {
    let mut indices: Vec<usize> = match names {
        Some(names) => names.candidates(value).collect(),
        None => (0..items.len()).collect(),
    };
    indices.retain(|&index| items[index].get(key).and_then(Node::as_str) == Some(value));
    indices
}

/// What stands in for a missing optional parent.
fn seed(step: &Step, next: Option<&Step>, span: &Span) -> Result<Node, Problem> {
    match (step, next) {
        (Step::Match(key, value), _) => {
            let pair = (
                Node::new(key.as_str(), span),
                Node::new(value.as_str(), span),
            );
            Ok(Node::new(Map::from([pair]), span))
        }
        (_, Some(Step::Index(_))) => Err(Problem::Unusable(
            "it is missing, so no index can follow it",
        )),
        (_, Some(Step::Key(_))) => Ok(Node::new(Map::new(), span)),
        _ => Ok(Node::new(Vec::<Node>::new(), span)),
    }
}

/// Adds a child, in a list at `position` or else at the end, and gives its index.
fn add(parent: &mut Node, step: &Step, position: Option<usize>, child: Node, span: &Span) -> usize {
    if let Step::Key(key) = step
        && let Some(map) = parent.as_map_mut()
    {
        return map.insert_full(Node::new(key.as_str(), span), child).0;
    }
    let index = position.unwrap_or(parent.items().len());
    if let Some(items) = parent.as_list_mut() {
        items.insert(index, child);
    }
    index
}

fn child_count(parent: &Node) -> usize {
    parent.as_map().map_or(parent.items().len(), Map::len)
}

fn child_mut(parent: &mut Node, index: usize) -> &mut Node {
    match &mut parent.value {
        Value::Map(map) => &mut Arc::make_mut(map)[index],
        Value::List(items) => &mut Arc::make_mut(items)[index],
        _ => unreachable!("`locate` finds slots only in collections"),
    }
}
