//! Summaries, figures and tables from the stored results of npuz. Nothing here runs a search.
//!
//! [`write()`] makes the whole report of a run, [`summary`] its table for a terminal, and
//! [`compare()`] sets two runs side by side. A [`Figure`] can also be drawn of a single search.
//!
//! The same run and settings always give the same bytes, PDF aside. PDF and PNG need the feature
//! `images`.

mod charts;
mod chosen;
mod compare;
mod draw;
mod error;
mod figure;
mod folder;
mod label;
mod marks;
mod page;
mod play;
mod stats;
mod study;
mod table;
mod tables;
mod text;
mod tidy;
mod unit;

pub use compare::{Difference, compare};
pub use error::Error;
pub use figure::{Figure, Map};
pub use play::{Play, Search};

use std::path::Path;

use npuz_agreement::Verdict;
use npuz_core::domain::Instance;
use npuz_record::{ReportSettings, Results, SolverRecord, Status};

use folder::Folder;
use page::Page;
use study::{Cohort, ShownSolver, Study};
use tidy::Schema;
use unit::counted;

/// Checks settings against the names of a run's solvers, before any time is spent on the run.
pub fn check(settings: &ReportSettings, solvers: &[&str]) -> Result<(), Error> {
    Figure::check_formats(&settings.images)?;
    tables::check_prefix(settings)?;
    label::check(settings)?;
    study::check(settings, solvers)
}

/// Checks likewise the columns, values and instances that the settings name.
pub fn check_choices(
    settings: &ReportSettings,
    solvers: Vec<SolverRecord>,
    instances: &[Instance],
) -> Result<(), Error> {
    if !settings.names_columns_or_instances() {
        return Ok(());
    }
    let mut run = Results { instances: instances.to_vec(), ..Results::default() };
    run.manifest.solvers = solvers;
    let mut settings = settings.clone();
    // Distances are not known yet, and flags may yet change the solvers to show.
    (settings.only.min_distance, settings.only.max_distance) = (None, None);
    (settings.solvers, settings.baseline) = (Vec::new(), None);
    settings.names.retain(|spec, _| run.manifest.solver(spec).is_some());
    let verdict = Verdict::default();
    let study = Study::new(&run, &verdict, &settings)?;
    chosen::check(&study, &Schema::of(&study))
}

/// Writes the report of `run` into `folder`: `report.html`, `report.md`, `summary.csv`, `tidy.csv`,
/// `figures/` and `tables/`. The files of an earlier report that this one does not have are removed.
///
/// It returns why any of the user's own tables and figures could not be made of these rows.
pub fn write(
    run: &Results,
    verdict: &Verdict,
    settings: &ReportSettings,
    folder: &Path,
) -> Result<Vec<String>, Error> {
    let study = Study::new(run, verdict, settings)?;
    let schema = Schema::of(&study);
    chosen::check(&study, &schema)?;
    let cohorts = study.cohorts();
    let page = Page::new(&study, &schema, &cohorts, verdict);

    let mut folder = Folder::open(folder)?;
    for chart in page.charts() {
        folder.put_figure(&chart.name, &chart.figure, &settings.images)?;
    }
    for table in page.tables() {
        let markdown = format!("{}\n{}\n", table.markdown(), text::markdown(&table.caption));
        for (extension, content) in [("csv", table.csv()), ("md", markdown), ("tex", table.latex())]
        {
            folder.put(&format!("tables/{}.{extension}", table.name), content)?;
        }
    }
    if let Some(improvements) = tidy::improvements(&study) {
        folder.put("tables/improvements.csv", improvements)?;
    }
    let shown: Vec<&Cohort> = page.sections.iter().map(|section| section.cohort).collect();
    folder.put("tables/macros.tex", tables::macros(&study, verdict, &shown))?;
    folder.put("summary.csv", tables::summary_csv(&study, &cohorts))?;
    folder.stream("tidy.csv", |file| Ok(schema.write(&study, file)?))?;
    for (name, text) in page.marks.iter().flat_map(marks::Marks::files) {
        folder.put(name, text)?;
    }
    folder.put("report.md", page.markdown())?;
    folder.put("report.html", page.html())?;
    folder.close()?;
    Ok(page.chosen.omissions.iter().map(|why| text::printable(why)).collect())
}

/// The summary table for a terminal, with a newline at its end.
pub fn summary(
    run: &Results,
    verdict: &Verdict,
    settings: &ReportSettings,
) -> Result<String, Error> {
    let study = Study::new(run, verdict, settings)?;
    let cohorts = study.cohorts();
    let table = |cohort: &Cohort| {
        let title = format!("{}, {}", cohort.label(), counted(cohort.instances.len(), "instance"));
        let is_answered = |solver: &&ShownSolver| {
            let entry = cohort.entry(solver, &[]);
            entry.tally(Status::is_finished) == entry.attempts().count()
        };
        if !cohort.is_solvable
            && cohort.comparisons.is_empty()
            && cohort.solvers.iter().all(is_answered)
        {
            return format!("{}: answered with no search\n\n", text::printable(&title));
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
    let caveats = page::caveats(&study).into_iter().map(|caveat| text::printable(&caveat) + "\n");
    Ok(cohorts.iter().map(table).chain([footnote.to_owned()]).chain(caveats).chain(marks).collect())
}
