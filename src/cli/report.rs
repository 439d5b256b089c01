//! `npuz report`, and the flags of every command that draws.

use std::path::PathBuf;

use npuz_record::{FigureSize, ImageFormat, ReportSettings};
use npuz_report::Figure;

use super::{Exit, note, verify};
use crate::Registry;

/// Redraw the figures, tables and pages of a run, without searching
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz report runs/mine
  npuz report runs/mine --show bfs --show astar --name astar 'A*' --baseline bfs
  npuz report runs/mine --size two-column --image pdf --out paper/results")]
pub struct Args {
    /// The folder that `npuz run` or `npuz merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write the report here, and leave DIR as it is
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        Figure::check_formats(&self.report.figures.images)?;
        let mut run = verify::load(&self.folder, registry)?;
        let settings = &mut run.manifest.report;
        // The run may come from a build that had the feature.
        if let Err(error) = Figure::check_formats(&settings.images) {
            note(format_args!("note: the run asks for images too, but {error}"));
            settings.images.clear();
        }
        self.report.apply(settings, registry);
        verify::conclude(&run, self.out.as_ref().unwrap_or(&self.folder))
    }
}

/// The flags that stand for the `[report]` table of an experiment.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportArgs {
    /// Show only this solver in the report; repeat it for more, in order
    #[arg(long, value_name = "SPEC", help_heading = "Report")]
    show: Vec<String>,
    /// The solver that ratios are taken to [default: the optimal one that finished most]
    #[arg(long, value_name = "SPEC", help_heading = "Report")]
    baseline: Option<String>,
    /// Print NAME for a solver
    #[arg(long, num_args = 2, value_names = ["SPEC", "NAME"], help_heading = "Report")]
    name: Vec<String>,
    #[command(flatten)]
    figures: FigureArgs,
}

impl ReportArgs {
    /// Overrides `settings` with the flags that were given.
    pub(super) fn apply(&self, settings: &mut ReportSettings, registry: &Registry) {
        // What is no spec may be an external solver's name; if not, the report says so.
        let spell =
            |spec: &String| registry.solver(spec).map_or(spec.clone(), |it| it.name().into());
        if !self.show.is_empty() {
            settings.solvers = self.show.iter().map(spell).collect();
            settings.baseline.take_if(|baseline| !settings.solvers.contains(baseline));
        }
        if let Some(baseline) = &self.baseline {
            settings.baseline = Some(spell(baseline));
        }
        settings.names.extend(self.name.chunks(2).map(|pair| (spell(&pair[0]), pair[1].clone())));
        settings.size = self.figures.size.unwrap_or(settings.size);
        if !self.figures.images.is_empty() {
            settings.images = self.figures.images.clone();
        }
    }
}

/// The size and formats of figures.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct FigureArgs {
    /// The width of figures: one-column (3.3 in, the default) or two-column (7 in)
    #[arg(long, help_heading = "Report")]
    pub(super) size: Option<FigureSize>,
    /// Also write figures as pdf or png (needs a build with `--features images`)
    #[arg(long = "image", value_name = "FORMAT", value_delimiter = ',', help_heading = "Report")]
    pub(super) images: Vec<ImageFormat>,
}
