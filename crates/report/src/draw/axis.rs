//! Scales and their ticks. Every range is finite and has some length, whatever the data.

use super::font::{EXPONENT_SIZE, TEXT_SIZE};
use super::{Align, Canvas, Point, text_width};
use crate::unit::{Unit, bare, grouped};

#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) title: String,
    scale: Scale,
    /// The ends, as exponents on a logarithmic scale.
    low: f64,
    high: f64,
    /// The only values that get ticks, with their labels, unless there is none.
    marks: Vec<(f64, String)>,
}

#[derive(Clone, Copy)]
enum Scale {
    /// If there are zeros, the lowest step stands for 0 and not for a power of ten.
    Log {
        unit: Unit,
        has_zero: bool,
    },
    Linear {
        least_step: f64,
    },
    Named,
    /// Places that the figure labels itself.
    Bare,
}

pub(super) struct Tick {
    /// From 0 to 1 along the axis.
    pub position: f64,
    text: String,
    exponent: String,
}

impl Axis {
    /// Reaches over the finite `values` and at least two powers of ten.
    pub fn log(title: &str, unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let mut has_zero = false;
        let values = values.into_iter().inspect(|&value| has_zero |= value <= 0.0);
        let (least, most) = extent(values.map(f64::log10)).unwrap_or((0.0, 0.0));
        let mut low = (least + 1e-9).floor() - f64::from(u8::from(has_zero));
        let mut high = (most - 1e-9).ceil().max(low + 1.0);
        // A decade that the data barely enters is cut short, if there are others.
        if high - low >= 3.0 && high - most > 0.4 {
            high = most + 0.1;
        }
        if high - low >= 3.0 && least - low > 0.4 && !has_zero {
            low = least - 0.1;
        }
        Self::new(title, Scale::Log { unit, has_zero }, low, high)
    }

    /// From the least to the greatest of some whole `values`.
    pub fn whole(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 0.0));
        let (low, high) = if low < high { (low, high) } else { ((low - 1.0).max(0.0), high + 1.0) };
        Self::new(title, Scale::Linear { least_step: 1.0 }, low, high)
    }

    /// Round numbers around the finite `values`.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        let step = round_step(((high - low) / 6.0).max(0.01));
        let (low, high) = ((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step);
        Self::new(title, Scale::Linear { least_step: step }, low, high.max(low + step))
    }

    /// The few `values` that a setting was given, each with its tick. The scale is logarithmic if
    /// they grow by factors, as 10, 100 and 1000 do.
    pub fn swept(title: &str, values: &[f64]) -> Self {
        let (low, high) = extent(values.iter().copied()).unwrap_or((0.0, 0.0));
        let is_even = |steps: &[f64]| (steps[0] + steps[2] - 2.0 * steps[1]).abs() < 1e-9 * high;
        let axis = match low > 0.0 && high >= 5.0 * low && !values.windows(3).all(is_even) {
            true => Self::new(
                title,
                Scale::Log { unit: Unit::Count, has_zero: false },
                low.log10(),
                high.log10(),
            ),
            false if low < high => Self::new(title, Scale::Linear { least_step: 1.0 }, low, high),
            false => Self::new(title, Scale::Linear { least_step: 1.0 }, low - 1.0, high + 1.0),
        };
        Self { marks: values.iter().map(|&value| (value, bare(value))).collect(), ..axis }
    }

    /// The `names` at the places 0, 1, 2…
    pub fn named(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let marks: Vec<_> = (0..).map(f64::from).zip(names).collect();
        let axis = Self::new(title, Scale::Named, -0.4, marks.len().max(1) as f64 - 0.6);
        Self { marks, ..axis }
    }

    fn new(title: &str, scale: Scale, low: f64, high: f64) -> Self {
        Self { title: title.to_owned(), scale, low, high, marks: Vec::new() }
    }

    /// From 0 to 1, with no title and no ticks.
    pub fn bare() -> Self {
        Self::new("", Scale::Bare, 0.0, 1.0)
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// From 0 to 1 along the axis; a value beyond an end is at that end.
    pub fn position(&self, value: f64) -> f64 {
        let value = if let Scale::Log { .. } = self.scale { value.max(0.0).log10() } else { value };
        self.place(value).clamp(0.0, 1.0)
    }

    fn place(&self, scaled: f64) -> f64 {
        (scaled - self.low) / (self.high - self.low)
    }

    /// Where the scale is broken, between 0 and the powers of ten.
    pub(super) fn gap(&self) -> Option<f64> {
        matches!(self.scale, Scale::Log { has_zero: true, .. }).then(|| self.place(self.low + 0.5))
    }

    /// The places of the powers of ten, and on a short scale of their multiples.
    pub(super) fn minor_ticks(&self) -> Vec<f64> {
        let (Scale::Log { has_zero, .. }, []) = (self.scale, &self.marks[..]) else {
            return Vec::new();
        };
        let multiples = if self.high - self.low <= 4.0 { 1..=9 } else { 1..=1 };
        let decades = self.low.floor() as i32 + i32::from(has_zero)..=self.high as i32;
        let logs = decades
            .flat_map(|n| multiples.clone().map(move |m| f64::from(n) + f64::from(m).log10()));
        logs.map(|log| self.place(log)).filter(|place| (0.0..=1.0).contains(place)).collect()
    }

    /// As many round ticks as fit in `length` if each needs its `room`.
    pub(super) fn ticks(&self, length: f64, room: impl Fn(&Tick) -> f64) -> Vec<Tick> {
        let fits = |ticks: &[Tick]| {
            ticks.windows(2).all(|pair| {
                let apart = (pair[1].position - pair[0].position) * length;
                apart >= (room(&pair[0]) + room(&pair[1])) / 2.0
            })
        };
        let ticks = match self.scale {
            _ if !self.marks.is_empty() => Some(self.marked(fits)),
            Scale::Bare | Scale::Named => None,
            Scale::Log { unit, has_zero } => {
                (1..100).map(|stride| self.powers(unit, has_zero, stride)).find(|ticks| fits(ticks))
            }
            Scale::Linear { least_step } => {
                let first = round_step(((self.high - self.low) / 10.0).max(least_step));
                let steps = std::iter::successors(Some(first), |step| Some(round_step(step * 1.5)));
                steps.take(20).map(|step| self.multiples(step)).find(|ticks| fits(ticks))
            }
        };
        ticks.unwrap_or_default()
    }

    /// Whether names are too long to lie side by side along `length`, and must stand upright.
    pub(super) fn is_crowded(&self, length: f64) -> bool {
        let room = length / (self.high - self.low) - 4.0;
        let pair_width =
            |pair: &[(f64, String)]| (text_width(&pair[0].1) + text_width(&pair[1].1)) / 2.0;
        let mut ends = self.marks.first().into_iter().chain(self.marks.last());
        matches!(self.scale, Scale::Named)
            && (self.marks.windows(2).any(|pair| pair_width(pair) > room)
                || ends.any(|(_, name)| text_width(name) > 0.8 * room + 15.0))
    }

    /// The marks, but for those that would run into the one before.
    fn marked(&self, fits: impl Fn(&[Tick]) -> bool) -> Vec<Tick> {
        let mut ticks = Vec::new();
        for (value, text) in &self.marks {
            ticks.push(Tick {
                position: self.position(*value),
                text: text.clone(),
                exponent: String::new(),
            });
            if !fits(&ticks[ticks.len().saturating_sub(2)..]) {
                ticks.pop();
            }
        }
        ticks
    }

    fn powers(&self, unit: Unit, has_zero: bool, stride: i32) -> Vec<Tick> {
        let tick = |exponent: i32| {
            let is_zero = has_zero && exponent == self.low as i32;
            let (text, small) = match unit.show_power(exponent) {
                _ if is_zero => ("0".to_owned(), String::new()),
                Some(text) => (text, String::new()),
                None => ("10".to_owned(), exponent.to_string().replace('-', "−")),
            };
            Tick { position: self.place(f64::from(exponent)), text, exponent: small }
        };
        let is_labelled = |&exponent: &i32| match exponent - self.low as i32 {
            0 if has_zero => true,
            above_zero if has_zero && above_zero < stride => false,
            _ => exponent % stride == 0,
        };
        (self.low.ceil() as i32..=self.high.floor() as i32).filter(is_labelled).map(tick).collect()
    }

    fn multiples(&self, step: f64) -> Vec<Tick> {
        let places = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
        let tick = |number: i64| {
            let value = number as f64 * step;
            let text = match places {
                0 if value >= 0.0 => grouped(value.round() as u128),
                _ => format!("{value:.places$}"),
            };
            Tick { position: self.place(value), text, exponent: String::new() }
        };
        let (first, last) = ((self.low / step - 1e-9).ceil(), (self.high / step + 1e-9).floor());
        (first as i64..=last as i64).map(tick).collect()
    }
}

impl Tick {
    pub fn width(&self) -> f64 {
        text_width(&self.text) + self.exponent_width()
    }

    fn exponent_width(&self) -> f64 {
        text_width(&self.exponent) * EXPONENT_SIZE / TEXT_SIZE
    }

    /// Writes the label so that it ends at the point.
    pub fn label_before(&self, canvas: &Canvas, (x, y): Point) {
        let joint = (x - self.exponent_width(), y);
        canvas.text(&self.text, joint, Align::Right);
        if !self.exponent.is_empty() {
            canvas.exponent(&self.exponent, joint);
        }
    }

    /// Writes the label upwards, so that it ends at the point.
    pub fn label_below(&self, canvas: &Canvas, (x, y): Point) {
        canvas.text_up_to(&self.text, (x, y));
    }

    pub fn label_around(&self, canvas: &Canvas, (x, y): Point) {
        match self.exponent.as_str() {
            "" => canvas.text(&self.text, (x, y), Align::Centre),
            _ => self.label_before(canvas, (x + self.width() / 2.0, y)),
        }
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The least of 1, 2 and 5 times a power of ten that reaches `step`.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|round| *round >= step * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}
