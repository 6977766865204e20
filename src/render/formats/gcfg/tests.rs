use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, io};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};

use super::SyntaxFault::*;
use super::*;

/// Each fault, with the text that it points at and its key.
fn faults(text: &str) -> Vec<(SyntaxFault, &str, Option<&str>)> {
    let mut faults = Vec::new();
    for line in parse(text) {
        if let Line::Fault { at, key, fault } = line {
            faults.push((fault, &text[at], key.map(|key| &text[key])));
        }
    }
    faults
}

#[test]
fn a_fault_has_its_kind_place_and_key_and_the_next_line_is_read() {
    for (line, fault, at, key) in [
        ("auth_url = x", UnderscoreOrDot, "_", Some("auth_url")),
        ("a.b = x\\\r\n y z", UnderscoreOrDot, ".", Some("a.b")),
        ("2fa = x", NoLeadingLetter, "2", Some("2fa")),
        ("- x", NoLeadingLetter, "-", None),
        ("= x", NoLeadingLetter, "=", None),
        ("user: x", Colon, ":", Some("user")),
        ("user x", MissingEquals, "x", Some("user")),
        ("// user = x", SlashComment, "//", None),
        ("\u{a0}user = x", IllegalCharacter, "\u{a0}", Some("user")),
        ("us$er = x", IllegalCharacter, "$", Some("us")),
        ("# \0", IllegalCharacter, "\0", None),
        ("k = a\"b", UnclosedQuote, "\"", Some("k")),
        (r"k = a\b", BackslashOutsideQuotes, "\\", Some("k")),
        (r#"k = "a\b""#, BadEscape, "\\", Some("k")),
        ("[a_b]", UnderscoreOrDotInHeader, "_", Some("a_b")),
        ("\u{a0}[a]", IllegalCharacterInHeader, "\u{a0}", Some("a")),
        ("[a 1.2]", UnquotedSubsection, "1.2", Some("a")),
        (r#"[a ""]"#, EmptySubsection, "\"\"", Some("a")),
        (r#"[a "\n"]"#, BadEscapeInSubsection, "\\", Some("a")),
        ("[a", MalformedHeader, "[", Some("a")),
        ("[]", MalformedHeader, "]", None),
        ("[a] k = v", TextAfterHeader, "k", Some("a")),
    ] {
        let text = format!("[S]\r\n{line}\r\nnext\r\n");
        assert_eq!(faults(&text), [(fault, at, key)], "{line:?}");
        assert_eq!(fault.is_in_header(), line.contains('['), "{line:?}");
        assert!(matches!(parse(&text)[..], [_, _, Line::Entry { .. }]));
    }
}

#[test]
fn a_key_needs_a_header_above_it_but_not_a_sound_one() {
    assert_eq!(faults("k = v"), [(KeyAboveHeader, "k", Some("k"))]);
    assert_eq!(faults("[S\nk"), [(MalformedHeader, "[", Some("S"))]);
    assert_eq!(
        faults("\u{feff}[S]\nk"),
        [(ByteOrderMark, "\u{feff}", None)]
    );
}

#[test]
fn a_header_has_its_ranges() {
    let header = Line::Header {
        name: 5..6,
        subsection: Some("a;\"".to_owned()),
        range: 3..15,
    };
    assert_eq!(parse("\r\n [ S \"a;\\\"\" ] # c"), [header]);
}

#[test]
fn a_value_says_how_it_was_written() {
    for (after_equals, text, written, is_cut, has_inner_quotes) in [
        (" a b \r", "a b", "a b", false, false),
        ("a#b", "a", "a", true, false),
        ("a ;b", "a", "a", false, false),
        ("#b", "", "", false, false),
        (r#" "a#b" "#, "a#b", r#""a#b""#, false, false),
        (r#"a"b"c"#, "abc", r#"a"b"c"#, false, true),
        (r#""a" "b""#, "a b", r#""a" "b""#, false, true),
        (r#"a\"b"#, "a\"b", r#"a\"b"#, false, false),
        ("a\\\r\n b", "a b", "a\\\r\n b", false, false),
        ("a\\\n#b", "a", "a\\", false, false),
    ] {
        let file = format!("[S]\r\nk={after_equals}\n");
        let Some(Line::Entry {
            value: Some(value), ..
        }) = parse(&file).pop()
        else {
            panic!("{file:?} ends in no value");
        };
        assert_eq!(
            (
                &*value.text,
                &file[value.range],
                value.is_cut,
                value.has_inner_quotes
            ),
            (text, written, is_cut, has_inner_quotes)
        );
    }
}

#[test]
fn read_takes_names_that_gcfg_refuses() {
    let entries = read("top = 1\n[a.b c]\nalone\nauth_url = \"x\" # y\n");
    let entries: Vec<_> = entries
        .iter()
        .map(|it| (&*it.section, &*it.key, it.value.as_deref()))
        .collect();
    assert_eq!(
        entries,
        [("", "top", Some("1")), ("a.b c", "auth_url", Some("x"))]
    );
}

#[test]
fn each_type_takes_its_own_texts() {
    assert_eq!(
        ["On", "0", " no"].map(boolean),
        [Some(true), Some(false), None]
    );
    let texts = ["010", " 0x_F", "-1", "256", "1_0"];
    assert_eq!(
        texts.map(|it| integer(it, "int")),
        [Some(10), Some(15), Some(-1), Some(256), None]
    );
    assert_eq!(
        texts.map(|it| integer(it, "uint8")),
        [Some(10), Some(15), None, None, None]
    );
    assert_eq!(
        ["0", "1h.5m", "60", "2562048h"].map(is_duration),
        [true, true, false, false]
    );
}

/// Names the program built from `tests/gcfg/batch.go`.
const GCFG_BATCH: &str = "GCFG_BATCH";
const TEXTS_PER_ROUND: usize = 10_000;

/// What a careless edit or a paste brings in, and characters that Rust and Go class differently.
const AWKWARD: &[&str] = &[
    "\"", "\\", "\r", "\n", " ", "\t", "#", ";", "=", "[", "]", "\\\n", "\\\r\n", "\\\r", "\\\"",
    "\\\\", "\\n", "\\t", "\"\"", "_", ".", ":", "-", "//", "'", "“", "\0", "\u{b}", "\u{c}",
    "\u{85}", "\u{a0}", "\u{feff}", "\u{fffd}", "\u{2028}", "a", "7", "É", "名", "٣", "²", "Ⅷ",
    "\u{345}", "😀",
];

struct Generator(ChaCha8Rng);

impl Generator {
    /// From `least` to `most` of the pieces, joined.
    fn some(&mut self, least: usize, most: usize, pieces: &[&str]) -> String {
        let mut text = String::new();
        for _ in 0..self.0.random_range(least..=most) {
            text += pieces[self.0.random_range(0..pieces.len())];
        }
        text
    }

    fn one(&mut self, pieces: &[&str]) -> String {
        self.some(1, 1, pieces)
    }

    fn blanks(&mut self) -> String {
        self.some(0, 2, &["", " ", " ", "\t", "\r"])
    }

    fn name(&mut self) -> String {
        self.one(&["a", "A", "Global", "auth-url", "x9-", "é", "名٣"])
    }

    fn header(&mut self) -> String {
        let mut parts = vec!["[".to_owned(), self.name()];
        if self.0.random_bool(0.4) {
            let pieces = [
                "a", "A", "1.2", " ", "\r", "#", ";", "=", "]", "\\\\", "\\\"",
            ];
            parts.push(format!("\"{}\"", self.some(1, 3, &pieces)));
        }
        parts.push("]".to_owned());
        parts.join(&self.blanks())
    }

    fn entry(&mut self) -> String {
        let mut entry = self.name() + &self.blanks() + "=";
        for _ in 0..self.0.random_range(0..4) {
            if self.0.random_bool(0.4) {
                let pieces = ["a", " ", "\r", "#", ";", "\\\\", "\\\"", "\\n", "\\t", "é"];
                entry += &format!("\"{}\"", self.some(0, 3, &pieces));
            } else {
                let pieces = [
                    "b", " ", "\t", "\r", "=", "[", "\u{a0}", "\\\"", "\\\n", "\\\r\n",
                ];
                entry += &self.some(0, 3, &pieces);
            }
        }
        entry
    }

    /// A valid file, with up to two edits.
    fn file(&mut self) -> String {
        let mut file = String::new();
        for index in 0..self.0.random_range(1..7) {
            file += &self.blanks();
            file += &match self.0.random_range(0..10) {
                0 => String::new(),
                _ if index == 0 => self.header(),
                1 | 2 => self.header(),
                3 => self.name(),
                _ => self.entry(),
            };
            file += &self.blanks();
            file += &self.one(&["\n", "\n", "\r\n", "#c\n", "; \"c\\\n"]);
        }
        if self.0.random_bool(0.3) {
            file.pop();
        }
        self.with_edits(file, AWKWARD)
    }

    /// A boolean, an integer or a duration, often at a type's limit, with up to two edits.
    fn typed_value(&mut self) -> String {
        let mut text = self.one(&["", "", "", "-", "+"]);
        let limit = 1_i128 << [0, 3, 7, 8, 15, 16, 31, 32, 63, 64][self.0.random_range(0..10)];
        let number = limit - self.0.random_range(-1..=1);
        match self.0.random_range(0..6) {
            0 => text = self.one(&["true", "YES", "On", "1", "False", "no", "oFF", "0", "t", ""]),
            1 => text += &number.to_string(),
            2 => text += &format!("0x{number:x}"),
            3 => text += &format!("{number}ns").repeat(self.0.random_range(1..3)),
            4 => {
                text += &self.one(&["2562047h47m16.85477580", "9223372036.85477580"]);
                text += &(self.some(0, 14, &["0", "7", "8", "9"]) + "s");
            }
            _ => {
                for _ in 0..self.0.random_range(1..4) {
                    text += &self.one(&["0", "15", "1.5", ".5", "5.", "2562047.788015215"]);
                    text += &self.one(&["ns", "us", "\u{b5}s", "\u{3bc}s", "ms", "s", "m", "h"]);
                }
            }
        }
        let pieces = [
            "0", "9", "_", "_", "-", "+", ".", " ", "\t", "\n", "\u{85}", "\u{a0}", "\u{feff}",
            "x", "X", "b", "o", "e", "F", "d", "s", "ſ", "٣",
        ];
        self.with_edits(text, &pieces)
    }

    /// Up to twice, inserts a piece, drops a character, or does both at one place.
    fn with_edits(&mut self, mut text: String, pieces: &[&str]) -> String {
        for _ in 0..self.0.random_range(0..3) {
            let at = text.floor_char_boundary(self.0.random_range(0..=text.len()));
            if at < text.len() && self.0.random_bool(0.3) {
                text.remove(at);
            }
            if self.0.random_bool(0.8) {
                text.insert_str(at, &self.one(pieces));
            }
        }
        text
    }
}

/// Compares `ours` with the answers of `batch.go` in `mode`. `GCFG_ROUNDS` asks for a longer run.
fn compare_with_go(mode: &str, generate: fn(&mut Generator) -> String, ours: fn(&str) -> Json) {
    let Some(program) = env::var_os(GCFG_BATCH) else {
        // The test harness would hide what `eprintln!` prints.
        let notice = format!("skipped: comparing {mode} with Go's gcfg needs {GCFG_BATCH}\n");
        io::stderr().write_all(notice.as_bytes()).unwrap();
        return;
    };
    let rounds = env::var("GCFG_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut generator = Generator(ChaCha8Rng::seed_from_u64(1));
    let mut accepted = 0;
    for _ in 0..rounds {
        let texts: Vec<_> = (0..TEXTS_PER_ROUND)
            .map(|_| generate(&mut generator))
            .collect();
        let mut go = Command::new(&program)
            .arg(mode)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let input = serde_json::to_vec(&texts).unwrap();
        go.stdin.take().unwrap().write_all(&input).unwrap();
        let output = go.wait_with_output().unwrap();
        let answers: Vec<Json> = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answers.len(), texts.len());
        for (text, answer) in texts.iter().zip(answers) {
            assert_eq!(ours(text), answer, "{text:?}");
            accepted += usize::from(answer.as_object().is_some_and(|it| !it.is_empty()));
        }
    }
    let count = rounds * TEXTS_PER_ROUND;
    println!("Go accepted {accepted} of {count} {mode}");
    assert!(
        (count / 4..count * 3 / 4).contains(&accepted),
        "the texts are too one-sided"
    );
}

/// In the form of `readFile` in `batch.go`.
fn file_as_json(text: &str) -> Json {
    let mut file = json!({});
    let mut section = (String::new(), String::new());
    for line in parse(text) {
        match line {
            Line::Fault { .. } => return Json::Null,
            Line::Header {
                name, subsection, ..
            } => {
                section = (text[name].to_lowercase(), subsection.unwrap_or_default());
                let keys = &mut file[&section.0][&section.1];
                if keys.is_null() {
                    *keys = json!({});
                }
            }
            Line::Entry { key, value } => {
                let list = &mut file[&section.0][&section.1][text[key].to_lowercase()];
                match (value, list.as_array_mut()) {
                    (None, _) => *list = json!([]),
                    (Some(value), None) => *list = json!([value.text]),
                    (Some(value), Some(items)) => items.push(value.text.into()),
                }
            }
        }
    }
    file
}

/// In the form of `readValue` in `batch.go`.
fn value_as_json(text: &str) -> Json {
    let mut answer = json!({});
    if let Some(value) = boolean(text) {
        answer["bool"] = value.to_string().into();
    }
    for width in ["", "8", "16", "32", "64"] {
        for format in [format!("int{width}"), format!("uint{width}")] {
            if let Some(value) = integer(text, &format) {
                answer[format] = value.to_string().into();
            }
        }
    }
    if is_duration(text) {
        answer["duration"] = "".into();
    }
    answer
}

#[test]
fn generated_files_read_as_in_go() {
    compare_with_go("files", Generator::file, file_as_json);
}

#[test]
fn generated_values_read_as_in_go() {
    compare_with_go("values", Generator::typed_value, value_as_json);
}
