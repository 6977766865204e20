//! Ruby's Marshal format, which loads fast and carries symbols, binary strings and infinities.

use crate::yaml::{Node, Value};

pub struct Dump(pub Vec<u8>);

pub fn dump(node: &Node) -> Vec<u8> {
    let mut dump = Dump::new();
    dump.node(node);
    dump.0
}

impl Dump {
    pub fn new() -> Self {
        Self(vec![4, 8])
    }

    /// Starts an array. Its items must follow.
    pub fn array(&mut self, length: usize) -> &mut Self {
        self.sized(b'[', length)
    }

    /// Starts a hash. Its keys and values must follow in turn.
    pub fn hash(&mut self, length: usize) -> &mut Self {
        self.sized(b'{', length)
    }

    pub fn binary(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes(b'"', bytes)
    }

    pub fn text(&mut self, bytes: &[u8]) -> &mut Self {
        self.raw(b"I").binary(bytes).utf8()
    }

    pub fn node(&mut self, node: &Node) -> &mut Self {
        match &node.value {
            Value::Null => self.raw(b"0"),
            Value::Bool(flag) => self.raw(if *flag { b"T" } else { b"F" }),
            Value::Int(number) => self.integer(*number),
            Value::Float(number) => {
                self.bytes(b'f', format!("{number:e}").to_lowercase().as_bytes())
            }
            Value::Str(text) => self.text(text.as_bytes()),
            Value::Bytes(bytes) => self.binary(bytes),
            Value::Symbol(name) => self.raw(b"I").bytes(b':', name.as_bytes()).utf8(),
            Value::Unknown(text) => self
                .raw(b"IC")
                .bytes(b':', b"Jobsmith::Unresolved")
                .binary(text.as_bytes())
                .utf8(),
            Value::List(items) => {
                self.array(items.len());
                for item in items.iter() {
                    self.node(item);
                }
                self
            }
            Value::Map(map) => {
                self.hash(map.len());
                for (key, value) in map.iter() {
                    self.node(key).node(value);
                }
                self
            }
        }
    }

    fn integer(&mut self, number: i128) -> &mut Self {
        if number.unsigned_abs() < 1 << 30 {
            return self.raw(b"i").long(number as i32);
        }
        self.raw(if number < 0 { b"l-" } else { b"l+" })
            .long(8)
            .raw(&number.unsigned_abs().to_le_bytes())
    }

    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn long(&mut self, number: i32) -> &mut Self {
        match number {
            0 => self.raw(&[0]),
            1..=122 => self.raw(&[number as u8 + 5]),
            _ => self
                .raw(&[if number < 0 { 0xfc } else { 4 }])
                .raw(&number.to_le_bytes()),
        }
    }

    fn sized(&mut self, tag: u8, length: usize) -> &mut Self {
        self.raw(&[tag])
            .long(i32::try_from(length).expect("the node limit keeps values under 2 GiB"))
    }

    fn bytes(&mut self, tag: u8, bytes: &[u8]) -> &mut Self {
        self.sized(tag, bytes.len()).raw(bytes)
    }

    /// The one instance variable, `E = true`, that marks a string or symbol as UTF-8.
    fn utf8(&mut self) -> &mut Self {
        self.long(1).bytes(b':', b"E").raw(b"T")
    }
}
