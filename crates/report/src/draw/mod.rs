//! Drawing with plotters, in typographic points. Nothing here knows about runs.
//!
//! Axes and legends are laid out here and not by plotters' charts, which guess the width of text,
//! put the legend over the data, and hang on an empty range.

mod axis;
mod canvas;
mod curves;
mod font;
mod frame;
mod legend;
mod plot;
mod style;

pub(crate) use axis::Axis;
pub(crate) use canvas::{Align, Canvas, Point};
pub(crate) use curves::{Curve, Curves, Panel};
pub(crate) use font::{LINE_HEIGHT, text_width, wrap};
pub(crate) use frame::Frame;
pub(crate) use plot::Plot;
pub(crate) use style::{GREY, Style};

use npuz_record::FigureSize;

/// The width of a figure, in points.
pub(crate) fn width_of(size: FigureSize) -> f64 {
    72.0 * if size == FigureSize::TwoColumn { 7.0 } else { 3.3 }
}
