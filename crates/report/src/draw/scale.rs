//! Scales and their ticks. Every scale is finite and has some length, whatever the data.

use super::text_width;
use crate::label::Label;
use crate::unit::{Unit, bare};

/// The share of a logarithmic scale that 0 and the break above it take, if it has zeros.
const ZERO_SHARE: f64 = 0.14;
const DIGITS: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// What is asked of an axis. Its [`Scale`] follows from the marks.
#[derive(Clone, Default)]
pub(crate) struct Axis {
    pub title: Label,
    pub spacing: Spacing,
    pub unit: Unit,
    /// A value that it reaches whatever the marks are, such as 1 for ratios.
    pub anchor: Option<f64>,
    /// The ends that the user has set.
    pub range: Option<[f64; 2]>,
    /// The values to label, if they are not to be round numbers.
    pub ticks: Vec<f64>,
    /// The axes of a plot that have the same number have one scale.
    pub scale: usize,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Spacing {
    #[default]
    Linear,
    Log,
    /// These names at the places 0, 1, 2…
    Named(Vec<Label>),
    /// For a y-axis: rows at the places 0, 1, 2… from the top down, each under its name.
    Rows(Vec<Label>),
}

pub(super) struct Scale<'a> {
    pub axis: &'a Axis,
    /// The ends, as exponents on a logarithmic scale.
    low: f64,
    high: f64,
    /// Whether a logarithmic scale has a place for 0, below a break.
    has_zero: bool,
}

pub(super) struct Tick {
    /// From 0 to 1 along the axis.
    pub position: f64,
    pub label: Label,
}

impl<'a> Scale<'a> {
    /// The scale that reaches over all the finite `values`.
    pub fn new(axis: &'a Axis, values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = match axis.range {
            Some(ends) => ends.to_vec(),
            None => values.chain(axis.anchor).filter(|value| value.is_finite()).collect(),
        };
        let is_log = axis.spacing == Spacing::Log;
        let scaled = values.iter().map(|&value| if is_log { value.log10() } else { value });
        let scaled = scaled.filter(|value| value.is_finite()).map(|value| (value, value));
        let (least, most) = scaled.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (low, high) = match &axis.spacing {
            Spacing::Named(names) => (-0.5, names.len().max(1) as f64 - 0.5),
            Spacing::Rows(names) => (names.len() as f64 - 0.9, -0.9),
            _ if least < most && (axis.range.is_some() || !axis.ticks.is_empty()) => (least, most),
            Spacing::Log => {
                // Outwards to 1, 2 or 5 times a power of ten. The inverses of those are such numbers too.
                let rounded_up = |exponent: f64| round_step(10f64.powf(exponent)).log10();
                let low = -rounded_up(-least);
                (low, rounded_up(most.max(low + 0.1)))
            }
            Spacing::Linear => {
                let step = round_step(((most - least) / 10.0).max(least_step(axis.unit, most)));
                let low = (least / step + 1e-9).floor() * step;
                (low, ((most / step - 1e-9).ceil() * step).max(low + step))
            }
        };
        Self { axis, low, high, has_zero: is_log && values.contains(&0.0) }
    }

    /// From 0 to 1 along the axis. It is beyond those only outside a range that the user has set.
    pub fn position(&self, value: f64) -> f64 {
        let place = |scaled: f64| (scaled - self.low) / (self.high - self.low);
        match self.axis.spacing {
            Spacing::Log if self.has_zero && value == 0.0 => 0.0,
            Spacing::Log if self.has_zero => ZERO_SHARE + (1.0 - ZERO_SHARE) * place(value.log10()),
            Spacing::Log => place(value.max(f64::MIN_POSITIVE).log10()),
            _ => place(value),
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (-1e-6..=1.0 + 1e-6).contains(&self.position(value))
    }

    /// Where the scale is broken, between 0 and the powers of ten.
    pub fn gap(&self) -> Option<f64> {
        self.has_zero.then_some(ZERO_SHARE / 2.0)
    }

    /// The places of the powers of ten, and on a short scale of their multiples.
    pub fn minor_ticks(&self) -> Vec<f64> {
        if self.axis.spacing != Spacing::Log {
            return Vec::new();
        }
        let factors = &DIGITS[..if self.high - self.low <= 4.0 { 9 } else { 1 }];
        self.powers(1, 0, factors).into_iter().map(|value| self.position(value)).collect()
    }

    /// As many ticks as fit in `length` if each label needs its `room`. A scale of numbers gets two
    /// at least besides the 0 below a break, since with fewer nobody could read a value from it.
    pub fn ticks(&self, length: f64, room: impl Fn(&Label) -> f64) -> Vec<Tick> {
        let are_apart = |a: &Tick, b: &Tick| {
            (b.position - a.position) * length >= (room(&a.label) + room(&b.label)) / 2.0
        };
        let tick = |value: f64, label: Label| Tick { position: self.position(value), label };
        // Those that have room after the last one kept, and after the 0 below a break.
        let spaced = |all: Vec<Tick>| {
            let mut kept = Vec::from_iter(self.has_zero.then(|| tick(0.0, "0".into())));
            for next in all {
                if kept.last().is_none_or(|last| are_apart(last, &next)) {
                    kept.push(next);
                }
            }
            kept
        };
        if let Spacing::Named(names) = &self.axis.spacing {
            return spaced(
                (0..).zip(names).map(|(at, name)| tick(at.into(), name.clone())).collect(),
            );
        }
        let chosen = self.axis.ticks.iter().filter(|&&value| self.holds(value));
        let chosen = spaced(chosen.map(|&value| tick(value, bare(value).into())).collect());
        let is_enough = |ticks: &[Tick]| ticks.len() >= 2 + usize::from(self.has_zero);
        let labelled = |values: Vec<f64>| {
            let labels = self.labels(&values);
            Vec::from_iter(values.into_iter().zip(labels).map(|(value, label)| tick(value, label)))
        };
        let round = self.round_values().map(labelled);
        let even = round.filter(|ticks| ticks.windows(2).all(|two| are_apart(&two[0], &two[1])));
        let mut choices = [chosen].into_iter().chain(even.map(spaced));
        // If no even ticks fit, uneven ones do.
        let uneven = self.round_values().map(labelled).map(spaced);
        choices
            .find(|ticks| is_enough(ticks))
            .or_else(|| uneven.max_by_key(Vec::len))
            .unwrap_or_default()
    }

    /// Lists of round values on the scale, in the order in which they are tried.
    fn round_values(&self) -> impl Iterator<Item = Vec<f64>> {
        let is_log = self.axis.spacing == Spacing::Log;
        let [low, high] =
            [self.low, self.high].map(|end| if is_log { 10f64.powf(end) } else { end });
        let decades = self.high - self.low;
        let first = round_step(((high - low) / 10.0).max(least_step(self.axis.unit, high - low)));
        let steps = std::iter::successors(Some(first), |step| Some(round_step(step * 1.5)));
        let multiples = steps.take(if is_log && decades >= 1.0 { 0 } else { 6 }).map(move |step| {
            let numbers = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
            numbers.map(|number| number as f64 * step).collect()
        });
        let strides =
            (1..if is_log { 40 } else { 0 }).flat_map(|it| (0..it).map(move |at| (it, at)));
        let fine = (is_log && decades < 2.0).then(|| self.powers(1, 0, &[1, 2, 5]));
        let powers = strides.map(|(stride, offset)| self.powers(stride, offset, &[1]));
        multiples.chain(fine).chain(powers).chain(is_log.then(|| self.powers(1, 0, &DIGITS)))
    }

    /// `factors` times every `stride`th power of ten, as far as they are on the scale.
    fn powers(&self, stride: i32, offset: i32, factors: &[u8]) -> Vec<f64> {
        let exponents = self.low.floor() as i32..=self.high.ceil() as i32;
        let powers =
            exponents.filter(|it| it.rem_euclid(stride) == offset).map(|it| 10f64.powi(it));
        let values = powers.flat_map(|power| factors.iter().map(move |&it| f64::from(it) * power));
        values
            .filter(|value| (self.low - 1e-9..=self.high + 1e-9).contains(&value.log10()))
            .collect()
    }

    /// Long numbers are written with powers of ten, and then all on their axis are.
    fn labels(&self, values: &[f64]) -> Vec<Label> {
        let plain = values.iter().map(|&value| self.axis.unit.show_round(value));
        let most = if self.axis.spacing == Spacing::Log { 26.0 } else { 36.0 };
        let has_name = matches!(self.axis.unit, Unit::Seconds | Unit::Bytes);
        if has_name || plain.clone().all(|text| text_width(text) <= most) {
            return plain.map(Label::from).collect();
        }
        let power = |value: &f64| match format!("{:e}", bare(*value).parse().unwrap_or(*value))
            .split_once('e')
        {
            Some(("1", exponent)) => format!("10\\(^{{{exponent}}}\\)"),
            Some((factor, exponent)) if factor != "0" => {
                format!("{factor}×10\\(^{{{exponent}}}\\)")
            }
            _ => "0".to_owned(),
        };
        values.iter().map(|value| Label::marked(&power(value).replace('-', "−"))).collect()
    }
}

/// The finest step between ticks among values of about `size`. Counts have no fractions.
fn least_step(unit: Unit, size: f64) -> f64 {
    if unit == Unit::Count || size == 0.0 { 1.0 } else { size.abs() / 200.0 }
}

/// The least of 1, 2 and 5 times a power of ten that reaches `step`.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|round| *round >= step * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}
