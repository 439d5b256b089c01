//! The marks of outside programs: how their answers were judged, and what to hand back to each author.

mod file_name;

use std::collections::{BTreeMap, HashMap};

use npuz_agreement::{Judgement, Verdict, solve_line};
use npuz_record::{Results, Row, SolverRecord, Status};

use crate::table::{Column, Table, Value};
use crate::text::{html, markdown, printable};
use crate::unit::{Unit, counted};

/// The most failures of one program that the page shows. Its own file has them all.
const MOST_ON_PAGE: usize = 10;

const UNCONFIRMED: &str =
    "An unconfirmed answer is not refuted, but no known distance or optimal solver shows it right.";

/// What a program made of an instance, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Right,
    Unconfirmed,
    Unsupported,
    OtherLimit,
    TimedOut,
    Unreadable,
    Crashed,
    TooLong,
    Invalid,
}

/// Each mark with its headings in CSV and for people, and whether they see it when nobody got it.
const COLUMNS: [(Mark, &str, &str, bool); 9] = [
    (Mark::Right, "right", "Right", true),
    (Mark::TooLong, "too_long", "Too long", true),
    (Mark::Invalid, "invalid", "Invalid", true),
    (Mark::Crashed, "crashed", "Crashed", true),
    (Mark::TimedOut, "timed_out", "Timed out", true),
    (Mark::OtherLimit, "other_limit", "Other limit", false),
    (Mark::Unsupported, "unsupported", "Unsupported", false),
    (Mark::Unconfirmed, "unconfirmed", "Unconfirmed", false),
    (Mark::Unreadable, "unreadable", "Unreadable", false),
];

impl Mark {
    fn of(row: &Row, judgement: Judgement, is_confirmed: bool) -> Self {
        match (judgement, row.status) {
            (Judgement::Ok, _) if is_confirmed => Self::Right,
            (Judgement::Ok, _) => Self::Unconfirmed,
            (Judgement::Unreadable, _) => Self::Unreadable,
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
}

impl<'a> Marks<'a> {
    /// The marks, if any outside program has a run.
    pub fn new(run: &'a Results, verdict: &Verdict) -> Option<Self> {
        let is_outside = |solver: &&SolverRecord| solver.command.is_some();
        let programs: Vec<&SolverRecord> = run.manifest.solvers.iter().filter(is_outside).collect();
        let names: Vec<&str> = programs.iter().map(|program| &*program.name).collect();
        names.first()?;
        let places: HashMap<&str, usize> =
            run.instances.iter().map(|it| &*it.id).zip(0..).collect();
        let sheet = |&program: &&'a SolverRecord| {
            let file = format!("marks/{}.md", file_name::stem(&program.name, &names));
            Sheet::new(program, file, &places, run, verdict)
        };
        let mut sheets: Vec<_> = programs.iter().map(sheet).collect();
        sheets.retain(|sheet| !sheet.worst.is_empty());
        (!sheets.is_empty()).then(|| Self { table: table(&sheets), sheets })
    }

    /// The name and the text of each program's file.
    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        self.sheets.iter().map(|sheet| (&*sheet.file, sheet.markdown()))
    }

    /// Whether `solver` is one of the programs.
    pub fn has(&self, solver: &str) -> bool {
        self.sheets.iter().any(|sheet| sheet.name == solver)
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
                html(&sheet.file)
            )
        };
        self.failing().map(folded).collect()
    }

    /// A link to the failures of each program that has any.
    pub fn failures_markdown(&self) -> Option<String> {
        let link = |Sheet { name, file, failures, .. }: &Sheet| {
            let file = file_name::link(file);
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
        program: &'a SolverRecord,
        file: String,
        places: &HashMap<&str, usize>,
        run: &'a Results,
        verdict: &Verdict,
    ) -> Self {
        let (name, mut worst) = (&*program.name, BTreeMap::new());
        for (at, row) in run.rows.iter().enumerate() {
            // Only an old folder can hold rows of an earlier version, and they earn no mark.
            let is_own = row.solver == name && !program.has_outgrown(row);
            if let Some(&place) = places.get(&*row.instance).filter(|_| is_own) {
                let mark = Mark::of(row, verdict.judgements[at], verdict.confirmed[at]);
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
        Self { name, file, worst, failures }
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
        if self.count(Mark::Unconfirmed) > 0 {
            text += &format!("\n{UNCONFIRMED}\n");
        }
        for (words, command) in &self.failures {
            text += &format!("\n{}\n\n    {}\n", markdown(words), printable(command));
        }
        text
    }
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
    let row = |sheet: &Sheet| {
        let counts = [sheet.worst.len()].into_iter().chain(COLUMNS.map(|it| sheet.count(it.0)));
        let counts = counts.chain([sheet.not_replayed()]).map(Value::from);
        [Value::from(sheet.name)].into_iter().chain(counts).collect()
    };
    let mut caption =
        "Instances by each program's answer, or by the worst of its repeats.".to_owned();
    if has_bare {
        caption += " Some right answers are a length alone: no path was replayed for those.";
    }
    if sheets.iter().any(|sheet| sheet.count(Mark::Unconfirmed) > 0) {
        caption += &format!(" {UNCONFIRMED}");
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
