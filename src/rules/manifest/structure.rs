//! Keys and types: compares each document with its shape.

use crate::bosh::manifest::shape::{self, Field, Need, Shape};
use crate::bosh::manifest::{Name, ip};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::Subject;
use crate::yaml::{Node, Value};

pub fn check(subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
    let deployment = &subject.world.deployment;
    let mut walker = Walker {
        is_sketch: deployment.is_sketch,
        findings,
    };
    walker.value(
        &deployment.root,
        &deployment.root,
        shape::MANIFEST,
        "the manifest",
    );
    walker.is_sketch = false;
    let cloud_configs = subject
        .world
        .cloud
        .iter()
        .flat_map(|cloud| &cloud.files)
        .map(|file| (file, shape::CLOUD_CONFIG, "the cloud config"));
    for (file, shape, what) in deployment
        .runtime_configs
        .iter()
        .map(|file| (file, shape::RUNTIME_CONFIG, "the runtime config"))
        .chain(cloud_configs)
    {
        if !file.is_null() {
            walker.value(file, file, shape, what);
        }
    }
}

/// A finding for a key that `map` lacks. It stands at the misspelling, if there is one.
pub fn missing_key(map: &Node, key: &str, known: &[&str], owner: &str) -> Diagnostic {
    let strays = map
        .entries()
        .filter_map(|(name, _)| name.as_str())
        .filter(|name| !known.contains(name));
    let misspelt = wording::nearest(key, strays).and_then(|name| map.entry(name));
    let place = misspelt
        .or_else(|| map.entry("name"))
        .map_or(map, |(key, _)| key);
    let help = misspelt.map_or_else(
        || format!("add `{key}`"),
        |(name, _)| format!("did you mean `{key}` by `{}`?", name.key_text()),
    );
    place
        .finding(Rule::MissingKey, format!("{owner} has no `{key}`"))
        .with_help(help)
}

struct Walker<'a> {
    is_sketch: bool,
    findings: &'a mut Vec<Diagnostic>,
}

impl Walker<'_> {
    /// `key` is the place of a block value, whose own span starts on the next line. `what` names it in messages.
    fn value(&mut self, key: &Node, node: &Node, shape: Shape, what: &str) {
        let is_text = Name::of(node).is_some();
        let expected = match (shape, &node.value) {
            (_, Value::Unknown(_))
            | (Shape::Any, _)
            | (Shape::Nullable(_), Value::Null)
            | (Shape::FreeMap, Value::Map(_))
            | (Shape::Flag, Value::Bool(_)) => return,
            (Shape::Link(_), _) if node.as_str() == Some("nil") => return,
            (Shape::Nullable(inner), _) => return self.value(key, node, *inner, what),
            (Shape::Object(fields) | Shape::Link(fields), Value::Map(_)) => {
                return self.object(node, fields, what);
            }
            (Shape::List(_) | Shape::Addresses, Value::List(items)) => {
                return items.iter().for_each(|item| {
                    self.value(
                        item,
                        item,
                        shape.inner(None),
                        &item_name(item, &key.key_text()),
                    )
                });
            }
            (Shape::Entries(inner), Value::Map(map)) => {
                return map.iter().for_each(|(name, value)| {
                    self.value(
                        name,
                        value,
                        *inner,
                        &format!("`{}` under {what}", name.key_text()),
                    )
                });
            }
            (Shape::Count, Value::Int(_)) | (Shape::Addresses, Value::Str(_)) => {
                return self.scalar(node, shape, what);
            }
            (
                Shape::Text | Shape::Version | Shape::Quota | Shape::WatchTime | Shape::Choice(_),
                _,
            ) if is_text => {
                return self.scalar(node, shape, what);
            }
            (Shape::Text | Shape::Version | Shape::Choice(_), _) => "a string",
            (Shape::Quota | Shape::WatchTime, _) => "a number or a string",
            (Shape::Count, _) => "an integer",
            (Shape::Flag, _) => "true or false",
            (Shape::Addresses, _) => "an address, a range or a list of them",
            (Shape::List(_), _) => "a list",
            (Shape::Link(_), _) => "a map or the string `nil`",
            (Shape::Object(_) | Shape::Entries(_) | Shape::FreeMap, _) => "a map",
        };
        let finding = node.or_key(key).finding(
            Rule::WrongType,
            format!("{what} must be {expected}, not {}", node.kind()),
        );
        self.findings.push(match (&node.value, shape) {
            (Value::Null, Shape::Link(_)) => {
                finding.with_help("write `nil` to switch the link off")
            }
            (Value::Null, _) => finding.with_help("give it a value, or remove the key"),
            (Value::Bool(_), Shape::Text | Shape::Version | Shape::Choice(_)) => {
                finding.with_help("quote it")
            }
            (Value::Str(_), Shape::Count | Shape::Flag) => {
                finding.with_help("write it without quotes or units")
            }
            _ => finding,
        });
    }

    fn scalar(&mut self, node: &Node, shape: Shape, what: &str) {
        let Some(value) = Name::of(node) else { return };
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let text = value.as_str();
        let expected = match shape {
            Shape::Count if text.starts_with('-') => "0 or more".to_owned(),
            Shape::Quota if number(text.strip_suffix('%').unwrap_or(text)).is_none() => {
                "a count or a percentage".to_owned()
            }
            Shape::Addresses if ip::parse_range(node).is_none() => {
                "an IP address, or a range from low to high".to_owned()
            }
            Shape::Choice(choices) if !choices.contains(&text) => {
                format!("one of {}", wording::list(choices))
            }
            Shape::WatchTime => {
                let (low, high) = text.split_once('-').unwrap_or((text, text));
                if number(low)
                    .zip(number(high))
                    .is_some_and(|(low, high)| low <= high)
                {
                    return;
                }
                "milliseconds, or a range of them from low to high".to_owned()
            }
            _ => return,
        };
        self.findings.push(node.finding(
            Rule::InvalidValue,
            format!("{what} must be {expected}, not `{value}`"),
        ));
    }

    fn object(&mut self, node: &Node, fields: &[Field], what: &str) {
        let known: Vec<&str> = fields
            .iter()
            .filter(|field| !matches!(field.need, Need::Refused(_)))
            .map(|field| field.name)
            .collect();
        for (key, value) in node.entries().filter(|(key, _)| !key.is_unknown()) {
            let name = key.key_text();
            match fields.iter().find(|field| field.name == name) {
                Some(Field {
                    need: Need::Refused(instead),
                    ..
                }) => {
                    self.findings.push(
                        key.finding(
                            Rule::RefusedKey,
                            format!("the Director refuses `{name}` in {what}"),
                        )
                        .with_help(instead),
                    );
                }
                Some(field) => self.value(key, value, field.shape, &format!("`{name}`")),
                None if value.span.text().starts_with('&')
                    && wording::nearest(&name, known.iter().copied()).is_none() => {}
                None => {
                    let finding = key.finding(
                        Rule::UnknownKey,
                        format!(
                            "the Director ignores {} in {what}",
                            crate::rules::properties::undeclared::quoted_key(key, &name)
                        ),
                    );
                    self.findings.push(
                        finding
                            .with_help(format!("the keys here are {}", known.join(", ")))
                            .suggesting(&name, known.iter().copied()),
                    );
                }
            }
        }
        if !node.entries().any(|(key, _)| key.is_unknown()) {
            let is_needed = |field: &&Field| {
                field.need == Need::Always || (field.need == Need::ToDeploy && !self.is_sketch)
            };
            let absent = fields
                .iter()
                .filter(is_needed)
                .filter(|field| node.get(field.name).is_none());
            self.findings.extend(
                absent
                    .map(|field| missing_key(node, field.name, &known, what))
                    .collect::<Vec<_>>(),
            );
        }
    }
}

/// "instance group `web`", or "an entry of `azs`".
fn item_name(item: &Node, list: &str) -> String {
    match Name::at(item, "name").or_else(|| Name::at(item, "alias")) {
        Some(name) if list.ends_with('s') => {
            format!("{} `{name}`", list.trim_end_matches('s').replace('_', " "))
        }
        _ => format!("an entry of `{list}`"),
    }
}
