//! The marks of outside programs: how their answers were judged, and what to hand back to each author.

use std::collections::{BTreeMap, HashMap, HashSet};

use npuz_agreement::{Judgement, Verdict, solve_line};
use npuz_core::Guarantee;
use npuz_record::{Results, Row, SolverRecord, Status};

use crate::table::{Column, Table, Value};
use crate::text::{html, markdown, printable, slugs};
use crate::unit::{Unit, counted};

/// The most failures of one program that the page shows. Its own file has them all.
const MOST_ON_PAGE: usize = 10;

/// What a program made of an instance, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Right,
    Unsupported,
    OtherLimit,
    TimedOut,
    Crashed,
    TooLong,
    Invalid,
}

/// Each mark with its headings in CSV and for people, and whether they see it when nobody got it.
const COLUMNS: [(Mark, &str, &str, bool); 7] = [
    (Mark::Right, "right", "Right", true),
    (Mark::TooLong, "too_long", "Too long", true),
    (Mark::Invalid, "invalid", "Invalid", true),
    (Mark::Crashed, "crashed", "Crashed", true),
    (Mark::TimedOut, "timed_out", "Timed out", true),
    (Mark::OtherLimit, "other_limit", "Other limit", false),
    (Mark::Unsupported, "unsupported", "Unsupported", false),
];

impl Mark {
    fn of(row: &Row, judgement: Judgement) -> Self {
        match (judgement, row.status) {
            (Judgement::Ok, _) => Self::Right,
            (Judgement::TooLong, _) => Self::TooLong,
            (Judgement::Invalid, _) => Self::Invalid,
            (Judgement::Crashed, _) => Self::Crashed,
            (Judgement::Unanswered, Status::TimeLimit) => Self::TimedOut,
            (Judgement::Unanswered, Status::Unsupported) => Self::Unsupported,
            (Judgement::Unanswered, _) => Self::OtherLimit,
        }
    }
}

/// The marks of all outside programs of a run.
pub(crate) struct Marks<'a> {
    pub table: Table,
    sheets: Vec<Sheet<'a>>,
}

/// The marks of one program.
struct Sheet<'a> {
    name: &'a str,
    file: String,
    /// By the instance's place in the corpus: the worst of its repeats.
    worst: BTreeMap<usize, (Mark, &'a Row)>,
    /// Each in words, with the command that shows it.
    failures: Vec<(String, String)>,
    /// The right answers whose guarantee nothing confirms.
    unconfirmed: usize,
}

impl<'a> Marks<'a> {
    /// The marks, if any outside program has a run.
    pub fn new(run: &'a Results, verdict: &Verdict) -> Option<Self> {
        let is_outside = |solver: &&SolverRecord| solver.command.is_some();
        let names: Vec<&str> =
            run.manifest.solvers.iter().filter(is_outside).map(|it| &*it.name).collect();
        names.first()?;
        let places: HashMap<&str, usize> =
            run.instances.iter().map(|it| &*it.id).zip(0..).collect();
        let sheet =
            |(&name, slug)| Sheet::new(name, format!("marks/{slug}.md"), &places, run, verdict);
        let mut sheets: Vec<_> = names.iter().zip(slugs(names.clone())).map(sheet).collect();
        sheets.retain(|sheet| !sheet.worst.is_empty());
        (!sheets.is_empty()).then(|| Self { table: table(&sheets), sheets })
    }

    /// The name and the text of each program's file.
    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        self.sheets.iter().map(|sheet| (&*sheet.file, sheet.markdown()))
    }

    /// Each program's failures, folded under its name.
    pub fn failures_html(&self) -> String {
        let folded = |sheet: &Sheet| {
            let item = |(words, command): &(String, String)| {
                format!("<p>{}</p>\n<pre>{}</pre>\n", html(words), html(command))
            };
            format!(
                "<details>\n<summary>{}: {}</summary>\n{}<p>All are in <code>{}</code>.</p>\n</details>\n",
                html(sheet.name),
                counted(sheet.failures.len(), "failure"),
                sheet.failures.iter().take(MOST_ON_PAGE).map(item).collect::<String>(),
                sheet.file
            )
        };
        self.failing().map(folded).collect()
    }

    /// A link to the failures of each program that has any.
    pub fn failures_markdown(&self) -> Option<String> {
        let link = |Sheet { name, file, failures, .. }: &Sheet| {
            format!("- [{}]({file}): {}", markdown(name), counted(failures.len(), "failure"))
        };
        Some(self.failing().map(link).collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty())
    }

    fn failing(&self) -> impl Iterator<Item = &Sheet<'a>> {
        self.sheets.iter().filter(|sheet| !sheet.failures.is_empty())
    }
}

impl<'a> Sheet<'a> {
    fn new(
        name: &'a str,
        file: String,
        places: &HashMap<&str, usize>,
        run: &'a Results,
        verdict: &Verdict,
    ) -> Self {
        let mut worst = BTreeMap::new();
        for (row, &judgement) in run.rows.iter().zip(&verdict.judgements) {
            if let Some(&place) = places.get(&*row.instance).filter(|_| row.solver == name) {
                let mark = Mark::of(row, judgement);
                let known = worst.entry(place).or_insert((mark, row));
                if known.0 < mark {
                    *known = (mark, row);
                }
            }
        }
        let own = verdict.failures.iter().filter(|it| it.solver.as_deref() == Some(name));
        let wrong = own.map(|it| (&it.instance, it.message.clone(), it.reproduce.clone()));
        // A limit does not fail a run's check, but it costs a student the instance.
        let stopped = worst.iter().filter(|(_, (_, row))| row.status.is_limit());
        let stopped = stopped.map(|(&place, &(_, row))| {
            let limits = row.limits().unwrap_or(run.manifest.limits);
            let command = solve_line(&run.instances[place], &[name], &run.manifest, limits);
            let limit = row.status.name().replace('-', " ");
            (&row.instance, format!("{name} had no answer within the {limit}"), command)
        });
        let failure = |(id, words, command)| (format!("Instance {id}: {words}"), command);
        let failures = wrong.chain(stopped).map(failure).collect();
        let unconfirmed = unconfirmed(name, &worst, run, verdict);
        Self { name, file, worst, failures, unconfirmed }
    }

    fn count(&self, mark: Mark) -> usize {
        self.worst.values().filter(|&&(own, _)| own == mark).count()
    }

    /// The right answers that are a length or a cost alone.
    fn not_replayed(&self) -> usize {
        let is_bare = |row: &Row| row.status == Status::Solved && row.moves.is_none();
        self.worst.values().filter(|&&(mark, row)| mark == Mark::Right && is_bare(row)).count()
    }

    fn markdown(&self) -> String {
        let counts =
            COLUMNS.iter().filter(|&&(mark, ..)| mark == Mark::Right || self.count(mark) > 0);
        let counts =
            counts.map(|&(mark, _, title, _)| format!("- {title}: {}\n", self.count(mark)));
        let (name, instances) = (markdown(self.name), counted(self.worst.len(), "instance"));
        let mut text = format!("# {name}\n\nOf {instances}:\n\n{}", counts.collect::<String>());
        if self.not_replayed() > 0 {
            let bare = self.not_replayed();
            text += &format!(
                "\nNo path was replayed for {bare} of the right answers: they had none.\n"
            );
        }
        if self.unconfirmed > 0 {
            text += &format!(
                "\nFor {} of the right answers, no known distance and no other optimal solver \
                 shows that they are short enough.\n",
                self.unconfirmed
            );
        }
        for (words, command) in &self.failures {
            text += &format!("\n{}\n\n    {}\n", markdown(words), printable(command));
        }
        text
    }
}

/// How many of the program's right solutions are held to an optimum that only it vouches for.
fn unconfirmed(
    name: &str,
    worst: &BTreeMap<usize, (Mark, &Row)>,
    run: &Results,
    verdict: &Verdict,
) -> usize {
    let guarantee = |name| run.manifest.solver(name).map(|solver| solver.guarantee);
    if guarantee(name) == Some(Guarantee::Valid) {
        return 0;
    }
    let standing = run.rows.iter().zip(&verdict.judgements).filter(|it| *it.1 == Judgement::Ok);
    let confirmed: HashSet<&str> = standing
        .filter(|(row, _)| row.solver != name && guarantee(&row.solver) == Some(Guarantee::Optimal))
        .map(|(row, _)| &*row.instance)
        .collect();
    let solved =
        worst.iter().filter(|(_, it)| it.0 == Mark::Right && it.1.status == Status::Solved);
    let instances = solved.map(|(&place, _)| &run.instances[place]);
    instances.filter(|it| it.distance.is_none() && !confirmed.contains(&*it.id)).count()
}

fn table(sheets: &[Sheet]) -> Table {
    let number = |key, title| Column::number(key, title, Unit::Count);
    let mut columns = vec![Column::text("solver", "Program"), number("instances", "Instances")];
    for (mark, key, title, is_always_shown) in COLUMNS {
        let is_given = sheets.iter().any(|sheet| sheet.count(mark) > 0);
        columns.push(number(key, if is_always_shown || is_given { title } else { "" }));
    }
    let has_bare = sheets.iter().any(|sheet| sheet.not_replayed() > 0);
    columns.push(number("not_replayed", if has_bare { "Not replayed" } else { "" }));
    let has_unconfirmed = sheets.iter().any(|sheet| sheet.unconfirmed > 0);
    columns.push(number("unconfirmed", if has_unconfirmed { "Unconfirmed" } else { "" }));
    let row = |sheet: &Sheet| {
        let counts = [sheet.worst.len()].into_iter().chain(COLUMNS.map(|it| sheet.count(it.0)));
        let counts = counts.chain([sheet.not_replayed(), sheet.unconfirmed]).map(Value::from);
        [Value::from(sheet.name)].into_iter().chain(counts).collect()
    };
    let mut caption =
        "Instances by each program's answer, or by the worst of its repeats.".to_owned();
    if has_bare {
        caption += " Some right answers are a length alone: no path was replayed for those.";
    }
    if has_unconfirmed {
        caption += " Some right answers are unconfirmed: nothing else shows their optimum.";
    }
    Table {
        name: "marks".to_owned(),
        title: "Marks".to_owned(),
        caption,
        columns,
        blocks: vec![sheets.iter().map(row).collect()],
        ..Table::default()
    }
}
