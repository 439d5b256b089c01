//! What `report.html` and `report.md` say, in order: the verdict, the main tables and a few figures,
//! and then everything else in sections that are folded away.

mod html;
mod markdown;
mod notes;

pub(crate) use notes::{caveats, timing_notes};

use std::cmp::Reverse;

use npuz_agreement::{Failure, Verdict};

use crate::engine::{Chart, Chosen, Scope};
use crate::marks::Marks;
use crate::standard::{self, Gallery};
use crate::study::{Cohort, Study};
use crate::table::Table;
use crate::tidy::Schema;
use crate::unit::counted;

/// The most cohorts that get figures and tables of their own, and the most whose main tables open the page.
const MOST_SECTIONS: usize = 12;
const MOST_IN_OPENING: usize = 3;
/// The figures that tell a run's story, by the beginnings of their names, and how many a page opens with.
const TELLING: [&str; 7] =
    ["sweep-", "quality-", "anytime-", "expanded-", "time-", "states-", "cactus-time-"];
const OPENING_FIGURES: usize = 4;

pub(crate) struct Page<'a> {
    title: &'a str,
    verdict: &'a Verdict,
    pub marks: Option<Marks<'a>>,
    /// What the page opens with. The usual figures among these are in the sections too.
    tables: Vec<Table>,
    charts: Vec<Chart>,
    notes: Vec<String>,
    sections: Vec<Section>,
    /// What the run was made with, each under a heading.
    facts: Vec<(&'static str, String)>,
    command: &'a str,
    pub macros: String,
    /// Why some of the user's tables and figures were not made.
    pub omissions: Vec<String>,
}

#[derive(Default)]
struct Section {
    id: String,
    title: String,
    introduction: String,
    galleries: Vec<Gallery>,
    tables: Vec<Table>,
}

impl<'a> Page<'a> {
    pub fn new(
        study: &'a Study<'a>,
        schema: &'a Schema<'a>,
        cohorts: &'a [Cohort<'a>],
        verdict: &'a Verdict,
    ) -> Self {
        let manifest = &study.run.manifest;
        let mut notes = notes::notes(study, cohorts, verdict);
        // Boards that parity answered leave nothing to measure.
        let mut shown: Vec<&Cohort> =
            cohorts.iter().filter(|it| it.is_solvable || it.baseline.is_some()).collect();
        if shown.len() > MOST_SECTIONS {
            notes.push(format!(
                "Only the {MOST_SECTIONS} shapes with the most instances have figures and tables \
                 of their own; summary.csv has every shape."
            ));
            shown.sort_by_key(|cohort| Reverse(cohort.instances.len()));
            shown.truncate(MOST_SECTIONS);
            shown.sort_by_key(|cohort| cohorts.iter().position(|it| it.slug == cohort.slug));
        }
        let chosen = Chosen::new(&Scope::whole(study, schema));
        notes.extend(chosen.omissions.iter().cloned());
        let leading: Vec<&Cohort> = shown
            .iter()
            .copied()
            .filter(|it| it.is_solvable || !shown.iter().any(|it| it.is_solvable))
            .collect();
        let are_few = leading.len() <= MOST_IN_OPENING;

        // If the user has asked for tables, those are the main ones.
        let (mut tables, mut sections) = (Vec::new(), Vec::new());
        for &cohort in &shown {
            let (main, mut section) = Section::of(cohort, schema);
            let opens = are_few
                && chosen.tables.is_empty()
                && leading.iter().any(|it| it.slug == cohort.slug);
            match opens {
                true => tables.extend(main),
                false => drop(section.tables.splice(..0, main)),
            }
            sections.push(section);
        }
        if !are_few && chosen.tables.is_empty() {
            tables.extend(standard::overview(study, schema, &leading));
        }
        let (coverage, macros) = rayon::join(
            || Vec::from_iter(standard::coverage(study, schema, cohorts)),
            || standard::macros(study, schema, verdict, &shown, &chosen.tables),
        );
        let (id, title) = ("coverage".to_owned(), "Coverage".to_owned());
        sections.extend((!coverage.is_empty()).then(|| Section {
            id,
            title,
            tables: coverage,
            ..Section::default()
        }));

        // A table or figure of the user's takes the place of the usual one of its name.
        let is_kept = |table: &Table| {
            chosen.tables.iter().chain(&chosen.tests).all(|own| own.name != table.name)
        };
        for section in &mut sections {
            section.tables.retain(is_kept);
            for gallery in &mut section.galleries {
                gallery
                    .charts
                    .retain(|chart| chosen.charts.iter().all(|own| own.name != chart.name));
            }
        }
        let charts = story(chosen.charts, &sections);
        tables.extend(chosen.tables);
        let (id, title) = ("tests".to_owned(), "Tests against the baseline".to_owned());
        if !chosen.tests.is_empty() {
            sections.insert(0, Section { id, title, tables: chosen.tests, ..Section::default() });
        }
        Self {
            title: if manifest.title.trim().is_empty() { "npuz report" } else { &manifest.title },
            verdict,
            marks: Marks::new(study.run, verdict),
            tables,
            charts,
            notes,
            sections,
            facts: notes::facts(study),
            command: &manifest.command,
            macros,
            omissions: chosen.omissions,
        }
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        let marks = self.marks.iter().map(|marks| &marks.table);
        self.tables.iter().chain(marks).chain(self.sections.iter().flat_map(|it| &it.tables))
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.charts.iter().chain(self.sections.iter().flat_map(Section::charts))
    }

    /// Each failure in words with its command, and a last word if there are more. Those of a marked
    /// program are left out, since they follow the marks.
    fn failures(&self) -> impl Iterator<Item = (String, &str)> {
        let is_unmarked = |failure: &&Failure| {
            !self.marks.as_ref().zip(failure.solver.as_ref()).is_some_and(|(all, it)| all.has(it))
        };
        let mut listed = self.verdict.sample(Verdict::FAILURES_SHOWN);
        listed.retain(is_unmarked);
        let all = self.verdict.failures.iter().filter(is_unmarked).count();
        let more = Some(all - listed.len()).filter(|&more| more > 0);
        let more = more.map(|more| {
            format!("And {}; tidy.csv has each run's verdict.", counted(more, "more failure"))
        });
        let listed = listed
            .into_iter()
            .map(|it| (format!("Instance {}: {}", it.instance, it.message), &*it.reproduce));
        listed.chain(more.map(|more| (more, "")))
    }
}

/// The text and the path of a link to each file of a figure or a table.
fn links(folder: &str, name: &str) -> impl Iterator<Item = (&'static str, String)> {
    let own = if folder == "figures" { ("SVG", "svg") } else { ("Markdown", "md") };
    let kinds = [own, ("CSV", "csv"), ("LaTeX", "tex")];
    kinds.into_iter().map(move |(text, ending)| (text, format!("{folder}/{name}.{ending}")))
}

/// The user's figures, and then one of each telling kind, from the sections in turn.
fn story(mut charts: Vec<Chart>, sections: &[Section]) -> Vec<Chart> {
    let mut turn = 0;
    for kind in TELLING {
        let find =
            |it: &'_ Section| it.charts().find(|chart| chart.name.starts_with(kind)).cloned();
        let candidates: Vec<Chart> = sections.iter().filter_map(find).collect();
        if charts.len() < OPENING_FIGURES && !candidates.is_empty() {
            charts.push(candidates[turn % candidates.len()].clone());
            turn += 1;
        }
    }
    charts
}

impl Section {
    /// The main tables of `cohort`, and the section that has the rest.
    fn of<'a>(cohort: &'a Cohort<'a>, schema: &'a Schema<'a>) -> (Vec<Table>, Self) {
        let bins = cohort.by_distance();
        let ((galleries, by_solver), mut tables) = rayon::join(
            || {
                rayon::join(
                    || standard::galleries(cohort, schema, &bins),
                    || standard::main_table(cohort, schema),
                )
            },
            || standard::details(cohort, schema, &bins),
        );
        let mut main = standard::sweep_grids(cohort, schema);
        let by_solver = by_solver.map(Table::with_fixed_units);
        if main.is_empty() { &mut main } else { &mut tables }.splice(..0, by_solver);

        let mut introduction = format!("{}.", counted(cohort.instances.len(), "instance"));
        let unknown =
            cohort.instances.iter().filter(|&&i| cohort.study.distance(i).is_none()).count();
        if cohort.baseline.is_none() {
            introduction += " No solver finished any, so there is nothing to measure.";
        } else if !cohort.is_solvable {
            introduction +=
                " Only searches that exhausted a board are measured, not answers by parity.";
        } else if unknown > 0 {
            let unknown = counted(unknown, "instance");
            introduction +=
                &format!(" What is by distance leaves out {unknown} of unknown distance.");
        }
        let (id, title) = (format!("boards-{}", cohort.slug), cohort.title().to_string());
        (main, Self { id, title, introduction, galleries, tables })
    }

    fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.galleries.iter().flat_map(|gallery| &gallery.charts)
    }
}
