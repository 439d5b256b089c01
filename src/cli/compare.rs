//! `npuz compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use npuz_harness::SolverLookup;
use npuz_record::one_line;

use super::{Exit, verify};
use crate::Registry;

/// Show what changed between two runs, in node counts and in time
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz compare runs/before runs/after
  npuz compare runs/before runs/after --csv > changes.csv
  npuz compare runs/before runs/after --pair astar mine")]
pub struct Args {
    /// The folder of the earlier run
    a: PathBuf,
    /// The folder of the later run
    b: PathBuf,
    /// Compare this solver of A with that solver of B; repeat it for more [default: those with the same
    /// spec]
    #[arg(long, num_args = 2, value_names = ["SPEC_A", "SPEC_B"])]
    pair: Vec<String>,
    /// Print every changed status, length and count as CSV, and nothing else
    #[arg(long)]
    csv: bool,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let (a, b) = (self.a.to_string_lossy(), self.b.to_string_lossy());
        let (a, b) = (one_line(&a), one_line(&b));
        let runs = [verify::load(&self.a, registry)?, verify::load(&self.b, registry)?];
        let verdicts = runs.each_ref().map(npuz_agreement::check);
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let lookups = runs
            .each_ref()
            .map(|run| SolverLookup::new(&run.manifest.solvers, &run.instances, &resolve));
        let mut pairs = Vec::new();
        for pair in self.pair.chunks(2) {
            let [in_a, in_b] = [0, 1].map(|run| lookups[run].names(&pair[run]));
            pairs.extend(
                in_a.iter().flat_map(|one| in_b.iter().map(|other| [one.clone(), other.clone()])),
            );
        }
        let difference =
            npuz_report::compare([0, 1].map(|run| (&runs[run], &verdicts[run])), &pairs)
                .with_context(|| format!("cannot compare {a} with {b}"))?;
        let text = match self.csv {
            true => difference.csv(),
            false => format!("A is {a}\nB is {b}\n\n{}", difference.text()),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Exit::Done)
    }
}
