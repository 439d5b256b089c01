//! What `report.html` and `report.md` say, in order.

mod html;
mod markdown;
mod notes;

pub(crate) use notes::{caveats, timing_notes};

use std::cmp::Reverse;

use npuz_agreement::Verdict;
use npuz_core::side_by_side;

use crate::charts::{Chart, Gallery, galleries};
use crate::chosen::Chosen;
use crate::marks::Marks;
use crate::study::{Cohort, Study};
use crate::table::Table;
use crate::tables;
use crate::tidy::Schema;
use crate::unit::counted;

/// The most failures that a page lists.
const MOST_FAILURES: usize = 20;
/// The most cohorts that get figures and tables of their own.
const MOST_SECTIONS: usize = 12;

pub(crate) struct Page<'a> {
    title: &'a str,
    verdict: &'a Verdict,
    /// The main table of each section that has one.
    main_tables: Vec<Table>,
    notes: Vec<String>,
    pub marks: Option<Marks<'a>>,
    pub chosen: Chosen,
    coverage: Table,
    pub sections: Vec<Section<'a>>,
    /// What the run was made with, each under a heading.
    facts: Vec<(&'static str, String)>,
    command: &'a str,
}

/// Everything about one cohort of instances.
pub(crate) struct Section<'a> {
    pub cohort: &'a Cohort<'a>,
    galleries: Vec<Gallery>,
    aggregates: Vec<Table>,
    by_instance: Option<Table>,
}

impl<'a> Page<'a> {
    pub fn new(
        study: &'a Study<'a>,
        schema: &Schema<'a>,
        cohorts: &'a [Cohort<'a>],
        verdict: &'a Verdict,
    ) -> Self {
        let manifest = &study.run.manifest;
        let mut notes = notes::notes(study, cohorts, verdict);
        // Boards that parity answered leave nothing to measure.
        let has_data =
            |&place: &usize| cohorts[place].is_solvable || cohorts[place].baseline.is_some();
        let mut places: Vec<usize> = (0..cohorts.len()).filter(has_data).collect();
        if places.len() > MOST_SECTIONS {
            notes.push(format!(
                "Only the {MOST_SECTIONS} shapes with the most instances have figures and tables \
                 of their own; summary.csv has every shape."
            ));
            places.sort_by_key(|&place| Reverse(cohorts[place].instances.len()));
            places.truncate(MOST_SECTIONS);
            places.sort_unstable();
        }
        let chosen = Chosen::new(study, schema);
        notes.extend(chosen.omissions.iter().cloned());
        // A table or figure of the user's takes the place of the usual one of its name.
        let is_kept = |table: &Table| chosen.tables.iter().all(|own| own.name != table.name);
        let (mut main_tables, mut sections) = (Vec::new(), Vec::new());
        for cohort in places.into_iter().map(|place| &cohorts[place]) {
            let (mut galleries, mut aggregates) =
                side_by_side(|| galleries(cohort, schema), || tables::aggregates(cohort, schema));
            let mut means = tables::means(cohort);
            means.fix_units();
            match cohort.is_solvable || main_tables.is_empty() {
                true => main_tables.push(means),
                false => aggregates.insert(0, means),
            }
            for gallery in &mut galleries {
                let own = || chosen.galleries.iter().flat_map(|gallery| &gallery.charts);
                gallery.charts.retain(|chart| own().all(|own| own.name != chart.name));
            }
            aggregates.retain(is_kept);
            let by_instance = Some(tables::by_instance(cohort)).filter(is_kept);
            sections.push(Section { cohort, galleries, aggregates, by_instance });
        }
        main_tables.retain(is_kept);
        Self {
            title: if manifest.title.trim().is_empty() { "npuz report" } else { &manifest.title },
            verdict,
            main_tables,
            notes,
            marks: Marks::new(study.run, verdict),
            chosen,
            coverage: tables::coverage(study, cohorts),
            sections,
            facts: notes::facts(study),
            command: &manifest.command,
        }
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        let sections =
            self.sections.iter().flat_map(|it| it.aggregates.iter().chain(&it.by_instance));
        let marks = self.marks.iter().map(|marks| &marks.table);
        self.main_tables
            .iter()
            .chain(marks)
            .chain(&self.chosen.tables)
            .chain(self.coverage())
            .chain(sections)
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        let sections = self.sections.iter().flat_map(|section| &section.galleries);
        self.chosen.galleries.iter().chain(sections).flat_map(|gallery| &gallery.charts)
    }

    fn coverage(&self) -> Option<&Table> {
        self.coverage.rows().next().map(|_| &self.coverage)
    }

    /// Each failure in words with its command, and a last word if there are more.
    fn failures(&self) -> impl Iterator<Item = (String, &str)> {
        let listed = self.verdict.sample(MOST_FAILURES);
        let more = Some(self.verdict.failures.len() - listed.len()).filter(|&more| more > 0);
        let more = more.map(|more| {
            format!("And {}; tidy.csv has each run's verdict.", counted(more, "more failure"))
        });
        let listed = listed
            .into_iter()
            .map(|it| (format!("Instance {}: {}", it.instance, it.message), &*it.reproduce));
        listed.chain(more.map(|more| (more, "")))
    }
}

impl Section<'_> {
    fn introduction(&self) -> String {
        let cohort = self.cohort;
        let mut text = format!("{}.", counted(cohort.instances.len(), "instance"));
        let known =
            cohort.instances.iter().filter(|&&i| cohort.study.distance(i).is_some()).count();
        if cohort.comparisons.is_empty() {
            text += " No solver finished any, so there is nothing to measure.";
        } else if !cohort.is_solvable {
            text += " Only searches that exhausted a board are measured, not answers by parity.";
        } else if known < cohort.instances.len() {
            let unknown = counted(cohort.instances.len() - known, "instance");
            text += &format!(" What is by distance leaves out {unknown} of unknown distance.");
        }
        text
    }
}
