//! A pull reader over one part that ignores namespace prefixes.

use std::{borrow::Cow, fmt, io::BufRead, str::FromStr};

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::ReadError;

pub(crate) struct Xml<'a> {
    part: &'a str,
    reader: Reader<&'a [u8]>,
    text: &'a str,
    depth: usize,
}

/// An opening tag.
pub(crate) struct Tag<'a> {
    start: BytesStart<'a>,
    /// The number of elements round it.
    depth: usize,
    closed: bool,
}

impl<'a> Xml<'a> {
    pub fn new(part: &'a str, text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { part, reader: Reader::from_str(text), text, depth: 0 }
    }

    pub fn damaged(&self, cause: impl fmt::Display) -> ReadError {
        ReadError::Damaged(format!("{}: {cause}", self.part))
    }

    /// The next opening tag at any depth.
    pub fn next_tag(&mut self) -> Result<Option<Tag<'a>>, ReadError> {
        self.next_below(0)
    }

    /// The next opening tag at any depth inside `parent`.
    pub fn next_inside(&mut self, parent: &Tag) -> Result<Option<Tag<'a>>, ReadError> {
        if parent.closed { Ok(None) } else { self.next_below(parent.depth + 1) }
    }

    fn next_below(&mut self, depth: usize) -> Result<Option<Tag<'a>>, ReadError> {
        while self.depth >= depth {
            match self.reader.read_event().map_err(|error| self.damaged(error))? {
                Event::Start(start) => {
                    self.depth += 1;
                    return Ok(Some(Tag { start, depth: self.depth - 1, closed: false }));
                }
                Event::Empty(start) => return Ok(Some(Tag { start, depth: self.depth, closed: true })),
                Event::End(_) => self.depth = self.depth.saturating_sub(1),
                Event::Eof if self.depth > 0 => return Err(self.damaged("it ends in the middle")),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// All that follows the tag that was just read.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.text.len() - self.reader.get_ref().len()..).unwrap_or_default()
    }

    /// Passes over whole elements, up to this end of [`Self::rest`].
    pub fn pass_to(&mut self, rest: &str) {
        let length = self.reader.get_ref().len() - rest.len();
        self.reader.stream().consume(length);
    }

    /// Passes over everything inside the tag that was just read.
    pub fn skip(&mut self, tag: &Tag) -> Result<(), ReadError> {
        while self.next_inside(tag)?.is_some() {}
        Ok(())
    }

    /// The text inside the tag that was just read.
    pub fn text(&mut self, tag: &Tag) -> Result<Cow<'a, str>, ReadError> {
        if tag.closed {
            return Ok(Cow::Borrowed(""));
        }
        let span = self.reader.read_to_end(tag.start.name()).map_err(|error| self.damaged(error))?;
        self.depth -= 1;
        let raw = self.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        match raw.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
            Some(literal) => Ok(Cow::Borrowed(literal)),
            None => unescape(raw).map_err(|error| self.damaged(error)),
        }
    }
}

impl<'a> Tag<'a> {
    /// A tag without children, from what stands between its brackets.
    pub fn of(content: &'a str, name: &str) -> Self {
        Self { start: BytesStart::from_content(content, name.len()), depth: 0, closed: true }
    }

    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// Attributes by local name, their values still escaped.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false);
        attributes.flatten().map(|attribute| (attribute.key.local_name().into_inner(), attribute.value))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let (_, value) = self.attributes().find(|(key, _)| *key == name)?;
        Some(unescape(&value).map_or_else(|_| value.to_string(), Cow::into_owned))
    }

    pub fn text_of(&self, name: &str) -> String {
        self.get(name).unwrap_or_default()
    }

    pub fn parse<T: FromStr>(&self, name: &str) -> Option<T> {
        self.attributes().find(|(key, _)| *key == name)?.1.parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| value == "1" || value == "true")
    }
}
