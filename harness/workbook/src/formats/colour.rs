//! Colours, and the ways in which a file names them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    ReadError,
    package::Package,
    xml::{Tag, Xml},
};

/// Red, green and blue. It is displayed as in CSS, like `#ff8000`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// What an automatic font colour is.
    pub const BLACK: Self = Self([0; 3]);
    /// What a cell without a fill is.
    pub const WHITE: Self = Self([255; 3]);

    /// Spreadsheets ignore the first byte, which is the opacity.
    fn of(code: u32) -> Self {
        let [_, channels @ ..] = code.to_be_bytes();
        Self(channels)
    }

    fn parse(hex: &str) -> Option<Self> {
        u32::from_str_radix(hex, 16).ok().map(Self::of)
    }

    pub(super) fn indexed(index: usize) -> Option<Self> {
        INDEXED.get(if index < 8 { index } else { index - 8 }).copied().map(Self::of)
    }

    pub(super) fn mean(colours: &[Self]) -> Option<Self> {
        let sum = |channel: usize| colours.iter().map(|colour| usize::from(colour.0[channel])).sum::<usize>();
        (!colours.is_empty()).then(|| Self([0, 1, 2].map(|channel| (sum(channel) / colours.len()) as u8)))
    }

    /// Moves the lightness towards white, or for a negative tint towards black. Hue and saturation stay.
    fn tinted(self, tint: f64) -> Self {
        let channels = self.0.map(|channel| f64::from(channel) / 255.0);
        let old = (channels.into_iter().fold(0.0, f64::max) + channels.into_iter().fold(1.0, f64::min)) / 2.0;
        let new = if tint < 0.0 { old * (1.0 + tint) } else { old + (1.0 - old) * tint };
        let room = |lightness: f64| lightness.min(1.0 - lightness);
        let scale = if room(old) > 0.0 { room(new) / room(old) } else { 0.0 };
        Self(channels.map(|channel| ((new + (channel - old) * scale) * 255.0).round() as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hex = text.strip_prefix('#').filter(|hex| hex.len() == 6);
        hex.and_then(Self::parse).ok_or_else(|| format!("`{text}` is not a colour; write it like #ff8000"))
    }
}

/// The standard palette from index 8 on. Indexes 0 to 7 repeat its first eight.
#[rustfmt::skip]
const INDEXED: [u32; 56] = [
    0x000000, 0xffffff, 0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff,
    0x800000, 0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xc0c0c0, 0x808080,
    0x9999ff, 0x993366, 0xffffcc, 0xccffff, 0x660066, 0xff8080, 0x0066cc, 0xccccff,
    0x000080, 0xff00ff, 0xffff00, 0x00ffff, 0x800080, 0x800000, 0x008080, 0x0000ff,
    0x00ccff, 0xccffff, 0xccffcc, 0xffff99, 0x99ccff, 0xff99cc, 0xcc99ff, 0xffcc99,
    0x3366ff, 0x33cccc, 0x99cc00, 0xffcc00, 0xff9900, 0xff6600, 0x666699, 0x969696,
    0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399, 0x333333,
];

const WINDOW_BACKGROUND: usize = 65;

/// A theme's colours in the order in which styles count them, which is not the theme's own.
const THEME_SLOTS: [&str; 12] = [
    "lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink",
    "folHlink",
];

/// The colours that one workbook names by number.
pub(crate) struct Palette {
    theme: [Option<Colour>; 12],
    indexed: Vec<Option<Colour>>,
}

impl Palette {
    pub fn read(package: &Package, mut styles: Xml, theme: Option<&str>) -> Result<Self, ReadError> {
        let mut palette = Self { theme: [None; 12], indexed: Vec::new() };
        palette.theme[..2].copy_from_slice(&[Some(Colour::WHITE), Some(Colour::BLACK)]);
        while let Some(tag) = styles.next_tag()? {
            if tag.name() == "rgbColor" {
                palette.indexed.push(Colour::parse(&tag.text_of("rgb")));
            }
        }
        let Some(part) = theme else { return Ok(palette) };
        let text = package.text(part)?;
        let mut xml = Xml::new(part, &text);
        while let Some(tag) = xml.next_tag()?.filter(|tag| tag.name() != "fontScheme") {
            if let Some(slot) = THEME_SLOTS.iter().position(|slot| *slot == tag.name())
                && let Some(value) = xml.next_inside(&tag)?
            {
                let hex = value.get("lastClr").unwrap_or_else(|| value.text_of("val"));
                palette.theme[slot] = Colour::parse(&hex).or(palette.theme[slot]);
            }
        }
        Ok(palette)
    }

    /// The colour that a tag names, unless it is automatic.
    pub fn colour(&self, tag: &Tag) -> Option<Colour> {
        let colour = match (tag.parse::<usize>("theme"), tag.get("rgb"), tag.parse::<usize>("indexed")) {
            (Some(slot), ..) => (*self.theme.get(slot)?)?,
            (_, Some(hex), _) => Colour::parse(&hex)?,
            (.., Some(WINDOW_BACKGROUND)) => Colour::WHITE,
            (.., Some(index)) => self
                .indexed
                .get(index)
                .filter(|_| index < 64)
                .copied()
                .flatten()
                .or(Colour::indexed(index))?,
            _ => return None,
        };
        Some(tag.parse("tint").map_or(colour, |tint| colour.tinted(tint)))
    }
}
