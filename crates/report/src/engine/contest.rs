//! Which cells compete, and the numbers that they show.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use npuz_record::Spread;

use super::pivot::{Cell, Pivot, combinations, grouped_by, is_same_value};
use super::rivals::{comparisons, intersection};
use super::{Comparisons, Request};
use crate::label::Label;
use crate::stats::{FEWEST_FOR_INTERVAL, Ratio, Sample};
use crate::study::{Attempt, Average, Entry, Measure, ShownSolver, Statistic};
use crate::table::Estimate;
use crate::text::{distinct, listed};
use crate::tidy::{Field, SolverField};
use crate::unit::{Unit, brief, counted};

/// The runs that give a rival an instance to be compared on.
pub(super) type Basis = fn(&Attempt) -> bool;
pub(super) const FINISHED: Basis = |attempt| attempt.is_complete;
pub(super) const SEARCHED: Basis = |attempt| attempt.is_searched();

/// The cells of a pivot that are shown, each with the instances that it is compared on.
pub(super) struct Contests<'a> {
    pub request: &'a Request<'a>,
    pub cells: Vec<Cell<'a>>,
    /// For each cell, the number of its contest and the baseline there.
    pub contest: Vec<usize>,
    pub baseline: Vec<Option<usize>>,
    /// For each cell, the number of its circle: the cells that it shares its instances with.
    circle: Vec<usize>,
    /// The most that any run of a circle spent, by measure.
    most_spent: RefCell<HashMap<(usize, usize), f64>>,
}

/// The keys whose values compete: those that the user names, or else the one that has the baseline,
/// or else the `usual` ones. Keys that were `added` to tell solvers apart go with the last two.
pub(super) fn compared(pivot: &Pivot, usual: &[usize], added: &[usize]) -> Vec<usize> {
    let Request { compare, baseline, .. } = pivot.request;
    if !compare.is_empty() {
        return pivot.those(|key| compare.contains(&key.field));
    }
    let holders = pivot.those(|key| {
        let holds =
            |word: &&str| key.levels.iter().any(|it| is_same_value(key.field, &it.text, word));
        key.is_of_solver() && baseline.iter().any(holds)
    });
    match holders.iter().any(|key| usual.contains(key)) || holders.is_empty() {
        true => [usual, added, &holders].concat(),
        false => holders,
    }
}

impl<'a> Contests<'a> {
    /// Cells that differ only in the `compared` keys compete, and those that differ only in the
    /// `sharing` keys are averaged over the same instances.
    pub fn new(
        pivot: &Pivot<'a>,
        [compared, sharing]: [&[usize]; 2],
        basis: Basis,
    ) -> Result<Self, String> {
        let request = pivot.request;
        let others =
            |free: &[usize]| Vec::from_iter((0..pivot.keys.len()).filter(|it| !free.contains(it)));
        let basis = if request.penalty.is_some() { SEARCHED } else { basis };
        let (mut cells, mut circle) = (Vec::new(), Vec::new());
        for (number, members) in
            combinations(&pivot.cells, &others(sharing)).into_iter().enumerate()
        {
            let mut shared =
                share(pivot, &Vec::from_iter(members.iter().map(|&it| &pivot.cells[it])), basis);
            shared.retain(|cell| !request.hidden.contains(&cell.solver.spec()));
            cells.extend(shared);
            circle.resize(cells.len(), number);
        }
        let (mut contest, mut baseline) = (vec![0; cells.len()], vec![None; cells.len()]);
        let contests =
            grouped_by(cells.iter().map(|cell| (cell.comparison, cell.at(&others(compared)))));
        for (number, members) in contests.into_iter().enumerate() {
            let own = baseline_among(members.iter().map(|&it| cells[it].solver), request);
            for &cell in &members {
                (contest[cell], baseline[cell]) = (number, own.map(|place| members[place]));
            }
        }
        if !request.baseline.is_empty() && baseline.iter().all(Option::is_none) {
            return Err("none of its cells is the baseline".to_owned());
        }
        Ok(Self { request, cells, contest, baseline, circle, most_spent: RefCell::default() })
    }

    pub fn entry(&self, cell: usize) -> Entry<'_> {
        let Cell { solver, given, common, .. } = &self.cells[cell];
        Entry { solver, given, common }
    }

    /// What a cell shows of `statistic`, with its spread if one is asked for.
    pub fn estimate(&self, cell: usize, statistic: Statistic) -> Option<Estimate> {
        let own = self.absolute(cell, self.entry(cell), statistic)?;
        if !self.request.is_relative(statistic) {
            return Some(own);
        }
        let baseline = self.baseline[cell]?;
        let scale = self.absolute(baseline, self.baseline_entry(cell)?, statistic)?.number;
        let number = Some(own.number / scale).filter(|ratio| ratio.is_finite())?;
        let ends = match (self.request.spread, statistic.average()) {
            (Some(Spread::Ci), _) if baseline == cell => None,
            (Some(Spread::Ci), Some(average)) => {
                self.pair(cell, statistic).and_then(|(a, b, unit)| {
                    let pairs = a.values().iter().copied().zip(b.values().iter().copied());
                    let ratio = if average == Average::Mean {
                        Ratio::of_means(&a, &b)
                    } else {
                        Ratio::of(pairs, unit.least())
                    };
                    ratio?.interval.map(|(low, high)| (low.max(0.0), high))
                })
            }
            _ => own.ends.map(|(low, high)| (low / scale, high / scale)),
        };
        Some(Estimate { number, ends })
    }

    /// The same of an `entry`, which no baseline divides.
    pub fn absolute(&self, cell: usize, entry: Entry, statistic: Statistic) -> Option<Estimate> {
        let Some(average) = statistic.average() else {
            return statistic.of(entry).map(Estimate::from);
        };
        let (sample, unit) = self.sample(cell, entry, statistic)?;
        let ends = self.request.spread.and_then(|spread| statistic.ends(spread, &sample, unit));
        Some(Estimate { number: average.of(&sample, unit), ends })
    }

    /// The baseline of a cell on that cell's instances.
    fn baseline_entry(&self, cell: usize) -> Option<Entry<'_>> {
        Some(Entry { common: &self.cells[cell].common, ..self.entry(self.baseline[cell]?) })
    }

    /// The values of a cell and of its baseline, instance by instance.
    pub fn pair(&self, cell: usize, statistic: Statistic) -> Option<(Sample, Sample, Unit)> {
        let (own, unit) = self.sample(cell, self.entry(cell), statistic)?;
        Some((own, self.sample(cell, self.baseline_entry(cell)?, statistic)?.0, unit))
    }

    /// With a penalty, an unsolved run counts as so many times its limit. Where it had no limit on
    /// this measure, the most that a rival spent stands for one.
    fn sample(&self, cell: usize, entry: Entry, statistic: Statistic) -> Option<(Sample, Unit)> {
        let (Statistic::Of(measure, _), Some(factor)) = (statistic, self.request.penalty) else {
            return statistic.sample(entry);
        };
        let value = |&instance: &usize| match entry.solver.attempt(instance)? {
            attempt if attempt.is_complete || !measure.is_effort() => {
                entry.solver.value(measure, instance)
            }
            attempt => {
                let status = measure
                    .limit()
                    .filter(|_| !matches!(measure, Measure::Generated | Measure::States));
                let limit = status.and_then(|status| status.limit_among(attempt.limits()));
                Some(factor * limit.unwrap_or_else(|| self.most_spent(self.circle[cell], measure)))
            }
        };
        Some((
            Sample::new(entry.common.iter().map(value).collect::<Option<Vec<_>>>()?)?,
            measure.unit(),
        ))
    }

    fn most_spent(&self, circle: usize, measure: Measure) -> f64 {
        *self.most_spent.borrow_mut().entry((circle, measure as usize)).or_insert_with(|| {
            let cells = (0..self.cells.len()).filter(|&cell| self.circle[cell] == circle);
            let attempts = cells.flat_map(|cell| self.entry(cell).attempts());
            attempts.filter_map(|attempt| attempt.reached(measure)).fold(0.0, f64::max)
        })
    }

    /// `all`, or `all but BFS`: those in the comparison of `cell`, of the solvers that searched.
    pub fn members(&self, cell: &Cell) -> Label {
        let members = self.cells.iter().filter(|it| it.comparison == cell.comparison);
        let (mut known, mut absent) =
            (Vec::from_iter(members.map(|it| it.solver.spec())), Vec::new());
        for (place, Cell { solver, .. }) in self.cells.iter().enumerate() {
            if !known.contains(&solver.spec()) && self.entry(place).attempts().any(SEARCHED) {
                known.push(solver.spec());
                absent.push(solver);
            }
        }
        match (&absent[..], listed(absent.iter().map(|solver| &solver.name))) {
            ([], _) => "all".into(),
            ([one], _) if one.name.len() <= 30 => Label::from("all but ").then(&one.name),
            (_, names) if names.len() <= 30 => format!("all but {names}").into(),
            _ => format!("all but {}", counted(absent.len(), "solver")).into(),
        }
    }

    pub fn is_any_left_out(&self) -> bool {
        self.cells.iter().any(|cell| cell.common.is_empty())
    }

    /// How the averages were taken, for a caption.
    pub fn method(&self, is_over_finished: bool) -> String {
        let mut text = match self.request.penalty {
            Some(factor) => format!(
                "Averages are over the n instances that all rivals were given. An unsolved run counts \
                 as {} times its limit, or where it had none as that many times the most that a rival spent.",
                brief(factor)
            ),
            None if is_over_finished => {
                "Averages are over the n instances that all rivals finished.".to_owned()
            }
            None => "The curves are over the n instances that all rivals were given.".to_owned(),
        };
        let names =
            distinct(self.baseline.iter().flatten().map(|&it| &*self.cells[it].solver.name));
        match names[..] {
            [] => {}
            [name] => text += &format!(" Each is divided by that of {name}."),
            _ => {
                text +=
                    &format!(" Each is divided by that of {}.", self.request.baseline.join(", "))
            }
        }
        text + &match self.request.spread {
            Some(Spread::Ci) => format!(
                " Ranges are 95% confidence intervals, which need an n of {FEWEST_FOR_INTERVAL} (6 for a median)."
            ),
            Some(Spread::Quartiles) => {
                " Ranges run from the first quartile to the third.".to_owned()
            }
            Some(Spread::Sd) => {
                " Ranges are one standard deviation either way (of the logarithms, for a geometric mean)."
                    .to_owned()
            }
            None => String::new(),
        }
    }
}

/// The `cells` of one circle with their instances. A cell is there once for each comparison that is
/// shown and that it is in, or else once with no instances.
fn share<'a>(pivot: &Pivot, cells: &[&Cell<'a>], basis: Basis) -> Vec<Cell<'a>> {
    let (study, request) = (pivot.scope.study, pivot.request);
    // Unsolvable instances are averaged only where there is no other.
    let has_solvable = cells.iter().any(|cell| cell.given.iter().any(|&i| study.is_solvable(i)));
    let own = |cell: &&Cell| {
        let counts = |&i: &usize| {
            study.is_solvable(i) == has_solvable && cell.solver.attempt(i).is_some_and(basis)
        };
        cell.given.iter().copied().filter(counts).collect::<Vec<_>>()
    };
    let own: Vec<Vec<usize>> = cells.iter().map(own).collect();
    let baseline = baseline_among(cells.iter().map(|cell| cell.solver), request);
    let with =
        |place: usize, comparison, common| Cell { comparison, common, ..cells[place].clone() };
    if let (Comparisons::Pairs, Some(baseline)) = (request.comparisons, baseline) {
        let pair = |place: usize| with(place, 0, intersection(&own[place], &own[baseline]).into());
        return (0..cells.len()).map(pair).filter(|cell| !cell.common.is_empty()).collect();
    }
    let mut all = comparisons(&Vec::from_iter(own.iter().map(Vec::as_slice)), baseline);
    let is_first_only = request.comparisons == Comparisons::First;
    all.truncate(if is_first_only { 1 } else { usize::MAX });
    let mut shared = Vec::new();
    for (number, comparison) in all.iter().enumerate() {
        let common: Rc<[usize]> = comparison.instances[..].into();
        shared.extend(comparison.members.iter().map(|&place| with(place, number, common.clone())));
    }
    let left_out =
        (0..cells.len()).filter(|place| all.iter().all(|it| !it.members.contains(place)));
    shared.extend(
        left_out.map(|place| with(place, if is_first_only { 0 } else { all.len() }, Rc::default())),
    );
    shared
}

/// The place of the baseline: each of its words is the solver's spec or name, or a part of its spec.
/// Of several such solvers it is the one with the fewest options.
fn baseline_among<'a>(
    solvers: impl Iterator<Item = &'a ShownSolver<'a>>,
    request: &Request,
) -> Option<usize> {
    use SolverField::*;
    let is_baseline = |(_, solver): &(usize, &ShownSolver)| {
        let options = solver.parts.options.iter().map(|(key, _)| Option(key));
        let fields = [Spec, Name, Algorithm, Heuristic].into_iter().chain(options);
        let has = |word: &&str| {
            fields.clone().any(|it| is_same_value(Field::Solver(it), it.text(solver), word))
        };
        !request.baseline.is_empty() && request.baseline.iter().all(has)
    };
    let candidates = solvers.enumerate().filter(is_baseline);
    candidates
        .min_by_key(|(_, it)| (request.baseline != [it.spec()], it.parts.options.len()))
        .map(|it| it.0)
}
