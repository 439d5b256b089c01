//! A colour, a line and a marker for each solver.

use std::collections::HashMap;

use plotters::style::{RGBColor, WHITE};

use super::{Canvas, Point};
use crate::text::distinct;

pub(crate) const INK: RGBColor = RGBColor(0, 0, 0);
pub(crate) const GREY: RGBColor = RGBColor(0x88, 0x88, 0x88);
pub(crate) const FAINT: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);

/// Okabe and Ito's colours without the yellow, which is lost on white, then three of Paul Tol's.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x00, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x99, 0x99, 0x33),
    RGBColor(0x33, 0x22, 0x88),
];

/// The solvers that look the same in every report, with the first styles.
const MAIN_SOLVERS: [&str; 4] = ["bfs", "bidir-bfs", "astar:manhattan", "ida-star:manhattan"];

/// The corners of markers of about equal weight; none is a disc.
const OUTLINES: [&[Point]; 5] = [
    &[(-1.9, -1.9), (1.9, -1.9), (1.9, 1.9), (-1.9, 1.9)],
    &[(0.0, -3.0), (2.7, 1.7), (-2.7, 1.7)],
    &[],
    &[(0.0, -3.0), (2.4, 0.0), (0.0, 3.0), (-2.4, 0.0)],
    &[(0.0, 3.0), (2.7, -1.7), (-2.7, -1.7)],
];
const DISC_RADIUS: f64 = 2.1;

/// The colour tells the algorithm, and the dashes the heuristic. The marker is the solver's own, so
/// that a figure reads in greyscale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub hue: usize,
    /// 0 is a solid line.
    pub dashes: usize,
    marker: usize,
}

impl Style {
    /// For a figure with one series, which is no solver.
    pub const PLAIN: Self = Self { hue: 2, dashes: 0, marker: 2 };

    /// A different style for each of the specs. If all are of one algorithm, colour is free to tell
    /// them apart.
    pub fn assign(specs: &[&str]) -> Vec<Self> {
        let algorithms: Vec<&str> = specs.iter().map(|spec| word(spec, 0)).collect();
        let markers = numbered(specs, MAIN_SOLVERS);
        if algorithms.iter().all(|algorithm| *algorithm == algorithms[0]) {
            let style = |marker| Self { hue: marker, dashes: 0, marker };
            return markers.into_iter().map(style).collect();
        }
        let hues = numbered(&algorithms, MAIN_SOLVERS.map(|spec| word(spec, 0)));
        let heuristics =
            distinct(specs.iter().map(|spec| word(spec, 1)).filter(|it| !it.is_empty()));
        let dashes = |spec| heuristics.iter().position(|&it| it == word(spec, 1)).unwrap_or(0);
        let looks = specs.iter().zip(hues).zip(markers);
        looks.map(|((spec, hue), marker)| Self { hue, dashes: dashes(spec), marker }).collect()
    }

    pub fn colour(self) -> RGBColor {
        COLOURS[self.hue % COLOURS.len()]
    }

    pub fn mark(self, canvas: &Canvas, centre: Point) {
        self.mark_scaled(canvas, centre, 1.0);
    }

    /// The sign for a run that found no solution.
    pub fn cross(self, canvas: &Canvas, (x, y): Point) {
        for rise in [-1.8, 1.8] {
            canvas.line([(x - 1.8, y - rise), (x + 1.8, y + rise)], self.colour(), 0.8);
        }
    }

    pub fn mark_scaled(self, canvas: &Canvas, (x, y): Point, scale: f64) {
        let marker = self.marker + self.marker / COLOURS.len();
        let fill = |scale: f64, colour| match OUTLINES[marker % OUTLINES.len()] {
            [] => canvas.disc((x, y), DISC_RADIUS * scale, colour),
            corners => {
                canvas.polygon(corners.iter().map(|c| (x + c.0 * scale, y + c.1 * scale)), colour);
            }
        };
        // A full diamond looks much like a disc, so it comes late, and the hollow one early.
        let is_hollow = (3..8).contains(&(marker % 10));
        if is_hollow {
            fill(scale * 1.15, self.colour());
            fill(scale * 0.68, WHITE);
        } else {
            fill(scale, self.colour());
        }
    }
}

/// The algorithm of a spec at place 0, and its heuristic at 1.
fn word(spec: &str, place: usize) -> &str {
    spec.split(':').nth(place).filter(|word| place == 0 || !word.contains('=')).unwrap_or_default()
}

/// A number for each different one of `names`. Those that are `fixed` have their places there.
fn numbered(names: &[&str], fixed: [&str; 4]) -> Vec<usize> {
    let mut free = (0..).filter(|&n| fixed.get(n).is_none_or(|name| !names.contains(name)));
    let mut numbers: HashMap<&str, usize> = fixed.into_iter().zip(0..).collect();
    let mut number = |name| *numbers.entry(name).or_insert_with(|| free.next().unwrap_or(0));
    names.iter().map(|name| number(name)).collect()
}
