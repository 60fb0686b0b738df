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
    font,
    lettering::{self, Glyph},
};
use crate::{
    RenderError, ReportFile,
    user_text::{clipped, one_line},
};

/// 800 pixels are 170 mm, and text of 14 pixels is then 8.4 points.
const POINTS_PER_PIXEL: f32 = 482.0 / 800.0;
/// About 300 dots per inch at 170 mm.
const PNG_WIDTH: f32 = 2000.0;
/// A taller figure gets a coarser PNG, which viewers can still open.
const MAX_PNG_HEIGHT: f32 = 16_000.0;

/// A figure as plotters writes it, at both widths.
pub(super) struct Drawing {
    pub name: String,
    pub title: String,
    pub wide: String,
    pub narrow: String,
}

/// A finished figure.
#[derive(Serialize)]
pub(crate) struct Figure {
    /// The stem of its files, by which the templates ask for it.
    pub name: String,
    /// For its caption.
    pub title: String,
    /// For the page, which defines the `glyphs` of all its figures once.
    pub wide: String,
    pub narrow: String,
    #[serde(skip)]
    pub glyphs: BTreeSet<Glyph>,
    #[serde(skip)]
    pub files: Vec<ReportFile>,
}

pub(super) fn finish(Drawing { name, title, wide, narrow }: Drawing) -> Result<Figure, RenderError> {
    let failed = |format: &str| RenderError(format!("the figure {name} cannot be saved as {format}"));
    let title = one_line(&clipped(&title));
    let unseen_title =
        format!("<title>{}</title>", title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    let typeset = |folder: &str, svg: &str| {
        let tree = font::typeset(&lettering::numbered(svg)).map_err(RenderError::new)?;
        let lettered = lettering::outline(svg, &tree);
        let head = format!(">{unseen_title}{}", lettering::definitions(&lettered.glyphs));
        let files = [
            ReportFile::new(
                format!("{folder}/{name}.svg"),
                lettered.svg.replacen('>', &head, 1).into_bytes(),
            ),
            ReportFile::new(format!("{folder}/{name}.pdf"), pdf(&tree).ok_or_else(|| failed("PDF"))?),
        ];
        Ok::<_, RenderError>((tree, lettered, files))
    };
    let (tree, wide, [svg, mut pdf]) = typeset("figures", &wide)?;
    let (_, narrow, narrow_files) = typeset("figures/one-column", &narrow)?;
    pdf.warning = wide.unlettered.first().map(|label| {
        format!(
            "figures/{name}.pdf and .png show boxes for characters that DejaVu Sans lacks, as in \"{label}\". \
             Use the SVG, which takes them from the viewer's fonts."
        )
    });
    let png = ReportFile::new(format!("figures/{name}.png"), png(&tree).ok_or_else(|| failed("PNG"))?);
    let files = [svg, pdf, png].into_iter().chain(narrow_files).collect();
    let glyphs = &wide.glyphs | &narrow.glyphs;
    Ok(Figure { name, title, wide: wide.svg, narrow: narrow.svg, glyphs, files })
}

fn pdf(tree: &Tree) -> Option<Vec<u8>> {
    let size =
        Size::from_wh(POINTS_PER_PIXEL * tree.size().width(), POINTS_PER_PIXEL * tree.size().height())?;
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
