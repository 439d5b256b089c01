//! `npuz report`, and the flags of every command that draws.

use npuz_record::{FigureSize, ImageFormat, ReportSettings};

use super::Exit;

/// Not written yet
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        self.report.apply(&mut ReportSettings::default());
        anyhow::bail!("this command is not written yet")
    }
}

/// The flags that stand for the `[report]` table of an experiment.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportArgs {
    /// Show only these solvers in the report, in this order
    #[arg(long, value_name = "SPEC", help_heading = "Report")]
    show: Vec<String>,
    /// The solver that ratios are taken to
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
    pub(super) fn apply(&self, settings: &mut ReportSettings) {
        if !self.show.is_empty() {
            settings.solvers = self.show.clone();
        }
        if self.baseline.is_some() {
            settings.baseline = self.baseline.clone();
        }
        settings.names.extend(self.name.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())));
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
