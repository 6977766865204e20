//! Keeps expressions and values shallow. minijinja walks both by recursion, and limits only the
//! nesting of brackets, blocks and calls.

use std::error::Error as _;
use std::fmt;

use minijinja::machinery::{Span, Token, tokenize};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Value};

use super::JinjaResult;
use super::context::is_input;
use crate::base::limits;

/// The filter that [`guarded`] puts on every assignment.
pub const FILTER: &str = "_bounded";
/// Enough stack for the deepest expression and value that these limits allow.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Copy)]
pub enum LimitError {
    Chain { line: usize },
    Depth,
    Size,
}

impl LimitError {
    /// The exceeded limit that caused an error, perhaps inside an `include`.
    pub fn cause_of(error: &Error) -> Option<Self> {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        causes.find_map(|cause| cause.downcast_ref().copied())
    }
}

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, limit, unit) = match self {
            Self::Chain { .. } => ("an expression or an `if`", limits::JINJA_CHAIN, "parts"),
            Self::Depth => ("a value", limits::DEPTH, "levels"),
            Self::Size => ("a value", limits::NODES, "nodes"),
        };
        write!(f, "{what} is past the limit of {limit} {unit}")
    }
}

impl std::error::Error for LimitError {}

impl From<LimitError> for Error {
    fn from(limit: LimitError) -> Self {
        Self::from(ErrorKind::InvalidOperation).with_source(limit)
    }
}

/// Rewrites `{% set a.b = c %}` to `{% set a.b = (c)|_bounded(a) %}`, since only assignments can
/// grow a value without limit. Line numbers do not change.
pub fn guarded(source: &str, syntax: SyntaxConfig) -> Result<String, LimitError> {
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
            return Err(LimitError::Chain {
                line: before.split('\n').count(),
            });
        }
        if let Some(Assignment {
            namespace,
            start,
            end,
        }) = Assignment::of(statement)
        {
            let value = &source[start..end];
            text += &format!("{}({value})|{FILTER}({namespace})", &source[copied..start]);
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
    /// The `a` of `{% set a.b = c %}`. Empty for a plain variable.
    namespace: &'a str,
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
        // If a filter comes before any `=`, this is a block: `{% set a | indent(width=2) %}`.
        let mut tokens = rest.iter();
        let (Token::Assign, sign) =
            tokens.find(|(token, _)| matches!(token, Token::Assign | Token::Pipe))?
        else {
            return None;
        };
        let namespace = match rest {
            [(Token::Ident(name), _), (Token::Dot, _), ..] => name,
            _ => "",
        };
        Some(Self {
            namespace,
            start: sign.end_offset as usize,
            end: last.end_offset as usize,
        })
    }
}

/// The `_bounded` filter. It collects a lazy list, since otherwise each `a + b` would wrap the
/// last.
pub fn bounded(mut value: Value, namespace: Option<Value>) -> JinjaResult {
    if value.kind() == ValueKind::Iterable {
        value = Value::from(Vec::from_iter(value.try_iter()?));
    }
    check_size(&value, namespace.as_ref(), 0, &mut 0)?;
    Ok(value)
}

fn check_size(
    value: &Value,
    namespace: Option<&Value>,
    depth: usize,
    nodes: &mut usize,
) -> Result<(), LimitError> {
    *nodes += 1 + value.as_str().map_or(0, str::len) / limits::BYTES_PER_NODE;
    if *nodes > limits::NODES {
        return Err(LimitError::Size);
    }
    // Looking into an input would count as reading its unknown values.
    if value.as_object().is_none() || is_input(value) {
        return Ok(());
    }
    let is_cycle = namespace.is_some_and(|namespace| minijinja::tests::is_sameas(value, namespace));
    if depth >= limits::DEPTH || is_cycle {
        return Err(LimitError::Depth);
    }
    for item in value.try_iter().into_iter().flatten() {
        check_size(&item, namespace, depth + 1, nodes)?;
        if value.kind() == ValueKind::Map {
            let member = value.get_item(&item).unwrap_or_default();
            check_size(&member, namespace, depth + 1, nodes)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(source: &str) -> Result<String, LimitError> {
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
        assert!(matches!(guard(&calls), Err(LimitError::Chain { line: 2 })));
    }
}
