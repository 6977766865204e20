//! Translates a Ruby regular expression into the ECMAScript dialect of the schema validator.

const HEX_DIGITS: &str = "0-9a-fA-F";

/// Ruby's `^` and `$` match at every line, and `\A`, `\z` and `\Z` only at the ends.
pub fn translated(pattern: &str) -> String {
    let mut output = String::new();
    let mut class_depth = 0_usize;
    // For each open group, whether the flag `m` lets a dot match a line break.
    let mut dot_is_any = vec![false];
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let token = token(rest, first, class_depth);
        rest = &rest[token.len()..];
        let in_class = class_depth > 0;
        match token {
            "[" => class_depth += 1,
            "]" => class_depth = class_depth.saturating_sub(1),
            _ if in_class => {}
            _ => follow_groups(&mut dot_is_any, token, rest),
        }
        match (token, in_class) {
            ("^", false) => output += r"(?<![^\n])",
            ("$", false) => output += r"(?![^\n])",
            (r"\A", false) => output += "^",
            (r"\z", false) => output += "$",
            (r"\Z", false) => output += r"(?=\n?$)",
            (r"\h", false) => output += &format!("[{HEX_DIGITS}]"),
            (r"\H", false) => output += &format!("[^{HEX_DIGITS}]"),
            (r"\h", true) => output += HEX_DIGITS,
            (r"\e", _) => output += r"\x1b",
            (".", false) if dot_is_any.last() == Some(&true) => output += r"[\s\S]",
            (".", false) => output += r"[^\n]",
            (_, true) => output += posix_class(token).unwrap_or(token),
            _ if token.starts_with("(?") => output += &token.replace('m', "s"),
            _ => output += token,
        }
    }
    output
}

/// `(?m)` holds for the rest of its group, and `(?m:…)` within its own.
fn follow_groups(dot_is_any: &mut Vec<bool>, token: &str, rest: &str) {
    if token == ")" && dot_is_any.len() > 1 {
        dot_is_any.pop();
    }
    if !token.starts_with('(') {
        return;
    }
    let (on, off) = token.split_once('-').unwrap_or((token, ""));
    let is_any = (on.contains('m') || dot_is_any.last() == Some(&true)) && !off.contains('m');
    if rest.starts_with(')')
        && let Some(outer) = dot_is_any.last_mut()
    {
        *outer = is_any;
    }
    dot_is_any.push(is_any);
}

/// An escape, a `[:name:]` in a class, the `(?flags` of a group, or one character.
fn token(rest: &str, first: char, class_depth: usize) -> &str {
    let mut length = first.len_utf8();
    if first == '\\' {
        length += rest[1..].chars().next().map_or(0, char::len_utf8);
    } else if class_depth > 0 && rest.starts_with("[:") {
        length = rest.find(":]").map_or(length, |end| end + 2);
    } else if class_depth == 0
        && let Some(flags) = rest.strip_prefix("(?")
    {
        length = rest.len() - flags.trim_start_matches(['i', 'm', 'x', '-']).len();
    }
    &rest[..length]
}

fn posix_class(token: &str) -> Option<&'static str> {
    Some(match token {
        "[:alpha:]" => r"\p{L}",
        "[:alnum:]" => r"\p{L}\p{Nd}",
        "[:digit:]" => r"\p{Nd}",
        "[:lower:]" => r"\p{Ll}",
        "[:upper:]" => r"\p{Lu}",
        "[:punct:]" => r"\p{P}$+<=>\^`|~",
        "[:space:]" => r"\s",
        "[:blank:]" => r" \t",
        "[:cntrl:]" => r"\p{Cc}",
        "[:graph:]" => r"\p{L}\p{M}\p{N}\p{P}\p{S}",
        "[:print:]" => r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}",
        "[:word:]" => r"\p{L}\p{M}\p{Nd}_",
        "[:xdigit:]" => HEX_DIGITS,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::bosh::release::schema::compile::validator;

    fn matches(pattern: &str, text: &str) -> bool {
        validator(json!({"pattern": pattern}))
            .expect(pattern)
            .is_valid(&json!(text))
    }

    #[test]
    fn patterns_match_as_in_ruby() {
        for (pattern, good, bad) in [
            ("^foo$", "x\nfoo\ny", "xfoo"),
            (r"\A\h+\z", "aB0", "aB0\n"),
            (r"\A[\h-]+\Z", "a-0\n", "a\n0"),
            (r"\A[^$^]\$\z", "a$", "$$"),
            (r"\A[[:alpha:]_]+\z", "é_", "a1"),
            (r"\A(?m:a.b)\z", "a\nb", "ab"),
            (r"(?m)\Aa.(?-m:.)\z", "a\nb", "a\n\n"),
            (r"(?i)\Aab\z", "AB", "ABC"),
            (r"^\d+$", "12", "a"),
        ] {
            assert!(matches(pattern, good), "{pattern}");
            assert!(!matches(pattern, bad), "{pattern}");
        }
    }
}
