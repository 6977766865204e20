//! Finds, replaces and removes the value at a path, with go-patch's rules.

use super::pointer::{Modifier, Pointer, Segment, Step};
use crate::base::source::Span;
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::yaml::{Map, Node, Value};

/// A segment that does not fit the node that it was applied to.
pub struct Misfit {
    pub segment: usize,
    pub problem: Problem,
    parent: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    NotAMap,
    NotAList,
    NoSuchKey,
    NoSuchIndex,
    Matches(usize),
    Unusable(&'static str),
}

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
        node = match (
            locate(&node, segment, &segment.modifiers).map_err(misfit(at, &node))?,
            &segment.step,
            next,
        ) {
            (Slot::At(index), ..) => node
                .as_map()
                .map_or_else(|| &node.items()[index], |map| &map[index])
                .clone(),
            (Slot::Vacant, Step::Append, _) => return Err(misfit(at, &node)(NOTHING_AT_DASH)),
            (Slot::Vacant, Step::Key(_), None) => Node::default(),
            (Slot::Vacant, step, next) => {
                seed(step, next, &node.span).map_err(misfit(at, &node))?
            }
        };
    }
    Ok(node)
}

/// Keys and parents that the path creates get the place `span`.
pub fn replace(root: &mut Node, path: &Pointer, value: Node, span: &Span) -> Result<(), Misfit> {
    let mut node = root;
    for (at, segment) in path.segments.iter().enumerate() {
        let next = path.segments.get(at + 1).map(|next| &next.step);
        let (moves, insertion) = match segment.modifiers.split_last() {
            Some((Modifier::Before, moves)) if next.is_none() => (moves, Some(0)),
            Some((Modifier::After, moves)) if next.is_none() => (moves, Some(1)),
            _ => (segment.modifiers.as_slice(), None),
        };
        let index = match (
            locate(node, segment, moves).map_err(misfit(at, node))?,
            insertion,
        ) {
            (Slot::At(index), None) => index,
            (Slot::At(index), Some(offset)) => add(
                node,
                &segment.step,
                Some(index + offset),
                Node::default(),
                span,
            ),
            (Slot::Vacant, _) if next.is_none() => {
                add(node, &segment.step, None, Node::default(), span)
            }
            (Slot::Vacant, _) => {
                let parent = seed(&segment.step, next, span).map_err(misfit(at, node))?;
                add(node, &segment.step, None, parent, span)
            }
        };
        node = child_mut(node, index);
    }
    *node = value;
    Ok(())
}

pub fn remove(root: &mut Node, path: &Pointer) -> Result<(), Misfit> {
    let mut node = root;
    for (at, segment) in path.segments.iter().enumerate() {
        let index = match (
            locate(node, segment, &segment.modifiers).map_err(misfit(at, node))?,
            &segment.step,
        ) {
            (Slot::At(index), _) => index,
            (Slot::Vacant, Step::Append) => return Err(misfit(at, node)(NOTHING_AT_DASH)),
            (Slot::Vacant, _) => return Ok(()),
        };
        if at + 1 < path.segments.len() {
            node = child_mut(node, index);
        } else if let Some(map) = node.as_map_mut() {
            map.swap_remove_index(index);
        } else if let Some(items) = node.as_list_mut() {
            items.remove(index);
        }
    }
    Ok(())
}

const NOTHING_AT_DASH: Problem =
    Problem::Unusable("`-` is the place after the last item, which only `replace` can use");

fn misfit(segment: usize, parent: &Node) -> impl FnOnce(Problem) -> Misfit {
    move |problem| Misfit {
        segment,
        problem,
        parent: parent.clone(),
    }
}

fn locate(node: &Node, segment: &Segment, moves: &[Modifier]) -> Result<Slot, Problem> {
    let items = || node.as_list().ok_or(Problem::NotAList);
    let start = match &segment.step {
        Step::Key(key) => {
            return match node
                .as_map()
                .ok_or(Problem::NotAMap)?
                .get_index_of(key.as_str())
            {
                Some(index) => Ok(Slot::At(index)),
                None if segment.optional => Ok(Slot::Vacant),
                None => Err(Problem::NoSuchKey),
            };
        }
        Step::Append => return items().map(|_| Slot::Vacant),
        Step::Index(index) => i128::from(*index),
        Step::Match(key, value) => {
            let matches =
                |(_, item): &(usize, &Node)| item.get(key).and_then(Node::as_str) == Some(value);
            match items()?
                .iter()
                .enumerate()
                .filter(matches)
                .collect::<Vec<_>>()[..]
            {
                [] if segment.optional => return Ok(Slot::Vacant),
                [(index, _)] => index as i128,
                ref others => return Err(Problem::Matches(others.len())),
            }
        }
    };
    let length = items()?.len() as i128;
    let index = moves
        .iter()
        .try_fold(start, |index, modifier| match modifier {
            Modifier::Prev => Ok(index - 1),
            Modifier::Next => Ok(index + 1),
            _ => Err(Problem::Unusable(
                "`:before` and `:after` work only at the very end of a `replace` path",
            )),
        })?;
    if (-length..length).contains(&index) {
        Ok(Slot::At(index.rem_euclid(length) as usize))
    } else {
        Err(Problem::NoSuchIndex)
    }
}

/// What stands in for a missing optional parent.
fn seed(step: &Step, next: Option<&Step>, span: &Span) -> Result<Node, Problem> {
    let text = |text: &str| Node::new(text, span);
    match (step, next) {
        (Step::Match(key, value), _) => Ok(Node::new(Map::from([(text(key), text(value))]), span)),
        (_, Some(Step::Index(_))) => Err(Problem::Unusable(
            "it is missing, so no index can follow it",
        )),
        (_, Some(Step::Key(_))) => Ok(Node::new(Map::new(), span)),
        _ => Ok(Node::new(Vec::<Node>::new(), span)),
    }
}

/// Adds a child, in a list at `position` or else at the end, and gives its index.
fn add(parent: &mut Node, step: &Step, position: Option<usize>, child: Node, span: &Span) -> usize {
    if let (Step::Key(key), Some(map)) = (step, parent.as_map_mut()) {
        return map.insert_full(Node::new(key.as_str(), span), child).0;
    }
    let index = position.unwrap_or(parent.items().len());
    if let Some(items) = parent.as_list_mut() {
        items.insert(index, child);
    }
    index
}

fn child_mut(parent: &mut Node, index: usize) -> &mut Node {
    match &mut parent.value {
        Value::Map(map) => &mut std::sync::Arc::make_mut(map)[index],
        Value::List(items) => &mut std::sync::Arc::make_mut(items)[index],
        _ => unreachable!("`locate` finds slots only in collections"),
    }
}

impl Misfit {
    /// Names the segment that failed and what is there instead.
    pub fn explain(&self, rule: Rule, span: &Span, subject: &str, path: &Pointer) -> Diagnostic {
        let segment = &path.segments[self.segment];
        let place = path.prefix(self.segment);
        let problem = match self.problem {
            Problem::NotAMap => format!("`{place}` is {}, not a map", self.parent.kind()),
            Problem::NotAList => format!("`{place}` is {}, not a list", self.parent.kind()),
            Problem::NoSuchKey => format!("`{place}` has no such key"),
            Problem::NoSuchIndex => format!(
                "`{place}` has {}",
                wording::count(self.parent.items().len(), "item")
            ),
            Problem::Matches(0) => format!("no item of `{place}` matches"),
            Problem::Matches(count) => {
                format!("{count} items of `{place}` match, and only one may")
            }
            Problem::Unusable(why) => why.to_owned(),
        };
        let finding = Diagnostic::new(
            rule,
            span,
            format!("{subject} fails at `{}`: {problem}", segment.written),
        );
        match self.advice(segment, &path.segments[..self.segment]) {
            Some(advice) => finding.with_help(advice),
            None => finding,
        }
    }

    fn advice(&self, segment: &Segment, parents: &[Segment]) -> Option<String> {
        let nearest = |wanted: &str, names: Vec<&str>| {
            wording::names(wording::by_likeness(wanted, names).iter().take(5))
        };
        match (&segment.step, self.problem) {
            (Step::Key(key), Problem::NoSuchKey) => {
                let names = self
                    .parent
                    .entries()
                    .filter_map(|(key, _)| key.as_str())
                    .collect();
                Some(format!(
                    "the nearest keys are: {}; a `?` after a key makes it optional",
                    nearest(key, names)
                ))
            }
            (Step::Match(key, value), Problem::Matches(0)) => {
                // Below these keys, what a matcher compares is a value and may be secret.
                let is_private = |parent: &Segment| matches!(&parent.step, Step::Key(key) if key == "properties" || key == "env");
                let public = self
                    .parent
                    .items()
                    .iter()
                    .filter_map(|item| item.get(key))
                    .filter(|name| name.origin.is_none());
                (matches!(key.as_str(), "name" | "alias" | "release")
                    && !parents.iter().any(is_private))
                .then(|| {
                    format!(
                        "the nearest are: {}",
                        nearest(value, public.filter_map(Node::as_str).collect())
                    )
                })
            }
            (Step::Index(index), Problem::NotAList) if self.parent.as_map().is_some() => Some(
                format!("a number is always an index; write `{index}?` for a map key"),
            ),
            (_, Problem::NotAMap | Problem::NotAList)
                if self
                    .parent
                    .as_str()
                    .is_some_and(|text| text.starts_with("((")) =>
            {
                Some(
                    "ops run before variables are filled in, so a path cannot reach into one"
                        .to_owned(),
                )
            }
            _ => None,
        }
    }
}
