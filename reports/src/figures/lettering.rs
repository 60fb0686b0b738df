//! Labels as outlines, so that an SVG needs no font. Each letter is stored once, and the text stays beneath
//! it, unseen, for searching and for screen readers.

use std::collections::{BTreeSet, HashMap};

use resvg::usvg::{self, fontdb::Weight};
use ttf_parser::{GlyphId, OutlineBuilder};

use super::font;

/// A letter of the built-in font.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Glyph {
    bold: bool,
    id: u16,
}

impl Glyph {
    fn name(self) -> String {
        format!("{}{}", if self.bold { 'B' } else { 'R' }, self.id)
    }
}

/// A figure whose labels refer to [`definitions`].
pub(super) struct Lettered {
    pub svg: String,
    pub glyphs: BTreeSet<Glyph>,
    /// Labels with a character that the font lacks. They stay text, for the viewer's own fonts.
    pub unlettered: Vec<String>,
}

/// Users' text is escaped, so this starts a label and nothing else.
const LABEL: &str = "<text ";

/// Gives each label the id by which [`outline`] finds it again.
pub(super) fn numbered(svg: &str) -> String {
    with_attributes(svg, |at| format!("id=\"{at}\" "))
}

fn with_attributes(svg: &str, mut attributes: impl FnMut(usize) -> String) -> String {
    let mut parts = svg.split(LABEL);
    let head = parts.next().unwrap_or_default().to_owned();
    parts.enumerate().fold(head, |svg, (at, rest)| svg + LABEL + &attributes(at) + rest)
}

/// `tree` is the [`numbered`] form of `svg`, typeset.
pub(super) fn outline(svg: &str, tree: &usvg::Tree) -> Lettered {
    let labels: HashMap<_, _> = font::labels(tree.root()).into_iter().map(|text| (text.id(), text)).collect();
    let (mut glyphs, mut unlettered, mut letters) = (BTreeSet::new(), Vec::new(), String::new());
    let svg = with_attributes(svg, |at| {
        let Some(label) = labels.get(at.to_string().as_str()) else { return String::new() };
        if label.layouted().iter().flat_map(|span| &span.positioned_glyphs).any(|glyph| glyph.id.0 == 0) {
            unlettered.push(label.chunks().iter().map(usvg::TextChunk::text).collect());
            return "style=\"font-family:sans-serif\" ".to_owned();
        }
        letters.extend(label.layouted().iter().filter_map(|span| place(span, label, tree, &mut glyphs)));
        let length = label.bounding_box().width();
        format!("fill-opacity=\"0\" textLength=\"{length:.1}\" lengthAdjust=\"spacingAndGlyphs\" ")
    });
    let svg = svg.replacen("<svg ", "<svg xmlns:xlink=\"http://www.w3.org/1999/xlink\" ", 1);
    let svg = svg.replacen("</svg>", &format!("<g pointer-events=\"none\">\n{letters}</g></svg>"), 1);
    Lettered { svg, glyphs, unlettered }
}

/// A run of letters, in the font's own units from the first one on.
fn place(
    span: &usvg::layout::Span,
    label: &usvg::Text,
    tree: &usvg::Tree,
    used: &mut BTreeSet<Glyph>,
) -> Option<String> {
    let usvg::Paint::Color(usvg::Color { red, green, blue }) = span.fill.as_ref()?.paint() else {
        return None;
    };
    let first = span.positioned_glyphs.first()?.outline_transform();
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = label.abs_transform().pre_concat(first);
    let mut run = format!(
        "<g fill=\"#{red:02x}{green:02x}{blue:02x}\" \
         transform=\"matrix({sx:.6} {ky:.6} {kx:.6} {sy:.6} {tx:.2} {ty:.2})\">"
    );
    for letter in span
        .positioned_glyphs
        .iter()
        .filter(|letter| letter.text.is_empty() || !letter.text.trim().is_empty())
    {
        let glyph = Glyph { bold: tree.fontdb().face(letter.font)?.weight == Weight::BOLD, id: letter.id.0 };
        let own = letter.outline_transform();
        let (x, y) = ((own.tx - first.tx) / first.sx, (own.ty - first.ty) / first.sy);
        let raised = if y.abs() < 1.0 { String::new() } else { format!(" y=\"{y:.0}\"") };
        run += &format!("<use xlink:href=\"#{}\" x=\"{x:.0}\"{raised}/>", glyph.name());
        used.insert(glyph);
    }
    Some(run + "</g>\n")
}

/// The `<defs>` element that holds these letters.
pub(crate) fn definitions(glyphs: &BTreeSet<Glyph>) -> String {
    let paths = glyphs.iter().map(|glyph| {
        let mut path = Path(String::new());
        font::face(glyph.bold).outline_glyph(GlyphId(glyph.id), &mut path);
        format!("<path id=\"{}\" d=\"{}\"/>\n", glyph.name(), path.0)
    });
    format!("<defs>\n{}</defs>", paths.collect::<String>())
}

struct Path(String);

impl OutlineBuilder for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0 += &format!("M{x} {y}");
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0 += &format!("L{x} {y}");
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0 += &format!("Q{x1} {y1} {x} {y}");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0 += &format!("C{x1} {y1} {x2} {y2} {x} {y}");
    }

    fn close(&mut self) {
        self.0.push('Z');
    }
}
