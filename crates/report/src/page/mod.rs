//! What `report.html` and `report.md` say, in order.

mod html;
mod markdown;
mod notes;

pub(crate) use notes::timing_notes;

use std::cmp::Reverse;

use npuz_agreement::Verdict;

use crate::charts::{Gallery, galleries};
use crate::marks::Marks;
use crate::study::{Cohort, Study};
use crate::table::Table;
use crate::tables;
use crate::unit::counted;

/// The most failures that a page lists.
const MOST_FAILURES: usize = 20;
/// The most cohorts that get figures and tables of their own.
const MOST_SECTIONS: usize = 12;

pub(crate) struct Page<'a> {
    title: &'a str,
    verdict: &'a Verdict,
    notes: Vec<String>,
    pub marks: Option<Marks<'a>>,
    coverage: Table,
    pub sections: Vec<Section<'a>>,
    /// What the run was made with, each under a heading.
    facts: Vec<(&'static str, String)>,
    command: &'a str,
}

/// Everything about one cohort of instances.
pub(crate) struct Section<'a> {
    pub cohort: &'a Cohort<'a>,
    pub galleries: Vec<Gallery>,
    aggregates: Vec<Table>,
    by_instance: Table,
}

impl<'a> Page<'a> {
    pub fn new(study: &'a Study, cohorts: &'a [Cohort], verdict: &'a Verdict) -> Self {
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
        let section = |place: usize| Section {
            cohort: &cohorts[place],
            galleries: galleries(&cohorts[place]),
            aggregates: tables::aggregates(&cohorts[place]),
            by_instance: tables::by_instance(&cohorts[place]),
        };
        Self {
            title: if manifest.title.trim().is_empty() { "npuz report" } else { &manifest.title },
            verdict,
            notes,
            marks: Marks::new(study.run, verdict),
            coverage: tables::coverage(study, cohorts),
            sections: places.into_iter().map(section).collect(),
            facts: notes::facts(study),
            command: &manifest.command,
        }
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        let sections = self.sections.iter();
        let tables = sections.flat_map(|s| s.aggregates.iter().chain([&s.by_instance]));
        self.marks.iter().map(|marks| &marks.table).chain(self.coverage()).chain(tables)
    }

    fn coverage(&self) -> Option<&Table> {
        self.coverage.rows().next().map(|_| &self.coverage)
    }

    /// Each failure in words with its command, and a last word if there are more.
    fn failures(&self) -> impl Iterator<Item = (String, &str)> {
        let failures = &self.verdict.failures;
        let more = failures.len().checked_sub(MOST_FAILURES).filter(|&more| more > 0);
        let more = more.map(|more| (format!("And {}.", counted(more, "more failure")), ""));
        let listed = failures.iter().take(MOST_FAILURES);
        listed
            .map(|f| (format!("Instance {}: {}", f.instance, f.message), &*f.reproduce))
            .chain(more)
    }
}

impl Section<'_> {
    fn title(&self) -> String {
        format!("{} boards", self.cohort.label())
    }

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
