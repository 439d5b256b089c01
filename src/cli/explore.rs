//! `npuz explore`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use npuz_core::{Cost, Shape};
use npuz_corpus::Goal;
use npuz_harness::parse_memory;
use npuz_record::FigureSize;
use npuz_report::Figure;
use npuz_space::{Census, SpaceError};

use super::{Exit, input, note};

/// Count the boards at each distance from a goal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Rows by columns
    #[arg(long, value_name = "RxC")]
    shape: Shape,
    /// blank-last (the default), blank-first, spiral, a board, or a file that holds one
    #[arg(long, value_parser = input::goal, allow_hyphen_values = true)]
    goal: Option<Goal>,
    /// Stop at this distance [default: go on to the furthest board]
    #[arg(long, value_name = "N")]
    max_distance: Option<Cost>,
    /// Refuse a request that needs more memory, such as 2GiB [default: what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,
    /// Also draw the counts in this file: .svg, or .pdf or .png in a build with `--features images`
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The width of the chart: one-column (3.3 in, the default) or two-column (7 in)
    #[arg(long, requires = "chart")]
    size: Option<FigureSize>,
}

const EXAMPLES: &str = "\
Examples:
  npuz explore --shape 3x3 --goal spiral
  npuz explore --shape 3x4 --chart depths.svg > depths.csv
  npuz explore --shape 4x4 --goal blank-first --max-distance 24";

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let goal = self.goal.clone().unwrap_or_default();
        let board = goal.board(self.shape)?;
        if let Some(chart) = &self.chart {
            Figure::check_path(chart)?;
            let folder = chart.with_file_name(".");
            ensure!(folder.is_dir(), "cannot write {}: its folder does not exist", chart.display());
        }
        let census = Census::new(&board, self.max_distance, self.memory_limit.unwrap_or(u64::MAX));
        let census = census.map_err(|error| self.with_remedy(error))?;
        if self.goal.is_none() {
            note(format_args!("note: assuming the goal {goal}; choose with --goal"));
        }

        // A deep layer takes minutes, so each is printed when it is known.
        let mut stdout = io::stdout().lock();
        let mut printed = writeln!(stdout, "distance,states");
        let mut layers = Vec::new();
        let progress = progress();
        for states in census {
            let states = states.map_err(|error| self.with_remedy(error))?;
            printed = printed.and_then(|()| writeln!(stdout, "{},{states}", layers.len()));
            layers.push(states);
            let found = HumanCount(layers.iter().sum());
            progress.set_message(format!("{found} boards nearer than {}", layers.len()));
            // The chart is still wanted when nobody reads the rows.
            if printed.is_err() && self.chart.is_none() {
                break;
            }
        }
        drop(progress);
        if let Some(chart) = &self.chart {
            let space = format!("{}×{} boards", self.shape.rows(), self.shape.cols());
            Figure::depths(&space, &layers, self.size.unwrap_or_default()).save(chart)?;
        }
        printed?;
        Ok(Exit::Done)
    }

    fn with_remedy(&self, error: SpaceError) -> anyhow::Error {
        let asked = match self.max_distance {
            Some(distance) => format!("{} to distance {distance}", self.shape),
            None => format!("all of {}", self.shape),
        };
        let remedy = match error {
            SpaceError::TooLarge { fits, .. } => format!("--max-distance {fits} should fit"),
            _ => "the rows above are right, and going further takes more memory".to_owned(),
        };
        anyhow!("cannot explore {asked}: {error}; {remedy}")
    }
}

/// A line on standard error that clears itself. Rows that go to a terminal show the progress already.
fn progress() -> ProgressBar {
    let spinner = ProgressBar::new_spinner();
    if spinner.is_hidden() || io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}");
    spinner.set_style(style.expect("the template is well formed"));
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}
