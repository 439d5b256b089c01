//! A domain and a shape: the instances of one can be averaged together.

use std::fmt;

use npuz_core::domain::{self, Problem};

/// Spaces sort by their domains, unit-cost tiles first, and then by size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Space {
    /// Empty for unit-cost tiles, whose files and macros are named by their shapes alone.
    domain: String,
    /// The product of the numbers in the shape, and then those numbers: 3x3 comes before 2x5.
    size: (u64, Vec<u64>),
    pub shape: String,
    pub has_unit_costs: bool,
}

impl Space {
    pub fn of(problem: &dyn Problem) -> Self {
        let shape = problem.shape();
        let sides: Vec<u64> = shape.split('x').filter_map(|side| side.parse().ok()).collect();
        let area = sides.iter().fold(1, |area: u64, &side| area.saturating_mul(side));
        let domain = Some(problem.domain()).filter(|&spec| spec != domain::DEFAULT);
        Self {
            domain: domain.unwrap_or_default().to_owned(),
            size: (area, sides),
            shape,
            has_unit_costs: problem.has_unit_costs(),
        }
    }

    pub fn domain(&self) -> &str {
        if self.domain.is_empty() { domain::DEFAULT } else { &self.domain }
    }

    /// As papers call it: `8-puzzle (3×3)`, `15-puzzle (4×4, heavy costs)` or `16 pancakes`.
    pub fn title(&self) -> String {
        let (tiles, shape) = (self.size.0.saturating_sub(1), self.shape.replace('x', "×"));
        match self.domain().split_once(':').unwrap_or((self.domain(), "")) {
            (domain::DEFAULT, "") => format!("{tiles}-puzzle ({shape})"),
            (domain::DEFAULT, costs) => format!("{tiles}-puzzle ({shape}, {costs} costs)"),
            ("pancake", "") => format!("{shape} pancakes"),
            ("cube", "") => format!("{shape}×{shape}×{shape} cube"),
            ("cube", "quarter") => format!("{shape}×{shape}×{shape} cube (quarter turns)"),
            ("hanoi", "") => format!("Towers of Hanoi, {shape} disks"),
            ("grid", "") => self.map(),
            ("grid", "four-way") => format!("{} (four-way)", self.map()),
            ("grid", "diagonal=1.5") => format!("{} (diagonals 1.5)", self.map()),
            _ => self.to_string(),
        }
    }

    /// `Map arena`, or `64×64 map, 20% blocked` for `random-64x64-20-1`.
    fn map(&self) -> String {
        match self.shape.split('-').collect::<Vec<_>>()[..] {
            ["random", size, percent, seed] if seed.parse::<u64>().is_ok() => {
                let seed = if seed == "1" { String::new() } else { format!(", seed {seed}") };
                format!("{} map, {percent}% blocked{seed}", size.replace('x', "×"))
            }
            _ => format!("Map {}", self.shape.strip_suffix(".map").unwrap_or(&self.shape)),
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.domain, self.shape).trim_start())
    }
}
