//! Lines, shapes and text on an SVG page, with y downwards.

use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::{EXPONENT_SIZE, FAMILIES, HALF_HEIGHT, TEXT_SIZE};
use super::style::{INK, Style};
use crate::text::{html, printable};

/// plotters rounds to whole units, which makes lines wobble unless the units are small.
const UNITS_PER_POINT: f64 = 10.0;
/// plotters divides the size of a font by this.
const FONT_FACTOR: f64 = 1.24;

/// plotters has no dashes. So each pattern is drawn with an opacity that nothing else has, which is
/// then replaced by the lengths of its dashes and gaps.
const DASHES: [(f64, &str); 4] =
    [(0.991, "40 18"), (0.992, "10 14"), (0.993, "48 14 10 14"), (0.994, "20 28")];

pub(crate) type Point = (f64, f64);

/// Which part of a text is at its point.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

pub(crate) struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    /// The SVG of a white page with what `paint` puts on it.
    pub fn page(title: &str, (width, height): Point, paint: impl FnOnce(&Canvas)) -> String {
        let (across, down) = units((width, height));
        let mut svg = String::new();
        {
            let backend = SVGBackend::with_string(&mut svg, (across as u32, down as u32));
            let canvas = Canvas(backend.into_drawing_area());
            canvas.rectangle((0.0, 0.0), (width, height), WHITE);
            paint(&canvas);
        }
        // The root gets the size on paper, and takes over what every element would repeat.
        let (_, body) = svg.split_once('\n').expect("plotters ends the root's tag with a newline");
        let mut body = body.replace("\n</text>", "</text>");
        for default in [r#" opacity="1""#, r#" dy="-0.5ex""#, r#" font-family="sans-serif""#] {
            body = body.replace(default, "");
        }
        for (opacity, lengths) in DASHES {
            let dashed = format!(r#" stroke-dasharray="{lengths}""#);
            body = body.replace(&format!(r#" opacity="{opacity}""#), &dashed);
        }
        let (width, height) = (across as f64 / UNITS_PER_POINT, down as f64 / UNITS_PER_POINT);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
             viewBox=\"0 0 {across} {down}\" font-family=\"{FAMILIES}\" stroke-linejoin=\"round\" \
             role=\"img\">\n<title>{}</title>\n{body}",
            html(title)
        )
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: RGBColor, width: f64) {
        let points: Vec<_> = points.into_iter().map(units).collect();
        let style = colour.stroke_width((width * UNITS_PER_POINT).round() as u32);
        self.put(PathElement::new(points, style));
    }

    /// A line in the colour and the dashes of `style`.
    pub fn curve(&self, points: impl IntoIterator<Item = Point>, style: Style) {
        let pattern = (style.dashes % (DASHES.len() + 1)).checked_sub(1);
        let colour = style.colour().mix(pattern.map_or(1.0, |pattern| DASHES[pattern].0));
        let points: Vec<_> = points.into_iter().map(units).collect();
        self.put(PathElement::new(points, colour.stroke_width(UNITS_PER_POINT as u32)));
    }

    pub fn polygon(&self, points: impl IntoIterator<Item = Point>, colour: impl Color) {
        self.put(Polygon::new(points.into_iter().map(units).collect::<Vec<_>>(), colour.filled()));
    }

    pub fn rectangle(&self, corner: Point, opposite: Point, colour: impl Color) {
        self.put(Rectangle::new([units(corner), units(opposite)], colour.filled()));
    }

    pub fn disc(&self, centre: Point, radius: f64, colour: RGBColor) {
        let radius = (radius * UNITS_PER_POINT).round() as i32;
        self.put(Circle::new(units(centre), radius, colour.filled()));
    }

    /// Writes `text` with its middle at the height of the point.
    pub fn text(&self, text: &str, (x, y): Point, align: Align) {
        self.write(text, (x, y + HALF_HEIGHT), align, font(TEXT_SIZE));
    }

    /// Writes a small text above and to the right of one that ends at the point.
    pub fn exponent(&self, text: &str, (x, y): Point) {
        self.write(text, (x + 0.2, y - 0.6), Align::Left, font(EXPONENT_SIZE));
    }

    /// Writes `text` from bottom to top, centred on the point.
    pub fn text_upwards(&self, text: &str, (x, y): Point) {
        let font = font(TEXT_SIZE).transform(FontTransform::Rotate270);
        self.write(text, (x + HALF_HEIGHT, y), Align::Centre, font);
    }

    /// Writes `text` from bottom to top, so that it ends at the point.
    pub fn text_up_to(&self, text: &str, (x, y): Point) {
        let font = font(TEXT_SIZE).transform(FontTransform::Rotate270);
        self.write(text, (x + HALF_HEIGHT, y), Align::Right, font);
    }

    fn write(&self, text: &str, baseline: Point, align: Align, font: FontDesc) {
        let align = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let style = font.color(&INK).pos(Pos::new(align, VPos::Bottom));
        self.put(Text::new(printable(text), units(baseline), style));
    }
}

impl<'a> Canvas<'a> {
    fn put<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.0.draw(&element).expect("drawing into a string cannot fail");
    }
}

fn font(size: f64) -> FontDesc<'static> {
    ("sans-serif", size * UNITS_PER_POINT * FONT_FACTOR).into_font()
}

fn units((x, y): Point) -> (i32, i32) {
    ((x * UNITS_PER_POINT).round() as i32, (y * UNITS_PER_POINT).round() as i32)
}
