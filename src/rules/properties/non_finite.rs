//! `.inf` and `.nan`. The Director stores properties as JSON, which has neither.

use crate::bosh::release::Typing;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::{InputRule, ValueVisit};
use crate::yaml::Value;

#[derive(Default)]
pub struct NonFinite;

impl InputRule for NonFinite {
    fn visit_value(
        &mut self,
        _: &Subject<'_>,
        value: &ValueVisit<'_>,
        findings: &mut Vec<Diagnostic>,
    ) {
        let is_stored = value.spec.is_some() && value.typing == Typing::Psych;
        if is_stored && matches!(value.node.value, Value::Float(number) if !number.is_finite()) {
            let message = format!(
                "{} is no finite number, which the Director cannot store",
                value.phrase()
            );
            findings.push(
                value
                    .finding(Rule::PropertyInvalid, message)
                    .with_help("give a large number, or quote it"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{NONE, against_spec, with_job};

    #[test]
    fn only_a_number_that_json_lacks_is_refused() {
        let found = |value: &str| {
            against_spec(
                "properties: {a: {}}",
                &with_job(&format!("properties: {{a: {value}}}")),
            )
        };
        assert_eq!(found(".inf"), ["property-invalid:4"]);
        assert_eq!(found("[.nan]"), ["property-invalid:4"]);
        assert_eq!(found("1.5"), NONE);
    }
}
