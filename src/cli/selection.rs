//! The flags that choose instances, which `solve`, `run`, `submit` and `report` share.

use npuz_record::{IdPattern, Selection};

/// The instances that are wanted.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SelectionArgs {
    /// Only the instances with these ids, as in 3,7,20-29 or '4x4-*'
    #[arg(long = "id", value_name = "IDS", value_delimiter = ',', help_heading = HEADING)]
    ids: Vec<IdPattern>,
    /// Only the instances of this group; repeat it for several
    #[arg(long = "group", value_name = "NAME", help_heading = HEADING)]
    groups: Vec<String>,
    /// Only the instances whose distance is known, and at least this
    #[arg(long, value_name = "COST", help_heading = HEADING)]
    min_distance: Option<f64>,
    /// Only the instances whose distance is known, and at most this
    #[arg(long, value_name = "COST", help_heading = HEADING)]
    max_distance: Option<f64>,
}

const HEADING: &str = "Choosing instances";

impl SelectionArgs {
    pub(super) fn given(&self) -> Selection {
        let Self { ids, groups, min_distance, max_distance } = self.clone();
        Selection { ids, groups, min_distance, max_distance }
    }
}
