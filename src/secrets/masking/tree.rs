//! Walks a parsed file together with its two stand-in renders.

use serde_json::Value as Json;

use super::index::StandInIndex;
use super::{MaskedText, lines, pattern};
use crate::yaml::Node;

/// A real value, and what the two stand-in renders have in its place.
#[derive(Clone, Copy)]
pub struct MaskedNode<'a> {
    /// This value may be compared, but must never be shown.
    pub real: &'a Node,
    renders: Option<[&'a Node; 2]>,
    /// None if the file depends on no variable.
    index: Option<&'a StandInIndex>,
}

pub struct MaskedEntry<'a> {
    pub key: MaskedNode<'a>,
    pub value: MaskedNode<'a>,
}

impl<'a> MaskedNode<'a> {
    pub(super) fn new(
        real: &'a Node,
        renders: [&'a Node; 2],
        index: Option<&'a StandInIndex>,
    ) -> Self {
        Self {
            real,
            renders: Some(renders),
            index,
        }
    }

    /// A value that depends on no variable.
    pub fn unmasked(value: &'a Node) -> Self {
        Self::new(value, [value, value], None)
    }

    fn inner(self, real: &'a Node, renders: [Option<&'a Node>; 2]) -> Self {
        Self {
            real,
            renders: renders[0].zip(renders[1]).map(Into::into),
            index: self.index,
        }
    }

    /// The items. None unless the value is a list in the real file and in both renders.
    pub fn items(self) -> Option<Vec<Self>> {
        let real = self.real.as_list()?;
        let [a, b] = self.renders?;
        let lists = [a.as_list()?, b.as_list()?];
        let mut items = Vec::new();
        for (position, item) in real.iter().enumerate() {
            let counterparts = lists.map(|list| {
                if list.len() == real.len() {
                    list.get(position)
                } else {
                    list.iter().find(|other| *other == item)
                }
            });
            items.push(self.inner(item, counterparts));
        }
        Some(items)
    }

    /// None unless all three values are maps. Keys that the maps do not share are paired in order.
    pub fn entries(self) -> Option<Vec<MaskedEntry<'a>>> {
        let [a, b] = self.renders?;
        let maps = [self.real.as_map()?, a.as_map()?, b.as_map()?];
        let [real, of_a, of_b] = maps.map(|map| {
            let mut own = Vec::from_iter(map);
            own.retain(|(key, _)| !maps.iter().all(|other| other.contains_key(*key)));
            own
        });
        let is_paired = real.len() == of_a.len() && real.len() == of_b.len();
        let mut pairs = of_a.into_iter().zip(of_b);
        let mut members = Vec::new();
        for (key, value) in maps[0] {
            let shared = maps[1].get_key_value(key).zip(maps[2].get_key_value(key));
            let (a, b) = match shared {
                None if is_paired => pairs.next().unzip(),
                _ => shared.unzip(),
            };
            members.push(MaskedEntry {
                key: self.inner(key, [a, b].map(|entry| Some(entry?.0))),
                value: self.inner(value, [a, b].map(|entry| Some(entry?.1))),
            });
        }
        Some(members)
    }

    /// The value as JSON, with holes for what depends on a variable.
    pub fn shown(self) -> MaskedText {
        let mut shown = MaskedText::default();
        if let Some(public) = self.public() {
            shown.text = public.to_json().to_string();
        } else if let Some(items) = self.items() {
            let texts = Vec::from_iter(items.iter().map(|item| shown.record_holes(item.shown())));
            shown.text = format!("[{}]", texts.join(","));
        } else if let Some(members) = self.entries() {
            let mut texts = Vec::new();
            for MaskedEntry { key, value } in members {
                let key = Json::from(shown.record_holes(key.shown_as_key()));
                texts.push(format!("{key}:{}", shown.record_holes(value.shown())));
            }
            shown.text = format!("{{{}}}", texts.join(","));
        } else {
            shown.text = Json::from(shown.record_holes(self.shown_as_text())).to_string();
        }
        shown
    }

    /// A key that all three renders have is the template's or the manifest's, even if it spells a stand-in.
    pub fn shown_as_key(self) -> MaskedText {
        match self.renders {
            Some([a, b]) if a == b && a == self.real => MaskedText::public(&a.key_text()),
            _ => self.shown_as_text(),
        }
    }

    /// The value as text without quotes.
    pub fn shown_as_text(self) -> MaskedText {
        match self.public() {
            Some(public) => MaskedText::public(&public.key_text()),
            None => self.with_holes().unwrap_or_else(MaskedText::masked),
        }
    }

    /// The value, if it is the same in the real file and in both stand-in renders.
    fn public(self) -> Option<&'a Node> {
        let [a, b] = self.renders?;
        let is_same = a == b && a == self.real;
        (is_same && !self.index.is_some_and(|index| index.is_in(a))).then_some(a)
    }

    fn with_holes(self) -> Option<MaskedText> {
        let index = self.index?;
        let [a, b] = self.renders?;
        let [a, b] = [a.text()?, b.text()?];
        if let Some(entry) = index.whole(&a, &b) {
            return Some(pattern::named(&entry.name));
        }
        let real = self.real.text()?;
        let mut lines = lines::shown(&real, &pattern::of_lines(index, &a, &b), "");
        lines.dedup_by(|line, previous| line.continues(previous));
        let mut shown = MaskedText::default();
        let texts = Vec::from_iter(lines.into_iter().map(|line| shown.record_holes(line)));
        shown.text = texts.join("\n");
        if real.ends_with('\n') && a.ends_with('\n') {
            shown.text.push('\n');
        }
        Some(shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    fn shown(real: &str, a: &str, b: &str) -> String {
        let [real, a, b] = [real, a, b].map(parse);
        MaskedNode::new(&real, [&a, &b], Some(&StandInIndex::default()))
            .shown()
            .text
    }

    #[test]
    fn a_key_shows_only_if_both_renders_have_it() {
        let text = shown(
            "{port: 80, token: x}",
            "{port: 80, a: x}",
            "{port: 80, b: x}",
        );
        assert_eq!(text, r#"{"port":80,"***":"x"}"#);
    }

    #[test]
    fn a_collection_that_the_renders_lack_is_masked() {
        assert_eq!(
            shown("{k: {secret: 1}}", "{k: a}", "{k: b}"),
            r#"{"k":"***"}"#
        );
        assert_eq!(shown("[1, s, e]", "[1, a]", "[1, b]"), r#"[1,"***","***"]"#);
    }
}
