//! Keeps expressions and values shallow. minijinja walks both by recursion, and limits only the
//! nesting of brackets, blocks and calls.

use std::error::Error as _;
use std::fmt;

use minijinja::machinery::{Span, Token, tokenize};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Value};

use super::Answer;
use super::context::is_input;
use crate::base::limits;

/// The filter that [`guarded`] puts on every assignment.
pub const FILTER: &str = "_bounded";
/// Enough for all that these limits let through.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Copy)]
pub enum Excess {
    Chain { line: usize },
    Depth,
    Size,
}

impl Excess {
    /// The one that caused an error, perhaps inside an `include`.
    pub fn behind(error: &Error) -> Option<Self> {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        causes.find_map(|cause| cause.downcast_ref().copied())
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, limit, unit) = match self {
            Self::Chain { .. } => ("an expression or an `if`", limits::JINJA_CHAIN, "parts"),
            Self::Depth => ("a value", limits::DEPTH, "levels"),
            Self::Size => ("a value", limits::NODES, "nodes"),
        };
        write!(f, "{what} is past the limit of {limit} {unit}")
    }
}

impl std::error::Error for Excess {}

impl From<Excess> for Error {
    fn from(excess: Excess) -> Self {
        Self::from(ErrorKind::InvalidOperation).with_source(excess)
    }
}

/// The source with `{% set a.b = c %}` as `{% set a.b = (c)|_bounded(a) %}`, since only assignments
/// can grow a value without end. Lines stay where they are.
pub fn guarded(source: &str, syntax: SyntaxConfig) -> Result<String, Excess> {
    // The compiler reports what does not tokenize.
    let tokens = Vec::from_iter(tokenize(source, false, syntax).map_while(Result::ok));
    let mut text = String::new();
    let mut copied = 0;
    let mut elifs = 0;
    for tag in tokens.split_inclusive(|(token, _)| is_end_of_tag(token)) {
        let start = tag
            .iter()
            .position(|(token, _)| matches!(token, Token::BlockStart));
        let statement = start.map_or(&[][..], |start| &tag[start + 1..]);
        elifs += usize::from(matches!(statement, [(Token::Ident("elif"), _), ..]));
        if elifs.max(longest_chain(tag)) > limits::JINJA_CHAIN {
            let before = &source[..tag[tag.len() - 1].1.start_offset as usize];
            return Err(Excess::Chain {
                line: before.split('\n').count(),
            });
        }
        if let Some(Assignment { holder, start, end }) = Assignment::of(statement) {
            let value = &source[start..end];
            text += &format!("{}({value})|{FILTER}({holder})", &source[copied..start]);
            copied = end;
        }
    }
    Ok(text + &source[copied..])
}

fn is_end_of_tag(token: &Token<'_>) -> bool {
    matches!(token, Token::BlockEnd | Token::VariableEnd)
}

/// The most tokens that may lie on one path through the syntax tree. Items of a list do not add up.
fn longest_chain(tag: &[(Token<'_>, Span)]) -> usize {
    let mut longest = 0;
    let mut length = 0;
    let mut openings = Vec::new();
    for (token, _) in tag {
        length += 1;
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => openings.push(length),
            Token::ParenClose | Token::BracketClose | Token::BraceClose => _ = openings.pop(),
            Token::Comma => length = openings.last().copied().unwrap_or(length),
            _ => {}
        }
        longest = longest.max(length);
    }
    longest
}

struct Assignment<'a> {
    /// The namespace that is assigned to, or nothing.
    holder: &'a str,
    /// The offsets of the value.
    start: usize,
    end: usize,
}

impl<'a> Assignment<'a> {
    fn of(statement: &[(Token<'a>, Span)]) -> Option<Self> {
        let [
            (Token::Ident("set"), _),
            rest @ ..,
            (_, last),
            (Token::BlockEnd, _),
        ] = statement
        else {
            return None;
        };
        // With a filter first, it is a block: `{% set a | indent(width=2) %}`.
        let mut tokens = rest.iter();
        let (Token::Assign, sign) =
            tokens.find(|(token, _)| matches!(token, Token::Assign | Token::Pipe))?
        else {
            return None;
        };
        let holder = match rest {
            [(Token::Ident(name), _), (Token::Dot, _), ..] => name,
            _ => "",
        };
        Some(Self {
            holder,
            start: sign.end_offset as usize,
            end: last.end_offset as usize,
        })
    }
}

/// The filter. A lazy list is made real, or each `a + b` would wrap the one before.
pub fn bounded(mut value: Value, holder: Option<Value>) -> Answer {
    if value.kind() == ValueKind::Iterable {
        value = Value::from(Vec::from_iter(value.try_iter()?));
    }
    measure(&value, holder.as_ref(), 0, &mut 0)?;
    Ok(value)
}

fn measure(
    value: &Value,
    holder: Option<&Value>,
    depth: usize,
    nodes: &mut usize,
) -> Result<(), Excess> {
    *nodes += 1 + value.as_str().map_or(0, str::len) / limits::BYTES_PER_NODE;
    if *nodes > limits::NODES {
        return Err(Excess::Size);
    }
    // Looking into an input would count as reading its unknown values.
    if value.as_object().is_none() || is_input(value) {
        return Ok(());
    }
    let is_cycle = holder.is_some_and(|holder| minijinja::tests::is_sameas(value, holder));
    if depth >= limits::DEPTH || is_cycle {
        return Err(Excess::Depth);
    }
    for item in value.try_iter().into_iter().flatten() {
        measure(&item, holder, depth + 1, nodes)?;
        if value.kind() == ValueKind::Map {
            measure(
                &value.get_item(&item).unwrap_or_default(),
                holder,
                depth + 1,
                nodes,
            )?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(source: &str) -> Result<String, Excess> {
        guarded(source, SyntaxConfig::default())
    }

    #[test]
    fn only_assignments_are_rewritten() {
        assert_eq!(
            guard("é{% set a = 1, 2 -%}\n{%- set n.b=f(x=1) %}").unwrap(),
            "é{% set a =( 1, 2)|_bounded() -%}\n{%- set n.b=(f(x=1))|_bounded(n) %}"
        );
        for source in [
            "{% set a | indent(width=2) %}x{% endset %}",
            "{% raw %}{% set a = 1 %}{% endraw %}{# {% set a = 1 %} #}",
            "{{ '{% set a = 1 %}' }}{% set a = %}{% set b = 'open %}",
        ] {
            assert_eq!(guard(source).unwrap(), source);
        }
    }

    #[test]
    fn a_long_list_is_no_chain() {
        assert!(guard(&format!("{{{{ [{}] }}}}", "1, ".repeat(20_000))).is_ok());
        let calls = format!("\n{{{{ a{} }}}}", ".b(1, 2)".repeat(20_000));
        assert!(matches!(guard(&calls), Err(Excess::Chain { line: 2 })));
    }
}
