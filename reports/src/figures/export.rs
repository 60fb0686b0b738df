//! A drawn figure as SVG, PDF and PNG.

use std::collections::BTreeSet;

use krilla::{Document, geom::Size, page::PageSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::Tree,
};
use serde::Serialize;

use super::{
    Drawing, font,
    lettering::{self, Glyph},
};
use crate::{RenderError, ReportFile};

/// 170 mm, the text width of most journals.
const PDF_WIDTH: f32 = 482.0;
/// About 300 dots per inch at that width.
const PNG_WIDTH: f32 = 2000.0;
/// A taller figure gets a coarser PNG, which viewers can still open.
const MAX_PNG_HEIGHT: f32 = 16_000.0;

/// A finished figure.
#[derive(Serialize)]
pub(crate) struct Figure {
    /// The stem of its files, by which the templates ask for it.
    pub name: String,
    /// For the page, which defines the `glyphs` of all its figures once.
    pub svg: String,
    #[serde(skip)]
    pub glyphs: BTreeSet<Glyph>,
    #[serde(skip)]
    pub files: Vec<ReportFile>,
}

pub(super) fn finish(Drawing { name, svg }: Drawing) -> Result<Figure, RenderError> {
    let failed = |format: &str| RenderError(format!("the figure {name} cannot be saved as {format}"));
    let tree = font::typeset(&lettering::numbered(&svg)).map_err(RenderError::new)?;
    let lettered = lettering::outline(&svg, &tree);
    let alone = lettered.svg.replacen('>', &format!(">{}", lettering::definitions(&lettered.glyphs)), 1);
    let file = |format: &str, bytes| ReportFile::new(format!("figures/{name}.{format}"), bytes);
    let mut pdf = file("pdf", pdf(&tree).ok_or_else(|| failed("PDF"))?);
    pdf.warning = lettered.unlettered.first().map(|label| {
        format!(
            "figures/{name}.pdf and .png show boxes for characters that DejaVu Sans lacks, as in \"{label}\". \
             Use the SVG, which takes them from the viewer's fonts."
        )
    });
    let files =
        vec![file("svg", alone.into_bytes()), pdf, file("png", png(&tree).ok_or_else(|| failed("PNG"))?)];
    Ok(Figure { name, svg: lettered.svg, glyphs: lettered.glyphs, files })
}

fn pdf(tree: &Tree) -> Option<Vec<u8>> {
    let size = Size::from_wh(PDF_WIDTH, PDF_WIDTH * tree.size().height() / tree.size().width())?;
    let mut document = Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(tree, size, SvgSettings::default())?;
    surface.finish();
    page.finish();
    document.finish().ok()
}

fn png(tree: &Tree) -> Option<Vec<u8>> {
    let size = tree.size();
    let scale = (PNG_WIDTH / size.width()).min(MAX_PNG_HEIGHT / size.height());
    let mut image = Pixmap::new((size.width() * scale) as u32, (size.height() * scale) as u32)?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut image.as_mut());
    image.encode_png().ok()
}
