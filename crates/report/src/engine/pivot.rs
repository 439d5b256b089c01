//! Sorts runs into cells by their columns of `tidy.csv`, in time linear in the runs.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::{Request, Scope};
use crate::label::Label;
use crate::study::{Attempt, Judged, ShownSolver, Study};
use crate::text::{capitalised, number};
use crate::tidy::{Field, InstanceField, SolverField};
use crate::unit::bare;

/// More cells than this make no table and no figure that can be read.
const MOST_CELLS: usize = 20_000;

/// Keys are named by their places in [`Pivot::keys`].
pub(super) struct Pivot<'a> {
    pub scope: &'a Scope<'a>,
    pub request: &'a Request<'a>,
    pub keys: Vec<Key<'a>>,
    /// In the order of the solvers.
    pub cells: Vec<Cell<'a>>,
}

/// A column of `tidy.csv` that divides the runs.
pub(super) struct Key<'a> {
    pub field: Field<'a>,
    pub name: &'a str,
    pub heading: Label,
    /// Its different values, in the order to show them.
    pub levels: Vec<Level>,
    /// Whether all of those are numbers, but perhaps for an empty one.
    pub is_numeric: bool,
}

pub(super) struct Level {
    /// As `tidy.csv` has it.
    pub text: String,
    /// As it is printed under the key's heading, and where there is none: `2` and `weight = 2`.
    pub label: Label,
    pub full_label: Label,
}

/// The runs that agree in every key, which are all of one solver.
#[derive(Clone)]
pub(super) struct Cell<'a> {
    /// Its level of each key.
    pub levels: Vec<usize>,
    pub solver: &'a ShownSolver<'a>,
    pub given: Rc<[usize]>,
    /// The instances that it is compared on, and the number of that comparison. A contest sets both.
    pub common: Rc<[usize]>,
    pub comparison: usize,
}

impl Cell<'_> {
    /// Its levels of some keys. Such lists sort in the order in which they are shown.
    pub fn at(&self, keys: &[usize]) -> Vec<usize> {
        keys.iter().map(|&key| self.levels[key]).collect()
    }
}

impl Key<'_> {
    pub fn is_of_solver(&self) -> bool {
        matches!(self.field, Field::Solver(_))
    }

    /// Whether its values are whole solvers.
    pub fn names_solvers(&self) -> bool {
        matches!(self.field, Field::Solver(SolverField::Spec | SolverField::Name))
    }
}

impl<'a> Pivot<'a> {
    /// A cell for each solver, with its runs that the request's `where` lets through and are `wanted`.
    pub fn new(
        scope: &'a Scope<'a>,
        request: &'a Request<'a>,
        wanted: impl Fn(&Attempt, usize) -> bool,
    ) -> Result<Self, String> {
        let cell = |&solver: &&'a ShownSolver<'a>| {
            let passes = |&instance: &usize| {
                let has = |&(field, values): &(Field, &[String])| {
                    let text = text_of(scope.study, field, solver, instance);
                    values.iter().any(|value| is_same_value(field, &text, value))
                };
                solver.attempt(instance).is_some_and(|attempt| wanted(attempt, instance))
                    && request.filter.iter().all(has)
            };
            let given = scope.instances.iter().copied().filter(passes).collect();
            Cell { levels: Vec::new(), solver, given, common: Rc::default(), comparison: 0 }
        };
        let cells: Vec<Cell> =
            scope.solvers.iter().map(cell).filter(|it| !it.given.is_empty()).collect();
        cells.first().ok_or("there is no run for it")?;
        Ok(Self { scope, request, keys: Vec::new(), cells })
    }

    /// Divides the cells by `fields`, and gives their keys.
    pub fn add(&mut self, fields: &[Field<'a>]) -> Result<Vec<usize>, String> {
        let first = self.keys.len();
        fields.iter().try_for_each(|&field| self.divide(field))?;
        Ok((first..self.keys.len()).collect())
    }

    fn divide(&mut self, field: Field<'a>) -> Result<(), String> {
        let Self { scope: Scope { study, schema, .. }, request, .. } = *self;
        let bins =
            if field == Field::Instance(InstanceField::Distance) { request.bins } else { &[] };
        // Each value in the order of its discovery, with a solver and the first instance that have it.
        let mut found: Vec<(String, &ShownSolver, usize)> =
            bins.iter().map(|bin| (bare(bin.median), self.cells[0].solver, 0)).collect();
        let mut places: HashMap<Cow<str>, usize> = HashMap::new();
        for cell in std::mem::take(&mut self.cells) {
            let mut place_of = |instance: usize| {
                if !bins.is_empty() {
                    return bins.partition_point(|bin| Some(bin.most) < study.distance(instance));
                }
                let text = text_of(study, field, cell.solver, instance);
                let place = *places.entry(text).or_insert_with_key(|text| {
                    found.push((text.to_string(), cell.solver, instance));
                    found.len() - 1
                });
                found[place].2 = found[place].2.min(instance);
                place
            };
            let parts: Vec<(usize, Rc<[usize]>)> = if let Field::Solver(_) = field {
                vec![(place_of(cell.given[0]), cell.given.clone())]
            } else {
                let mut parts = BTreeMap::<usize, Vec<usize>>::new();
                cell.given.iter().for_each(|&it| parts.entry(place_of(it)).or_default().push(it));
                parts.into_iter().map(|(place, given)| (place, given.into())).collect()
            };
            for (place, given) in parts {
                self.cells.push(Cell {
                    levels: [&cell.levels[..], &[place]].concat(),
                    given,
                    ..cell.clone()
                });
            }
            if request.is_chosen && self.cells.len() > MOST_CELLS {
                return Err(format!("it has more cells than the limit of {MOST_CELLS}"));
            }
        }

        // Values come in the order that the user wrote, or else by size if they are numbers, or else
        // as the solvers and the instances do.
        let mut texts = found.iter().map(|it| &it.0).filter(|text| !text.is_empty()).peekable();
        let is_numeric = texts.peek().is_some() && texts.all(|text| number(text).is_some());
        let mut order: Vec<usize> = (0..found.len()).collect();
        if let Field::Instance(_) = field {
            order.sort_by_key(|&it| found[it].2);
        }
        let size = |it: &usize| number(&found[*it].0).filter(|_| is_numeric).unwrap_or(f64::MIN);
        order.sort_by(|a, b| size(a).total_cmp(&size(b)));
        let written = request.filter.iter().find(|it| it.0 == field).map_or(&[][..], |it| it.1);
        order.sort_by_key(|&it| {
            written.iter().position(|word| is_same_value(field, &found[it].0, word))
        });
        let mut levels = vec![0; order.len()];
        order.iter().enumerate().for_each(|(level, &place)| levels[place] = level);
        self.cells
            .iter_mut()
            .filter_map(|cell| cell.levels.last_mut())
            .for_each(|it| *it = levels[*it]);

        let (words, name) = (study.words, schema.name(field));
        let level = |place: usize| {
            let (text, solver, _) = &found[place];
            let label = match field {
                Field::Solver(SolverField::Spec | SolverField::Name) => solver.name.clone(),
                _ if !bins.is_empty() => bins[place].label().into(),
                _ => words.value(name, text),
            };
            let needs_name = match field {
                Field::Solver(field) => matches!(field, SolverField::Option(_)),
                _ => is_numeric && field != Field::Instance(InstanceField::Shape),
            };
            let is_setting = needs_name && !text.is_empty();
            let full_label = if is_setting { words.setting(name, text) } else { label.clone() };
            Level { text: text.clone(), label, full_label }
        };
        let heading = match name {
            "name" => "Solver".to_owned(),
            _ => capitalised(name),
        };
        let heading = words.own(name).unwrap_or(heading.into());
        self.keys.push(Key {
            field,
            name,
            heading,
            is_numeric,
            levels: order.into_iter().map(level).collect(),
        });
        Ok(())
    }

    /// Adds the domain and the shape, where a cell or a comparison would otherwise mix them.
    pub fn keep_spaces_apart(&mut self) -> Result<Vec<usize>, String> {
        let fields = [InstanceField::Domain, InstanceField::Shape].map(Field::Instance);
        let count = if self.scope.cohort.is_some() {
            0
        } else {
            2 - usize::from(self.request.pools_shapes)
        };
        let tells =
            |key: &Key| matches!(key.field, Field::Instance(it) if it != InstanceField::Distance);
        self.separate(&fields[..count], self.those(tells))
    }

    /// Adds whatever tells apart the solvers that agree in all keys but the `ignored`.
    pub fn keep_solvers_apart(&mut self, ignored: &[usize]) -> Result<Vec<usize>, String> {
        use SolverField::*;
        let is_part = |it: &Field| matches!(it, Field::Solver(Algorithm | Heuristic | Option(_)));
        let is_new = |field: &Field| self.keys.iter().all(|key| key.field != *field);
        let parts: Vec<Field> = self.scope.schema.fields().filter(is_part).filter(is_new).collect();
        let within = (0..self.keys.len()).filter(|key| !ignored.contains(key)).collect();
        let added = self.separate(&parts, within)?;
        // Two specs may differ in nothing but the order of their options.
        Ok([added, self.separate(&[Field::Solver(Spec)], self.those(|_| true))?].concat())
    }

    /// Adds each of `fields` that divides some runs which agree in the keys `within`, and in those
    /// added before it.
    fn separate(
        &mut self,
        fields: &[Field<'a>],
        mut within: Vec<usize>,
    ) -> Result<Vec<usize>, String> {
        let first = self.keys.len();
        for &field in fields {
            let before = combinations(&self.cells, &within).len();
            within.extend(self.add(&[field])?);
            if combinations(&self.cells, &within).len() == before {
                within.pop();
                self.keys.pop();
                self.cells.iter_mut().for_each(|cell| cell.levels.truncate(self.keys.len()));
            }
        }
        Ok((first..self.keys.len()).collect())
    }

    /// The keys that are `wanted`.
    pub fn those(&self, wanted: impl Fn(&Key) -> bool) -> Vec<usize> {
        (0..self.keys.len()).filter(|&key| wanted(&self.keys[key])).collect()
    }

    /// The values that `cell` has of some keys.
    pub fn values<'s>(
        &'s self,
        keys: &'s [usize],
        cell: &'s Cell,
    ) -> impl Iterator<Item = &'s Level> {
        keys.iter().map(|&key| &self.keys[key].levels[cell.levels[key]])
    }

    /// Those values in one label, each with its name where it needs one.
    pub fn label(&self, keys: &[usize], cell: &Cell) -> Label {
        Label::joined(self.values(keys, cell).map(|level| level.full_label.clone()))
    }

    /// The same for a tick or the heading of a column, which is never empty.
    pub fn heading(&self, keys: &[usize], cell: &Cell) -> Label {
        let labels = self.values(keys, cell).map(|level| level.label.clone());
        let texts = self.values(keys, cell).map(|level| Label::from(&level.text));
        let mut choices = [Label::joined(labels), Label::joined(texts)].into_iter();
        choices.find(|label| !label.trim().is_empty()).unwrap_or("none".into())
    }
}

fn text_of<'a>(
    study: &Study<'a>,
    field: Field,
    solver: &'a ShownSolver<'a>,
    instance: usize,
) -> Cow<'a, str> {
    match (field, solver.attempt(instance)) {
        (Field::Solver(field), _) => field.text(solver).into(),
        (Field::Instance(field), _) => field.text(study, instance),
        (Field::Run(field), Some(&Attempt { row, judgement, .. })) => {
            field.text(Judged { row, judgement, instance })
        }
        (Field::Run(_), None) => "".into(),
    }
}

/// Whether `text` is the value that a user wrote as `wanted`. Ids such as 7 and 007 differ.
pub(super) fn is_same_value(field: Field, text: &str, wanted: &str) -> bool {
    text == wanted
        || field != Field::Instance(InstanceField::Id)
            && number(text).is_some_and(|it| Some(it) == number(wanted))
}

/// The places of the `cells` that have each different combination of levels of `keys`, in order.
pub(super) fn combinations(cells: &[Cell], keys: &[usize]) -> Vec<Vec<usize>> {
    grouped_by(cells.iter().map(|cell| cell.at(keys)))
}

/// The places of the items that are equal to each other, in the order of the items' values.
pub(super) fn grouped_by<T: Ord>(items: impl Iterator<Item = T>) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<T, Vec<usize>>::new();
    items.enumerate().for_each(|(place, item)| groups.entry(item).or_default().push(place));
    groups.into_values().collect()
}
