//! The strings in a job's Jinja code. They are public, so a failure's message may show them.

use minijinja::machinery::{Token, tokenize};

use super::syntax;
use crate::bosh::release::Job;
use crate::render::Literal;

/// `failing_line` may be in any template, since one can include another.
pub fn of(job: &Job, failing_line: Option<usize>) -> Vec<Literal> {
    let mut literals = Vec::new();
    for template in &job.templates {
        let source = String::from_utf8_lossy(&template.content);
        let mut texts: Vec<String> = Vec::new();
        let mut first_line = 0;
        for (token, span) in tokenize(&source, false, syntax()).map_while(Result::ok) {
            match token {
                Token::VariableStart | Token::BlockStart => first_line = span.start_line as usize,
                Token::Str(text) => texts.push(text.to_owned()),
                Token::String(text) => texts.push(text.into()),
                Token::VariableEnd | Token::BlockEnd => {
                    let lines = first_line..=span.end_line as usize;
                    let is_at_failure = failing_line.is_some_and(|line| lines.contains(&line));
                    for text in texts.drain(..) {
                        literals.push(Literal {
                            text,
                            is_at_failure,
                        });
                    }
                }
                _ => {}
            }
        }
    }
    literals
}
