//! The tables that every report has.

use std::collections::BTreeSet;

use npuz_core::Guarantee;
use npuz_record::Status;

use super::{SOLVER, against, all_but, by_solver, entries};
use crate::engine::{self, Request, Scope, Source};
use crate::label::Label;
use crate::study::{
    Attempt, Average, Bin, Cohort, Entry, Measure, ShownSolver, Statistic, Study, obstacles,
};
use crate::table::{Column, Table};
use crate::text::{distinct, slugs};
use crate::tidy::{Field, InstanceField, Schema, SolverField};
use crate::unit::{Unit, counted};

type Item<'a> = (Column, Source<'a>);

const COMMON: &str = "over the n instances that every solver of a block finished";
const STATES: &str = "States are the most that a search keeps at once: its open and closed lists, or \
    the path of a depth-first search.";
/// Nobody reads more instances, and `results.csv` has the rest.
const MOST_INSTANCES: usize = 1000;

/// The tables of `request` about `cohort`, under names that end in its own.
fn tables<'a>(
    cohort: &'a Cohort<'a>,
    scope: Scope<'a>,
    [name, title]: [&str; 2],
    request: Request<'a>,
) -> Vec<Table> {
    let (name, title) = (format!("{name}-{}", cohort.slug), format!("{title}, {}", cohort.title()));
    engine::table(&scope, &Request { name, title, ..request }).unwrap_or_default()
}

fn number(statistic: Statistic) -> Item {
    let column = Column::number(&statistic.key(), statistic.heading(), statistic.unit());
    (column.best(statistic.best()), Source::Number(statistic))
}

fn mean<'a>(measure: Measure) -> Item<'a> {
    number(Statistic::mean(measure))
}

fn text<'a>(key: &str, title: &str, text: fn(Entry) -> Option<String>) -> Item<'a> {
    (Column::text(key, title), Source::Text(text))
}

/// `statistic` under the names given.
fn named<'a>(key: &str, title: &str, statistic: Statistic<'a>) -> Item<'a> {
    (Column::number(key, title, statistic.unit()).best(statistic.best()), Source::Number(statistic))
}

fn styled(item: Item, style: impl FnOnce(Column) -> Column) -> Item {
    (style(item.0), item.1)
}

fn averages<'a>(measure: Measure) -> [Item<'a>; 3] {
    Average::ALL.map(|average| {
        let statistic = Statistic::Of(measure, average);
        styled(named(&statistic.key(), average.name(), statistic), |it| it.under(measure.heading()))
    })
}

/// The classic table of heuristic search. People see only the columns that say something.
pub(crate) fn main_table<'a>(cohort: &'a Cohort<'a>, schema: &'a Schema<'a>) -> Option<Table> {
    use Measure::*;
    let any = |wanted: fn(&Attempt) -> bool| entries(cohort).flat_map(Entry::attempts).any(wanted);
    let heuristics = distinct(cohort.solvers.iter().filter_map(|solver| solver.parts.heuristic()));
    let has_setup = entries(cohort).any(|entry| entry.setup_seconds() >= 1e-3);
    // A run that a limit stopped is in no mean of effort, but it may have a solution to show.
    let has_best_so_far = any(|it| it.status.is_limit() && it.best_cost().is_some());
    // Without tables, bytes add little to states but the buffers of a kernel.
    let needs_bytes =
        any(|it| it.row.table_bytes > Some(0) || it.is_complete && it.row.peak_states.is_none());
    let with_databases = entries(cohort).filter(|it| it.solver.spec().contains("pdb"));
    let lacks_tables =
        with_databases.flat_map(Entry::attempts).any(|it| it.row.table_bytes.is_none());
    let stopped = |entry: Entry| Some(obstacles(entry.attempts()));
    let finished =
        (Column::number("", "Finished", Unit::Count), Source::Text(|it| Some(it.finished())));
    let memory = styled(mean(Memory), |it| if lacks_tables { it.best(None) } else { it });
    // Each with whether it is shown, and how soon LaTeX may drop it to fit a column.
    let items = [
        (finished, any(|it| !it.status.is_finished()), 1),
        (text("stopped_by", "Stopped by", stopped), any(|it| it.obstacle().is_some()), 6),
        (mean(StartValue), heuristics.len() > 1, 3),
        (mean(Expanded), true, 0),
        (mean(Generated), true, 4),
        (mean(Time), true, 0),
        (mean(States), true, if needs_bytes { 4 } else { 0 }),
        (memory, needs_bytes, 2),
        (mean(PeakBytes), false, 0),
        (number(Statistic::Setup), has_setup, 5),
        (mean(cohort.size_of_solutions()), cohort.has_suboptimal(), 0),
        (number(Statistic::Wrong), any(|it| it.judgement.is_refuted()), 0),
        (number(Statistic::Quality), has_best_so_far, 0),
    ];
    let items =
        items.map(|(item, is_shown, spare)| styled(item, |it| it.shown_if(is_shown).spare(spare)));
    let remarks = [
        (heuristics.len() > 1, "h is the heuristic's value at the start."),
        (any(|it| it.row.peak_states.is_some()), STATES),
        (needs_bytes && !lacks_tables, "Memory includes the heuristic's tables."),
        (lacks_tables, "Memory leaves out the pattern databases, which this run did not record."),
        (
            has_best_so_far,
            "Quality is the best known cost over a run's own, or 0 without a solution, and its mean includes the runs that a limit stopped.",
        ),
        (
            has_setup,
            "Set-up is the total for building or loading a solver's tables, and is no part of the time.",
        ),
    ];
    let remarks: String = remarks.iter().filter(|it| it.0).map(|it| format!(" {}", it.1)).collect();
    let caption = Some(format!("Arithmetic means {COMMON}.{remarks}"));
    let request = Request { items: items.into(), caption, ..by_solver() };
    tables(cohort, Scope::of(cohort, schema), ["by-solver", "Means by solver"], request).pop()
}

/// If the cohort has a sweep: a grid of solver by value for each of the main numbers.
pub(crate) fn sweep_grids<'a>(cohort: &'a Cohort<'a>, schema: &'a Schema<'a>) -> Vec<Table> {
    let swept = || cohort.solvers.iter().filter_map(|solver| solver.swept.as_deref());
    let count = |option: &&str| swept().filter(|it| it == option).count();
    let Some(option) =
        swept().rev().max_by_key(count).filter(|it| count(it) > 1 && cohort.baseline.is_some())
    else {
        return Vec::new();
    };
    let across = Field::Solver(SolverField::Option(option));
    let is_any_unsolved =
        entries(cohort).flat_map(Entry::attempts).any(|it| it.obstacle().is_some());
    let measures = [Measure::Expanded, Measure::Time]
        .into_iter()
        .chain(cohort.has_suboptimal().then_some(Measure::CostRatio));
    let values = measures.map(|it| (it.slug(), it.title(), Statistic::mean(it)));
    let solved = is_any_unsolved
        .then(|| ("solved".to_owned(), "Instances solved", Statistic::Ended(Status::Solved)));
    let grid = |(slug, title, value): (String, &str, Statistic<'a>)| {
        let down = vec![Field::Solver(SolverField::Algorithm)];
        let request =
            Request { down, across: vec![across], values: vec![value], ..Request::default() };
        let name = format!("sweep-{}-{slug}", slugs([schema.name(across)])[0]);
        tables(cohort, Scope::of(cohort, schema), [&name, &format!("{title} by {option}")], request)
    };
    values.chain(solved).flat_map(grid).map(Table::with_fixed_units).collect()
}

/// The other tables that say something about `cohort`. The last is the one by instance.
pub(crate) fn details<'a>(
    cohort: &'a Cohort<'a>,
    schema: &'a Schema<'a>,
    bins: &'a [Bin],
) -> Vec<Table> {
    let mut scope = Scope::of(cohort, schema);
    let mut all = Vec::new();
    if cohort
        .instances
        .iter()
        .any(|&i| cohort.study.group(i) != cohort.study.group(cohort.instances[0]))
    {
        let values = vec![
            Statistic::Ended(Status::Solved),
            Statistic::mean(Measure::Expanded),
            Statistic::mean(Measure::Time),
        ];
        let request = Request {
            down: vec![Field::Instance(InstanceField::Group), SOLVER],
            values,
            ..Request::default()
        };
        all.extend(
            tables(cohort, scope.clone(), ["by-group", "Means by group"], request)
                .into_iter()
                .map(Table::with_fixed_units),
        );
    }
    scope.solvers.retain(|solver| cohort.instances.iter().any(|&i| solver.completed(i)));
    let mut add = |names, request| all.extend(tables(cohort, scope.clone(), names, request));
    if cohort.has_suboptimal() {
        add(["quality", "Solution quality"], quality(cohort));
    }
    let baseline = cohort.baseline.filter(|_| scope.solvers.len() > 1);
    baseline.into_iter().for_each(|it| {
        add(
            ["ratios", "Ratios"],
            Request { items: ratios(&it.name), caption: Some(RATIOS.to_owned()), ..against(it) },
        )
    });
    add(["nodes", "Nodes"], nodes());
    add(["time", "Time and memory"], time());
    add(["counters", "Counters"], counters(cohort));
    if !bins.is_empty() {
        add(
            ["by-distance", "Means by distance"],
            by_distance(bins, [Measure::Expanded, Measure::Time], ""),
        );
        add(
            ["branching", "Search cost and branching factor"],
            by_distance(bins, [Measure::Generated, Measure::Branching], BRANCHING),
        );
    }
    if let Some((table, baseline)) =
        all.iter_mut().find(|it| it.name == format!("ratios-{}", cohort.slug)).zip(baseline)
    {
        table.insert_column(3, Column::text("baseline", ""), baseline.spec());
    }
    all.retain(|table| table.rows().next().is_some());
    let first = Scope {
        instances: &cohort.instances[..cohort.instances.len().min(MOST_INSTANCES)],
        ..Scope::of(cohort, schema)
    };
    all.extend(tables(cohort, first, ["by-instance", "By instance"], by_instance(cohort)));
    all
}

fn nodes<'a>() -> Request<'a> {
    let caption = format!(
        "Arithmetic mean, geometric mean and median {COMMON}. The expansions before the last layer \
         or iteration are those that no tie-breaking can change, which only an optimal search has. \
         A geometric mean counts 0 as 1."
    );
    let items = [Measure::Expanded, Measure::BeforeLast, Measure::Generated].map(averages).concat();
    Request { items, caption: Some(caption), ..by_solver() }
}

fn time<'a>() -> Request<'a> {
    let caption = format!(
        "Arithmetic mean, geometric mean and median {COMMON}. An instance's time is the median of \
         its repeats, and the spread is their range over that median, for the median instance. \
         Speed is all nodes generated over all the time. {STATES} Memory has the heuristic's tables \
         and a kernel's buffers too, so it is of the program and not of the algorithm."
    );
    let kernels = |entry: Entry| {
        let kernels: BTreeSet<&str> =
            entry.common_attempts().filter_map(|it| it.row.kernel.as_deref()).collect();
        (!kernels.is_empty()).then(|| Vec::from_iter(kernels).join(", "))
    };
    let spread =
        styled(named("seconds_spread", "spread", Statistic::Spread), |it| it.under("Time"));
    let mut items = averages(Measure::Time).to_vec();
    items.extend([
        spread,
        number(Statistic::Setup),
        number(Statistic::Rate),
        text("kernel", "Kernel", kernels),
    ]);
    items.extend(averages(Measure::States));
    items.extend(averages(Measure::Memory).map(|item| styled(item, |it| it.best(None))));
    items.extend(averages(Measure::PeakBytes).map(|item| styled(item, |it| it.shown_if(false))));
    Request { items, caption: Some(caption), ..by_solver() }
}

fn quality<'a>(cohort: &Cohort) -> Request<'a> {
    let size = cohort.size_of_solutions();
    let caption = format!(
        "Solutions and mean effort {COMMON}. Each {} is set against the distance, or where that \
         is unknown against the best solution found.",
        size.key()
    );
    let ratio = |average: Average, title| {
        let key = format!("{}_ratio_{}", size.key(), average.name());
        let item = named(&key, title, Statistic::Of(Measure::CostRatio, average));
        styled(item, |it| it.under(format!("{} / best", size.heading())))
    };
    let bound = |entry: Entry| match entry.solver.record.guarantee {
        Guarantee::Optimal => Some("optimal".to_owned()),
        Guarantee::Within(factor) => Some(format!("{factor}×")),
        _ => Some("none".to_owned()),
    };
    let items = vec![
        text("guarantee", "Bound", bound),
        mean(size),
        ratio(Average::Mean, "mean"),
        ratio(Average::Greatest, "worst"),
        named(
            "shortest_share",
            if size == Measure::Length { "Shortest" } else { "Cheapest" },
            Statistic::Cheapest,
        ),
        mean(Measure::Expanded),
        mean(Measure::Time),
    ];
    Request { items, caption: Some(caption), ..by_solver() }
}

const RATIOS: &str = "The geometric mean of the solver's value over the baseline's, on the n \
    instances that both finished; below 1, the solver needs less. Easy instances weigh as much as \
    hard ones, so it is not the ratio of the means. In brackets is the 95% interval, where n is 5 or more.";

fn ratios<'a>(baseline: &Label) -> Vec<Item<'a>> {
    let ratio = |measure: Measure| {
        let statistic = Statistic::Of(measure, Average::Geometric);
        let kind = if matches!(measure, Measure::Time | Measure::States | Measure::Memory) {
            "Resources"
        } else {
            "Nodes"
        };
        let group = Label::from(kind).then(" relative to ").then(baseline);
        let column = Column::ratio(measure.key(), measure.heading()).under(group);
        (
            column.best(statistic.best().filter(|_| measure != Measure::Memory)),
            Source::Number(statistic),
        )
    };
    let bytes = styled(ratio(Measure::PeakBytes), |it| it.shown_if(false));
    Measure::EFFORTS.map(ratio).into_iter().chain([bytes]).collect()
}

fn counters<'a>(cohort: &Cohort<'a>) -> Request<'a> {
    let counters = cohort.study.counters.iter();
    let counts = |solver: &ShownSolver| solver.rows.iter().any(|it| !it.row.counters.is_empty());
    Request {
        items: counters.map(|name| number(Statistic::Counter(name, Average::Mean))).collect(),
        caption: Some(format!("Arithmetic means of what the solvers count themselves, {COMMON}.")),
        hidden: all_but(cohort, counts),
        ..by_solver()
    }
}

const BRANCHING: &str = " The effective branching factor is that of a uniform tree with as many \
    nodes and the solution's depth.";

fn by_distance<'a>(bins: &'a [Bin], measures: [Measure; 2], remark: &str) -> Request<'a> {
    let caption = format!(
        "Means over the n instances at each distance that the solvers finished in common. A solver \
         that would more than halve n has no mean, and shows in brackets how many it finished. \
         Distances with few instances share a row.{remark}"
    );
    let item = |it: Measure| named(&Statistic::mean(it).key(), it.title(), Statistic::mean(it));
    let (down, across) = (vec![Field::Instance(InstanceField::Distance)], vec![SOLVER]);
    Request {
        down,
        across,
        bins,
        items: measures.map(item).into(),
        caption: Some(caption),
        ..Request::default()
    }
}

fn by_instance<'a>(cohort: &Cohort) -> Request<'a> {
    let mut items =
        vec![text("status", "", |it| Some(it.attempts().next()?.status.name().to_owned()))];
    let size = cohort.has_suboptimal().then_some(cohort.size_of_solutions());
    for measure in [Measure::Expanded, Measure::Generated, Measure::Time].into_iter().chain(size) {
        let unit = if measure == Measure::Length { Unit::Count } else { measure.unit() };
        let column = Column::number(measure.key(), measure.title(), unit);
        items.push((
            column.best(Statistic::mean(measure).best()),
            Source::Number(Statistic::mean(measure)),
        ));
    }
    let mut caption = "A time is the median of the repeats. A run that did not finish, or whose \
                       answer is refuted, says so in place of numbers."
        .to_owned();
    if cohort.instances.len() > MOST_INSTANCES {
        let (shown, all) =
            (counted(MOST_INSTANCES, "row"), counted(cohort.instances.len(), "instance"));
        caption += &format!(" The table ends after {shown}; results.csv has all {all}.");
    }
    let down = [InstanceField::Id, InstanceField::Distance].map(Field::Instance).into();
    Request { down, across: vec![SOLVER], items, caption: Some(caption), ..Request::default() }
}

/// How every solver's runs ended, with a block for each domain and shape.
pub(crate) fn coverage<'a>(
    study: &'a Study<'a>,
    schema: &'a Schema<'a>,
    cohorts: &'a [Cohort<'a>],
) -> Option<Table> {
    let rows = || study.solvers.iter().flat_map(|solver| &solver.rows);
    let endings = distinct(rows().map(|it| it.row.status));
    let mut items = vec![named("instances", "Given", Statistic::Instances)];
    for status in Status::ALL {
        let (ending, occurs) = (Statistic::Ended(status), endings.contains(&status));
        let item = match status.name().strip_suffix("-limit") {
            Some(limit) => styled(named(&ending.key(), limit, ending), |it| it.under("Limit")),
            None => number(ending),
        };
        items.push(styled(item, |it| it.shown_if(occurs || status == Status::Solved)));
    }
    items.push(styled(number(Statistic::Wrong), |it| {
        it.shown_if(rows().any(|it| it.judgement.is_refuted()))
    }));
    let caption = "The instances that each solver was given, by how its run ended. An answer that \
                   the check refuted counts as wrong, and as nothing else.";
    let (name, title) = ("coverage".to_owned(), "Coverage".to_owned());
    let request = Request {
        name,
        title,
        caption: Some(caption.to_owned()),
        items,
        down: vec![SOLVER],
        ..Request::default()
    };
    let block = |cohorts: &'a [Cohort<'a>]| {
        let mut instances: Vec<usize> =
            cohorts.iter().flat_map(|it| &it.instances).copied().collect();
        instances.sort_unstable();
        let Cohort { space, group, .. } = &cohorts[0];
        let scope =
            Scope { instances: &instances, cohort: cohorts.first(), ..Scope::whole(study, schema) };
        let mut table = engine::table(&scope, &request).ok()?.pop()?;
        let shape = format!("{space} {}", group.unwrap_or_default());
        table.insert_column(0, Column::text("shape", "Shape").stub(), shape.trim_end());
        Some(table)
    };
    let blocks = cohorts.chunk_by(|a, b| (&a.space, a.group) == (&b.space, b.group));
    blocks.filter_map(block).reduce(Table::above)
}

/// The mean expansions in all of `cohorts`, for a run that has too many to open with their main tables.
pub(crate) fn overview<'a>(
    study: &'a Study<'a>,
    schema: &'a Schema<'a>,
    cohorts: &[&Cohort],
) -> Option<Table> {
    let mut instances: Vec<usize> = cohorts.iter().flat_map(|it| &it.instances).copied().collect();
    instances.sort_unstable();
    let group = cohorts.iter().any(|it| it.group.is_some()).then_some(InstanceField::Group);
    let request = Request {
        name: "overview".to_owned(),
        title: "Nodes expanded in each domain and shape".to_owned(),
        down: vec![Field::Solver(SolverField::Name)],
        across: [InstanceField::Domain, InstanceField::Shape]
            .into_iter()
            .chain(group)
            .map(Field::Instance)
            .collect(),
        values: vec![Statistic::mean(Measure::Expanded)],
        ..Request::default()
    };
    let scope = Scope { instances: &instances, ..Scope::whole(study, schema) };
    engine::table(&scope, &request).ok()?.pop().map(Table::with_fixed_units)
}
