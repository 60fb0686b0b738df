//! DejaVu Sans Condensed, which is built in so that a figure looks the same on every machine.

use std::sync::{Arc, LazyLock};

use resvg::usvg::{self, fontdb};
use ttf_parser::Face;

pub(super) const FAMILY: &str = "DejaVu Sans";

const FILES: [fn() -> &'static [u8]; 2] = [dejavu::sans_condensed::regular, dejavu::sans_condensed::bold];

pub(super) fn face(bold: bool) -> &'static Face<'static> {
    static FACES: LazyLock<[Face; 2]> =
        LazyLock::new(|| FILES.map(|file| Face::parse(file(), 0).expect("the built-in font is sound")));
    &FACES[usize::from(bold)]
}

/// Parses a figure and sets its text, with no font of the system.
pub(super) fn typeset(svg: &str) -> Result<usvg::Tree, usvg::Error> {
    static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        for file in FILES {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(file())));
        }
        Arc::new(fonts)
    });
    usvg::Tree::from_str(svg, &usvg::Options { fontdb: FONTS.clone(), ..Default::default() })
}

/// Every label of a typeset figure.
pub(super) fn labels<'a>(group: &'a usvg::Group) -> Vec<&'a usvg::Text> {
    let within = |node: &'a usvg::Node| match node {
        usvg::Node::Group(group) => labels(group),
        usvg::Node::Text(text) => vec![&**text],
        _ => Vec::new(),
    };
    group.children().iter().flat_map(within).collect()
}
