//! How a search, or a whole puzzle, grows with depth.

use npuz_core::Layer;
use npuz_record::FigureSize;

use super::Figure;
use crate::draw::{Axis, Frame, Point, Style};
use crate::table::{csv, row};
use crate::unit::Unit;

impl Figure {
    /// The expansions in each layer or iteration of some named solvers, on one instance.
    pub fn layers(solvers: &[(&str, &[Layer])], size: FigureSize) -> Self {
        let names: Vec<&str> = solvers.iter().map(|&(name, _)| name).collect();
        let point = |layer: &Layer| (layer.real_bound, layer.counts.expanded as f64);
        let lines = solvers.iter().zip(Style::assign(&names)).filter(|(s, _)| !s.1.is_empty());
        let lines: Vec<_> = lines
            .map(|(&(name, layers), style)| (name, style, layers.iter().map(point).collect()))
            .collect();
        let rows = solvers.iter().flat_map(|&(name, layers)| {
            layers.iter().map(move |Layer { real_bound, counts, .. }| {
                row![name, *real_bound, counts.expanded as f64, counts.generated as f64]
            })
        });
        Self {
            svg: draw(&lines, "Depth or bound on f", "Nodes expanded in the layer", size),
            csv: csv(&["solver", "bound", "expanded", "generated"], rows),
        }
    }

    /// The number of states at each distance from 0. `space` names them, as in `3×3 boards`.
    pub fn depths(space: &str, states: &[u64], size: FigureSize) -> Self {
        let points: Vec<Point> =
            (0..).zip(states).map(|(d, &n)| (f64::from(d), n as f64)).collect();
        let csv = csv(&["distance", "states"], points.iter().map(|&(d, n)| row![d, n]));
        let x_title = format!("Distance (moves), {space}");
        Self { svg: draw(&[("", Style::PLAIN, points)], &x_title, "States", size), csv }
    }
}

/// A line with no name is not in the legend.
fn draw(lines: &[(&str, Style, Vec<Point>)], x: &str, y: &str, size: FigureSize) -> String {
    let points = || lines.iter().flat_map(|(_, _, points)| points);
    let x_axis = Axis::whole(x, points().map(|point| point.0));
    let y_axis = Axis::log(y, Unit::Count, points().map(|point| point.1));
    let named = lines.iter().filter(|(name, ..)| !name.is_empty());
    let legend = named.map(|&(name, style, _)| (name, style)).collect();
    Frame { legend, ..Frame::new(size, x_axis, y_axis) }.draw(y, |plot| {
        for (_, style, points) in lines {
            plot.line(points.iter().copied(), *style);
            plot.markers(points, *style);
        }
    })
}
