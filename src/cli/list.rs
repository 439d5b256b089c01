//! `npuz list`.

use std::io::{self, Write};

use npuz_core::{About, Properties};
use npuz_registry::AlgorithmInfo;
use serde::Serialize;

use super::Exit;
use crate::Registry;

/// List the algorithms and heuristics, with their options and guarantees
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  npuz list           what can follow -s
  npuz list --json    the same for a script";

/// The promises that a heuristic can make, strongest first.
const PROMISES: [(Properties, &str); 3] = [
    (Properties::CONSISTENT, "consistent"),
    (Properties::ADMISSIBLE, "admissible"),
    (Properties::INADMISSIBLE, "inadmissible"),
];

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    name: &'static str,
    summary: &'static str,
    guarantee: String,
    options: Vec<OptionEntry>,
}

#[derive(Serialize)]
struct OptionEntry {
    key: &'static str,
    values: &'static str,
    help: &'static str,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let algorithms: Vec<Entry> = (registry.algorithms())
            .map(|info| Entry::new("algorithm", info.about, guarantee_of(&info)))
            .collect();
        let heuristics: Vec<Entry> = (registry.heuristics())
            .map(|info| Entry::new("heuristic", info.about, promise_of(info.properties).into()))
            .collect();
        let mut out = io::stdout().lock();
        if self.json {
            for entry in algorithms.iter().chain(&heuristics) {
                writeln!(out, "{}", serde_json::to_string(entry)?)?;
            }
            return Ok(Exit::Done);
        }
        writeln!(out, "A solver is ALGORITHM[:HEURISTIC][:KEY=VALUE]..., as in astar:weight=2.")?;
        let width = algorithms.iter().chain(&heuristics).map(|entry| entry.name.len()).max();
        for (title, entries) in [("Algorithms", &algorithms), ("Heuristics", &heuristics)] {
            writeln!(out, "\n{title}")?;
            entries.iter().try_for_each(|entry| entry.write(&mut out, width.unwrap_or(0)))?;
        }
        Ok(Exit::Done)
    }
}

impl Entry {
    fn new(kind: &'static str, about: About, guarantee: String) -> Self {
        let options = (about.options.iter())
            .map(|doc| OptionEntry { key: doc.key, values: doc.values, help: doc.help })
            .collect();
        Self { kind, name: about.name, summary: about.summary, guarantee, options }
    }

    fn write(&self, out: &mut impl Write, width: usize) -> io::Result<()> {
        let mut summary = self.summary.to_owned();
        if let Some(initial) = summary.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        writeln!(out, "  {:width$}  {summary}", self.name)?;
        writeln!(out, "  {:width$}  guarantee: {}", "", self.guarantee)?;
        for OptionEntry { key, values, help } in &self.options {
            writeln!(out, "  {:width$}  {key}={values}: {help}", "")?;
        }
        Ok(())
    }
}

/// The algorithm's best guarantee, and the least that it asks of a heuristic for that.
fn guarantee_of(algorithm: &AlgorithmInfo) -> String {
    let best = match algorithm.guarantee(Properties::CONSISTENT) {
        Ok(best) => best,
        Err(reason) => return format!("depends on its options ({reason})"),
    };
    let enough = |(promise, _): &&(Properties, &str)| algorithm.guarantee(*promise) == Ok(best);
    let heuristic = match PROMISES.iter().take_while(enough).last() {
        _ if !algorithm.informed => return format!("{best}; takes no heuristic"),
        Some(&(Properties::INADMISSIBLE, _)) | None => "any heuristic".to_owned(),
        Some((_, promise)) => format!("any {promise} heuristic"),
    };
    let both_ways = if algorithm.bidirectional { " that can be aimed at the start" } else { "" };
    format!("{best}, with {heuristic}{both_ways}")
}

fn promise_of(heuristic: Properties) -> &'static str {
    match (heuristic.admissible, heuristic.consistent) {
        (_, true) => "admissible and consistent",
        (true, false) => "admissible, not consistent",
        (false, false) => "none: it may overestimate",
    }
}
