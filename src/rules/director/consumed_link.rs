//! Shared links that go while another deployment consumes them.

use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::rules::Subject;
use crate::rules::walk::InputRule;

#[derive(Default)]
pub struct ConsumedLink;

impl InputRule for ConsumedLink {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        // A job without its spec may provide anything.
        if subject
            .plan
            .jobs()
            .any(|(_, planned)| planned.job().is_none())
        {
            return;
        }
        let input = subject.plan_input;
        for link in input
            .on_director
            .iter()
            .flat_map(|state| &state.consumed_providers)
        {
            if subject
                .plan
                .shared_provider(&link.alias, &link.kind)
                .is_none()
            {
                let consumers = wording::names(&link.consumers);
                let message = format!(
                    "link `{}` is no longer shared, which fails the next deploy of {consumers}",
                    link.alias
                );
                let finding = input.deployment.name.finding(Rule::LinkConsumed, message);
                let help = "keep it under `provides` with `shared: true`, until they have stopped using it";
                findings.push(
                    finding
                        .with_help(help)
                        .about(Topic::Link(link.alias.clone())),
                );
            }
        }
    }
}
