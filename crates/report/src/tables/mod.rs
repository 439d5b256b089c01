//! The tables of a report.

mod by_distance;
mod by_instance;
mod by_solver;
mod coverage;
mod macros;
mod ratios;
mod summary;

pub(crate) use by_instance::by_instance;
pub(crate) use by_solver::means;
pub(crate) use coverage::coverage;
pub(crate) use macros::macros;
pub(crate) use summary::summary_csv;

use crate::stats::Sample;
use crate::study::{Cohort, Measure, ShownSolver};
use crate::table::{Best, Column, Table, Value, row};
use crate::unit::Unit;

/// The tables that say something about `cohort`, apart from the one by instance.
pub(crate) fn aggregates(cohort: &Cohort) -> Vec<Table> {
    if cohort.comparisons.is_empty() {
        return Vec::new();
    }
    let mut tables = vec![means(cohort)];
    tables.extend(cohort.has_suboptimal().then(|| by_solver::quality(cohort)));
    tables.extend([ratios::ratios(cohort), by_solver::nodes(cohort), by_solver::time(cohort)]);
    tables.extend(by_distance::tables(cohort));
    tables.retain(|table| table.rows().next().is_some());
    tables
}

/// An empty table about `cohort`.
fn table(cohort: &Cohort, name: &str, title: &str, caption: &str) -> Table {
    Table {
        name: format!("{name}-{}", cohort.slug()),
        title: format!("{title}, {}", cohort.label()),
        caption: caption.to_owned(),
        ..Table::default()
    }
}

/// Programs get a solver's spec as well as its name.
fn solver_columns() -> Vec<Column> {
    vec![Column::text("solver", ""), Column::text("name", "Solver").stub()]
}

fn solver_cells(solver: &ShownSolver) -> Vec<Value> {
    row![solver.spec(), solver.name]
}

/// One column for each solver, under a heading for `measure`.
fn column_per_solver(cohort: &Cohort, measure: Measure, key: &str, unit: Unit) -> Vec<Column> {
    let column = |solver: &&ShownSolver| {
        let key = format!("{key}:{}", solver.spec());
        Column::number(&key, solver.name, unit).under(measure.title()).best(Best::Least)
    };
    cohort.solvers.iter().map(column).collect()
}

#[derive(Clone, Copy)]
enum Average {
    Mean,
    Geometric,
    Median,
}

impl Average {
    const ALL: [Self; 3] = [Self::Mean, Self::Geometric, Self::Median];

    fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Geometric => "geomean",
            Self::Median => "median",
        }
    }

    /// The name in CSV of this average of `measure`.
    fn key(self, measure: Measure) -> String {
        format!("{}_{}", measure.key(), self.name())
    }

    /// How this average of `measure` is printed.
    fn unit(self, measure: Measure) -> Unit {
        match (self, measure.unit()) {
            (Self::Mean | Self::Geometric, Unit::Count) => Unit::Average,
            (_, unit) => unit,
        }
    }

    fn of(self, sample: &Sample, measure: Measure) -> f64 {
        match self {
            Self::Mean => sample.mean(),
            Self::Geometric => sample.geometric_mean(measure.unit().least()),
            Self::Median => sample.median(),
        }
    }
}

/// A solver on the instances of a comparison, of which there may be none.
#[derive(Clone, Copy)]
struct Entry<'a> {
    solver: &'a ShownSolver<'a>,
    instances: &'a [usize],
}

impl Entry<'_> {
    fn average(self, average: Average, measure: Measure) -> Option<f64> {
        self.solver.sample(measure, self.instances).map(|sample| average.of(&sample, measure))
    }

    /// Each of [`Average::ALL`].
    fn averages(self, measure: Measure) -> [Value; 3] {
        let sample = self.solver.sample(measure, self.instances);
        Average::ALL.map(|average| sample.as_ref().map(|sample| average.of(sample, measure)).into())
    }

    /// The median spread of the instances that were repeated.
    fn spread(self) -> Option<f64> {
        let spreads = self.instances.iter().filter_map(|&i| self.solver.value(Measure::Spread, i));
        Sample::new(spreads).map(|spreads| spreads.median())
    }

    /// All nodes generated over all the time taken.
    fn rate(self) -> Option<f64> {
        let mean = |measure| self.average(Average::Mean, measure);
        Some(mean(Measure::Generated)? / mean(Measure::Time)?).filter(|rate| rate.is_finite())
    }
}

/// A block for each comparison of `cohort`.
fn compared<'a>(cohort: &'a Cohort) -> impl Iterator<Item = Vec<Entry<'a>>> {
    cohort.comparisons.iter().map(|comparison| {
        let instances = &comparison.instances;
        comparison.solvers.iter().map(|solver| Entry { solver, instances }).collect()
    })
}

/// The blocks of [`compared`], then one of the solvers that are in none of them.
fn everyone<'a>(cohort: &'a Cohort) -> impl Iterator<Item = Vec<Entry<'a>>> {
    compared(cohort)
        .chain([cohort.left_out().map(|solver| Entry { solver, instances: &[] }).collect()])
}
