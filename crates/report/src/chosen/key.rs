//! One column of `tidy.csv`, as it divides some runs.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::label::Label;
use crate::study::{Attempt, Judged, ShownSolver, Study, number};
use crate::tidy::{Field, InstanceField, SolverField};

/// One solver on one instance.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub solver: &'a ShownSolver<'a>,
    pub instance: usize,
    pub attempt: &'a Attempt<'a>,
}

impl<'a> Run<'a> {
    pub fn text(self, study: &Study<'a>, field: Field) -> Cow<'a, str> {
        let Self { solver, instance, attempt } = self;
        match field {
            Field::Solver(field) => field.text(solver).into(),
            Field::Instance(field) => field.text(study, instance),
            Field::Run(field) => {
                field.text(Judged { row: attempt.row, judgement: attempt.judgement, instance })
            }
        }
    }
}

/// Whether `text` is the value that a user wrote as `wanted`. Ids such as 7 and 007 differ.
pub(super) fn is_same_value(field: Field, text: &str, wanted: &str) -> bool {
    text == wanted
        || field != Field::Instance(InstanceField::Id)
            && number(text).is_some_and(|it| Some(it) == number(wanted))
}

pub(super) struct Key<'a> {
    pub field: Field<'a>,
    pub name: String,
    /// Its different values, in the order to show them.
    pub levels: Vec<String>,
    /// Whether all of those are numbers, but perhaps for an empty one.
    pub is_numeric: bool,
    /// Each run's place among them.
    pub of_runs: Vec<u32>,
    labels: Vec<Option<Label>>,
    heading: Label,
}

impl<'a> Key<'a> {
    /// Values come in the `order` that the user wrote, or else by size if they are numbers, or else
    /// as the solvers and the instances do.
    pub fn new(
        study: &Study<'a>,
        field: Field<'a>,
        name: &str,
        runs: &[Run<'a>],
        order: &[String],
    ) -> Self {
        let mut found: HashMap<Cow<str>, u32> = HashMap::new();
        let mut firsts: Vec<(u32, String, Run)> = Vec::new();
        let mut level = |&run: &Run<'a>| {
            let level = *found.entry(run.text(study, field)).or_insert_with_key(|text| {
                firsts.push((firsts.len() as u32, text.to_string(), run));
                firsts.len() as u32 - 1
            });
            let first = &mut firsts[level as usize].2;
            if matches!(field, Field::Instance(_)) && run.instance < first.instance {
                *first = run;
            }
            level
        };
        let unsorted: Vec<u32> = runs.iter().map(&mut level).collect();
        let mut texts =
            firsts.iter().map(|(_, text, _)| text).filter(|text| !text.is_empty()).peekable();
        let is_numeric = texts.peek().is_some() && texts.all(|text| number(text).is_some());
        if is_numeric {
            let size = |text: &str| number(text).unwrap_or(f64::NEG_INFINITY);
            firsts.sort_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        } else if let Field::Instance(_) = field {
            firsts.sort_by_key(|(.., run)| run.instance);
        }
        firsts
            .sort_by_key(|(_, text, _)| order.iter().position(|it| is_same_value(field, text, it)));
        let mut places = vec![0; firsts.len()];
        firsts.iter().zip(0..).for_each(|(&(level, ..), place)| places[level as usize] = place);
        let label = |(_, text, run): &(u32, String, Run)| match field {
            Field::Solver(SolverField::Spec | SolverField::Name) => {
                study.own_label(text).or(Some(run.solver.own_name.clone()))
            }
            _ => study.own_label(&format!("{name}={text}")).or_else(|| study.own_label(text)),
        };
        let capitalised: String =
            name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
        Self {
            field,
            name: name.to_owned(),
            is_numeric,
            of_runs: unsorted.into_iter().map(|level| places[level as usize]).collect(),
            labels: firsts.iter().map(label).collect(),
            levels: firsts.into_iter().map(|(_, text, _)| text).collect(),
            heading: study.own_label(name).unwrap_or(capitalised.into()),
        }
    }

    pub fn is_of_solver(&self) -> bool {
        matches!(self.field, Field::Solver(_))
    }

    pub fn level(&self, place: u32) -> &str {
        &self.levels[place as usize]
    }

    pub fn heading(&self) -> Label {
        self.heading.clone()
    }

    /// A value where a heading says what it is a value of.
    pub fn label(&self, place: u32) -> Label {
        self.labels[place as usize].clone().unwrap_or_else(|| self.level(place).into())
    }

    /// A value where nothing else does: `weight = 2`, but `astar`.
    pub fn full_label(&self, study: &Study, place: u32) -> Label {
        let is_plain =
            !self.is_numeric && !matches!(self.field, Field::Solver(SolverField::Option(_)));
        let is_shape = self.field == Field::Instance(InstanceField::Shape);
        match self.level(place) {
            text if is_plain
                || is_shape
                || text.is_empty()
                || self.labels[place as usize].is_some() =>
            {
                self.label(place)
            }
            text => study.label(&self.name).then(" = ").then(text),
        }
    }
}
