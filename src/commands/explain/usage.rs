//! Where a manifest's values come from, and how its links resolve. No value is shown.

use crate::bosh::plan::{PlannedJob, Resolution, properties};
use crate::bosh::release::Property;
use crate::diagnostic::wording;
use crate::yaml::Origin;

pub fn property(planned: &PlannedJob, name: &str, property: &Property) -> String {
    let source = match properties::given_value(&planned.given, name) {
        None if property.default.is_null() => "unset".to_owned(),
        None => format!("the default, at {}", property.span),
        Some(value) if value.is_unknown() => format!(
            "set at {}, from a variable that has no value here",
            value.span
        ),
        Some(value) => match value.origin.as_deref() {
            Some(Origin::Whole(filling)) if filling.value.span.source().is_some() => format!(
                "set at {}, from variable `{}` at {}",
                value.span, filling.name, filling.value.span
            ),
            Some(origin) => format!(
                "set at {}, with variable {}",
                value.span,
                wording::names(origin.fillings().iter().map(|filling| &filling.name))
            ),
            None => format!("set at {}", value.span),
        },
    };
    format!("in {}: {source}", planned.identity)
}

pub fn link(planned: &PlannedJob, name: &str) -> Option<String> {
    let outcome = match &planned.links.get(name)?.resolution {
        Resolution::Provider {
            label,
            name,
            explicit,
            ..
        } => {
            format!(
                "`{name}` of {label} at {}, matched by {}",
                name.span(),
                if *explicit { "name" } else { "type" }
            )
        }
        Resolution::Manual => "given by hand".to_owned(),
        Resolution::Blocked => "switched off with `nil`".to_owned(),
        Resolution::Absent => "no provider".to_owned(),
        Resolution::PresumedAbsent => "no provider among the supplied releases".to_owned(),
        Resolution::Unavailable(why) => why.message().to_owned(),
        Resolution::Failed => "does not resolve; `jobsmith validate` says why".to_owned(),
    };
    Some(format!("in {}: {outcome}", planned.identity))
}
