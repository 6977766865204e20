//! Finds, replaces and removes the value at a path, with go-patch's rules.

use std::mem;
use std::sync::Arc;

use super::log::{LoggedOp, RouteStep};
use super::names::{NameIndex, NameIndexes};
use super::path_error::{PathError, PathProblem};
use super::pointer::{Modifier, Pointer, Segment, Step};
use crate::base::source::Span;
use crate::yaml::{Map, Node, Value};

/// Where a segment leads in a map or a list.
enum Child {
    Existing(usize),
    /// Only for an optional segment, or `-`.
    Missing,
}

pub fn find(root: &Node, path: &Pointer) -> Result<Node, PathError> {
    let mut node = root.clone();
    for (at, segment) in path.segments.iter().enumerate() {
        let next = path.segments.get(at + 1).map(|next| &next.step);
        node = find_child(&node, segment, next).map_err(error_at(at, &node))?;
    }
    Ok(node)
}

fn find_child(node: &Node, segment: &Segment, next: Option<&Step>) -> Result<Node, PathProblem> {
    if let Child::Existing(index) = locate(node, segment, &segment.modifiers, None)? {
        return Ok(match node.as_map() {
            Some(map) => map[index].clone(),
            None => node.items()[index].clone(),
        });
    }
    match (&segment.step, next) {
        (Step::Append, _) => Err(NOTHING_AT_DASH),
        (Step::Key(_), None) => Ok(Node::default()),
        (step, next) => new_parent(step, next, &node.span),
    }
}

/// `op` is the op's span. The keys and parents that the path creates get that span too.
pub fn replace(
    root: &mut Node,
    path: &Pointer,
    value: &Node,
    op: &Span,
    indexes: &mut NameIndexes,
) -> Result<LoggedOp, PathError> {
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
        let index = find_or_add(node, segment, next, op, names).map_err(error_at(at, node))?;
        let has_grown = child_count(node) > length;
        // An insertion moves the items after it.
        if has_grown && index < length {
            indexes.forget(&positions);
        }
        indexes.mark_stale(&positions, index);
        positions.push(index);
        is_added |= has_grown;
        route.push(RouteStep::to_child(node, index));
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

/// Whether to use the name index. An op with a modifier usually moves items, which voids the index.
fn is_by_name(segment: &Segment) -> bool {
    matches!(&segment.step, Step::Match(key, _) if key == "name") && segment.modifiers.is_empty()
}

/// The index of the child that a segment of a `replace` leads to. A missing child is added: a
/// parent for the next segment, or null at the end of the path.
fn find_or_add(
    node: &mut Node,
    segment: &Segment,
    next: Option<&Step>,
    span: &Span,
    names: Option<&NameIndex>,
) -> Result<usize, PathProblem> {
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
        (Child::Existing(index), None) => return Ok(index),
        (Child::Existing(index), Some(offset)) => Some(index + offset),
        (Child::Missing, _) => None,
    };
    let child = match next {
        Some(_) => new_parent(step, next, span)?,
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
) -> Result<Option<LoggedOp>, PathError> {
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
        let child = locate(node, segment, &segment.modifiers, names).map_err(error_at(at, node))?;
        let index = match (child, &segment.step) {
            (Child::Existing(index), _) => index,
            (Child::Missing, Step::Append) => return Err(error_at(at, node)(NOTHING_AT_DASH)),
            (Child::Missing, _) => return Ok(None),
        };
        route.push(RouteStep::to_child(node, index));
        if !is_last {
            indexes.mark_stale(&positions, index);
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

const NOTHING_AT_DASH: PathProblem =
    PathProblem::Unusable("`-` is the place after the last item, which only `replace` can use");

const INSERTION_TOO_EARLY: PathProblem =
    PathProblem::Unusable("`:before` and `:after` work only at the very end of a `replace` path");

fn error_at(segment: usize, parent: &Node) -> impl FnOnce(PathProblem) -> PathError {
    move |problem| PathError {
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
) -> Result<Child, PathProblem> {
    if let Step::Key(key) = &segment.step {
        let map = node.as_map().ok_or(PathProblem::NotAMap)?;
        return match map.get_index_of(key.as_str()) {
            Some(index) => Ok(Child::Existing(index)),
            None if segment.optional => Ok(Child::Missing),
            None => Err(PathProblem::NoSuchKey),
        };
    }
    let items = node.as_list().ok_or(PathProblem::NotAList)?;
    let mut index = match &segment.step {
        Step::Index(index) => i128::from(*index),
        Step::Match(key, value) => match matching(items, key, value, names)[..] {
            [] if segment.optional => return Ok(Child::Missing),
            [index] => index as i128,
            ref others => return Err(PathProblem::Matches(others.len())),
        },
        Step::Append | Step::Key(_) => return Ok(Child::Missing),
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
        Ok(Child::Existing(index.rem_euclid(length) as usize))
    } else {
        Err(PathProblem::NoSuchIndex)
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

/// The value to create for a missing optional parent. Its type depends on the next step.
fn new_parent(step: &Step, next: Option<&Step>, span: &Span) -> Result<Node, PathProblem> {
    match (step, next) {
        (Step::Match(key, value), _) => {
            let key = Node::new(key.as_str(), span);
            let value = Node::new(value.as_str(), span);
            Ok(Node::new(Map::from([(key, value)]), span))
        }
        (_, Some(Step::Index(_))) => Err(PathProblem::Unusable(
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
