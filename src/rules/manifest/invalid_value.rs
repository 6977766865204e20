//! Settings that have the right type, but a value that the Director refuses.

use super::wrong_type::has_type;
use crate::bosh::manifest::shape::Shape;
use crate::bosh::manifest::{Name, ip};
use crate::diagnostic::{Diagnostic, Rule, wording};
use crate::rules::walk::{InputRule, SettingVisit};

#[derive(Default)]
pub struct InvalidValue;

impl InputRule for InvalidValue {
    fn visit_setting(&mut self, setting: &SettingVisit<'_>, findings: &mut Vec<Diagnostic>) {
        if let Some(value) = Name::of(setting.node)
            && let Some(expected) = unmet_requirement(&value, setting.shape)
            && has_type(setting.node, setting.shape)
        {
            let message = format!("{} must be {expected}, not `{value}`", setting.what);
            findings.push(value.finding(Rule::InvalidValue, message));
        }
    }
}

fn unmet_requirement(value: &Name, shape: Shape) -> Option<String> {
    let text = value.as_str();
    match shape {
        Shape::Count if text.starts_with('-') => Some("0 or more".to_owned()),
        Shape::Positive if number(text).is_none_or(|count| count == 0) => {
            Some("1 or more".to_owned())
        }
        Shape::NonBlankString if text.trim().is_empty() => Some("a name".to_owned()),
        Shape::Version if text.is_empty() => Some("a version".to_owned()),
        Shape::Address if ip::parse_single(text).is_none() => Some("one IP address".to_owned()),
        Shape::Cidr if !is_subnet(text) => {
            Some("a subnet of two or more addresses, such as 10.0.0.0/24".to_owned())
        }
        Shape::CountOrPercent if number(text.strip_suffix('%').unwrap_or(text)).is_none() => {
            Some("a count or a percentage".to_owned())
        }
        Shape::Addresses if ip::parse_range(&value.node).is_none() => {
            Some("an IP address, or a range from low to high".to_owned())
        }
        Shape::Choice(choices) if !choices.contains(&text) => {
            Some(format!("one of {}", wording::list(choices)))
        }
        Shape::WatchTime if !is_watch_time(text) => {
            Some("milliseconds, or a range of them from low to high".to_owned())
        }
        _ => None,
    }
}

fn is_subnet(text: &str) -> bool {
    ip::parse_network(text).is_some_and(|network| network.prefix_len() < network.max_prefix_len())
}

fn is_watch_time(text: &str) -> bool {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    match (number(low), number(high)) {
        (Some(low), Some(high)) => low <= high,
        _ => false,
    }
}

fn number(text: &str) -> Option<u64> {
    text.trim().parse().ok()
}
