//! Masking by double render, which decides what may be shown of a rendered file.
//!
//! A job is rendered twice more, with two different sets of stand-ins for the values of its
//! variables. What these two stand-in renders have in common depends on no variable. All text that
//! is shown comes from them or from the template's source. The real file only chooses among those
//! texts. The rest is a hole, which is shown as `((name))` or as `***`.

mod index;
mod lines;
mod pattern;
mod replace;
mod tree;

use std::sync::Arc;

pub use index::StandInIndex;
pub use pattern::align;
pub use replace::{Exceptions, StandInReplacer};
pub use tree::{MaskedEntry, MaskedNode};

use super::MASK;
use crate::render::formats::escape::Syntax;
use crate::render::formats::read_back;
use crate::yaml::Node;

/// Hides the values of variables in one rendered file.
#[derive(Clone)]
pub enum Redactor {
    /// All of the file may be shown.
    Unmasked,
    Masked {
        index: Arc<StandInIndex>,
        /// The two stand-in renders. None if the template failed on stand-ins, or wrote no file.
        stand_in_renders: Option<[Arc<[u8]>; 2]>,
        source: Arc<[u8]>,
    },
}

/// A line, a key or a value, as it may be shown.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct MaskedText {
    pub text: String,
    /// The variables that appear in the text as `((name))`.
    pub names: Vec<Arc<str>>,
    /// Some of the text is `***`.
    pub has_mask: bool,
    /// The text has holes, and no word besides them.
    pub has_only_holes: bool,
}

/// A JSON, YAML or ini file and its two stand-in renders, parsed.
pub struct ParsedRenders<'a> {
    real: Node,
    renders: [Node; 2],
    index: Option<&'a StandInIndex>,
}

impl Redactor {
    pub fn index(&self) -> Option<&StandInIndex> {
        match self {
            Self::Unmasked => None,
            Self::Masked { index, .. } => Some(index),
        }
    }

    /// What to show for each line of `text`, which is the file or an earlier version of it.
    pub fn lines(&self, text: &str) -> Vec<MaskedText> {
        let Self::Masked {
            index,
            stand_in_renders,
            source,
        } = self
        else {
            return lines::split(text).map(MaskedText::public).collect();
        };
        let mut patterns = Vec::new();
        if let Some([a, b]) = stand_in_renders {
            let [a, b] = [a, b].map(|render| String::from_utf8_lossy(render));
            patterns = pattern::of_lines(index, &a, &b);
        }
        lines::shown(text, &patterns, &String::from_utf8_lossy(source))
    }

    /// None unless the file and both of its stand-in renders parse.
    pub fn parse(
        &self,
        syntax: Syntax,
        content: &[u8],
        as_gcfg: bool,
    ) -> Option<ParsedRenders<'_>> {
        let real = read_back::parse(syntax, content, as_gcfg).ok()?;
        let renders = match self {
            Self::Unmasked => [real.clone(), real.clone()],
            Self::Masked {
                index,
                stand_in_renders,
                ..
            } => {
                let [a, b] = stand_in_renders.as_ref()?;
                let texts = [a, b].map(|render| String::from_utf8_lossy(render));
                if index.whole(&texts[0], &texts[1]).is_some() {
                    // The file is one variable's value, and so are its keys.
                    texts.map(|text| text.as_ref().into())
                } else {
                    [
                        read_back::parse(syntax, a, as_gcfg).ok()?,
                        read_back::parse(syntax, b, as_gcfg).ok()?,
                    ]
                }
            }
        };
        Some(ParsedRenders {
            real,
            renders,
            index: self.index(),
        })
    }
}

impl ParsedRenders<'_> {
    pub fn root(&self) -> MaskedNode<'_> {
        MaskedNode::new(&self.real, self.renders.each_ref(), self.index)
    }

    /// The part that `find` selects in each tree. None unless all three trees have it.
    pub fn part(&self, find: impl Fn(&Node) -> Option<Node>) -> Option<Self> {
        Some(Self {
            real: find(&self.real)?,
            renders: [find(&self.renders[0])?, find(&self.renders[1])?],
            index: self.index,
        })
    }
}

impl MaskedText {
    pub fn public(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }

    pub fn masked() -> Self {
        Self {
            text: MASK.to_owned(),
            names: Vec::new(),
            has_mask: true,
            has_only_holes: true,
        }
    }

    pub fn is_public(&self) -> bool {
        self.names.is_empty() && !self.has_mask
    }

    /// Records the holes of `part` as holes of this text, and returns the text of `part`.
    pub fn record_holes(&mut self, part: Self) -> String {
        self.names.extend(part.names);
        self.has_mask |= part.has_mask;
        part.text
    }

    /// Whether this line and `previous` belong to the same hidden value, and so are shown as one.
    pub fn continues(&self, previous: &Self) -> bool {
        self.has_only_holes && previous.has_only_holes && self.names == previous.names
    }
}
