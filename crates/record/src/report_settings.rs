//! The `[report]` table of an experiment, which the manifest keeps.

use serde::{Deserialize, Serialize};

/// The user's choices for a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReportSettings {}

impl ReportSettings {
    /// The solver specs in the settings, so that they can be spelt out as results spell them.
    pub fn respell_solvers(&mut self, _spell: impl Fn(&str) -> String) {}
}
