//! The order in which go-yaml writes map keys.

use super::{Map, Node, Value};

/// The entries in go-yaml's order.
pub fn sorted(map: &Map) -> Vec<(&Node, &Node)> {
    merge_sort(map.iter().collect())
}

/// A copy with every map in go-yaml's order, as the Director receives it.
pub fn sorted_deeply(node: &Node) -> Node {
    let Some(map) = node.as_map() else {
        return node.map_children(Node::clone, sorted_deeply);
    };
    let mut copy = Map::with_capacity(map.len());
    for (key, value) in sorted(map) {
        copy.insert(key.clone(), sorted_deeply(value));
    }
    node.with_value(copy)
}

/// go-yaml's order has cycles (`a12` < `a1b` < `a2` < `a12`), on which the standard sort may panic.
fn merge_sort<'a>(mut entries: Vec<(&'a Node, &'a Node)>) -> Vec<(&'a Node, &'a Node)> {
    if entries
        .windows(2)
        .all(|pair| !precedes(pair[1].0, pair[0].0))
    {
        return entries;
    }
    let mut merged = Vec::with_capacity(entries.len());
    let mut right = merge_sort(entries.split_off(entries.len() / 2))
        .into_iter()
        .peekable();
    for left in merge_sort(entries) {
        while let Some(entry) = right.next_if(|entry| precedes(entry.0, left.0)) {
            merged.push(entry);
        }
        merged.push(left);
    }
    merged.extend(right);
    merged
}

fn precedes(a: &Node, b: &Node) -> bool {
    if let Some(x) = as_number(a)
        && let Some(y) = as_number(b)
        && x != y
    {
        return x < y;
    }
    if type_rank(a) != type_rank(b) {
        return type_rank(a) < type_rank(b);
    }
    match (&a.value, &b.value) {
        (Value::Int(x), Value::Int(y)) => x < y,
        _ => text_precedes(&a.key_text(), &b.key_text()),
    }
}

fn as_number(key: &Node) -> Option<f64> {
    match key.value {
        Value::Bool(flag) => Some(f64::from(flag)),
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

fn type_rank(key: &Node) -> u8 {
    match key.value {
        Value::Bool(_) => 0,
        Value::Int(_) => 1,
        Value::Float(_) => 2,
        Value::Null => 3,
        _ => 4,
    }
}

/// At the first difference, letters come last and runs of digits compare by value.
fn text_precedes(a: &str, b: &str) -> bool {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|&((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    if x.is_alphabetic() || y.is_alphabetic() {
        return (x.is_alphabetic(), x) < (y.is_alphabetic(), y);
    }
    // A zero inside a number is no leading zero.
    let inside_number = (x == '0' || y == '0')
        && a[..at]
            .bytes()
            .rev()
            .take_while(u8::is_ascii_digit)
            .any(|d| d != b'0');
    let seed = i64::from(inside_number);
    (DigitRun::leading(&a[at..], seed), x) < (DigitRun::leading(&b[at..], seed), y)
}

/// Compares by value, then by length: `7` comes before `07`, and both before `10`.
#[derive(PartialEq, PartialOrd)]
struct DigitRun {
    value: i64,
    length: usize,
}

impl DigitRun {
    /// Appends the digits at the start of `text` to `value`. Overflow wraps around, as in Go.
    fn leading(text: &str, mut value: i64) -> Self {
        let mut length = 0;
        for digit in text.bytes().take_while(u8::is_ascii_digit) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            length += 1;
        }
        Self { value, length }
    }
}
