//! One instance to be looked at: `play.html`, and the figures beside it.

mod film;
mod page;

use std::path::Path;

use npuz_agreement::Conclusion;
use npuz_core::domain::{Problem, Solution};
use npuz_core::{Layer, Stop, Visit};
use npuz_record::{FigureSize, ImageFormat, Row};

use crate::figure::animation;
use crate::folder::{create_folder, write_file};
use crate::{Error, Figure, Map};

/// One instance, with what each solver made of it.
pub struct Play<'a> {
    /// The instance.
    pub problem: &'a dyn Problem,
    /// Its answer.
    pub conclusion: Conclusion<'a>,
    /// What the names of moves stand for, where there are several habits: `the blank's directions`.
    pub moves_mean: Option<&'a str>,
    /// The solvers' runs, in their order.
    pub searches: Vec<Search<'a>>,
}

/// One solver's run, and a second one that was watched.
pub struct Search<'a> {
    /// How the first ended.
    pub row: &'a Row,
    /// Its layers.
    pub layers: &'a [Layer],
    /// The expansions of the second, up to [`Play::most_expansions`].
    pub visits: Vec<Visit>,
    /// How the second ended. The textbook version may break ties otherwise, and find another path.
    pub ending: Result<Option<Solution>, Stop>,
}

impl Search<'_> {
    fn moves(&self) -> &str {
        self.ending.iter().flatten().next().map_or("", |solution| &solution.moves)
    }

    /// Whether it showed its expansions, and they are too many for a [tree](Figure::tree).
    pub fn outgrows_tree(&self) -> bool {
        self.visits.len() > Figure::TREE_EXPANSIONS
    }
}

impl Play<'_> {
    /// The most expansions of each search that the page holds. A cell takes less room than a board.
    pub fn most_expansions(problem: &dyn Problem) -> usize {
        if Map::suits(problem) { 50_000 } else { 2_000 }
    }

    /// Writes the page and the figures into `folder`, and gives the name of each.
    pub fn save_in(
        &self,
        folder: &Path,
        size: FigureSize,
        images: &[ImageFormat],
    ) -> Result<Vec<String>, Error> {
        create_folder(folder)?;
        let mut names = Vec::new();
        for (name, figure) in self.figures(size) {
            figure.save_in(folder, &name, images)?;
            names.push(name + ".svg");
        }
        let animated = self.conclusion.moves().and_then(|moves| animation(self.problem, moves));
        for (name, text) in [("animation.svg", animated), ("play.html", Some(self.html()))] {
            let Some(text) = text else { continue };
            write_file(&folder.join(name), text)?;
            names.push(name.to_owned());
        }
        Ok(names)
    }

    fn figures(&self, size: FigureSize) -> Vec<(String, Figure)> {
        let mut figures = Vec::new();
        if let Some(moves) = self.conclusion.moves() {
            figures.push(("solution".to_owned(), Figure::solution(self.problem, moves, size)));
        }
        let layered = self.searches.iter().filter(|search| !search.layers.is_empty());
        let layers: Vec<_> = layered.map(|search| (&*search.row.solver, search.layers)).collect();
        if !layers.is_empty() {
            figures.push(("layers".to_owned(), Figure::layers(&layers, size)));
        }
        for search in self.searches.iter().filter(|it| !it.visits.is_empty() && !it.outgrows_tree())
        {
            let name = search.row.solver.replace(|c: char| !c.is_alphanumeric(), "-");
            let tree = Figure::tree(&search.visits, self.problem, search.moves());
            figures.push((format!("tree-{name}"), tree));
        }
        figures
    }
}
