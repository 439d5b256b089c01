//! The `[report]` table of an experiment, which the manifest keeps.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

/// The user's choices for a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ReportSettings {
    /// The solvers to show, in this order; all of them if there is none.
    pub solvers: Vec<String>,
    /// The solver that ratios are taken to; without one, the report chooses.
    pub baseline: Option<String>,
    /// The name to print for a solver, by its spec.
    pub names: BTreeMap<String, String>,
    /// How wide the figures are.
    pub size: FigureSize,
    /// The formats that figures are written in besides SVG.
    pub images: Vec<ImageFormat>,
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

impl FromStr for ImageFormat {
    type Err = value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}
