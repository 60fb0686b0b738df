//! A drawing of fixed width that grows downwards. plotters writes it as SVG.

use std::collections::HashMap;

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    font,
    text::{width, wrap, wrap_in},
};
use crate::{
    RenderError,
    user_text::{clipped, one_line},
};

pub(super) type Colour = RGBColor;

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
pub(super) const BLUE: Colour = RGBColor(0, 114, 178);
pub(super) const SKY: Colour = RGBColor(86, 180, 233);
pub(super) const VERMILION: Colour = RGBColor(213, 94, 0);
pub(super) const ORANGE: Colour = RGBColor(230, 159, 0);
pub(super) const YELLOW: Colour = RGBColor(240, 228, 66);
/// For conditions. Blue and vermilion are left to mean correct and wrong. The first is Paul Tol's indigo,
/// so that two conditions also differ in greyscale.
pub(super) const SERIES: [Colour; 5] =
    [RGBColor(51, 34, 136), ORANGE, RGBColor(0, 158, 115), SKY, RGBColor(204, 121, 167)];
pub(super) const WHITE: Colour = RGBColor(255, 255, 255);
pub(super) const INK: Colour = RGBColor(28, 35, 43);
pub(super) const MUTED: Colour = RGBColor(90, 100, 112);
pub(super) const GRID: Colour = RGBColor(221, 225, 230);

pub(super) const LEFT: f64 = 12.0;
/// The size of ordinary text, and the distance between its lines.
pub(super) const SIZE: f64 = 14.0;
pub(super) const LINE: f64 = 17.0;
const BELOW_TOP_LINE: f64 = 30.0;
/// The share of a figure's width that the labels of its rows may take.
const MAX_LABEL_SHARE: f64 = 0.31;

/// What a figure is laid out for. Text has the same size in print at either width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    /// 85 mm, and a phone's screen.
    OneColumn,
    /// 170 mm, the text width of most journals.
    TwoColumns,
}

impl Width {
    fn pixels(self) -> f64 {
        match self {
            Self::OneColumn => 400.0,
            Self::TwoColumns => 800.0,
        }
    }
}

type Point = (f64, f64);

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

enum Shape {
    Rectangle([Point; 2], ShapeStyle),
    Line([Point; 2], ShapeStyle),
    Dot(Point, ShapeStyle),
    Upright(String, Point),
    Text { text: String, at: Point, align: Align, bold: bool, colour: Colour },
}

pub(super) struct Canvas {
    shapes: Vec<Shape>,
    pub width: Width,
    /// Where the right margin starts.
    pub right: f64,
    /// Where the next thing goes.
    pub y: f64,
}

/// The colour at a strength from 0, which is white, to 1.
pub(super) fn paler(RGBColor(red, green, blue): Colour, strength: f64) -> Colour {
    let [red, green, blue] = [red, green, blue].map(|part| (255.0 - f64::from(255 - part) * strength) as u8);
    RGBColor(red, green, blue)
}

impl Canvas {
    /// It has no title, which is left to the caption.
    pub fn new(width: Width, simulated: bool) -> Self {
        let right = width.pixels() - LEFT;
        let mut canvas = Self { shapes: Vec::new(), width, right, y: 6.0 };
        if simulated {
            canvas.rectangle((right - 116.0, 4.0), (right, 24.0), YELLOW.filled());
            canvas.text("Simulated data", (right - 58.0, 14.0), Align::Centre, INK);
            canvas.y = BELOW_TOP_LINE;
        }
        canvas
    }

    /// Where a plot starts that has these labels to its left.
    pub fn plot_left<'a>(&self, labels: impl IntoIterator<Item = &'a str>) -> f64 {
        let widest = labels.into_iter().map(|label| width(label, SIZE)).fold(0.0, f64::max);
        LEFT + widest.ceil().clamp(40.0, (MAX_LABEL_SHARE * self.width.pixels()).round()) + 12.0
    }

    /// The heading of a panel.
    pub fn heading(&mut self, text: &str) {
        self.y += 6.0;
        self.paragraph(&clipped(text), true);
    }

    pub fn remark(&mut self, text: &str) {
        self.paragraph(text, false);
    }

    /// The first line of a figure. It is short enough to stand beside the mark of simulated data.
    pub fn top_remark(&mut self, text: &str) {
        self.text(text, (LEFT, 14.0), Align::Left, MUTED);
        self.y = BELOW_TOP_LINE;
    }

    fn paragraph(&mut self, text: &str, bold: bool) {
        for text in wrap_in(text, SIZE, bold, self.right - LEFT) {
            let (at, colour) = ((LEFT, self.y + SIZE * 0.65), if bold { INK } else { MUTED });
            self.shapes.push(Shape::Text { text, at, align: Align::Left, bold, colour });
            self.y += SIZE + 5.0;
        }
    }

    pub fn legend(&mut self, entries: &[(&str, Colour)]) {
        let mut x = LEFT;
        for (name, colour) in entries {
            let lines = wrap(name, SIZE, self.right - LEFT - 18.0);
            if x > LEFT && x + 18.0 + width(name, SIZE) > self.right {
                (x, self.y) = (LEFT, self.y + LINE + 4.0);
            }
            self.rectangle((x, self.y + 2.0), (x + 12.0, self.y + 14.0), colour.filled());
            self.y -= LINE;
            for line in lines {
                self.y += LINE;
                self.text(&line, (x + 18.0, self.y + 8.0), Align::Left, INK);
            }
            x += 18.0 + width(name, SIZE) + 18.0;
        }
        self.y += LINE + 10.0;
    }

    /// Takes a row at least `height` high, labels it to the left of `plot_left`, and returns its middle.
    pub fn row(&mut self, label: &str, plot_left: f64, height: f64) -> f64 {
        let lines = wrap(label, SIZE, plot_left - 12.0 - LEFT + 0.5);
        let text_height = lines.len() as f64 * LINE;
        let height = height.max(text_height + 6.0);
        let middle = self.y + height / 2.0;
        for (line, at) in lines.iter().zip(0..) {
            let y = middle - text_height / 2.0 + (f64::from(at) + 0.5) * LINE;
            self.text(line, (plot_left - 12.0, y), Align::Right, INK);
        }
        self.y += height;
        middle
    }

    /// One line, centred on the point's height.
    pub fn text(&mut self, text: &str, at: Point, align: Align, colour: Colour) {
        self.shapes.push(Shape::Text { text: one_line(text), at, align, bold: false, colour });
    }

    /// One line that reads upwards and ends at the point.
    pub fn upright(&mut self, text: &str, at: Point) {
        self.shapes.push(Shape::Upright(one_line(text), at));
    }

    pub fn bar(&mut self, from: Point, to: Point, colour: Colour) {
        self.rectangle(from, to, colour.filled());
    }

    /// A pale rectangle through which others show.
    pub fn veil(&mut self, from: Point, to: Point, colour: Colour) {
        self.rectangle(from, to, colour.mix(0.16).filled());
    }

    /// A pale rectangle with an outline.
    pub fn frame(&mut self, from: Point, to: Point, colour: Colour) {
        self.veil(from, to, colour);
        self.rectangle(from, to, MUTED.stroke_width(1));
    }

    fn rectangle(&mut self, from: Point, to: Point, style: ShapeStyle) {
        self.shapes.push(Shape::Rectangle([from, to], style));
    }

    pub fn line(&mut self, from: Point, to: Point, colour: Colour, thickness: u32) {
        self.shapes.push(Shape::Line([from, to], colour.stroke_width(thickness)));
    }

    /// A line behind everything else.
    pub fn grid_line(&mut self, from: Point, to: Point) {
        self.line_behind(from, to, GRID);
    }

    pub fn line_behind(&mut self, from: Point, to: Point, colour: Colour) {
        self.shapes.insert(0, Shape::Line([from, to], colour.stroke_width(1)));
    }

    /// A dashed vertical line.
    pub fn dashes(&mut self, x: f64, (top, bottom): (f64, f64)) {
        for y in (top as u32..bottom as u32).step_by(9).map(f64::from) {
            self.line((x, y), (x, bottom.min(y + 5.0)), INK, 1);
        }
    }

    pub fn dot(&mut self, at: Point, colour: Colour) {
        self.shapes.push(Shape::Dot(at, colour.mix(0.8).filled()));
    }

    /// A thick vertical line. Its caps stay clear of the points that crowd it.
    pub fn median(&mut self, x: f64, (top, bottom): (f64, f64)) {
        self.line((x, top), (x, bottom), INK, 3);
        for y in [top, bottom] {
            self.line((x - 4.0, y), (x + 4.0, y), INK, 2);
        }
    }

    pub fn into_svg(self) -> Result<String, RenderError> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(RenderError::new)?;
        // `opacity` would make each dot a layer of its own in a PDF.
        Ok(svg.replace(r#"r="3" opacity="#, r#"r="3" fill-opacity="#))
    }

    fn draw(self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let area = SVGBackend::with_string(svg, (self.width.pixels() as u32, self.y as u32 + 10))
            .into_drawing_area();
        let pixel = |(x, y): Point| (x.round() as i32, y.round() as i32);
        // plotters divides a font's size by 1.24 when it writes SVG.
        let font = |weight| FontDesc::new(font::FAMILY.into(), SIZE * 1.24, weight);
        area.draw(&Rectangle::new(
            [(0, 0), (self.width.pixels() as i32, self.y as i32 + 10)],
            WHITE.filled(),
        ))?;
        let mut dots = HashMap::new();
        for shape in self.shapes {
            match shape {
                Shape::Rectangle(corners, style) => area.draw(&Rectangle::new(corners.map(pixel), style))?,
                Shape::Line(ends, style) => area.draw(&PathElement::new(ends.map(pixel), style))?,
                Shape::Dot(at, style) => {
                    // Two dots on one pixel are opaque, so more would only slow the page.
                    if *dots.entry(pixel(at)).and_modify(|count| *count += 1).or_insert(1) <= 2 {
                        area.draw(&Circle::new(pixel(at), 3, style))?;
                    }
                }
                Shape::Upright(text, (x, y)) => {
                    let font = font(FontStyle::Normal).transform(FontTransform::Rotate270);
                    let style = font.color(&MUTED).pos(Pos::new(HPos::Right, VPos::Center));
                    area.draw_text(&text, &style, pixel((x + 1.0, y)))?;
                }
                Shape::Text { text, at: (x, y), align, bold, colour } => {
                    let across = match align {
                        Align::Left => HPos::Left,
                        Align::Centre => HPos::Center,
                        Align::Right => HPos::Right,
                    };
                    let weight = if bold { FontStyle::Bold } else { FontStyle::Normal };
                    let style = font(weight).color(&colour).pos(Pos::new(across, VPos::Center));
                    // plotters centres the small letters, which leaves digits a pixel high.
                    area.draw_text(&text, &style, pixel((x, y + 1.0)))?;
                }
            }
        }
        area.present()
    }
}
