//! Lists of instances, with consecutive indexes written as a range.

use std::fmt;

/// `web/0-2, db/0`.
pub fn ranges<'a>(instances: impl IntoIterator<Item = &'a String>) -> String {
    let mut ranges: Vec<InstanceRange<'_>> = Vec::new();
    for next in instances
        .into_iter()
        .filter_map(|name| InstanceRange::of(name))
    {
        if let Some(range) = ranges.last_mut()
            && range.group == next.group
            && range.last + 1 == next.first
        {
            range.last = next.last;
        } else {
            ranges.push(next);
        }
    }
    let texts: Vec<String> = ranges.iter().map(InstanceRange::to_string).collect();
    texts.join(", ")
}

struct InstanceRange<'a> {
    group: &'a str,
    first: usize,
    last: usize,
}

impl<'a> InstanceRange<'a> {
    fn of(instance: &'a str) -> Option<Self> {
        let (group, index) = instance.rsplit_once('/')?;
        let index = index.parse().ok()?;
        Some(Self {
            group,
            first: index,
            last: index,
        })
    }
}

impl fmt::Display for InstanceRange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.group, self.first)?;
        if self.last != self.first {
            write!(f, "-{}", self.last)?;
        }
        Ok(())
    }
}
