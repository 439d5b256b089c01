//! A colour and a marker for each solver.

use plotters::style::{RGBColor, WHITE};

use super::{Canvas, Point};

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

/// Ten styles differ in both colour and marker, and a hundred in at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style(usize);

impl Style {
    /// For a figure with one series, which is no solver.
    pub const PLAIN: Self = Self(2);

    /// A different style for each of the specs.
    pub fn assign(specs: &[&str]) -> Vec<Self> {
        let mut free = (0..).filter(|&n| MAIN_SOLVERS.get(n).is_none_or(|s| !specs.contains(s)));
        let main = |spec| MAIN_SOLVERS.iter().position(|main| main == spec);
        specs.iter().filter_map(|spec| main(spec).or_else(|| free.next())).map(Self).collect()
    }

    pub fn colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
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
        let marker = self.0 + self.0 / COLOURS.len();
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
