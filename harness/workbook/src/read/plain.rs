//! A cell as spreadsheet programs spell nearly all of theirs. Taking it in one step is several times quicker than
//! taking its tags one by one, which any other spelling is left to.

use std::borrow::Cow;

use quick_xml::escape::unescape;

use crate::xml::{Tag, Xml};

/// `<c r="B2" s="1" t="str"><f>…</f><v>…</v></c>`, in which all but `r` may be left out.
pub(super) struct PlainCell<'a> {
    pub position: &'a str,
    pub value_type: &'a str,
    pub formula: Option<(Tag<'a>, Cow<'a, str>)>,
    pub value: Option<Cow<'a, str>>,
}

impl<'a> PlainCell<'a> {
    /// Takes the cell that comes next, if one does and it is plain.
    pub fn take(xml: &mut Xml<'a>) -> Option<Self> {
        let mut rest = Rest(xml.rest());
        rest.skip("<c")?;
        let position = rest.attribute(" r=\"")?;
        rest.attribute(" s=\"");
        let value_type = rest.attribute(" t=\"").unwrap_or("n");
        let mut cell = Self { position, value_type, formula: None, value: None };
        if rest.skip("/>").is_none() {
            rest.skip(">")?;
            if rest.0.starts_with("<f") {
                cell.formula = Some(rest.formula()?);
            }
            if rest.skip("<v>").is_some() {
                cell.value = Some(rest.text("</v>")?);
            }
            rest.skip("</c>")?;
        }
        xml.pass_to(rest.0);
        Some(cell)
    }
}

struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    #[inline]
    fn skip(&mut self, expected: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(expected)?;
        Some(())
    }

    #[inline]
    fn take_while(&mut self, belongs: impl Fn(&u8) -> bool) -> Option<&'a str> {
        let (taken, rest) = self.0.split_at_checked(self.0.bytes().take_while(belongs).count())?;
        self.0 = rest;
        Some(taken)
    }

    /// Nothing is taken unless all of it is there.
    #[inline]
    fn attribute(&mut self, start: &str) -> Option<&'a str> {
        let mut rest = Self(self.0.strip_prefix(start)?);
        let value = rest.take_while(u8::is_ascii_alphanumeric)?;
        rest.skip("\"")?;
        *self = rest;
        Some(value)
    }

    #[inline]
    fn text(&mut self, end: &str) -> Option<Cow<'a, str>> {
        let start = self.0;
        let mut text = Cow::Borrowed(self.take_while(|&byte| byte != b'<' && byte != b'&')?);
        if self.0.starts_with('&') {
            self.0 = start;
            text = unescape(self.take_while(|&byte| byte != b'<')?).ok()?;
        }
        self.skip(end).map(|()| text)
    }

    fn formula(&mut self) -> Option<(Tag<'a>, Cow<'a, str>)> {
        self.skip("<")?;
        let tag = self
            .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'=' | b'"' | b':'))?;
        let is_whole = tag.bytes().filter(|&byte| byte == b'"').count() % 2 == 0;
        if !is_whole || !(tag == "f" || tag.starts_with("f ")) {
            return None;
        }
        let text = match self.skip("/>") {
            Some(()) => Cow::Borrowed(""),
            None => self.skip(">").and_then(|()| self.text("</f>"))?,
        };
        Some((Tag::of(tag, "f"), text))
    }
}
