//! Settings of another type than the Director expects.

use crate::bosh::manifest::Name;
use crate::bosh::manifest::shape::Shape;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{InputRule, SettingVisit};
use crate::yaml::{Node, Value, edit};

#[derive(Default)]
pub struct WrongType;

impl InputRule for WrongType {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        let node = setting.node;
        if has_type(node, setting.shape) {
            return;
        }
        let message = format!(
            "{} must be {}, not {}",
            setting.what,
            type_name(setting.shape),
            node.kind()
        );
        let mut finding = node.or_key(setting.key).finding(Rule::WrongType, message);
        if let Some(help) = help(node, setting.shape) {
            finding = finding.with_help(help);
        }
        if needs_quotes(node, setting.shape) {
            finding = finding.with_fix(edit::quote(node));
        }
        findings.push(finding);
    }
}

pub fn has_type(node: &Node, shape: Shape) -> bool {
    match shape {
        Shape::Any => true,
        Shape::Nullable(inner) => node.is_null() || has_type(node, *inner),
        Shape::Text
        | Shape::Version
        | Shape::CountOrPercent
        | Shape::WatchTime
        | Shape::Choice(_) => Name::of(node).is_some(),
        Shape::NonBlankString | Shape::Address | Shape::Cidr => node.as_str().is_some(),
        Shape::Count | Shape::Positive => node.as_int().is_some(),
        Shape::Flag => node.as_bool().is_some(),
        Shape::Addresses => node.as_str().is_some() || node.as_list().is_some(),
        Shape::List(_) => node.as_list().is_some(),
        Shape::Link(_) => node.as_map().is_some() || node.as_str() == Some("nil"),
        Shape::Object(_)
        | Shape::ClosedObject(_)
        | Shape::ByType(_)
        | Shape::Entries(_)
        | Shape::FreeMap => node.as_map().is_some(),
    }
}

fn type_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Any => "anything",
        Shape::Nullable(inner) => type_name(*inner),
        Shape::Text | Shape::NonBlankString | Shape::Version | Shape::Choice(_) => "a string",
        Shape::Address => "an IP address",
        Shape::Cidr => "a subnet, such as 10.0.0.0/24",
        Shape::CountOrPercent | Shape::WatchTime => "a number or a string",
        Shape::Count | Shape::Positive => "an integer",
        Shape::Flag => "true or false",
        Shape::Addresses => "an address, a range or a list of them",
        Shape::List(_) => "a list",
        Shape::Link(_) => "a map or the string `nil`",
        Shape::Object(_)
        | Shape::ClosedObject(_)
        | Shape::ByType(_)
        | Shape::Entries(_)
        | Shape::FreeMap => "a map",
    }
}

fn needs_quotes(node: &Node, shape: Shape) -> bool {
    matches!(
        (&node.value, shape),
        (
            Value::Bool(_),
            Shape::Text | Shape::Version | Shape::Choice(_)
        ) | (
            Value::Bool(_) | Value::Int(_) | Value::Float(_),
            Shape::NonBlankString
        )
    )
}

fn help(node: &Node, shape: Shape) -> Option<&'static str> {
    match (&node.value, shape) {
        _ if needs_quotes(node, shape) => Some("quote it"),
        (Value::Null, Shape::Link(_)) => Some("write `nil` to switch the link off"),
        (Value::Null, _) => Some("give it a value, or remove the key"),

        (Value::Str(_), Shape::Count | Shape::Positive | Shape::Flag) => {
            Some("write it without quotes or units")
        }
        _ => None,
    }
}
