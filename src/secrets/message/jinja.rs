//! Takes the arguments out of the errors of minijinja and of jobsmith's Jinja functions. Any word
//! that is not in their vocabulary counts as an argument, so an unknown message leaks nothing.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words;
use crate::yaml;

static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r#"(?s)"(?:[^"\\]|\\.)*"|`[^`]*`|'[^']*'"#));
static VOCABULARY: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());

/// A number after one of these is a count or a position.
const COUNTING: [&str; 3] = ["expected", "got", "offset"];

const WORDS: &str = "\
    a abs absolute after against allowed an and apply are arg argument arguments as assign \
    assignment at attempted attribute autoescape automatic away bad be because binary block \
    blocks bool borrow borrowed break by bytes calculate call callable called can cannot \
    carriage ceil char character check closing comma comment comments common contain containment \
    context continue conversion convert could count create custom cycle decimal Default defined \
    delimiters deserialize did digit does duplicate during elements empty end engine environment \
    error escape exceeded exceeds exist existed exists expectations expected expression extend \
    f64 failed field file filter first fit fixed-point flags float floor for format formatted \
    formatter formatting found from fuel function general get Got got has hex hold how I i128 \
    i64 identifier implicit import imported in include incomplete inheritance ini input inside \
    integer integers into invalid is item iterable iterables iterate iterator join JSON key keys \
    keyword know kwargs large last legal length limit limits link list literal loop macro macros \
    manual many map mapping maximum may method mismatching missing more multiple multiplied must \
    name named names namespaces no non non-existing non-iterable non-keyword none not notation \
    NUL null number numbering numbers O object occur octal of offset on once one only operation \
    operator or out output outside overflow pair pairs parent parse passed pattern perform \
    placed plain position primitive property ran range raw read recurse recursion recursive \
    referenced render rendering repeat repeated represent Required required requires reserved \
    return reverse round rounded Ruby safe scientific script second sequence sequences serialize \
    shell sign single situation size slice sliced small sort spec specification specified start \
    starting state statement step string strings subscript sum super supported switch symbol \
    syntax tag tags takes target template template-data templates test text than that the this \
    time to Too too tried twice type types u64 unable unavailable undefined underline unexpected \
    unknown unpack unresolved unsized unsupported use usize UTF-8 value values variable was way \
    went which whitespace with write wrong zip";

/// `scrub` gives what may be shown of an argument.
pub fn without_arguments(message: &str, scrub: &dyn Fn(&str) -> String) -> String {
    let mut shown = String::new();
    let mut done = 0;
    for quoted in QUOTED.find_iter(message) {
        shown += &unquoted(&message[done..=quoted.start()], scrub);
        done = quoted.end() - 1;
        shown += &scrub(&message[quoted.start() + 1..done]);
    }
    shown + &unquoted(&message[done..], scrub)
}

/// An argument without quotes reaches from the first word outside the vocabulary to the last.
fn unquoted(text: &str, scrub: &dyn Fn(&str) -> String) -> String {
    let mut argument: Option<Range<usize>> = None;
    let mut previous = "";
    for range in words::ranges(text) {
        let word = &text[range.clone()];
        let is_count = COUNTING.contains(&previous) && word.parse::<u16>().is_ok();
        if !is_count && !VOCABULARY.contains(word) {
            argument.get_or_insert(range.clone()).end = range.end;
        }
        previous = word;
    }
    let Some(Range { start, end }) = argument else {
        return text.to_owned();
    };
    [&text[..start], &scrub(&text[start..end]), &text[end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(message: &str) -> String {
        without_arguments(message, &|_| "***".to_owned())
    }

    #[test]
    fn a_sentence_without_an_argument_stays() {
        for message in [
            "undefined value",
            "tried to use + operator on unsupported types string and number",
            "cannot unpack: sequence of wrong length (expected 2, got 3)",
            "syntax error: unexpected end of input, expected end of variable block",
            "an ini file cannot hold a carriage return or a NUL",
        ] {
            assert_eq!(shown(message), message);
        }
    }

    #[test]
    fn an_argument_goes_whole() {
        assert_eq!(
            shown(r#"template not found: template "a \" value" does not exist"#),
            r#"template not found: template "***" does not exist"#
        );
        assert_eq!(
            shown("unknown filter: filter plum is not pear is unknown"),
            "unknown filter: filter *** is unknown"
        );
        assert_eq!(
            shown("unable to calculate 4417 / 0"),
            "unable to calculate ***"
        );
    }
}
