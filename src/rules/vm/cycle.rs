//! Finds a loop among names that refer to each other.

use std::collections::{BTreeMap, HashSet};

pub type Graph = BTreeMap<String, Vec<String>>;

/// A name that leads back to itself.
pub fn find(graph: &Graph) -> Option<&str> {
    let mut done = HashSet::new();
    for start in graph.keys() {
        // Each name on the way, with how many of its edges have been followed.
        let mut way = vec![(start.as_str(), 0)];
        let mut on_the_way = HashSet::from([start.as_str()]);
        while let Some((name, followed)) = way.pop() {
            let Some(next) = graph.get(name).and_then(|edges| edges.get(followed)) else {
                on_the_way.remove(name);
                done.insert(name);
                continue;
            };
            way.push((name, followed + 1));
            if done.contains(next.as_str()) {
                continue;
            }
            if !on_the_way.insert(next) {
                return Some(next);
            }
            way.push((next, 0));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(edges: &[&str]) -> Graph {
        let mut graph = Graph::new();
        for edge in edges {
            graph
                .entry(edge[..1].to_owned())
                .or_default()
                .push(edge[1..].to_owned());
        }
        graph
    }

    #[test]
    fn two_ways_to_one_name_are_no_loop() {
        assert_eq!(find(&graph(&["ab", "ac", "bd", "cd"])), None);
        assert_eq!(find(&graph(&["ab", "bc", "cb"])), Some("b"));
        assert_eq!(find(&graph(&["aa"])), Some("a"));
    }
}
