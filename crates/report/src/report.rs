//! The report of a run, as a table for a terminal and as files.

use std::path::Path;

use npuz_agreement::Verdict;
use npuz_core::side_by_side;
use npuz_record::{ReportSettings, Results, Status};

use crate::folder::{self, Folder};
use crate::page::{self, Page};
use crate::study::{Cohort, ShownSolver, Study};
use crate::tidy::{self, Schema};
use crate::unit::counted;
use crate::{Error, chosen, marks, table, tables, text};

/// A run that is sorted once, for both its [summary](crate::summary) and its [files](crate::write()).
pub struct Report<'a> {
    study: Study<'a>,
    verdict: &'a Verdict,
}

impl<'a> Report<'a> {
    /// It fails if the settings do not fit the run.
    pub fn new(
        run: &'a Results,
        verdict: &'a Verdict,
        settings: &'a ReportSettings,
    ) -> Result<Self, Error> {
        Ok(Self { study: Study::new(run, verdict, settings)?, verdict })
    }

    /// See [`summary`](crate::summary).
    pub fn summary(&self) -> String {
        let Self { study, verdict } = self;
        let cohorts = study.cohorts();
        let table = |cohort: &Cohort| {
            let title =
                format!("{}, {}", cohort.label(), counted(cohort.instances.len(), "instance"));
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
        let marks =
            marks::Marks::new(study.run, verdict).map(|it| format!("\n{}", it.table.terminal()));
        let caveats =
            page::caveats(study).into_iter().map(|caveat| text::printable(&caveat) + "\n");
        cohorts.iter().map(table).chain([footnote.to_owned()]).chain(caveats).chain(marks).collect()
    }

    /// See [`write`](crate::write()).
    pub fn write(&self, folder: &Path) -> Result<Vec<String>, Error> {
        let (study, schema) = (&self.study, &Schema::of(&self.study));
        chosen::check(study, schema)?;
        let (files, tidy) = (Folder::open(folder)?, folder.join("tidy.csv"));
        let write_tidy = || folder::stream(&tidy, |file| Ok(schema.write(study, file)?));
        let (omissions, tidied) = side_by_side(|| self.write_pages(schema, files), write_tidy);
        tidied.and(omissions)
    }

    /// All but `tidy.csv`.
    fn write_pages(&self, schema: &Schema, mut folder: Folder) -> Result<Vec<String>, Error> {
        let Self { study, verdict } = self;
        let cohorts = study.cohorts();
        let page = Page::new(study, schema, &cohorts, verdict);
        for chart in page.charts() {
            folder.put_figure(&chart.name, &chart.figure, &study.settings.images)?;
        }
        for table in page.tables() {
            let markdown = format!("{}\n{}\n", table.markdown(), text::markdown(&table.caption));
            for (extension, content) in
                [("csv", table.csv()), ("md", markdown), ("tex", table.latex())]
            {
                folder.put(&format!("tables/{}.{extension}", table.name), content)?;
            }
        }
        if let Some(improvements) = tidy::improvements(study) {
            folder.put("tables/improvements.csv", improvements)?;
        }
        let shown: Vec<&Cohort> = page.sections.iter().map(|section| section.cohort).collect();
        folder.put("tables/macros.tex", tables::macros(study, verdict, &shown))?;
        folder.put("summary.csv", tables::summary_csv(study, &cohorts))?;
        for (name, text) in page.marks.iter().flat_map(marks::Marks::files) {
            folder.put(name, text)?;
        }
        folder.put("report.md", page.markdown())?;
        folder.put("report.html", page.html())?;
        folder.close()?;
        Ok(page.chosen.omissions.iter().map(|why| text::printable(why)).collect())
    }
}
