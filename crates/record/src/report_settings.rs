//! The `[report]` table of an experiment, which the manifest keeps.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::Selection;

/// The user's choices for a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ReportSettings {
    /// The solvers to show, in this order; all of them if there is none.
    pub solvers: Vec<String>,
    /// The solver that the others are divided by in ratios; without one, the report chooses.
    pub baseline: Option<String>,
    /// The name to print for a solver, by its spec.
    pub names: BTreeMap<String, String>,
    /// How wide the figures are.
    pub size: FigureSize,
    /// The formats that figures are written in besides SVG.
    pub images: Vec<ImageFormat>,
    /// The instances to show.
    #[serde(skip_serializing_if = "is_default")]
    pub only: Selection,
    /// Whether the groups of one shape are averaged together.
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Grouping,
    /// What the names of LaTeX macros begin with, in place of `npuz`.
    #[serde(skip_serializing_if = "is_default")]
    pub macro_prefix: Option<String>,
    /// The text to print for a column of `tidy.csv` or `summary.csv`, or for a value in one.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
    /// The user's own tables.
    #[serde(rename = "table", skip_serializing_if = "is_default")]
    pub tables: Vec<Exhibit>,
    /// The user's own figures.
    #[serde(rename = "figure", skip_serializing_if = "is_default")]
    pub figures: Vec<Exhibit>,
    /// Whether a choice of instances, a table or a figure that names what the run lacks is left out,
    /// and is no error.
    #[serde(skip_serializing_if = "is_default")]
    pub lenient: bool,
}

impl ReportSettings {
    /// Whether they depend on more of a run than the names of its solvers.
    pub fn names_columns_or_instances(&self) -> bool {
        !(self.tables.is_empty() && self.figures.is_empty() && self.only.takes_all())
    }
}

/// A `[[report.table]]` or a `[[report.figure]]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Exhibit {
    /// The name of its files.
    pub name: String,
    /// Its heading; without one, its name.
    pub title: Option<String>,
    /// The columns of `tidy.csv` whose values are a table's rows.
    pub rows: Words,
    /// Those whose values are its columns.
    pub columns: Words,
    /// The numbers in its cells, as `summary.csv` names them.
    pub values: Words,
    /// What a figure has along its x-axis.
    pub x: Words,
    /// The numbers along its y-axes.
    pub y: Words,
    /// The columns whose values are its curves.
    pub series: Words,
    /// Those whose values are its panels.
    pub panels: Words,
    /// The values that a run must have to count, by column, in the order to show them.
    #[serde(rename = "where")]
    pub filter: BTreeMap<String, Words>,
    /// The columns whose values compete with each other.
    pub compare: Words,
    /// The one among those that the others are divided by.
    pub baseline: Words,
    /// How many times its limit an unsolved run counts as; without it, such runs are in no average.
    pub penalty: Option<f64>,
    /// Whether the shapes or maps of one domain may be averaged together.
    pub pool_shapes: bool,
    /// Its width; without one, that of the report, or two columns if it needs them.
    pub size: Option<FigureSize>,
    /// What is shown around each average.
    pub spread: Option<Spread>,
    /// The scale of a figure's x-axis; without one, the report chooses.
    pub x_scale: Option<AxisScale>,
    /// That of its y-axes.
    pub y_scale: Option<AxisScale>,
    /// The least and the most on its x-axis; without them, it reaches over all the data.
    pub x_range: Option<[f64; 2]>,
    /// Those on its y-axes.
    pub y_range: Option<[f64; 2]>,
}

/// How uncertain an average is, or how widely its values lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spread {
    /// The 95% confidence interval of the average.
    Ci,
    /// The first and the third quartile of the values.
    Quartiles,
    /// One standard deviation on either side.
    Sd,
}

/// How an axis spaces its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AxisScale {
    /// Equal factors are equally far apart.
    Log,
    /// Equal differences are.
    Linear,
}

/// One word or a list of them. A number stands for its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WrittenWords")]
pub struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a text in quotes, a number, or a list of them")]
enum WrittenWords {
    Text(String),
    Number(f64),
    List(Vec<Words>),
}

impl From<WrittenWords> for Words {
    fn from(written: WrittenWords) -> Self {
        Self(match written {
            WrittenWords::Text(text) => vec![text],
            WrittenWords::Number(number) => vec![number.to_string()],
            WrittenWords::List(items) => items.into_iter().flat_map(|words| words.0).collect(),
        })
    }
}

/// What a report makes of the groups of instances that have one domain and shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    /// They are averaged together, and one table sets them side by side.
    #[default]
    Pooled,
    /// Each has figures, tables and macros of its own.
    Apart,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The width of a figure in a two-column paper. Text is 9 points in either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FigureSize {
    /// 3.3 inches.
    #[default]
    OneColumn,
    /// 7 inches.
    TwoColumn,
}

/// A format of figures besides SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ImageFormat {
    /// Vector graphics with the text as outlines, so that there is no font to object to.
    Pdf,
    /// Pixels, at 300 to the inch.
    Png,
}

impl ImageFormat {
    /// The ending of its files, without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Png => "png",
        }
    }
}

impl FromStr for FigureSize {
    type Err = value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}

impl FromStr for Grouping {
    type Err = value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}

impl FromStr for ImageFormat {
    type Err = value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}
