//! The figures of one board: its solution, each solver's layers, and the trees of small searches.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, ensure};
use npuz_core::domain::Problem;
use npuz_core::{Layer, Limits, Meter, Stop};
use npuz_harness::{Run, Runner};
use npuz_record::Row;
use npuz_report::Figure;

use super::page::cheapest_path;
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
        problem: &dyn Problem,
        runners: &[Runner],
        rows: &[Row],
        runs: &[Run],
        limits: Limits,
    ) -> anyhow::Result<()> {
        let size = self.style.size.unwrap_or_default();
        let mut figures = Vec::new();
        if let Some(path) = cheapest_path(problem, rows) {
            figures.push(("solution".to_owned(), Figure::solution(problem, path.moves, size)));
        }
        let layers: Vec<(&str, &[Layer])> = (rows.iter().zip(runs))
            .map(|(row, run)| (row.solver.as_str(), &run.measurement.layers[..]))
            .filter(|(_, layers)| !layers.is_empty())
            .collect();
        if !layers.is_empty() {
            figures.push(("layers".to_owned(), Figure::layers(&layers, size)));
        }
        for runner in runners.iter().filter(|it| !it.solver().is_external()) {
            let name = runner.solver().name().replace(|c: char| !c.is_alphanumeric(), "-");
            figures
                .extend(tree(runner, problem, limits).map(|tree| (format!("tree-{name}"), tree)));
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
fn tree(runner: &Runner, problem: &dyn Problem, limits: Limits) -> Option<Figure> {
    const MOST: u64 = Figure::TREE_EXPANSIONS as u64;
    let (sender, expansions) = mpsc::channel();
    let meter =
        || Meter::new(limits.with_nodes(MOST)).followed(move |node| drop(sender.send(node)));
    let run = runner.measure(problem, meter);
    if run.result == Err(Stop::NodeLimit) {
        let name = runner.solver().name();
        note(format_args!("note: {name} expands over {MOST} nodes, too many to draw as a tree"));
    }
    let answer = run.result.ok()?;
    let expansions: Vec<_> = expansions.try_iter().collect();
    let solution = answer.map(|solution| solution.moves).unwrap_or_default();
    (!expansions.is_empty()).then(|| Figure::tree(&expansions, problem, &solution))
}
