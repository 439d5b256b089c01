//! The one way from rows to a table or a figure, whether the user asks for it or every report has it.
//!
//! ```text
//! runs ─ Request ─ pivot ─→ cells ─ contest ─→ numbers ─→ a table, or marks for `draw`
//! ```
//!
//! A [`Request`] says what to show. The pivot sorts the runs into cells by their columns of
//! `tidy.csv`. Cells that are rivals form a contest, and [`rivals`] has the one rule for which
//! instances they are compared on. The rest lays the cells out.

mod contest;
mod curves;
mod exhibit;
mod figure;
mod instances;
mod pivot;
mod rivals;
mod table;

pub(crate) use exhibit::{Chosen, check};
pub(crate) use figure::{Chart, figure};
pub(crate) use instances::MOST_POINTS;
pub(crate) use table::{Source, table};

use npuz_record::{AxisScale, FigureSize, Spread};

use crate::study::{Bin, Cohort, Entry, Measure, ShownSolver, Statistic, Study};
use crate::table::{Column, Estimate};
use crate::tidy::{Field, Schema};
use crate::unit::Unit;

/// The runs that a table or figure may draw on.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub study: &'a Study<'a>,
    pub schema: &'a Schema<'a>,
    pub solvers: Vec<&'a ShownSolver<'a>>,
    pub instances: &'a [usize],
    /// The cohort that has all those instances, if one does.
    pub cohort: Option<&'a Cohort<'a>>,
}

impl<'a> Scope<'a> {
    pub fn whole(study: &'a Study<'a>, schema: &'a Schema<'a>) -> Self {
        let solvers = study.solvers.iter().collect();
        Self { study, schema, solvers, instances: &study.instances, cohort: None }
    }

    pub fn of(cohort: &'a Cohort<'a>, schema: &'a Schema<'a>) -> Self {
        let (solvers, instances) = (cohort.solvers.clone(), &cohort.instances);
        Self { study: cohort.study, schema, solvers, instances, cohort: Some(cohort) }
    }
}

/// What a table or figure is to show. The user's keys are those of [`npuz_record::Exhibit`].
#[derive(Clone, Default)]
pub(crate) struct Request<'a> {
    pub name: String,
    pub title: String,
    /// Without one, the caption says how the numbers were found.
    pub caption: Option<String>,
    /// A table's rows, or a figure's series.
    pub down: Vec<Field<'a>>,
    /// A table's columns, or a figure's x.
    pub across: Vec<Field<'a>>,
    pub panels: Vec<Field<'a>>,
    pub values: Vec<Statistic<'a>>,
    pub form: Form<'a>,
    pub filter: Vec<(Field<'a>, &'a [String])>,
    pub compare: Vec<Field<'a>>,
    pub baseline: Vec<&'a str>,
    pub penalty: Option<f64>,
    pub pools_shapes: bool,
    pub size: Option<FigureSize>,
    pub spread: Option<Spread>,
    /// For x and for y.
    pub scales: [Option<AxisScale>; 2],
    pub ranges: [Option<[f64; 2]>; 2],

    /// Whether it is the user's, and so is held to the limits on size.
    pub is_chosen: bool,
    pub comparisons: Comparisons,
    /// Solvers that are rivals like the others, but are not shown.
    pub hidden: Vec<&'a str>,
    /// If there are any, they stand for the values of `distance`.
    pub bins: &'a [Bin],
    /// In place of `values`: the columns of a table, each with its own heading.
    pub items: Vec<(Column, Source<'a>)>,
    /// The name in CSV of a figure's y, if it is not that of the statistic.
    pub y_key: Option<String>,
}

impl Request<'_> {
    /// Whether `statistic` is shown as a multiple of the baseline's.
    fn is_relative(&self, statistic: Statistic) -> bool {
        statistic.is_over_finished()
            && !self.baseline.is_empty()
            && !matches!(self.form, Form::Budget(_))
    }

    fn unit(&self, statistic: Statistic) -> Unit {
        if self.is_relative(statistic) { Unit::Factor } else { statistic.unit() }
    }

    /// The name in CSV of what is shown of `statistic`.
    fn key(&self, statistic: Statistic) -> String {
        statistic.key() + if self.is_relative(statistic) { "_ratio" } else { "" }
    }
}

/// What kind of figure it is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Form<'a> {
    /// Curves against the values of the [`Request::across`] fields.
    #[default]
    Values,
    /// Curves against another number of each cell, as in quality against effort.
    Statistic(Statistic<'a>),
    /// Stairs against so much time, or so many expansions, for each run.
    Budget(Measure),
    /// A box for each solver.
    Boxes(Measure),
    /// A mark for each instance: one solver against the baseline.
    Scatter(Measure),
}

/// Which of the comparisons of [`rivals`] are shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Comparisons {
    /// The first, which has the strongest rival.
    #[default]
    First,
    /// All of them, each as a block of a table or a panel of a figure.
    Every,
    /// For each rival, that of it and the baseline alone.
    Pairs,
}

/// Hands `visit` the entry of each cell that `request` has, with the number of its comparison.
pub(crate) fn each_entry<'a>(
    scope: &'a Scope<'a>,
    request: &'a Request<'a>,
    mut visit: impl FnMut(Entry, Option<usize>, &dyn Fn(Statistic) -> Option<Estimate>),
) {
    let Ok(mut pivot) = pivot::Pivot::new(scope, request, |_, _| true) else { return };
    let Ok(keys) = pivot.add(&request.down) else { return };
    let Ok(contests) = contest::Contests::new(&pivot, [&keys, &keys], contest::FINISHED) else {
        return;
    };
    for (place, cell) in contests.cells.iter().enumerate() {
        let number = (!cell.common.is_empty()).then_some(cell.comparison);
        visit(contests.entry(place), number, &|statistic| contests.estimate(place, statistic));
    }
}
