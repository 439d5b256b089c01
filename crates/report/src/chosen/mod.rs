//! The tables and figures of the user's choosing: `[[report.table]]` and `[[report.figure]]`.
//!
//! Both are one thing underneath. A [`Request`] resolves the names, a [`Pivot`](pivot::Pivot) sorts
//! the runs into cells by their columns of `tidy.csv`, and `table` and `figure` lay the cells out.

mod contest;
mod figure;
mod key;
mod pivot;
mod progress;
mod request;
mod table;

pub(crate) use figure::figure;
pub(crate) use progress::thinned;
pub(crate) use table::table;

use std::collections::HashSet;

use npuz_record::{Exhibit, Words};

use crate::Error;
use crate::charts::Gallery;
use crate::study::{Cohort, ShownSolver, Study};
use crate::table::Table;
use crate::text::printable;
use crate::tidy::Schema;
use request::{Kind, Request};

/// The files in `tables/` that belong to no one shape.
const RESERVED: [&str; 4] = ["coverage", "macros", "improvements", "marks"];
const LONGEST_NAME: usize = 64;

/// The runs that a table or figure may draw on.
pub(crate) struct Scope<'a> {
    pub study: &'a Study<'a>,
    pub solvers: Vec<&'a ShownSolver<'a>>,
    pub instances: &'a [usize],
    /// What those instances are, if that needs saying.
    pub about: String,
}

impl<'a> Scope<'a> {
    pub fn of(cohort: &'a Cohort<'a>) -> Self {
        let (solvers, about) = (cohort.solvers.clone(), cohort.title());
        Self { study: cohort.study, solvers, instances: &cohort.instances, about }
    }

    fn whole(study: &'a Study<'a>) -> Self {
        let solvers = study.solvers.iter().collect();
        Self { study, solvers, instances: &study.instances, about: String::new() }
    }
}

/// What the settings ask for.
#[derive(Default)]
pub(crate) struct Chosen {
    pub tables: Vec<Table>,
    /// One for each figure.
    pub galleries: Vec<Gallery>,
    /// Why the others were not made.
    pub omissions: Vec<String>,
}

impl Chosen {
    /// What these rows cannot give is left out, since the rest of the report is still worth having.
    pub fn new<'a>(study: &'a Study<'a>, schema: &Schema<'a>) -> Self {
        let (scope, mut chosen) = (Scope::whole(study), Self::default());
        for (kind, exhibit) in exhibits(study) {
            let made = match kind {
                Kind::Table => table(&scope, schema, exhibit).map(|it| chosen.tables.push(it)),
                Kind::Figure => figure(&scope, schema, exhibit).map(|it| chosen.galleries.push(it)),
            };
            chosen.omissions.extend(
                made.err().map(|why| format!("The {kind} {} is left out: {why}.", exhibit.name)),
            );
        }
        chosen
    }
}

/// Checks all that can be known before any run is made.
pub(crate) fn check<'a>(study: &'a Study<'a>, schema: &Schema<'a>) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for (kind, exhibit @ Exhibit { name, .. }) in exhibits(study) {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let fault = if name.is_empty() {
            Some("it needs a `name`, for its files".to_owned())
        } else if !is_plain || name.len() > LONGEST_NAME {
            Some(format!(
                "a name is up to {LONGEST_NAME} letters, digits, - and _; `title` takes any text"
            ))
        } else if kind == Kind::Table && RESERVED.contains(&&*name.to_lowercase())
            || !taken.insert((kind, name.to_lowercase()))
        {
            Some(format!("another {kind} has that name; choose a new one"))
        } else {
            Request::new(study, schema, kind, exhibit).err().filter(|_| !study.settings.lenient)
        };
        if let Some(fault) = fault {
            return Err(Error::Settings(printable(&format!(
                "[[report.{kind}]] {name:.80?}: {fault}"
            ))));
        }
    }
    Ok(())
}

fn exhibits<'a>(study: &Study<'a>) -> impl Iterator<Item = (Kind, &'a Exhibit)> + use<'a> {
    let tables = study.settings.tables.iter().map(|exhibit| (Kind::Table, exhibit));
    tables.chain(study.settings.figures.iter().map(|exhibit| (Kind::Figure, exhibit)))
}

pub(crate) fn words<const N: usize>(words: [&str; N]) -> Words {
    Words(words.map(str::to_owned).into())
}
