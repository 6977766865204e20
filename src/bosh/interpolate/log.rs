//! What the ops replaced and removed, so that a value can be traced back through them.
//!
//! Ops run before variables are filled in, so a name in a path is as written: `((env))-web`.

use super::pointer::Step;
use crate::base::source::Span;
use crate::yaml::Node;

/// The changes that the ops made, in order.
#[derive(Clone, Default)]
pub struct OpsLog {
    changes: Vec<LoggedOp>,
}

/// What one op did to one value.
#[derive(Clone, Debug)]
pub struct OpEffect {
    /// How many ops ran before it.
    pub number: usize,
    /// The place of the op's path.
    pub op: Span,
    /// The value that was there. `None` if the op added it.
    pub before: Option<Span>,
    /// The value that the op left. `None` if it removed it, or replaced a parent that held it.
    pub after: Option<Span>,
}

/// What one op did at the end of its path. It keeps no reference to the collections on the way,
/// since the next op would then have to copy them before changing them.
#[derive(Clone)]
pub struct LoggedOp {
    pub op: Span,
    pub route: Vec<RouteStep>,
    pub old: Option<Node>,
    pub new: Option<Node>,
}

/// Where one segment of a path led. `/0` and `/name=web` give the same step if `web` comes first.
#[derive(Clone)]
pub enum RouteStep {
    Key(Node),
    Item { index: usize, name: Option<Node> },
}

impl OpsLog {
    pub(super) fn record(&mut self, change: LoggedOp) {
        self.changes.push(change);
    }

    /// Each op that set or removed the value at `path` or a parent of it, the last one first. The
    /// path has the final manifest's names, and is followed back through ops that rename an item.
    pub fn history_at(&self, path: &[Step]) -> Vec<OpEffect> {
        let mut history = Vec::new();
        let mut path = path.to_vec();
        for (number, change) in self.changes.iter().enumerate().rev() {
            change.undo_rename(&mut path);
            history.extend(change.effect_at(number, &path));
        }
        history
    }
}

impl LoggedOp {
    fn effect_at(&self, number: usize, path: &[Step]) -> Option<OpEffect> {
        let (reached, inside) = path.split_at_checked(self.route.len())?;
        let mut before = span_at(self.old.as_ref(), inside);
        let mut after = span_at(self.new.as_ref(), inside);
        // An op may replace an item with one of another name, so old and new are matched
        // separately.
        if let [parents @ .., RouteStep::Item { .. }] = &self.route[..]
            && let Some(Step::Match(key, value)) = reached.last()
            && is_prefix_of(parents, reached)
        {
            before.take_if(|_| !has_pair(self.old.as_ref(), key, value));
            after.take_if(|_| !has_pair(self.new.as_ref(), key, value));
        } else if !is_prefix_of(&self.route, reached) {
            return None;
        }
        if before.is_none() && after.is_none() {
            return None;
        }
        Some(OpEffect {
            number,
            op: self.op.clone(),
            before,
            after,
        })
    }

    /// If this op renamed `web` to `api`, turns `name=api` in `path` back into `name=web`.
    fn undo_rename(&self, path: &mut [Step]) {
        if let [
            parents @ ..,
            RouteStep::Item { name, .. },
            RouteStep::Key(key),
        ] = &self.route[..]
            && key.as_str() == Some("name")
            && is_prefix_of(parents, path)
            && let Some(Step::Match(key, wanted)) = path.get_mut(parents.len())
            && key == "name"
            && is_text(self.new.as_ref(), wanted)
            && let Some(earlier) = name
        {
            *wanted = earlier.key_text().into_owned();
        }
    }
}

impl RouteStep {
    /// The way from `parent` to its child at `index`.
    pub fn to_child(parent: &Node, index: usize) -> Self {
        if let Some((key, _)) = parent.as_map().and_then(|map| map.get_index(index)) {
            return Self::Key(key.clone());
        }
        Self::Item {
            index,
            name: parent.items()[index].get("name").cloned(),
        }
    }

    fn is(&self, step: &Step) -> bool {
        match (self, step) {
            (Self::Key(key), Step::Key(wanted)) => is_text(Some(key), wanted),
            (Self::Item { index, .. }, Step::Index(wanted)) => *index as i64 == *wanted,
            (Self::Item { name, .. }, Step::Match(key, wanted)) => {
                key == "name" && is_text(name.as_ref(), wanted)
            }
            _ => false,
        }
    }
}

fn is_prefix_of(route: &[RouteStep], path: &[Step]) -> bool {
    route.len() <= path.len() && route.iter().zip(path).all(|(actual, step)| actual.is(step))
}

fn is_text(node: Option<&Node>, text: &str) -> bool {
    node.and_then(Node::text).as_deref() == Some(text)
}

fn has_pair(item: Option<&Node>, key: &str, value: &str) -> bool {
    is_text(item.and_then(|item| item.get(key)), value)
}

fn span_at(root: Option<&Node>, path: &[Step]) -> Option<Span> {
    let mut node = root?;
    for step in path {
        node = match step {
            Step::Key(wanted) => {
                node.entries()
                    .find(|(key, _)| is_text(Some(key), wanted))?
                    .1
            }
            Step::Index(index) => node.items().get(usize::try_from(*index).ok()?)?,
            Step::Match(key, value) => {
                let mut items = node.items().iter();
                items.find(|item| has_pair(Some(item), key, value))?
            }
            Step::Append => return None,
        };
    }
    Some(node.span.clone())
}

#[cfg(test)]
mod tests {
    use super::super::ops;
    use super::super::pointer::Pointer;
    use super::*;
    use crate::test_support::parse;

    const MANIFEST: &str = "groups:
- {name: db, properties: {a: {b: db}}}
- {name: web, properties: {a: {b: first, c: kept}}}";

    fn patched(ops: &[&str]) -> OpsLog {
        let mut document = parse(MANIFEST);
        let mut log = OpsLog::default();
        let file: String = ops.iter().map(|op| format!("- {{{op}}}\n")).collect();
        for op in ops::parse(&parse(&file), &mut Vec::new()) {
            op.apply(&mut document, &mut log, &mut Default::default())
                .unwrap();
        }
        log
    }

    fn removal_of(log: &OpsLog, path: &[Step]) -> Option<OpEffect> {
        let last = log.history_at(path).into_iter().next()?;
        last.after.is_none().then_some(last)
    }

    fn steps(path: &str) -> Vec<Step> {
        let segments = Pointer::parse(path).unwrap().segments;
        segments.into_iter().map(|segment| segment.step).collect()
    }

    /// The op's line, and the text of what was there.
    fn shown(effect: &OpEffect) -> (usize, Option<&str>) {
        let (line, _) = effect.op.position().unwrap();
        (line, effect.before.as_ref().map(Span::text))
    }

    #[test]
    fn a_value_leads_back_through_each_op_that_set_it() {
        let log = patched(&[
            "type: replace, path: /groups/1/properties/a/b, value: second",
            "type: replace, path: /groups/name=web/properties, value: {a: {b: third}}",
            "type: replace, path: '/groups/name=web/properties/new?', value: added",
        ]);
        for (path, expected) in [
            (
                "/groups/name=web/properties/a/b",
                &[(2, Some("second")), (1, Some("first"))][..],
            ),
            ("/groups/name=web/properties/new", &[(3, None)]),
            ("/groups/name=db/properties/a/b", &[]),
        ] {
            let history = log.history_at(&steps(path));
            assert_eq!(history.iter().map(shown).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn ops_that_share_a_value_are_told_apart() {
        let log = patched(&[
            "type: replace, path: /groups/0/properties/a/b, value: &v shared",
            "type: replace, path: /groups/1/properties/a/b, value: *v ",
        ]);
        let history = log.history_at(&steps("/groups/name=db/properties/a/b"));
        assert_eq!(shown(&history[0]), (1, Some("db")));
    }

    #[test]
    fn a_removal_is_found_however_its_path_is_spelt() {
        let path = steps("/groups/name=web/properties/a/b");
        for op in [
            "type: remove, path: /groups/1/properties/a/b",
            "type: remove, path: '/groups/name=db:next/properties/a'",
            "type: replace, path: /groups/-1/properties, value: {}",
            "type: replace, path: /groups/1, value: {name: web}",
            "type: replace, path: /groups, value: [{name: web}]",
        ] {
            let log = patched(&[op]);
            assert_eq!(shown(&removal_of(&log, &path).unwrap()), (1, Some("first")));
        }
    }

    #[test]
    fn a_removal_is_found_after_its_group_has_moved_and_been_renamed() {
        let log = patched(&[
            "type: remove, path: /groups/1/properties/a/b",
            "type: remove, path: /groups/0",
            "type: replace, path: /groups/0/name, value: api",
        ]);
        let removal = removal_of(&log, &steps("/groups/name=api/properties/a/b"));
        assert_eq!(shown(&removal.unwrap()), (1, Some("first")));
    }

    #[test]
    fn what_is_still_there_or_never_was_has_no_removal() {
        let log = patched(&[
            "type: remove, path: /groups/0",
            "type: remove, path: /groups/0/properties/a/b",
            "type: replace, path: '/groups/0/properties/a/b?', value: back",
        ]);
        for property in ["a/b", "a/c", "never"] {
            let path = steps(&format!("/groups/name=web/properties/{property}"));
            assert!(removal_of(&log, &path).is_none());
        }
    }
}
