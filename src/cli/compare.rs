//! `npuz compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use npuz_record::one_line;

use super::{Exit, verify};
use crate::Registry;

/// Set two runs side by side: what changed in counts, exactly, and in time
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz compare runs/before runs/after
  npuz compare runs/before runs/after --csv > changes.csv")]
pub struct Args {
    /// The folder of the earlier run
    a: PathBuf,
    /// The folder of the later run
    b: PathBuf,
    /// Print every changed status, length and count as CSV, and nothing else
    #[arg(long)]
    csv: bool,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let (a, b) = (self.a.to_string_lossy(), self.b.to_string_lossy());
        let (a, b) = (one_line(&a), one_line(&b));
        let difference = npuz_report::compare(
            &verify::load(&self.a, registry)?,
            &verify::load(&self.b, registry)?,
        )
        .with_context(|| format!("cannot compare {a} with {b}"))?;
        let text = match self.csv {
            true => difference.csv(),
            false => format!("A is {a}\nB is {b}\n\n{}", difference.text()),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Exit::Done)
    }
}
