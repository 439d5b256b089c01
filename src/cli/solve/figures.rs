//! `--figures`: the page and the figures of one instance.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, ensure};
use npuz_agreement::Conclusion;
use npuz_core::Watch;
use npuz_core::domain::Problem;
use npuz_corpus::Notation;
use npuz_domains::tiles::TileProblem;
use npuz_harness::{Run, Runner};
use npuz_record::{Row, one_line};
use npuz_report::{Figure, Play, Search};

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

    /// Watches each search once more, and draws what there is to draw. The slices are by solver.
    pub fn draw(
        &self,
        problem: &dyn Problem,
        conclusion: Conclusion,
        (runners, rows, runs): (&[Runner], &[Row], &[Run]),
        cancelled: &Arc<AtomicBool>,
    ) -> anyhow::Result<()> {
        let most = Play::most_expansions(problem);
        let mut searches = Vec::new();
        for ((runner, row), run) in runners.iter().zip(rows).zip(runs) {
            let (visits, ending) = if runner.solver().is_external() {
                (Vec::new(), run.result.clone())
            } else {
                let watch = Watch::new(cancelled.clone());
                let (visits, again) = runner.first_visits(problem, most, run.limits, watch);
                (visits, again.result)
            };
            searches.push(Search { row, layers: &run.measurement.layers, visits, ending });
        }
        for search in searches.iter().filter(|search| search.outgrows_tree()) {
            note(format_args!(
                "note: {} expands over {} nodes, too many for a tree; see play.html",
                one_line(&search.row.solver),
                Figure::TREE_EXPANSIONS
            ));
        }
        let moves_mean = problem.downcast::<TileProblem>().map(|_| Notation::Blank.meaning());
        let play = Play { problem, conclusion, moves_mean, searches };
        let size = self.style.size.unwrap_or_default();
        for name in play.save_in(self.folder, size, &self.style.images)? {
            note(format_args!("note: drew {}", self.folder.join(name).display()));
        }
        Ok(())
    }
}
