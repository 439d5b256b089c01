//! Two runs side by side.

use std::collections::{BTreeMap, HashMap};

use npuz_agreement::Verdict;
use npuz_core::domain::{Instance, rounded};
use npuz_record::{Manifest, ReportSettings, Results, Row, solver_identity};

use crate::Error;
use crate::page::timing_notes;
use crate::stats::{FEWEST_FOR_INTERVAL, Ratio};
use crate::study::{Attempt, Measure, ShownSolver, Space, Study, describe_limits};
use crate::table::{Column, Table, Value, row};
use crate::text::{distinct, listed, printable};
use crate::unit::{Unit, counted, grouped};

/// The most changes that [`Difference::text`] lists.
const MOST_LISTED: usize = 20;

/// What changed from one run, A, to another, B.
pub struct Difference {
    counts: Table,
    times: Table,
    changes: Table,
    notes: Vec<String>,
    conclusion: String,
}

/// One solver on one puzzle, in A and in B.
struct Pair<'a>([&'a Attempt<'a>; 2]);

/// Compares the solvers that two runs share, on the instances that they share, whatever their ids.
/// Runs of one solver each are compared even if the two differ. `pairs` of a solver in the first and
/// one in the second are compared instead, unless there is none.
pub fn compare(
    runs: [(&Results, &Verdict); 2],
    pairs: &[[String; 2]],
) -> Result<Difference, Error> {
    let (settings, [(a, of_a), (b, of_b)]) = (ReportSettings::default(), runs);
    let studies = [Study::new(a, of_a, &settings)?, Study::new(b, of_b, &settings)?];
    let solvers = paired_solvers(&studies, pairs)?;
    let shared = shared_instances(a, b);
    let mut difference = Difference::empty();
    let (mut compared, mut changed) = (0, 0);
    let mut cautions = Vec::new();
    for &[in_a, in_b] in &solvers {
        let name = distinct([in_a.spec(), in_b.spec()]).join(" → ");
        let mut by_shape = BTreeMap::<Space, Vec<Pair>>::new();
        for &(first, second) in &shared {
            if let (Some(before), Some(after)) = (in_a.attempt(first), in_b.attempt(second)) {
                let pair = Pair([before, after]);
                compared += 1;
                changed += usize::from(difference.list_changes(&name, &pair));
                by_shape.entry(Space::of(&*a.instances[first].problem)).or_default().push(pair);
            }
        }
        cautions.extend(Pair::cautions(&name, by_shape.values().flatten()));
        for (shape, mut pairs) in by_shape {
            pairs.retain(|pair| pair.0.iter().all(|attempt| attempt.is_complete));
            difference.add_totals(&name, shape, &pairs);
        }
    }
    if compared == 0 {
        return Err(Error::NothingInCommon(
            "no solver ran on the same start and goal in both runs; run both on one corpus"
                .to_owned(),
        ));
    }
    difference.notes = [notes(&studies, &solvers, shared.len()), cautions].concat();
    let compared = format!("{} of solver and instance", counted(compared, "pair"));
    difference.conclusion = match changed {
        0 => format!("Every status, length and count is the same, in {compared}."),
        _ => format!(
            "A status, length or count changed in {} of {compared}.",
            grouped(changed as u128)
        ),
    };
    Ok(difference)
}

/// The positions in `a` and `b` of the same puzzles. Copies of one are paired in order.
fn shared_instances(a: &Results, b: &Results) -> Vec<(usize, usize)> {
    let key = |it: &Instance| (it.problem.setup_key(), it.problem.start());
    let mut in_b = HashMap::<_, Vec<usize>>::new();
    for (position, instance) in b.instances.iter().enumerate().rev() {
        in_b.entry(key(instance)).or_default().push(position);
    }
    let pairs = a.instances.iter().enumerate();
    pairs.filter_map(|(first, it)| Some((first, in_b.get_mut(&key(it))?.pop()?))).collect()
}

fn paired_solvers<'a>(
    [a, b]: &'a [Study; 2],
    pairs: &[[String; 2]],
) -> Result<Vec<[&'a ShownSolver<'a>; 2]>, Error> {
    let specs = |study: &Study| printable(&listed(study.solvers.iter().map(ShownSolver::spec)));
    let find = |study: &'a Study<'a>, spec: &str| {
        study.solvers.iter().find(|it| solver_identity(it.spec()) == solver_identity(spec))
    };
    let named = |study: &'a Study<'a>, spec: &str, which: &str| {
        find(study, spec).ok_or_else(|| {
            Error::Settings(format!("the {which} run has no {spec:?}, but {}", specs(study)))
        })
    };
    if !pairs.is_empty() {
        return pairs
            .iter()
            .map(|[one, other]| Ok([named(a, one, "first")?, named(b, other, "second")?]))
            .collect();
    }
    if let ([one], [other]) = (&a.solvers[..], &b.solvers[..]) {
        return Ok(vec![[one, other]]);
    }
    let pairs: Vec<_> =
        a.solvers.iter().filter_map(|one| Some([one, find(b, one.spec())?])).collect();
    if pairs.is_empty() {
        return Err(Error::NothingInCommon(format!(
            "the runs share no solver: the first has {}, the second {}; say which to compare with --pair",
            specs(a),
            specs(b)
        )));
    }
    Ok(pairs)
}

fn notes(studies: &[Study; 2], solvers: &[[&ShownSolver; 2]], shared: usize) -> Vec<String> {
    let mut notes = Vec::new();
    for (side, (name, study)) in ["A", "B"].into_iter().zip(studies).enumerate() {
        let manifest = &study.run.manifest;
        notes.extend(timing_notes(manifest).into_iter().map(|note| format!("{name}: {note}")));
        let specs = study.solvers.iter().map(ShownSolver::spec);
        let is_unpaired = |spec: &&str| solvers.iter().all(|pair| pair[side].spec() != *spec);
        let mut own: Vec<String> = specs.filter(is_unpaired).map(Into::into).collect();
        let instances = study.run.instances.len() - shared;
        own.extend((instances > 0).then(|| counted(instances, "instance")));
        notes.extend(
            (!own.is_empty()).then(|| format!("Not compared, of {name}: {}.", listed(own))),
        );
    }
    let mut contrast = |what: &str, describe: fn(&Manifest) -> String| {
        let [a, b] = studies.each_ref().map(|study| describe(&study.run.manifest));
        notes.extend((a != b).then(|| format!("The {what} differ: A has {a}, and B has {b}.")));
    };
    contrast("CPUs", |manifest| listed(manifest.machines.iter().map(|machine| &machine.cpu)));
    contrast("builds", |manifest| listed(&manifest.builds));
    notes
}

impl Pair<'_> {
    fn rows(&self) -> [&Row; 2] {
        self.0.map(|attempt| attempt.row)
    }

    /// What makes some of a solver's `pairs` unlike, or keeps them out of the totals.
    fn cautions<'a>(
        solver: &str,
        pairs: impl Iterator<Item = &'a Pair<'a>> + Clone,
    ) -> Vec<String> {
        let side = |side: usize| pairs.clone().map(move |pair| pair.0[side]);
        let mut cautions = Vec::new();
        if pairs.clone().any(|Pair([a, b])| a.limits() != b.limits()) {
            let [a, b] = [0, 1].map(|run| describe_limits(side(run).map(Attempt::limits)));
            cautions.push(format!("The limits of {solver} differ: A had {a}, and B had {b}."));
        }
        for (run, name) in ["A", "B"].into_iter().enumerate() {
            if let wrong @ 1.. = side(run).filter(|attempt| attempt.judgement.is_refuted()).count()
            {
                cautions.push(format!(
                    "{name}: {solver} is wrong on {}, which the totals leave out.",
                    counted(wrong, "instance")
                ));
            }
        }
        cautions
    }
}

/// The fields of a row that a finished run has alike on every machine.
fn exact_fields(row: &Row) -> [(&'static str, Option<f64>); 6] {
    let count = |nodes: Option<u64>| nodes.map(|nodes| nodes as f64);
    [
        ("length", row.length.map(f64::from)),
        ("cost", row.cost.filter(|&cost| row.length.map(f64::from) != Some(cost)).map(rounded)),
        ("h_start", row.h_start),
        ("expanded", count(row.expanded)),
        ("generated", count(row.generated)),
        ("expanded_before_last", count(row.expanded_before_last)),
    ]
}

impl Difference {
    fn empty() -> Self {
        let number = |title| Column::number("", title, Unit::Count);
        let stub = [Column::text("", "Solver"), Column::text("", "Shape"), number("n")];
        let table = |title: &str, columns| Table {
            title: title.to_owned(),
            columns,
            blocks: vec![Vec::new()],
            ..Table::default()
        };
        let counts = [Column::text("", "Nodes"), number("A"), number("B"), number("Change")];
        let time = |title| Column::number("", title, Unit::Seconds);
        let times =
            [time("A"), time("B"), Column::ratio("", "B/A [95%]"), Column::text("", "B is")];
        let mut changes =
            ["Instance", "Solver", "Field"].map(|t| Column::text(&t.to_lowercase(), t)).to_vec();
        changes.extend(
            ["A", "B"].map(|title| Column::number(&title.to_lowercase(), title, Unit::Exact)),
        );
        Self {
            counts: table(
                "Total nodes, over the n searches that finished in both runs",
                [&stub[..], &counts].concat(),
            ),
            times: table(
                "Total time, and the geometric mean of the instances' ratios",
                [&stub[..], &times].concat(),
            ),
            changes: table("Changes", changes),
            notes: Vec::new(),
            conclusion: String::new(),
        }
    }

    /// Says whether there were any. A run that was stopped promises only its status.
    fn list_changes(&mut self, solver: &str, pair: &Pair) -> bool {
        let [a, b] = pair.rows();
        let changes = &mut self.changes.blocks[0];
        let before = changes.len();
        if a.status != b.status {
            changes.push(row![&*a.instance, solver, "status", a.status.name(), b.status.name()]);
        } else if a.status.is_finished() {
            for ((field, old), (_, new)) in exact_fields(a).into_iter().zip(exact_fields(b)) {
                if old != new {
                    changes.push(row![&*a.instance, solver, field, old, new]);
                }
            }
        }
        changes.len() > before
    }

    fn add_totals(&mut self, solver: &str, space: Space, pairs: &[Pair]) {
        let stub = row![solver, space.to_string(), pairs.len()];
        let times = pairs
            .iter()
            .filter_map(|Pair([a, b])| b.value(Measure::Time).zip(a.value(Measure::Time)));
        let Some(ratio) = Ratio::of(times.clone(), Unit::Seconds.least()) else { return };
        let finding = match ratio.interval {
            Some((_, high)) if high < 1.0 => "faster".to_owned(),
            Some((low, _)) if low > 1.0 => "slower".to_owned(),
            Some(_) => "not clearly different".to_owned(),
            None => format!("undecided with n below {FEWEST_FOR_INTERVAL}"),
        };
        let (b, a) = times.fold((0.0, 0.0), |sum, time| (sum.0 + time.0, sum.1 + time.1));
        self.times.blocks[0].push([stub.clone(), row![a, b, ratio, finding]].concat());

        let fields: [(_, fn(&Row) -> _); 2] =
            [("expanded", |row| row.expanded), ("generated", |row| row.generated)];
        for (name, field) in fields {
            let total = |run: usize| -> Option<u128> {
                pairs.iter().map(|pair| field(pair.rows()[run]).map(u128::from)).sum()
            };
            if let (Some(a), Some(b)) = (total(0), total(1)) {
                let sign = if b > a {
                    "+"
                } else if b < a {
                    "-"
                } else {
                    ""
                };
                let change = format!("{sign}{}", grouped(a.abs_diff(b)));
                let cells: Vec<Value> = row![name, grouped(a), grouped(b), change];
                self.counts.blocks[0].push([stub.clone(), cells].concat());
            }
        }
    }

    /// The totals, the first changes and a conclusion, for a terminal.
    pub fn text(&self) -> String {
        let changes = &self.changes.blocks[0];
        let title = match changes.len() {
            0..=MOST_LISTED => "Changes".to_owned(),
            all => format!("The first {MOST_LISTED} of {}", counted(all, "change")),
        };
        let blocks = vec![changes.iter().take(MOST_LISTED).cloned().collect()];
        let first =
            Table { title, columns: self.changes.columns.clone(), blocks, ..Table::default() };
        let tables = [&self.counts, &self.times, &first].into_iter();
        let tables = tables.filter(|table| table.rows().next().is_some());
        let lines = self.notes.iter().chain([&self.conclusion]);
        tables
            .map(|table| table.terminal() + "\n")
            .chain(lines.map(|line| printable(line) + "\n"))
            .collect()
    }

    /// Every change of a status, length or count, in the columns `instance,solver,field,a,b`.
    pub fn csv(&self) -> String {
        self.changes.csv()
    }
}
