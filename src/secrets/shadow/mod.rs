//! What may be shown of a rendered file.
//!
//! A job runs twice more, with two sets of fakes for the values of its variables. What the two
//! results, its shadows, have in common does not depend on a variable. All shown text is cut from
//! the shadows or from the template's source. The real file only chooses among those texts.

mod fakes;
mod legend;
mod lines;
mod pattern;
mod replace;
mod tree;

use std::sync::Arc;

pub use fakes::Twin;
pub use legend::Legend;
pub use pattern::align;
pub use replace::Replacer;
pub use tree::{Member, View};

use super::MASK;
use crate::render::formats::read_back;
use crate::yaml::Node;

/// Stands between one rendered file and its reader.
#[derive(Clone)]
pub enum Veil {
    /// All of the file may be shown.
    Open,
    Drawn {
        legend: Arc<Legend>,
        /// None if the template refused the fakes, or wrote no file for them.
        shadows: Option<[Arc<[u8]>; 2]>,
        source: Arc<[u8]>,
    },
}

/// A line, a key or a value, as it may be shown.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Shown {
    pub text: String,
    /// What stands in it as `((name))`.
    pub names: Vec<Arc<str>>,
    /// Some of it is `***`.
    pub has_mask: bool,
    /// It has no word besides its holes.
    pub is_opaque: bool,
}

/// A JSON, YAML or ini file as data, and its shadows likewise.
pub struct Trees<'a> {
    real: Node,
    shadows: [Node; 2],
    legend: Option<&'a Legend>,
}

impl Veil {
    pub fn legend(&self) -> Option<&Legend> {
        match self {
            Self::Open => None,
            Self::Drawn { legend, .. } => Some(legend),
        }
    }

    /// One for each line of `text`, which is the file or an earlier version of it.
    pub fn lines(&self, text: &str) -> Vec<Shown> {
        let Self::Drawn {
            legend,
            shadows,
            source,
        } = self
        else {
            return lines::split(text).map(Shown::public).collect();
        };
        let mut patterns = Vec::new();
        if let Some([a, b]) = shadows {
            let [a, b] = [a, b].map(|shadow| String::from_utf8_lossy(shadow));
            patterns = pattern::of_lines(legend, &a, &b);
        }
        lines::shown(text, &patterns, &String::from_utf8_lossy(source))
    }

    /// None unless the file and both of its shadows parse.
    pub fn trees(&self, destination: &str, content: &[u8], as_gcfg: bool) -> Option<Trees<'_>> {
        let real = read_back::tree(destination, content, as_gcfg)?;
        let shadows = match self {
            Self::Open => [real.clone(), real.clone()],
            Self::Drawn {
                legend, shadows, ..
            } => {
                let [a, b] = shadows.as_ref()?;
                let texts = [a, b].map(|shadow| String::from_utf8_lossy(shadow));
                if legend.whole(&texts[0], &texts[1]).is_some() {
                    // The file is one variable's value, and so are its keys.
                    texts.map(|text| text.as_ref().into())
                } else {
                    [
                        read_back::tree(destination, a, as_gcfg)?,
                        read_back::tree(destination, b, as_gcfg)?,
                    ]
                }
            }
        };
        Some(Trees {
            real,
            shadows,
            legend: self.legend(),
        })
    }
}

impl Trees<'_> {
    pub fn root(&self) -> View<'_> {
        View::new(&self.real, self.shadows.each_ref(), self.legend)
    }

    /// What `find` gives in each tree. None unless it gives something in all.
    pub fn part(&self, find: impl Fn(&Node) -> Option<Node>) -> Option<Self> {
        Some(Self {
            real: find(&self.real)?,
            shadows: [find(&self.shadows[0])?, find(&self.shadows[1])?],
            legend: self.legend,
        })
    }
}

impl Shown {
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
            is_opaque: true,
        }
    }

    pub fn is_public(&self) -> bool {
        self.names.is_empty() && !self.has_mask
    }

    /// Notes the holes of a part, and gives its text.
    pub fn absorb(&mut self, part: Self) -> String {
        self.names.extend(part.names);
        self.has_mask |= part.has_mask;
        part.text
    }

    /// Whether the two are lines of one hidden text, which are shown as one.
    pub fn continues(&self, previous: &Self) -> bool {
        self.is_opaque && previous.is_opaque && self.names == previous.names
    }
}
