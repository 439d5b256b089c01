//! The tables and figures of the user's choosing, `[[report.table]]` and `[[report.figure]]`: their
//! settings are checked, and turned into requests.

use std::collections::HashSet;

use npuz_core::SpecError;
use npuz_record::{AxisScale, Exhibit, Spread, Words};

use super::curves::progress;
use super::pivot::is_same_value;
use super::{Chart, Form, Request, Scope, figure, table};
use crate::Error;
use crate::study::{Average, Measure, Statistic, Study};
use crate::table::Table;
use crate::text::{capitalised, distinct, printable};
use crate::tidy::{Field, InstanceField, Schema, SolverField};

/// The files in `tables/` that belong to no one shape.
const RESERVED: [&str; 4] = ["coverage", "macros", "improvements", "marks"];
const LONGEST_NAME: usize = 64;

/// What the settings ask for.
#[derive(Default)]
pub(crate) struct Chosen {
    pub tables: Vec<Table>,
    /// Those of the tables that have a baseline.
    pub tests: Vec<Table>,
    pub charts: Vec<Chart>,
    /// Why the others were not made.
    pub omissions: Vec<String>,
}

impl Chosen {
    /// What these rows cannot give is left out, since the rest of the report is still worth having.
    pub fn new<'a>(scope: &'a Scope<'a>) -> Self {
        let mut chosen = Self::default();
        for (kind, exhibit) in exhibits(scope.study) {
            let made = request(scope, kind, exhibit).and_then(|request| {
                check_counters(scope.study, &request)?;
                if kind == "figure" {
                    return figure(scope, &request).map(|chart| chosen.charts.push(chart));
                }
                let mut tables = table(scope, &request)?.into_iter();
                chosen.tables.extend(tables.next().map(Table::with_fixed_units));
                chosen.tests.extend(tables);
                Ok(())
            });
            let omission =
                made.err().map(|why| format!("The {kind} {} is left out: {why}.", exhibit.name));
            chosen.omissions.extend(omission);
        }
        chosen
    }
}

/// Checks all that can be known before any run is made.
pub(crate) fn check(scope: &Scope) -> Result<(), Error> {
    let mut taken: HashSet<_> = RESERVED.map(|name| ("table", name.to_owned())).into();
    for (kind, exhibit @ Exhibit { name, .. }) in exhibits(scope.study) {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let tests =
            (kind == "table" && !exhibit.baseline.0.is_empty()).then(|| format!("{name}-tests"));
        let fault = if name.is_empty() {
            Some("it needs a `name`, for its files".to_owned())
        } else if !is_plain || name.len() > LONGEST_NAME {
            Some(format!(
                "a name is up to {LONGEST_NAME} letters, digits, - and _; `title` takes any text"
            ))
        } else if let Some(file) =
            [name].into_iter().chain(&tests).find(|it| !taken.insert((kind, it.to_lowercase())))
        {
            Some(format!("another {kind} has the name {file}; choose a new one"))
        } else {
            request(scope, kind, exhibit).err().filter(|_| !scope.study.settings.lenient)
        };
        if let Some(fault) = fault {
            return Err(Error::Settings(printable(&format!(
                "[[report.{kind}]] {name:.80?}: {fault}"
            ))));
        }
    }
    Ok(())
}

/// Each with the word `table` or `figure`.
fn exhibits<'a>(study: &Study<'a>) -> impl Iterator<Item = (&'static str, &'a Exhibit)> + use<'a> {
    let tables = study.settings.tables.iter().map(|exhibit| ("table", exhibit));
    tables.chain(study.settings.figures.iter().map(|exhibit| ("figure", exhibit)))
}

fn request<'a>(scope: &Scope<'a>, kind: &str, exhibit: &'a Exhibit) -> Result<Request<'a>, String> {
    let Scope { study, schema, .. } = *scope;
    let Exhibit { rows, columns, values, x, y, series, panels, .. } = exhibit;
    let of_tables = [("rows", rows), ("columns", columns), ("values", values)];
    let of_figures = [("series", series), ("x", x), ("y", y), ("panels", panels)];
    let (own, foreign, needed): (&[_], &[_], _) = match kind {
        "table" => (&of_tables, &of_figures, 2..3),
        _ => (&of_figures, &of_tables, 1..3),
    };
    if let Some((key, _)) = foreign.iter().find(|(_, words)| !words.0.is_empty()) {
        let own: Vec<&str> = own.iter().map(|&(key, _)| key).collect();
        return Err(format!("a {kind} has no `{key}`, but {}", own.join(", ")));
    }
    if let Some((key, _)) = own[needed].iter().find(|(_, words)| words.0.is_empty()) {
        let example = if *key == "x" { "distance" } else { "expanded_mean" };
        return Err(format!("it needs `{key}`, as in {key} = {example:?}"));
    }
    let under = |key: &'static str| move |error: SpecError| format!("`{key}`: {error}");
    let fields = |(key, words): (&'static str, &Words)| -> Result<Vec<Field>, String> {
        words.0.iter().map(|name| schema.field(name).map_err(under(key))).collect()
    };
    let values = own[2].1.0.iter().map(|name| Statistic::named(name).map_err(under(own[2].0)));
    let values: Vec<Statistic> = values.collect::<Result<_, _>>()?;
    let form = form(x, schema, &values);
    let mut request = Request {
        name: exhibit.name.clone(),
        title: exhibit
            .title
            .clone()
            .unwrap_or_else(|| capitalised(&exhibit.name.replace(['-', '_'], " "))),
        down: fields(own[0])?,
        across: if form == Form::Values { fields(own[1])? } else { Vec::new() },
        panels: fields(("panels", panels))?,
        values,
        form,
        compare: fields(("compare", &exhibit.compare))?,
        baseline: exhibit.baseline.0.iter().map(String::as_str).collect(),
        penalty: exhibit.penalty,
        pools_shapes: exhibit.pool_shapes,
        size: exhibit.size,
        spread: exhibit.spread,
        scales: [exhibit.x_scale, exhibit.y_scale],
        ranges: [exhibit.x_range, exhibit.y_range],
        is_chosen: true,
        ..Request::default()
    };
    for (name, wanted) in &exhibit.filter {
        let field = schema.field(name).map_err(under("where"))?;
        check_values(study, &[field], wanted, name).map_err(under("where"))?;
        request.filter.push((field, &wanted.0));
    }
    check_keys(&request, schema)?;
    check_numbers(&request, kind)?;
    let of_solvers: Vec<Field> =
        schema.fields().filter(|it| matches!(it, Field::Solver(_))).collect();
    check_values(study, &of_solvers, &exhibit.baseline, "baseline").map_err(|it| it.to_string())?;
    Ok(request)
}

fn form<'a>(x: &'a Words, schema: &Schema, y: &[Statistic]) -> Form<'a> {
    let [name] = &x.0[..] else { return Form::Values };
    let budget = [Measure::Time, Measure::Expanded].into_iter().find(|effort| effort.key() == name);
    match (budget, Statistic::named(name)) {
        (Some(effort), _) if y.iter().copied().all(progress::follows) => Form::Budget(effort),
        (_, Ok(statistic)) if schema.field(name).is_err() => Form::Statistic(statistic),
        _ => Form::Values,
    }
}

fn check_keys(request: &Request, schema: &Schema) -> Result<(), String> {
    let fields = [&request.down[..], &request.across, &request.panels].concat();
    if let Some(place) = (0..fields.len()).find(|&place| fields[..place].contains(&fields[place])) {
        return Err(format!(
            "`{}` is used twice; keep it in one place",
            schema.name(fields[place])
        ));
    }
    let is_rival = |field: &&Field| matches!(field, Field::Solver(_)) && fields.contains(field);
    request.compare.iter().find(|field| !is_rival(field)).map_or(Ok(()), |&field| {
        let name = schema.name(field);
        Err(format!("`compare` takes columns that are shown and that tell solvers apart, and `{name}` is none"))
    })
}

fn check_numbers(request: &Request, kind: &str) -> Result<(), String> {
    if request.penalty.is_some_and(|factor| !(1.0..=1e6).contains(&factor)) {
        return Err("`penalty` is a number from 1 to 1000000, such as 2 or 10".to_owned());
    }
    let averages = || request.values.iter().filter_map(|value| value.average());
    if request.spread.is_some() && averages().next().is_none() {
        return Err("`spread` is for averages, such as expanded_mean, and it has none".to_owned());
    }
    let has_interval =
        |it| it != Average::Greatest && (it != Average::Median || request.baseline.is_empty());
    if request.spread == Some(Spread::Ci) && !averages().all(has_interval) {
        return Err("a maximum has no interval, nor has a ratio of medians; take a mean or a \
                    geomean, or spread = \"quartiles\""
            .to_owned());
    }
    for ((axis, scale), range) in ["x", "y"].into_iter().zip(request.scales).zip(request.ranges) {
        match range {
            _ if kind == "table" && (scale.is_some() || range.is_some()) => {
                return Err(format!("a table has no `{axis}-scale` and no `{axis}-range`"));
            }
            Some([least, most])
                if !(1e-30..1e30).contains(&(most - least)) || most - least < 1e-9 * most.abs() =>
            {
                return Err(format!(
                    "`{axis}-range` is the least and then the most, as in [1, 100]"
                ));
            }
            Some([..=0.0, _]) if scale == Some(AxisScale::Log) => {
                return Err(format!("on a logarithmic scale, `{axis}-range` must begin above 0"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Only the rows can show that a counter is misspelt.
fn check_counters(study: &Study, request: &Request) -> Result<(), String> {
    let x = if let Form::Statistic(x) = &request.form { Some(x) } else { None };
    let known = Vec::from_iter(study.counters.iter().copied());
    request.values.iter().chain(x).try_for_each(|statistic| match statistic {
        Statistic::Counter(name, _) if !known.contains(name) => {
            Err(SpecError::unknown("counter", name, &known).to_string())
        }
        _ => Ok(()),
    })
}

/// Checks that each of `wanted` is a value of one of `fields`, where those are known beforehand.
fn check_values(
    study: &Study,
    fields: &[Field],
    wanted: &Words,
    what: &str,
) -> Result<(), SpecError> {
    let mut known = Vec::new();
    for &field in fields.iter().filter(|_| !wanted.0.is_empty()) {
        match field {
            Field::Run(_) | Field::Instance(InstanceField::Distance | InstanceField::Boards) => {
                return Ok(());
            }
            // What a solver is called depends on the rows, which may be still to come.
            Field::Solver(SolverField::Name)
                if wanted.0.iter().any(|it| it.contains(char::is_uppercase))
                    && study.run.rows.is_empty() =>
            {
                return Ok(());
            }
            // The table may name a solver that is hidden just now.
            Field::Solver(_) if study.solvers.len() < study.run.manifest.solvers.len() => {
                return Ok(());
            }
            Field::Solver(field) => {
                known.extend(study.solvers.iter().map(|it| field.text(it).into()))
            }
            Field::Instance(field) => {
                known.extend((0..study.run.instances.len()).map(|i| field.text(study, i)))
            }
        }
    }
    let known = distinct(known);
    match wanted.0.iter().find(|value| !known.iter().any(|it| is_same_value(fields[0], it, value)))
    {
        Some(absent) => {
            let some: Vec<&str> =
                known.iter().map(|it| &**it).filter(|it| !it.is_empty()).take(50).collect();
            Err(SpecError::unknown(what, absent, &some))
        }
        None => Ok(()),
    }
}
