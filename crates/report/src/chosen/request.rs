//! A table's or figure's settings, with their names resolved and checked.

use std::fmt;

use npuz_core::SpecError;
use npuz_record::{Exhibit, Words};

use super::key::is_same_value;
use super::progress;
use crate::study::{Measure, Statistic, Study};
use crate::text::distinct;
use crate::tidy::{Field, InstanceField, Schema};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Table,
    Figure,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Table { "table" } else { "figure" })
    }
}

/// What a figure has along its x-axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Abscissa<'a> {
    /// The values of the [`Request::across`] fields.
    Values,
    /// A number of each cell, as in quality against effort.
    Statistic(Statistic<'a>),
    /// So much time, or so many expansions, for each run.
    Budget(Measure),
}

pub(super) struct Request<'a> {
    pub exhibit: &'a Exhibit,
    /// A table's rows, or a figure's series.
    pub down: Vec<Field<'a>>,
    /// A table's columns, or a figure's x.
    pub across: Vec<Field<'a>>,
    pub panels: Vec<Field<'a>>,
    pub x: Abscissa<'a>,
    pub values: Vec<Statistic<'a>>,
    pub filter: Vec<(Field<'a>, &'a [String])>,
    pub compare: Vec<Field<'a>>,
}

impl<'a> Request<'a> {
    pub fn new(
        study: &Study,
        schema: &Schema<'a>,
        kind: Kind,
        exhibit: &'a Exhibit,
    ) -> Result<Self, String> {
        let Exhibit { rows, columns, values, x, y, series, panels, .. } = exhibit;
        let of_tables = [("rows", rows), ("columns", columns), ("values", values)];
        let of_figures = [("series", series), ("x", x), ("y", y), ("panels", panels)];
        let (own, foreign): (&[_], &[_]) =
            if kind == Kind::Table { (&of_tables, &of_figures) } else { (&of_figures, &of_tables) };
        if let Some((key, _)) = foreign.iter().find(|(_, words)| !words.0.is_empty()) {
            let own: Vec<&str> = own.iter().map(|&(key, _)| key).collect();
            return Err(format!("a {kind} has no `{key}`, but {}", own.join(", ")));
        }
        let [down, across, values] = [own[0], own[1], own[2]];
        let needed = if kind == Kind::Table { &own[2..] } else { &own[1..3] };
        if let Some((key, _)) = needed.iter().find(|(_, words)| words.0.is_empty()) {
            let example = if *key == "x" { "distance" } else { "expanded_mean" };
            return Err(format!("it needs `{key}`, as in {key} = {example:?}"));
        }
        let under = |key: &'static str| move |error: SpecError| format!("`{key}`: {error}");
        let fields = |(key, words): (&'static str, &Words)| -> Result<Vec<Field>, String> {
            words.0.iter().map(|name| schema.field(name).map_err(under(key))).collect()
        };
        let statistics =
            values.1.0.iter().map(|name| Statistic::named(name).map_err(under(values.0)));
        let values: Vec<Statistic> = statistics.collect::<Result<_, _>>()?;
        let x = abscissa(x, schema, &values);
        let mut request = Self {
            exhibit,
            down: fields(down)?,
            across: if x == Abscissa::Values { fields(across)? } else { Vec::new() },
            panels: fields(("panels", panels))?,
            x,
            values,
            filter: Vec::new(),
            compare: fields(("compare", &exhibit.compare))?,
        };
        for (name, wanted) in &exhibit.filter {
            let field = schema.field(name).map_err(under("where"))?;
            check_values(study, &[field], wanted, name).map_err(under("where"))?;
            request.filter.push((field, &wanted.0));
        }
        request.check(study, schema)?;
        Ok(request)
    }

    fn check(&self, study: &Study, schema: &Schema) -> Result<(), String> {
        let fields = [&self.down[..], &self.across, &self.panels].concat();
        if let Some(place) =
            (0..fields.len()).find(|&place| fields[..place].contains(&fields[place]))
        {
            return Err(format!(
                "`{}` is used twice; keep it in one place",
                schema.name(fields[place])
            ));
        }
        let is_rival = |field: &&Field| matches!(field, Field::Solver(_)) && fields.contains(field);
        if let Some(&field) = self.compare.iter().find(|field| !is_rival(field)) {
            let name = schema.name(field);
            return Err(format!(
                "`compare` takes columns that are shown and that tell solvers apart, and `{name}` is none"
            ));
        }
        if self.exhibit.penalty.is_some_and(|factor| !(1.0..=1e6).contains(&factor)) {
            return Err("`penalty` is a number from 1 to 1000000, such as 2 or 10".to_owned());
        }
        let of_solvers: Vec<Field> =
            schema.fields().filter(|it| matches!(it, Field::Solver(_))).collect();
        check_values(study, &of_solvers, &self.exhibit.baseline, "baseline")
            .map_err(|it| it.to_string())
    }

    /// Only the rows can show that a counter is misspelt.
    pub fn check_counters(&self, study: &Study) -> Result<(), String> {
        let x = if let Abscissa::Statistic(x) = &self.x { Some(x) } else { None };
        for statistic in self.values.iter().chain(x) {
            if let Statistic::Counter(name, _) = statistic
                && !study.counters.contains(name)
            {
                return Err(SpecError::unknown(
                    "counter",
                    name,
                    &Vec::from_iter(study.counters.iter().copied()),
                )
                .to_string());
            }
        }
        Ok(())
    }
}

fn abscissa<'a>(x: &'a Words, schema: &Schema, y: &[Statistic]) -> Abscissa<'a> {
    let [name] = &x.0[..] else { return Abscissa::Values };
    let budget = [Measure::Time, Measure::Expanded].into_iter().find(|effort| effort.key() == name);
    match (budget, Statistic::named(name)) {
        (Some(effort), _) if y.iter().copied().all(progress::follows) => Abscissa::Budget(effort),
        (_, Ok(statistic)) if schema.field(name).is_err() => Abscissa::Statistic(statistic),
        _ => Abscissa::Values,
    }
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
