//! The figures of one board: its solution, each solver's layers, and the trees of small searches.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, ensure};
use npuz_core::{Layer, Limits, Meter, Puzzle, Stop};
use npuz_harness::{Contestant, Outcome};
use npuz_record::Row;
use npuz_report::Figure;

use super::page::shortest_path;
use crate::cli::note;
use crate::cli::report::FigureArgs;

pub struct Figures<'a> {
    folder: &'a Path,
    style: &'a FigureArgs,
}

impl<'a> Figures<'a> {
    /// The figures that the flags ask for, once it is clear that this build can write them.
    pub fn new(folder: Option<&'a Path>, style: &'a FigureArgs) -> anyhow::Result<Option<Self>> {
        let is_styled = style.size.is_some() || !style.images.is_empty();
        ensure!(
            folder.is_some() || !is_styled,
            "--size and --image are for --figures DIR; add that"
        );
        Figure::check_formats(&style.images)?;
        Ok(folder.map(|folder| Self { folder, style }))
    }

    /// Done before the search, so that a folder that cannot be made costs none.
    pub fn make_folder(&self) -> anyhow::Result<()> {
        fs::create_dir_all(self.folder)
            .with_context(|| format!("cannot make the folder {}", self.folder.display()))
    }

    /// Draws what there is to draw. The three slices are by solver.
    pub fn draw(
        &self,
        puzzle: &Puzzle,
        contestants: &[Contestant],
        rows: &[Row],
        outcomes: &[Outcome],
        limits: Limits,
    ) -> anyhow::Result<()> {
        let size = self.style.size.unwrap_or_default();
        let mut figures = Vec::new();
        if let Some((_, moves)) = shortest_path(puzzle, rows) {
            figures.push(("solution".to_owned(), Figure::solution(puzzle.start(), moves, size)));
        }
        let layers: Vec<(&str, &[Layer])> = (rows.iter().zip(outcomes))
            .map(|(row, outcome)| (row.solver.as_str(), &outcome.measurement.layers[..]))
            .filter(|(_, layers)| !layers.is_empty())
            .collect();
        if !layers.is_empty() {
            figures.push(("layers".to_owned(), Figure::layers(&layers, size)));
        }
        for contestant in contestants.iter().filter(|it| !it.solver().is_external()) {
            let name = contestant.solver().name().replace(|c: char| !c.is_alphanumeric(), "-");
            figures.extend(
                tree(contestant, puzzle, limits).map(|tree| (format!("tree-{name}"), tree)),
            );
        }
        for (name, figure) in &figures {
            figure.save_in(self.folder, name, &self.style.images)?;
            note(format_args!("note: drew {}.svg", self.folder.join(name).display()));
        }
        if figures.is_empty() {
            note("note: nothing was searched or solved, so there is nothing to draw");
        }
        Ok(())
    }
}

/// Runs the textbook version for its tree, which is drawn if it is small.
fn tree(contestant: &Contestant, puzzle: &Puzzle, limits: Limits) -> Option<Figure> {
    const MOST: u64 = Figure::TREE_EXPANSIONS as u64;
    let (sender, expansions) = mpsc::channel();
    let meter = || Meter::new(limits.with_nodes(MOST)).traced(move |node| drop(sender.send(node)));
    let outcome = contestant.measure(puzzle, meter);
    if outcome.result == Err(Stop::NodeLimit) {
        let name = contestant.solver().name();
        note(format_args!("note: {name} expands over {MOST} nodes, too many to draw as a tree"));
    }
    let answer = outcome.result.ok()?;
    let expansions: Vec<_> = expansions.try_iter().collect();
    let solution = answer.moves().map_or(&[][..], |moves| moves);
    (!expansions.is_empty()).then(|| Figure::tree(&expansions, puzzle.start(), solution))
}
