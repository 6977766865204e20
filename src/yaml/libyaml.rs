//! Safe handles on libyaml's parser and emitter. All of the crate's `unsafe` code is here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::slice;

use libyaml_rs as sys;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Literal,
}

#[derive(Debug)]
pub enum Event {
    DocumentStart,
    DocumentEnd,
    StreamEnd,
    Alias(String),
    Scalar {
        text: String,
        style: Style,
        tag: Option<String>,
        anchor: Option<String>,
    },
    ListStart {
        anchor: Option<String>,
    },
    MapStart {
        anchor: Option<String>,
    },
    CollectionEnd,
}

/// libyaml's messages are fixed sentences, so they quote nothing from the input.
pub struct SyntaxError {
    pub problem: String,
    pub offset: usize,
    pub context: Option<(String, usize)>,
}

pub struct Parser<'text> {
    // libyaml keeps a pointer to its own state, so that state must not move or be reborrowed.
    raw: *mut sys::yaml_parser_t,
    text: PhantomData<&'text str>,
}

impl<'text> Parser<'text> {
    pub fn new(text: &'text str) -> Self {
        let raw =
            Box::into_raw(Box::<sys::yaml_parser_t>::new_uninit()).cast::<sys::yaml_parser_t>();
        // SAFETY: `raw` is a fresh allocation that the first call fills, and `text` outlives the
        // parser.
        unsafe {
            let _ = sys::yaml_parser_initialize(raw);
            sys::yaml_parser_set_encoding(raw, sys::YAML_UTF8_ENCODING);
            sys::yaml_parser_set_input_string(raw, text.as_ptr(), text.len() as u64);
        }
        Self {
            raw,
            text: PhantomData,
        }
    }

    /// The next event and its bytes in the text. After the end or an error, only `StreamEnd`
    /// follows.
    pub fn next_event(&mut self) -> Result<(Event, Range<usize>), SyntaxError> {
        let mut slot = MaybeUninit::<sys::yaml_event_t>::uninit();
        // SAFETY: a successful parse fills `slot`; its union is read by its type, then freed once.
        unsafe {
            if !sys::yaml_parser_parse(self.raw, slot.as_mut_ptr()).ok {
                return Err(self.error());
            }
            let raw = slot.assume_init_mut();
            let range = raw.start_mark.index as usize..raw.end_mark.index as usize;
            let event = match raw.type_ {
                sys::YAML_STREAM_START_EVENT => None,
                sys::YAML_DOCUMENT_START_EVENT => Some(Event::DocumentStart),
                sys::YAML_DOCUMENT_END_EVENT => Some(Event::DocumentEnd),
                sys::YAML_ALIAS_EVENT => Some(Event::Alias(
                    from_c_string(raw.data.alias.anchor.cast()).unwrap_or_default(),
                )),
                sys::YAML_SCALAR_EVENT => {
                    let scalar = raw.data.scalar;
                    let bytes = slice::from_raw_parts(scalar.value, scalar.length as usize);
                    Some(Event::Scalar {
                        text: String::from_utf8_lossy(bytes).into_owned(),
                        style: if scalar.style == sys::YAML_PLAIN_SCALAR_STYLE {
                            Style::Plain
                        } else {
                            Style::Quoted
                        },
                        tag: from_c_string(scalar.tag.cast()),
                        anchor: from_c_string(scalar.anchor.cast()),
                    })
                }
                sys::YAML_SEQUENCE_START_EVENT => Some(Event::ListStart {
                    anchor: from_c_string(raw.data.sequence_start.anchor.cast()),
                }),
                sys::YAML_MAPPING_START_EVENT => Some(Event::MapStart {
                    anchor: from_c_string(raw.data.mapping_start.anchor.cast()),
                }),
                sys::YAML_SEQUENCE_END_EVENT | sys::YAML_MAPPING_END_EVENT => {
                    Some(Event::CollectionEnd)
                }
                _ => Some(Event::StreamEnd),
            };
            sys::yaml_event_delete(raw);
            event.map_or_else(|| self.next_event(), |event| Ok((event, range)))
        }
    }

    fn error(&self) -> SyntaxError {
        // SAFETY: the parser is initialised, and its messages are null or static C strings.
        unsafe {
            let state = &*self.raw;
            let by_reader = state.error == sys::YAML_READER_ERROR;
            SyntaxError {
                problem: from_c_string(state.problem.cast())
                    .unwrap_or_else(|| "unreadable YAML".to_owned()),
                offset: if by_reader {
                    state.problem_offset
                } else {
                    state.problem_mark.index
                } as usize,
                context: from_c_string(state.context.cast())
                    .map(|context| (context, state.context_mark.index as usize)),
            }
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `raw` came from `Box::into_raw` in `new`, and is not used again.
        unsafe {
            sys::yaml_parser_delete(self.raw);
            drop(Box::from_raw(
                self.raw.cast::<MaybeUninit<sys::yaml_parser_t>>(),
            ));
        }
    }
}

/// # Safety
/// `text` is null or points at a NUL-terminated string.
unsafe fn from_c_string(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| {
        unsafe { CStr::from_ptr(text) }
            .to_string_lossy()
            .into_owned()
    })
}

/// Writes one block-style document.
pub struct Emitter {
    raw: *mut sys::yaml_emitter_t,
    output: *mut Vec<u8>,
}

impl Emitter {
    pub fn new() -> Self {
        let raw =
            Box::into_raw(Box::<sys::yaml_emitter_t>::new_uninit()).cast::<sys::yaml_emitter_t>();
        let mut emitter = Self {
            raw,
            output: Box::into_raw(Box::default()),
        };
        // SAFETY: `raw` is a fresh allocation that the first call fills; `output` lives until
        // `drop`.
        unsafe {
            let _ = sys::yaml_emitter_initialize(raw);
            sys::yaml_emitter_set_unicode(raw, true);
            sys::yaml_emitter_set_output(raw, append, emitter.output.cast());
            emitter.emit(|event| {
                sys::yaml_stream_start_event_initialize(event, sys::YAML_UTF8_ENCODING).ok
            });
            emitter.emit(|event| {
                sys::yaml_document_start_event_initialize(
                    event,
                    null_mut(),
                    null_mut(),
                    null_mut(),
                    true,
                )
                .ok
            });
        }
        emitter
    }

    /// libyaml falls back on quotes where `style` cannot hold the text.
    pub fn scalar(&mut self, text: &str, style: Style, tag: Option<&CStr>) {
        let style = match style {
            Style::Plain => sys::YAML_PLAIN_SCALAR_STYLE,
            Style::Quoted => sys::YAML_DOUBLE_QUOTED_SCALAR_STYLE,
            Style::Literal => sys::YAML_LITERAL_SCALAR_STYLE,
        };
        let implicit = tag.is_none();
        let tag = tag.map_or(null(), |tag| tag.as_ptr().cast());
        let length = i32::try_from(text.len()).expect("the node limit keeps scalars under 2 GiB");
        // SAFETY: libyaml copies `length` bytes of the text, and the NUL-terminated tag.
        unsafe {
            self.emit(|event| {
                sys::yaml_scalar_event_initialize(
                    event,
                    null(),
                    tag,
                    text.as_ptr(),
                    length,
                    implicit,
                    implicit,
                    style,
                )
                .ok
            });
        }
    }

    pub fn list(&mut self, items: impl FnOnce(&mut Self)) {
        let style = sys::YAML_BLOCK_SEQUENCE_STYLE;
        // SAFETY: both closures fill the event.
        unsafe {
            self.emit(|event| {
                sys::yaml_sequence_start_event_initialize(event, null(), null(), true, style).ok
            });
            items(self);
            self.emit(|event| sys::yaml_sequence_end_event_initialize(event).ok);
        }
    }

    pub fn map(&mut self, entries: impl FnOnce(&mut Self)) {
        let style = sys::YAML_BLOCK_MAPPING_STYLE;
        // SAFETY: both closures fill the event.
        unsafe {
            self.emit(|event| {
                sys::yaml_mapping_start_event_initialize(event, null(), null(), true, style).ok
            });
            entries(self);
            self.emit(|event| sys::yaml_mapping_end_event_initialize(event).ok);
        }
    }

    /// The stream is left open, because closing it may add a `...` line that go-yaml does not
    /// write.
    pub fn finish(mut self) -> String {
        // SAFETY: the closure fills the event. Ending the document flushes, so `output` is
        // complete.
        let bytes = unsafe {
            self.emit(|event| sys::yaml_document_end_event_initialize(event, true).ok);
            std::mem::take(&mut *self.output)
        };
        String::from_utf8(bytes).expect("libyaml writes UTF-8")
    }

    /// # Safety
    /// `fill` initialises the event whenever it returns true.
    unsafe fn emit(&mut self, fill: impl FnOnce(*mut sys::yaml_event_t) -> bool) {
        let mut event = MaybeUninit::<sys::yaml_event_t>::uninit();
        // SAFETY: the event is initialised, and the emitter takes ownership of it.
        let accepted = fill(event.as_mut_ptr())
            && unsafe { sys::yaml_emitter_emit(self.raw, event.as_mut_ptr()).ok };
        assert!(
            accepted,
            "libyaml accepts any well-nested sequence of UTF-8 events"
        );
    }
}

impl Drop for Emitter {
    fn drop(&mut self) {
        // SAFETY: both pointers came from `Box::into_raw` in `new`, and are not used again.
        unsafe {
            sys::yaml_emitter_delete(self.raw);
            drop(Box::from_raw(
                self.raw.cast::<MaybeUninit<sys::yaml_emitter_t>>(),
            ));
            drop(Box::from_raw(self.output));
        }
    }
}

/// # Safety
/// `output` is an emitter's `Vec<u8>`, and `bytes` has `length` readable bytes.
unsafe fn append(output: *mut c_void, bytes: *mut u8, length: u64) -> i32 {
    // SAFETY: the caller's promise.
    unsafe {
        (*output.cast::<Vec<u8>>()).extend_from_slice(slice::from_raw_parts(bytes, length as usize))
    };
    1
}
