//! Ops-file paths, such as `/instance_groups/name=web/jobs/-`.

use crate::base::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Prev,
    Next,
    Before,
    After,
}

#[derive(Clone)]
pub enum Step {
    Key(String),
    Index(i64),
    /// `key=value`: the one item of a list that has this pair.
    Match(String, String),
    /// A final `-`.
    Append,
}

#[derive(Clone)]
pub struct Segment {
    pub written: String,
    pub step: Step,
    /// Whether this segment or an earlier one ends in `?`.
    pub optional: bool,
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone)]
pub struct Pointer {
    pub segments: Vec<Segment>,
}

impl Pointer {
    pub fn parse(path: &str) -> Result<Self, String> {
        let mut parts = path.split('/').peekable();
        if parts.next() != Some("") {
            return Err("a path starts with `/`".to_owned());
        }
        let mut segments: Vec<Segment> = Vec::new();
        while let Some(written) = parts.next() {
            if segments.len() == limits::DEPTH {
                return Err(format!("it is past the limit of {} levels", limits::DEPTH));
            }
            let is_last = parts.peek().is_none();
            let mut segment = segment(written, is_last)?;
            segment.optional |= segments.last().is_some_and(|previous| previous.optional);
            segments.push(segment);
        }
        Ok(Self { segments })
    }

    /// The path of the first `count` segments.
    pub fn prefix(&self, count: usize) -> String {
        let segments = self.segments[..count].iter();
        let written: Vec<&str> = segments.map(|segment| segment.written.as_str()).collect();
        format!("/{}", written.join("/"))
    }
}

/// A key or a matcher's value as it is written in a path.
pub fn escape(name: &str) -> String {
    name.replace('~', "~0")
        .replace('/', "~1")
        .replace(':', "~7")
}

fn segment(written: &str, is_last: bool) -> Result<Segment, String> {
    let mut pieces = written.split(':');
    // `~0` goes last, so that the `~` it yields starts no new escape.
    let token = pieces
        .next()
        .unwrap_or_default()
        .replace("~1", "/")
        .replace("~7", ":")
        .replace("~0", "~");
    let modifiers: Vec<Modifier> = pieces
        .map(|piece| match piece {
            "prev" => Ok(Modifier::Prev),
            "next" => Ok(Modifier::Next),
            "before" => Ok(Modifier::Before),
            "after" => Ok(Modifier::After),
            _ => Err(format!(
                "in `{written}`, only prev, next, before or after may follow `:` \
                 (write a colon in a name as `~7`)"
            )),
        })
        .collect::<Result<_, _>>()?;
    let name = token.strip_suffix('?').unwrap_or(&token);
    let step = if is_last && token == "-" {
        Step::Append
    } else if let Ok(index) = token.parse() {
        Step::Index(index)
    } else if let Some((key, value)) = name.split_once('=') {
        Step::Match(key.to_owned(), value.to_owned())
    } else {
        Step::Key(name.to_owned())
    };
    if !modifiers.is_empty() && matches!(step, Step::Key(_) | Step::Append) {
        return Err(format!(
            "in `{written}`, a modifier needs an index or a `key=value` before it"
        ));
    }
    Ok(Segment {
        written: written.to_owned(),
        step,
        optional: token.ends_with('?'),
        modifiers,
    })
}
