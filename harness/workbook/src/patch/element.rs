//! XML elements with their place in the text, so that one can be replaced and the rest copied.

use std::{fmt::Display, ops::Range, str::FromStr};

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::ReadError;

pub(super) struct Element<'a> {
    source: &'a str,
    start: BytesStart<'a>,
    /// The whole element.
    pub span: Range<usize>,
    /// What lies between its tags; empty, at the element's end, for `<a/>`.
    pub inner: Range<usize>,
}

fn damaged(cause: impl Display) -> ReadError {
    ReadError::Damaged(cause.to_string())
}

fn unescaped(xml: &str) -> String {
    unescape(xml).map_or_else(|_| xml.to_owned(), Into::into)
}

impl<'a> Element<'a> {
    pub fn root(source: &'a str) -> Result<Self, ReadError> {
        let start = source.find('<').unwrap_or_default();
        Self::all_in(source, start..source.len())?.pop().ok_or_else(|| damaged("a part is empty"))
    }

    pub fn children(&self) -> Result<Vec<Self>, ReadError> {
        Self::all_in(self.source, self.inner.clone())
    }

    /// Every element inside, in the order of the text.
    pub fn descendants(&self) -> Result<Vec<Self>, ReadError> {
        let (mut found, mut waiting) = (Vec::new(), self.children()?);
        while let Some(element) = waiting.pop() {
            waiting.extend(element.children()?);
            found.push(element);
        }
        found.sort_by_key(|element| element.span.start);
        Ok(found)
    }

    /// The text of an element without children.
    pub fn text(&self) -> String {
        let raw = &self.source[self.inner.clone()];
        let literal = raw.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        literal.map_or_else(|| unescaped(raw), str::to_owned)
    }

    /// `change` gets each attribute's name and text, and gives the XML of another value if there is to be one.
    pub fn change_attributes(
        &self,
        changes: &mut Replacements,
        mut change: impl FnMut(&str, &str) -> Option<String>,
    ) {
        let (mut attributes, mut is_changed) = (String::new(), false);
        for attribute in self.start.attributes().flatten() {
            let name = attribute.key.into_inner();
            let new = change(name, &unescaped(&attribute.value));
            is_changed |= new.is_some();
            attributes +=
                &format!(" {name}=\"{}\"", new.unwrap_or_else(|| attribute.value.replace('"', "&quot;")));
        }
        if is_changed {
            let end = if self.inner.end == self.span.end { "/>" } else { ">" };
            let tag = format!("<{}{attributes}{end}", self.start.name().into_inner());
            changes.replace(self.span.start..self.inner.start, tag);
        }
    }

    fn all_in(source: &'a str, range: Range<usize>) -> Result<Vec<Self>, ReadError> {
        let mut reader = Reader::from_str(&source[range.clone()]);
        let place = |offset: u64| range.start + offset as usize;
        let mut found = Vec::new();
        loop {
            let begin = place(reader.buffer_position());
            let (start, inner) = match reader.read_event().map_err(damaged)? {
                Event::Start(start) => {
                    let inner = reader.read_to_end(start.name()).map_err(damaged)?;
                    (start, place(inner.start)..place(inner.end))
                }
                Event::Empty(start) => {
                    (start, place(reader.buffer_position())..place(reader.buffer_position()))
                }
                Event::Eof => return Ok(found),
                _ => continue,
            };
            found.push(Self { source, start, span: begin..place(reader.buffer_position()), inner });
        }
    }

    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// The namespace prefix with its colon, which new elements beside this one need too.
    pub fn prefix(&self) -> &str {
        let full = self.start.name().into_inner();
        &full[..full.len() - self.name().len()]
    }

    pub fn xml(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        let mut attributes = self.start.attributes().flatten();
        attributes.find(|attribute| attribute.key.into_inner() == name)?.value.parse().ok()
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.get::<String>(name).is_some_and(|found| found == value)
    }

    /// The attributes but those named, each after a space.
    pub fn attributes_without(&self, names: &[&str]) -> String {
        let mut text = String::new();
        for attribute in self.start.attributes().flatten() {
            let name = attribute.key.into_inner();
            if !names.contains(&name) {
                text += &format!(" {name}=\"{}\"", attribute.value.replace('"', "&quot;"));
            }
        }
        text
    }

    /// This element's content after replacements, whose ranges count from the start of the part.
    pub fn inner_with(&self, replacements: Replacements) -> String {
        replacements.apply_within(self.source, self.inner.clone())
    }
}

/// An element as text. The attributes and the content are XML already.
pub(crate) fn element(prefix: &str, name: &str, attributes: &str, content: &str) -> String {
    if content.is_empty() {
        format!("<{prefix}{name}{attributes}/>")
    } else {
        format!("<{prefix}{name}{attributes}>{content}</{prefix}{name}>")
    }
}

/// Ranges of a text that do not overlap, and what takes their place.
#[derive(Default)]
pub(crate) struct Replacements(Vec<(Range<usize>, String)>);

impl Replacements {
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, text));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(self, source: &str) -> String {
        self.apply_within(source, 0..source.len())
    }

    fn apply_within(mut self, source: &str, within: Range<usize>) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut copied) = (String::with_capacity(within.len()), within.start);
        for (range, text) in self.0 {
            result += &source[copied..range.start];
            result += &text;
            copied = range.end;
        }
        result + &source[copied..within.end]
    }
}
