//! `npuz report`, and the flags of every command that draws.

use std::path::{Path, PathBuf};

use npuz_harness::{Design, SolverLookup};
use npuz_record::{FigureSize, Grouping, ImageFormat, Manifest, ReportSettings, one_line};
use npuz_report::Figure;

use super::selection::SelectionArgs;
use super::{Exit, design, note, verify};
use crate::Registry;

/// Redraw the figures, tables and pages of a run, without searching
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz report runs/mine
  npuz report runs/mine mine.toml    with the tables and figures that the file has now
  npuz report runs/mine --show bfs --show astar --name astar 'A*' --baseline bfs
  npuz report runs/mine --min-distance 20 --size two-column --image pdf --out paper/results")]
pub struct Args {
    /// The folder that `npuz run` or `npuz merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// An experiment whose [report] takes the place of the run's own
    experiment: Option<PathBuf>,
    /// Write the report here, and leave DIR as it is
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    only: SelectionArgs,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        Figure::check_formats(&self.report.figures.images)?;
        let mut run = verify::load(&self.folder, registry)?;
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let lookup = SolverLookup::new(&run.manifest.solvers, &run.instances, &resolve);
        match &self.experiment {
            Some(path) => {
                run.manifest.report =
                    lookup.settings(design::read(path, Default::default())?.report_table())
            }
            None => follow_edits(&mut run.manifest),
        }
        let settings = &mut run.manifest.report;
        // The run may come from a build that had the feature.
        if let Err(error) = Figure::check_formats(&settings.images) {
            note(format_args!("note: the run asks for images too, but {error}"));
            settings.images.clear();
        }
        self.report.apply(settings, &lookup);
        if !self.only.given().takes_all() {
            // A slip in a flag must not pass for something that a narrowed run lacks.
            let distances = npuz_agreement::check(&run).distances;
            self.only.given().choose(&run.instances, |instance| distances[instance])?;
            run.manifest.report.only = self.only.given();
        }
        verify::conclude(run, self.out.as_ref().unwrap_or(&self.folder))
    }
}

/// Takes the tables, figures and labels from the experiment file that the run's command names, if
/// it is still there. No flag sets these, so none that the run was given is undone.
fn follow_edits(manifest: &mut Manifest) {
    let words = manifest.command.lines().filter_map(shlex::split).flatten();
    let Some(path) = words.rev().find(|word| word.ends_with(".toml") && Path::new(word).is_file())
    else {
        return;
    };
    match Design::read(path.as_ref(), Default::default()) {
        Ok(design) if design.title() == manifest.title => {
            let (now, stored) = (design.report_table(), &mut manifest.report);
            if (&now.tables, &now.figures, &now.labels)
                != (&stored.tables, &stored.figures, &stored.labels)
            {
                note(format_args!(
                    "note: the tables, figures and labels are those that {} has now",
                    one_line(&path)
                ));
                (stored.tables, stored.figures, stored.labels) =
                    (now.tables, now.figures, now.labels);
            }
        }
        Ok(_) => {}
        Err(error) => {
            note(format_args!("note: the run's own settings are used, because of {error}"))
        }
    }
}

/// The flags that stand for the `[report]` table of an experiment.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportArgs {
    /// Show only this solver in the report; repeat it for more, in order
    #[arg(long, value_name = "SPEC", help_heading = "Report")]
    show: Vec<String>,
    /// The solver that the others are divided by in ratios [default: the optimal one that finished
    /// most]
    #[arg(long, value_name = "SPEC", help_heading = "Report")]
    baseline: Option<String>,
    /// Print NAME for a solver
    #[arg(long, num_args = 2, value_names = ["SPEC", "NAME"], help_heading = "Report")]
    name: Vec<String>,
    /// Whether the groups of one shape are averaged together: pooled (the default) or apart
    #[arg(long = "groups", value_name = "HOW", help_heading = "Report")]
    grouping: Option<Grouping>,
    /// Begin the names of LaTeX macros with this, so that two runs can share a paper [default: npuz]
    #[arg(long, value_name = "LETTERS", help_heading = "Report")]
    macro_prefix: Option<String>,
    #[command(flatten)]
    figures: FigureArgs,
}

impl ReportArgs {
    /// Overrides `settings` with the flags that were given.
    pub(super) fn apply(&self, settings: &mut ReportSettings, lookup: &SolverLookup) {
        let mut given = ReportSettings::default();
        (given.solvers, given.baseline) = (self.show.clone(), self.baseline.clone());
        given.names.extend(self.name.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())));
        let given = lookup.settings(given);
        if !given.solvers.is_empty() {
            settings.solvers = given.solvers;
            settings.baseline.take_if(|baseline| !settings.solvers.contains(baseline));
        }
        settings.baseline = given.baseline.or(settings.baseline.take());
        settings.names.extend(given.names);
        settings.groups = self.grouping.unwrap_or(settings.groups);
        settings.macro_prefix = self.macro_prefix.clone().or(settings.macro_prefix.take());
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
