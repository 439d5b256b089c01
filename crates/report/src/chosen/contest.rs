//! Which cells compete, the instances that they are averaged on, and their numbers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use npuz_record::Exhibit;

use super::key::is_same_value;
use super::pivot::{Cell, Pivot};
use super::request::Request;
use crate::stats::Sample;
use crate::study::{Attempt, Entry, Measure, Statistic};
use crate::tidy::{Field, SolverField};
use crate::unit::{Unit, brief};

/// The cells of a pivot, each with its rivals.
pub(super) struct Contests<'a> {
    exhibit: &'a Exhibit,
    pub cells: Vec<Cell<'a>>,
    /// The cells that share their instances.
    circles: Vec<Vec<usize>>,
    /// Each cell's share of them: all, or none if it is left out.
    common: Vec<Rc<[usize]>>,
    /// The number of each cell's contest.
    pub contest: Vec<usize>,
    /// The baseline of each contest that has one.
    baselines: Vec<Option<usize>>,
}

/// The keys whose values compete: those that the user names, or else the one that has the baseline,
/// or else the `usual` ones. Keys that were `added` to tell solvers apart go with the last two.
pub(super) fn compared(
    pivot: &Pivot,
    request: &Request,
    usual: &[usize],
    added: &[usize],
) -> Vec<usize> {
    if !request.compare.is_empty() {
        return pivot.those(|key| request.compare.contains(&key.field));
    }
    let wanted = &request.exhibit.baseline.0;
    let holders = pivot.those(|key| {
        key.is_of_solver()
            && key
                .levels
                .iter()
                .any(|it| wanted.iter().any(|word| is_same_value(key.field, it, word)))
    });
    match holders.iter().any(|key| usual.contains(key)) || holders.is_empty() {
        true => [usual, added, &holders].concat(),
        false => holders,
    }
}

impl<'a> Contests<'a> {
    /// Cells that differ only in the `compared` keys compete. Those that differ only in the
    /// `sharing` keys are averaged over the instances on which each of them `counts`.
    pub fn new(
        pivot: &Pivot<'a>,
        request: &Request<'a>,
        [compared, sharing]: [&[usize]; 2],
        counts: fn(&Attempt) -> bool,
    ) -> Result<Self, String> {
        let cells = pivot.cells()?;
        let sets = |free: &[usize]| {
            let fixed: Vec<usize> =
                (0..pivot.keys.len()).filter(|key| !free.contains(key)).collect();
            let mut sets = BTreeMap::<_, Vec<usize>>::new();
            cells
                .iter()
                .zip(0..)
                .for_each(|(cell, place)| sets.entry(cell.at(&fixed)).or_default().push(place));
            sets.into_values().collect::<Vec<_>>()
        };
        let (contests, circles) = (sets(compared), sets(sharing));
        let mut contest = vec![0; cells.len()];
        for (number, members) in contests.iter().enumerate() {
            members.iter().for_each(|&cell| contest[cell] = number);
        }
        let baseline = |members: &Vec<usize>| {
            let candidates =
                members.iter().copied().filter(|&cell| is_baseline(&cells[cell], request.exhibit));
            candidates.min_by_key(|&cell| cells[cell].solver.parts.options.len())
        };
        let baselines: Vec<_> = contests.iter().map(baseline).collect();
        if !request.exhibit.baseline.0.is_empty() && baselines.iter().all(Option::is_none) {
            return Err("none of its cells is the baseline".to_owned());
        }
        let common = vec![Rc::from([]); cells.len()];
        let mut contests =
            Self { exhibit: request.exhibit, cells, circles, common, contest, baselines };
        let counts =
            if request.exhibit.penalty.is_some() { |it: &Attempt| it.is_tried() } else { counts };
        for circle in contests.circles.clone() {
            // Unsolvable instances are averaged only where there is no other.
            let is_solvable = |&i: &usize| pivot.study.is_solvable(i);
            let has_solvable =
                circle.iter().any(|&cell| contests.cells[cell].given.iter().any(is_solvable));
            contests.share(&circle, |cell, i| {
                is_solvable(&i) == has_solvable && cell.solver.attempt(i).is_some_and(counts)
            });
        }
        Ok(contests)
    }

    /// Takes the baselines and then the strongest cells first, and leaves out any that would more
    /// than halve the instances of the first.
    fn share(&mut self, circle: &[usize], counts: impl Fn(&Cell, usize) -> bool) {
        let own = |&place: &usize| {
            let cell = &self.cells[place];
            (place, cell.given.iter().copied().filter(|&i| counts(cell, i)).collect::<Vec<_>>())
        };
        let mut ranked: Vec<_> =
            circle.iter().map(own).filter(|(_, own)| !own.is_empty()).collect();
        ranked.sort_by_key(|(cell, own)| (self.baseline(*cell) != Some(*cell), Reverse(own.len())));
        let Some(mut common) = ranked.first().map(|(_, own)| own.clone()) else { return };
        let enough = common.len().div_ceil(2);
        ranked.retain(|(_, own)| {
            let narrower: Vec<_> =
                common.iter().copied().filter(|i| own.binary_search(i).is_ok()).collect();
            let is_kept = narrower.len() >= enough;
            if is_kept {
                common = narrower;
            }
            is_kept
        });
        let common: Rc<[usize]> = common.into();
        ranked.into_iter().for_each(|(cell, _)| self.common[cell] = common.clone());
    }

    fn baseline(&self, cell: usize) -> Option<usize> {
        self.baselines[self.contest[cell]]
    }

    pub fn entry(&self, cell: usize) -> Entry<'_> {
        let Cell { solver, given, .. } = &self.cells[cell];
        Entry { solver, given, common: &self.common[cell] }
    }

    /// The instances that the `statistics` of a cell are over, unless it is left out.
    pub fn n(&self, cell: usize, statistics: &[Statistic]) -> Option<usize> {
        let entry = self.entry(cell);
        let is_common = statistics.iter().any(|statistic| statistic.is_over_common());
        Some(if is_common { entry.common.len() } else { entry.given.len() }).filter(|&n| n > 0)
    }

    /// Whether `statistic` is shown as a multiple of the baseline's.
    pub fn is_relative(&self, statistic: Statistic) -> bool {
        statistic.is_over_common() && !self.exhibit.baseline.0.is_empty()
    }

    pub fn unit(&self, statistic: Statistic) -> Unit {
        if self.is_relative(statistic) { Unit::Factor } else { statistic.unit() }
    }

    /// The name in CSV of what is shown.
    pub fn key(&self, statistic: Statistic) -> String {
        statistic.key() + if self.is_relative(statistic) { "_ratio" } else { "" }
    }

    /// What is shown of `statistic` in each cell.
    pub fn numbers(&self, statistic: Statistic) -> Vec<Option<f64>> {
        let mut numbers = vec![None; self.cells.len()];
        for circle in &self.circles {
            match (statistic, self.exhibit.penalty) {
                (Statistic::Of(measure, average), Some(factor)) if measure.is_effort() => {
                    let attempts = circle.iter().flat_map(|&cell| self.entry(cell).attempts());
                    let most = attempts.filter_map(|it| it.reached(measure)).fold(0.0, f64::max);
                    for &cell in circle {
                        let sample = charged(self.entry(cell), measure, factor, most);
                        numbers[cell] = sample.map(|sample| average.of(&sample, measure.unit()));
                    }
                }
                _ => circle.iter().for_each(|&cell| numbers[cell] = statistic.of(self.entry(cell))),
            }
        }
        if !self.is_relative(statistic) {
            return numbers;
        }
        let ratio = |cell: usize| {
            Some(numbers[cell]? / numbers[self.baseline(cell)?]?).filter(|it| it.is_finite())
        };
        (0..numbers.len()).map(ratio).collect()
    }

    /// How the averages were taken, for a caption.
    pub fn method(&self) -> String {
        let mut text = match self.exhibit.penalty {
            Some(factor) => format!(
                "Averages are over the n instances that all rivals were given. An unsolved run counts \
                 as {} times its limit, or where it had none as that many times the most that a rival spent.",
                brief(factor)
            ),
            None => "Averages are over the n instances that all rivals finished.".to_owned(),
        };
        if !self.exhibit.baseline.0.is_empty() {
            text += &format!(" Each is divided by that of {}.", self.exhibit.baseline.0.join(", "));
        }
        text
    }

    pub fn is_any_left_out(&self) -> bool {
        self.common.iter().any(|common| common.is_empty())
    }
}

/// Whether each word of the baseline is the solver's spec or name, or a part of its spec.
fn is_baseline(cell: &Cell, exhibit: &Exhibit) -> bool {
    use SolverField::*;
    let options = cell.solver.parts.options.iter().map(|&(key, _)| Option(key));
    let fields = [Spec, Name, Algorithm, Heuristic].into_iter().chain(options);
    let has = |word: &String| {
        fields.clone().any(|it| is_same_value(Field::Solver(it), it.text(cell.solver), word))
    };
    !exhibit.baseline.0.is_empty() && exhibit.baseline.0.iter().all(has)
}

/// The entry's values, with `factor` times its limit for each unsolved run. Where it had no limit
/// on this measure, `most` stands for one.
fn charged(entry: Entry, measure: Measure, factor: f64, most: f64) -> Option<Sample> {
    let value = |&instance: &usize| match entry.solver.attempt(instance)? {
        attempt if attempt.is_complete => entry.solver.value(measure, instance),
        attempt => {
            let limit = measure.limit().filter(|_| measure != Measure::Generated);
            Some(
                factor
                    * limit.and_then(|status| status.limit_among(attempt.limits())).unwrap_or(most),
            )
        }
    };
    Sample::new(entry.common.iter().map(value).collect::<Option<Vec<_>>>()?)
}
