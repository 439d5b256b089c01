//! Sorts runs into cells by their columns of `tidy.csv`, in time linear in the runs.

use std::collections::HashMap;

use npuz_record::Status;

use super::Scope;
use super::key::{Key, Run, is_same_value};
use super::request::Request;
use crate::label::Label;
use crate::study::{ShownSolver, Statistic, Study};
use crate::tidy::{Field, InstanceField, Schema, SolverField};

/// More cells than this make no table and no figure that can be read.
const MOST_CELLS: usize = 20_000;

/// Keys are named by their places in [`Pivot::keys`].
pub(super) struct Pivot<'a> {
    pub study: &'a Study<'a>,
    schema: &'a Schema<'a>,
    request: &'a Request<'a>,
    runs: Vec<Run<'a>>,
    pub keys: Vec<Key<'a>>,
}

/// The runs that agree in every key, which are all of one solver.
pub(super) struct Cell<'a> {
    /// Its level of each key.
    levels: Vec<u32>,
    pub solver: &'a ShownSolver<'a>,
    pub given: Vec<usize>,
}

impl Cell<'_> {
    /// Its levels of some keys. Such lists sort in the order in which they are shown.
    pub fn at(&self, keys: &[usize]) -> Vec<u32> {
        keys.iter().map(|&key| self.levels[key]).collect()
    }
}

impl<'a> Pivot<'a> {
    /// The runs of `scope` that the request's `where` lets through and that are `wanted`.
    pub fn new(
        scope: &Scope<'a>,
        schema: &'a Schema<'a>,
        request: &'a Request<'a>,
        wanted: impl Fn(Run) -> bool,
    ) -> Result<Self, String> {
        request.check_counters(scope.study)?;
        let counts_all = |it: &Statistic| {
            matches!(it, Statistic::Instances | Statistic::Ended(Status::Unsupported))
        };
        let keeps_untried = request.values.iter().any(counts_all);
        let passes = |&run: &Run<'a>| {
            let has = |&(field, values): &(Field, &[String])| {
                let text = run.text(scope.study, field);
                values.iter().any(|value| is_same_value(field, &text, value))
            };
            (keeps_untried || run.attempt.is_tried())
                && wanted(run)
                && request.filter.iter().all(has)
        };
        let runs = scope.solvers.iter().flat_map(|&solver| {
            scope.instances.iter().filter_map(move |&instance| {
                Some(Run { solver, instance, attempt: solver.attempt(instance)? })
            })
        });
        let runs: Vec<Run> = runs.filter(passes).collect();
        if runs.is_empty() {
            return Err("there is no run for it".to_owned());
        }
        Ok(Self { study: scope.study, schema, request, runs, keys: Vec::new() })
    }

    pub fn add(&mut self, fields: &[Field<'a>]) -> Vec<usize> {
        let first = self.keys.len();
        let keys: Vec<Key> = fields.iter().map(|&field| self.key(field)).collect();
        self.keys.extend(keys);
        (first..self.keys.len()).collect()
    }

    fn key(&self, field: Field<'a>) -> Key<'a> {
        let order =
            self.request.filter.iter().find(|(own, _)| *own == field).map_or(&[][..], |it| it.1);
        Key::new(self.study, field, self.schema.name(field), &self.runs, order)
    }

    /// Adds the domain and the shape, where a cell or a comparison would otherwise mix them.
    pub fn keep_spaces_apart(&mut self) -> Vec<usize> {
        let mut fields = vec![Field::Instance(InstanceField::Domain)];
        fields.extend(
            (!self.request.exhibit.pool_shapes).then_some(Field::Instance(InstanceField::Shape)),
        );
        let tells =
            |key: &Key| matches!(key.field, Field::Instance(it) if it != InstanceField::Distance);
        self.separate(fields, self.those(tells))
    }

    /// Adds whatever tells apart the solvers that agree in all keys but the `ignored`.
    pub fn keep_solvers_apart(&mut self, ignored: &[usize]) -> Vec<usize> {
        use SolverField::*;
        let parts = self
            .schema
            .fields()
            .filter(|it| matches!(it, Field::Solver(Algorithm | Heuristic | Option(_))));
        let is_new = |field: &Field| self.keys.iter().all(|key| key.field != *field);
        let within = (0..self.keys.len()).filter(|key| !ignored.contains(key)).collect();
        let mut added = self.separate(parts.filter(is_new).collect(), within);
        // Two specs may differ in nothing but the order of their options.
        added.extend(self.separate(vec![Field::Solver(Spec)], (0..self.keys.len()).collect()));
        added
    }

    /// Adds each of `fields` that divides some runs which agree in the keys `within`, and in those
    /// added before it.
    fn separate(&mut self, fields: Vec<Field<'a>>, within: Vec<usize>) -> Vec<usize> {
        let (mut classes, mut added) = (self.classes(&within), Vec::new());
        for field in fields {
            let key = self.key(field);
            let finer = refined(&classes.0, &key);
            if finer.1 > classes.1 {
                added.push(self.keys.len());
                self.keys.push(key);
                classes = finer;
            }
        }
        added
    }

    /// A number for each run, the same for those that agree in `keys`, and how many there are.
    fn classes(&self, keys: &[usize]) -> (Vec<u32>, usize) {
        keys.iter().fold((vec![0; self.runs.len()], 1), |(classes, _), &key| {
            refined(&classes, &self.keys[key])
        })
    }

    /// The keys that are `wanted`.
    pub fn those(&self, wanted: impl Fn(&Key) -> bool) -> Vec<usize> {
        (0..self.keys.len()).filter(|&key| wanted(&self.keys[key])).collect()
    }

    pub fn cells(&self) -> Result<Vec<Cell<'a>>, String> {
        let (classes, count) = self.classes(&self.those(|_| true));
        if count > MOST_CELLS {
            return Err(format!("it has {count} cells, and the limit is {MOST_CELLS}"));
        }
        let mut cells: Vec<Cell> = Vec::new();
        for (place, (run, class)) in self.runs.iter().zip(classes).enumerate() {
            if class as usize == cells.len() {
                let levels = self.keys.iter().map(|key| key.of_runs[place]).collect();
                cells.push(Cell { levels, solver: run.solver, given: Vec::new() });
            }
            cells[class as usize].given.push(run.instance);
        }
        Ok(cells)
    }

    /// The values that `keys` have at `levels`, each with its name where it needs one.
    pub fn label(&self, keys: &[usize], levels: &[u32]) -> Label {
        Label::joined(
            keys.iter()
                .zip(levels)
                .map(|(&key, &level)| self.keys[key].full_label(self.study, level)),
        )
    }

    /// Those values as `tidy.csv` has them.
    pub fn texts(&self, keys: &[usize], levels: &[u32]) -> Vec<&str> {
        keys.iter().zip(levels).map(|(&key, &level)| self.keys[key].level(level)).collect()
    }
}

/// Classes are numbered in the order of their first runs.
fn refined(classes: &[u32], key: &Key) -> (Vec<u32>, usize) {
    let mut numbers = HashMap::new();
    let number = |pair: (&u32, &u32)| {
        let next = numbers.len() as u32;
        *numbers.entry((*pair.0, *pair.1)).or_insert(next)
    };
    (classes.iter().zip(&key.of_runs).map(number).collect(), numbers.len())
}

/// Each different one of the `cells`' levels of `keys`, in order.
pub(super) fn combinations(cells: &[Cell], keys: &[usize]) -> Vec<Vec<u32>> {
    let mut all: Vec<_> = cells.iter().map(|cell| cell.at(keys)).collect();
    all.sort_unstable();
    all.dedup();
    all
}
