//! The figures that every report has. Each is about one cohort of instances.

use npuz_record::Status;

use rayon::prelude::*;

use super::{SOLVER, against, all_but, by_solver, entries};
use crate::draw::Style;
use crate::engine::{self, Chart, Comparisons, Form, Request, Scope};
use crate::study::{Bin, Cohort, FEW_SOLVERS, Measure, ShownSolver, Statistic};
use crate::text::{distinct, number, slugs};
use crate::tidy::{Field, InstanceField, Schema, SolverField};

/// The most values of a sweep that get a panel.
const MOST_PANELS: usize = 6;

/// Figures that are read in the same way, and so share a caption.
pub(crate) struct Gallery {
    pub title: &'static str,
    pub caption: String,
    pub charts: Vec<Chart>,
}

/// The name of a figure without its cohort's, its title, its solvers, and what it shows.
type Order<'a> = (String, String, Vec<&'a ShownSolver<'a>>, Request<'a>);

/// The figures that have something to show about `cohort`.
pub(crate) fn galleries<'a>(
    cohort: &'a Cohort<'a>,
    schema: &'a Schema<'a>,
    bins: &'a [Bin],
) -> Vec<Gallery> {
    let is_unsolved = |solver: &&ShownSolver| {
        cohort
            .instances
            .iter()
            .any(|&it| solver.attempt(it).is_some_and(|it| it.obstacle().is_some()))
    };
    let has_unsolved = cohort.solvers.iter().any(is_unsolved);
    let if_unsolved = |sentences| if has_unsolved { sentences } else { "" };
    let gallery = |title, caption: &str, orders: Vec<Order<'a>>| {
        let chart = |(name, title, solvers, request): Order<'a>| {
            let (name, caption) = (format!("{name}-{}", cohort.slug), Some(caption.to_owned()));
            let scope = Scope { solvers, ..Scope::of(cohort, schema) };
            engine::figure(&scope, &Request { name, title, caption, ..request }).ok()
        };
        let charts = orders.into_par_iter().filter_map(chart).collect();
        Gallery { title, caption: caption.to_owned(), charts }
    };
    let mut galleries = vec![
        gallery(
            "Sweeps",
            &format!(
                "Means over the n instances that the solvers finished in common.{}",
                if_unsolved(" A solver that would cut n to less than half has no point.")
            ),
            sweeps(cohort, schema),
        ),
        gallery(
            "Solution quality against effort",
            "Means over the n instances in the first block of the main table. Each solution's cost is \
             divided by the distance, or by the best cost found if that is unknown. Lower and further \
             left is better. A line joins the solvers of a sweep, with their values where there is room.",
            quality(cohort),
        ),
        gallery(
            "Anytime searches",
            "The mean quality of the best solution so far, over all n instances. Quality is the best \
             known cost divided by the run's own, or 0 until the run has a solution.",
            anytime(cohort),
        ),
        gallery(
            "Against distance",
            &format!(
                "Lines are medians of the n instances at each distance, and bands hold the middle half. \
                 Distances with few instances are merged.{}",
                if_unsolved(
                    " Markers on the top border show unsolved runs. Lines and bands stop where those \
                     could change them."
                )
            ),
            against_distance(cohort, bins),
        ),
        gallery(
            "By solver",
            &format!(
                "The marker and the number are the median of n instances. The box holds the middle \
                 half, and the line runs from the least value to the greatest.{}",
                if_unsolved(
                    " An unsolved run counts as the least that it could need, and the line then ends in \
                     an arrow."
                )
            ),
            boxes(cohort),
        ),
        gallery(
            "Instances solved",
            "How many of the n instances each solver finishes, if each run has the budget on the x-axis. \
             The grey line is at n.",
            cactus(cohort),
        ),
        gallery(
            "Instance by instance",
            &format!(
                "Each mark is an instance. Below the diagonal, the solver needs less than the baseline.{}{}",
                if_unsolved(
                    " A cross is an unsolved run. It lies on the border, or at what the run had spent if \
                     a limit on another measure stopped it."
                ),
                match cohort.instances.len() {
                    ..=engine::MOST_POINTS => "",
                    _ => " One mark stands for its close neighbours too, so density does not show.",
                }
            ),
            scatters(cohort),
        ),
    ];
    galleries.retain(|gallery| !gallery.charts.is_empty());
    galleries
}

/// Against each option in which solvers differ, or else against the heuristic.
fn sweeps<'a>(cohort: &'a Cohort<'a>, schema: &Schema) -> Vec<Order<'a>> {
    let has_sibling = |solver: &ShownSolver, field: SolverField| {
        let rest = |it: &ShownSolver| match field {
            SolverField::Option(key) => it.parts.clone().without(key).to_string(),
            _ => it.parts.algorithm().to_owned(),
        };
        let mut others =
            cohort.solvers.iter().filter(|it| !["", field.text(solver)].contains(&field.text(it)));
        !field.text(solver).is_empty() && others.any(|other| rest(other) == rest(solver))
    };
    let mut fields: Vec<_> =
        cohort.study.options.iter().map(|key| SolverField::Option(key)).collect();
    fields.retain(|&field| cohort.solvers.iter().any(|solver| has_sibling(solver, field)));
    fields.extend(fields.is_empty().then_some(SolverField::Heuristic));
    let measures = [Measure::Expanded, Measure::Time]
        .into_iter()
        .chain(cohort.has_suboptimal().then_some(Measure::CostRatio));
    let names: Vec<&str> = fields.iter().map(|&field| schema.name(Field::Solver(field))).collect();
    let mut orders = Vec::new();
    for ((field, x), slug) in fields.into_iter().zip(&names).zip(slugs(names.iter().copied())) {
        let hidden = all_but(cohort, |solver| has_sibling(solver, field));
        for measure in measures.clone().filter(|_| hidden.len() < cohort.solvers.len()) {
            let (across, values) = (vec![Field::Solver(field)], vec![Statistic::mean(measure)]);
            let request = Request { across, values, hidden: hidden.clone(), ..Request::default() };
            let title = format!("{} against {x}", measure.title());
            orders.push((
                format!("sweep-{slug}-{}", measure.slug()),
                title,
                cohort.solvers.clone(),
                request,
            ));
        }
    }
    orders
}

/// The figures `name-expanded` and `name-time`, whose titles are `title` against that effort.
fn against_effort<'a>(
    name: &str,
    title: &str,
    solvers: &[&'a ShownSolver<'a>],
    request: impl Fn(Measure) -> Request<'a>,
) -> Vec<Order<'a>> {
    let order = |effort: Measure| {
        let title = format!("{title} against {}", effort.title().to_lowercase());
        (format!("{name}-{}", effort.slug()), title, solvers.to_vec(), request(effort))
    };
    [Measure::Expanded, Measure::Time].map(order).into()
}

fn quality<'a>(cohort: &'a Cohort<'a>) -> Vec<Order<'a>> {
    let solvers = if cohort.has_suboptimal() { &cohort.solvers[..] } else { &[] };
    against_effort("quality", "Solution quality", solvers, |effort| Request {
        form: Form::Statistic(Statistic::mean(effort)),
        values: vec![Statistic::mean(Measure::CostRatio)],
        y_key: Some(format!("{}_ratio_mean", cohort.size_of_solutions().key())),
        ..Request::default()
    })
}

/// The anytime searches, with the others beside them if they are few.
fn anytime<'a>(cohort: &'a Cohort<'a>) -> Vec<Order<'a>> {
    let anytime =
        entries(cohort).filter(|entry| entry.attempts().any(|it| !it.row.improvements.is_empty()));
    let mut solvers: Vec<_> = anytime.map(|entry| entry.solver).collect();
    if !solvers.is_empty() && cohort.solvers.len() <= MOST_PANELS {
        solvers = cohort.solvers.clone();
    }
    against_effort("anytime", "Best solution so far", &solvers, |effort| Request {
        form: Form::Budget(effort),
        values: vec![Statistic::Quality],
        ..Request::default()
    })
}

fn cactus<'a>(cohort: &'a Cohort<'a>) -> Vec<Order<'a>> {
    let solvers = if cohort.baseline.is_some() { &cohort.solvers[..] } else { &[] };
    against_effort("cactus", "Instances solved", solvers, |effort| Request {
        form: Form::Budget(effort),
        values: vec![Statistic::Ended(Status::Solved)],
        comparisons: Comparisons::Every,
        ..curve_for_each_solver(cohort)
    })
}

/// A large sweep has too many curves for one plot, so it gets a panel for each value, or for some.
fn curve_for_each_solver<'a>(cohort: &'a Cohort<'a>) -> Request<'a> {
    let setting = |solver: &ShownSolver| {
        let option =
            cohort.study.options.iter().position(|it| Some(it) == solver.swept.as_ref())?;
        Some((option, number(solver.parts.option(&cohort.study.options[option])?)?))
    };
    let mut settings: Vec<_> = cohort.solvers.iter().filter_map(|solver| setting(solver)).collect();
    let are_few = cohort.solvers.len() <= FEW_SOLVERS
        && cohort.solvers.iter().all(|it| it.style.dashes < Style::LINES);
    if are_few || settings.is_empty() {
        return Request { down: vec![SOLVER], ..Request::default() };
    }
    settings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    settings.dedup();
    let shown: Vec<_> = (0..MOST_PANELS)
        .map(|it| settings[it * (settings.len() - 1) / (MOST_PANELS - 1)])
        .collect();
    let options = distinct(shown.iter().map(|it| &*cohort.study.options[it.0]));
    Request {
        panels: options.into_iter().map(|key| Field::Solver(SolverField::Option(key))).collect(),
        hidden: all_but(cohort, |solver| setting(solver).is_none_or(|it| shown.contains(&it))),
        ..Request::default()
    }
}

/// What a reader must know of a measure, for the end of a title.
fn remark(measure: Measure) -> &'static str {
    match measure {
        Measure::States => ": open and closed, or the path of a depth-first search",
        Measure::Memory => ", with the tables and the buffers of the program that ran",
        Measure::StartValue => ", beside a perfect heuristic in grey",
        _ => "",
    }
}

fn against_distance<'a>(cohort: &'a Cohort<'a>, bins: &'a [Bin]) -> Vec<Order<'a>> {
    use Measure::*;
    let request = |measure, rest| {
        let across = vec![Field::Instance(InstanceField::Distance)];
        Request { across, values: vec![Statistic::CensoredMedian(measure)], bins, ..rest }
    };
    let order = |measure: Measure| {
        let title = format!("{} against distance{}", measure.title(), remark(measure));
        (
            measure.slug(),
            title,
            cohort.solvers.clone(),
            request(measure, curve_for_each_solver(cohort)),
        )
    };
    let mut orders =
        [Expanded, Generated, Time, States, Memory, Rate, Branching].map(order).to_vec();
    // One solver stands for each heuristic, or for each form of it if an option changes its values.
    let mut solvers: Vec<&ShownSolver> = Vec::new();
    for &solver in &cohort.solvers {
        let h = |solver: &ShownSolver, instance: usize| solver.attempt(instance)?.row.h_start;
        let has_its_values = |other: &&ShownSolver| {
            let agrees =
                |&i: &usize| h(solver, i).zip(h(other, i)).is_none_or(|(own, other)| own == other);
            other.heuristic() == solver.heuristic() && cohort.instances.iter().all(agrees)
        };
        if cohort.instances.iter().any(|&i| h(solver, i).is_some())
            && !solvers.iter().any(has_its_values)
        {
            solvers.push(solver);
        }
    }
    let by_heuristic =
        Request { down: vec![Field::Solver(SolverField::Heuristic)], ..Request::default() };
    let title = format!("Heuristic value against distance{}", remark(StartValue));
    orders.push(("heuristic".to_owned(), title, solvers, request(StartValue, by_heuristic)));
    orders
}

fn boxes<'a>(cohort: &'a Cohort<'a>) -> Vec<Order<'a>> {
    let order = |measure: Measure| {
        let request = Request { form: Form::Boxes(measure), ..by_solver() };
        let title = format!("{} by solver{}", measure.title(), remark(measure));
        (format!("by-solver-{}", measure.slug()), title, cohort.solvers.clone(), request)
    };
    [Measure::Expanded, Measure::Time, Measure::States, Measure::Memory].map(order).into()
}

fn scatters<'a>(cohort: &'a Cohort<'a>) -> Vec<Order<'a>> {
    let Some(baseline) = cohort.baseline.filter(|_| cohort.is_solvable) else { return Vec::new() };
    let mut orders = Vec::new();
    for measure in [Measure::Expanded, Measure::Time] {
        for &solver in cohort.solvers.iter().filter(|solver| solver.spec() != baseline.spec()) {
            let name = format!("scatter-{}-{}", measure.slug(), solver.slug);
            let title = format!("{}: {} against {}", measure.title(), solver.name, baseline.name);
            let request = Request { form: Form::Scatter(measure), ..against(baseline) };
            orders.push((name, title, vec![baseline, solver], request));
        }
    }
    orders
}
