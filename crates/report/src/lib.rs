//! Summaries, figures and tables from the stored results of npuz. Nothing here runs a search.
//!
//! [`write()`] makes the whole report of a run, [`summary`] its table for a terminal, and
//! [`compare()`] sets two runs side by side. A [`Figure`] can also be drawn of a single search.
//!
//! The same run and settings always give the same bytes, PDF aside. PDF and PNG need the feature
//! `images`.

mod charts;
mod compare;
mod draw;
mod error;
mod figure;
mod folder;
mod marks;
mod page;
mod play;
mod stats;
mod study;
mod table;
mod tables;
mod text;
mod unit;

pub use compare::{Difference, compare};
pub use error::Error;
pub use figure::{Figure, Map};
pub use play::{Play, Search};

use std::path::Path;

use npuz_agreement::Verdict;
use npuz_record::{ReportSettings, Results};

use folder::Folder;
use page::Page;
use study::{Cohort, ShownSolver, Study};
use unit::counted;

/// Checks settings against the names of a run's solvers, before any time is spent on the run.
pub fn check(settings: &ReportSettings, solvers: &[&str]) -> Result<(), Error> {
    Figure::check_formats(&settings.images)?;
    study::check(settings, solvers)
}

/// Writes the report of `run` into `folder`: `report.html`, `report.md`, `summary.csv`, `figures/`
/// and `tables/`. The files of an earlier report that this one does not have are removed.
pub fn write(
    run: &Results,
    verdict: &Verdict,
    settings: &ReportSettings,
    folder: &Path,
) -> Result<(), Error> {
    Figure::check_formats(&settings.images)?;
    let study = Study::new(run, &verdict.distances, settings)?;
    let cohorts = study.cohorts();
    let page = Page::new(&study, &cohorts, verdict);

    let mut folder = Folder::open(folder)?;
    let galleries = page.sections.iter().flat_map(|section| &section.galleries);
    for chart in galleries.flat_map(|gallery| &gallery.charts) {
        folder.put_figure(&chart.name, &chart.figure, &settings.images)?;
    }
    for table in page.tables() {
        let markdown = format!("{}\n{}\n", table.markdown(), text::markdown(&table.caption));
        for (extension, content) in [("csv", table.csv()), ("md", markdown), ("tex", table.latex())]
        {
            folder.put(&format!("tables/{}.{extension}", table.name), content)?;
        }
    }
    let shown: Vec<&Cohort> = page.sections.iter().map(|section| section.cohort).collect();
    folder.put("tables/macros.tex", tables::macros(&study, verdict, &shown))?;
    folder.put("summary.csv", tables::summary_csv(&cohorts))?;
    for (name, text) in page.marks.iter().flat_map(marks::Marks::files) {
        folder.put(name, text)?;
    }
    folder.put("report.md", page.markdown())?;
    folder.put("report.html", page.html())?;
    folder.close()
}

/// The summary table for a terminal, with a newline at its end.
pub fn summary(
    run: &Results,
    verdict: &Verdict,
    settings: &ReportSettings,
) -> Result<String, Error> {
    let study = Study::new(run, &verdict.distances, settings)?;
    let cohorts = study.cohorts();
    let table = |cohort: &Cohort| {
        let title = format!("{}, {}", cohort.label(), counted(cohort.instances.len(), "instance"));
        let is_answered = |solver: &&ShownSolver| cohort.tally(solver, |s| !s.is_finished()) == 0;
        if !cohort.is_solvable
            && cohort.comparisons.is_empty()
            && cohort.solvers.iter().all(is_answered)
        {
            return format!("{title}: answered with no search\n\n");
        }
        table::Table { title, ..tables::means(cohort) }.terminal() + "\n"
    };
    let footnote = match cohorts.is_empty() {
        true => "No run has ended.\n",
        false => {
            "Means are over the n instances that every solver of a block searched to the end.\n"
        }
    };
    let marks = marks::Marks::new(run, verdict).map(|it| format!("\n{}", it.table.terminal()));
    Ok(cohorts.iter().map(table).collect::<String>() + footnote + &marks.unwrap_or_default())
}
