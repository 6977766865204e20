//! Finds a loop among names that refer to each other.

use std::collections::{BTreeMap, HashSet};

pub type Graph = BTreeMap<String, Vec<String>>;

/// A name that leads back to itself.
pub fn find(graph: &Graph) -> Option<&str> {
    let mut done = HashSet::new();
    for start in graph.keys() {
        // A depth-first search. Each name on the path has the number of edges followed from it.
        let mut path = vec![(start.as_str(), 0)];
        let mut on_path = HashSet::from([start.as_str()]);
        while let Some((name, followed)) = path.pop() {
            let Some(next) = graph.get(name).and_then(|edges| edges.get(followed)) else {
                on_path.remove(name);
                done.insert(name);
                continue;
            };
            path.push((name, followed + 1));
            if done.contains(next.as_str()) {
                continue;
            }
            if !on_path.insert(next) {
                return Some(next);
            }
            path.push((next, 0));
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
    fn two_paths_to_one_name_are_no_loop() {
        assert_eq!(find(&graph(&["ab", "ac", "bd", "cd"])), None);
        assert_eq!(find(&graph(&["ab", "bc", "cb"])), Some("b"));
        assert_eq!(find(&graph(&["aa"])), Some("a"));
    }
}
