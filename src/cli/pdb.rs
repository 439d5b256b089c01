//! `npuz pdb`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use bytesize::ByteSize;
use npuz_core::graph::Cost;
use npuz_core::{Board, NamedGoal, Shape, SpecError, Stop, domain};
use npuz_corpus::Goal;
use npuz_domains::tiles::{Costs, Tiles};
use npuz_pdb::{Cache, CachedFile, Catalogue, PatternDatabase, Reflect, WeightedDatabase};

use super::{Exit, input, note, notices};
use crate::Registry;

/// Build, list, check and remove pattern databases
///
/// Solvers build the tables that they need by themselves. They are kept in your cache folder, or in
/// the folder that NPUZ_CACHE_DIR names.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

const EXAMPLES: &str = "\
Examples:
  npuz pdb build pdb-7-8    build now, not at the first solve
  npuz pdb list             what is in the cache
  npuz pdb check            read each table through
  npuz pdb remove --all     get the disk space back";

#[derive(clap::Subcommand)]
enum Action {
    /// Build the tables that are missing or damaged, and print each group's largest entry
    #[command(after_help = "\
Examples:
  npuz pdb build pdb-7-8 pdb-6-6-6-6
  npuz pdb build 1-6/7-11 --shape 3x4 --goal spiral
  npuz pdb build pdb-6-6-3 --domain tiles:heavy")]
    Build {
        /// pdb-5-5-5, pdb-6-6-3, pdb-7-8, pdb-6-6-6-6, pdb-6-6-6-6-pair, or groups of tiles such as 1-4/5,7/6,8
        #[arg(value_name = "DATABASE", required = true, value_parser = catalogue)]
        catalogues: Vec<Catalogue>,
        #[command(flatten)]
        target: Target,
    },
    /// List the tables in the cache
    #[command(after_help = "Example:\n  npuz pdb list")]
    List,
    /// Compare each table in the cache with its checksum; exit with 1 if any is damaged
    #[command(after_help = "Example:\n  npuz pdb check")]
    Check,
    /// Remove tables from the cache
    #[command(after_help = "\
Examples:
  npuz pdb remove pdb-7-8
  npuz pdb remove 3x3-1_2_3_4-b0.v1.pdb
  npuz pdb remove --all")]
    Remove {
        /// A database as for `build`, or a file that `list` shows
        #[arg(value_name = "DATABASE|FILE", required_unless_present = "all")]
        names: Vec<String>,
        /// Every table
        #[arg(long, conflicts_with_all = ["names", "domain", "shape", "goal", "regions"])]
        all: bool,
        #[command(flatten)]
        target: Target,
    },
}

#[derive(clap::Args)]
struct Target {
    /// tiles, or tiles with other costs such as tiles:heavy
    #[arg(long, value_name = "SPEC", default_value = domain::DEFAULT)]
    domain: String,
    /// Rows by columns [default: the square with so many tiles]
    #[arg(long, value_name = "RxC")]
    shape: Option<Shape>,
    /// blank-last (the default), blank-first, spiral, a board, or a file that holds one
    #[arg(long, value_parser = input::goal)]
    goal: Option<Goal>,
    /// The tables of regions=on
    #[arg(long)]
    regions: bool,
}

impl Target {
    fn costs(&self, registry: &Registry) -> anyhow::Result<Costs> {
        let domain = registry.domain(&self.domain)?;
        let tiles = Tiles::named(domain.spec()).with_context(|| {
            format!(
                "pattern databases are for tiles, with any costs, and not for {}",
                domain.spec()
            )
        })?;
        Ok(tiles.0)
    }

    fn goal(&self, catalogue: &Catalogue) -> anyhow::Result<Board> {
        let goal = self.goal.clone().unwrap_or_default();
        let shape = self.shape.or(goal.shape()).or(catalogue.square()).with_context(|| {
            format!(
                "{catalogue} is for {} cells; choose their shape with --shape",
                catalogue.cells()
            )
        })?;
        Ok(goal.board(shape)?)
    }

    fn note_assumptions(&self) {
        if self.goal.is_none() {
            note(format_args!("note: assuming the goal {}; choose with --goal", Goal::default()));
        }
    }
}

/// What each tile of `goal` costs to move, unless each move costs 1.
fn by_tile(costs: Costs, goal: &Board) -> Option<Box<[Cost]>> {
    (costs != Costs::Unit).then(|| costs.by_tile(goal.shape().area()))
}

/// A catalogue by itself, or as a solver spec writes it.
fn catalogue(text: &str) -> Result<Catalogue, SpecError> {
    text.strip_prefix("pdb:groups=").unwrap_or(text).parse()
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let cache = Cache::from_environment();
        let folder = cache.folder().context("there is no home folder; set NPUZ_CACHE_DIR")?;
        let tables = CacheFolder { cache: &cache, folder, registry };
        match self.action {
            Action::Build { catalogues, target } => tables.build(&catalogues, &target),
            Action::List => tables.list(),
            Action::Check => tables.check(),
            Action::Remove { all: true, .. } => tables.remove(&tables.files()?),
            Action::Remove { names, target, .. } => tables.remove(&tables.named(&names, &target)?),
        }
    }
}

/// A cache that has a folder.
struct CacheFolder<'a> {
    cache: &'a Cache,
    folder: &'a Path,
    registry: &'a Registry,
}

impl CacheFolder<'_> {
    fn files(&self) -> anyhow::Result<Vec<CachedFile>> {
        self.cache.files().with_context(|| format!("cannot read {}", self.folder.display()))
    }

    /// The files, after a note on where they are.
    fn introduced_files(&self) -> anyhow::Result<Vec<CachedFile>> {
        let files = self.files()?;
        let count = if files.is_empty() { "no" } else { "the" };
        note(format_args!("note: {count} tables are in {}", self.folder.display()));
        Ok(files)
    }

    fn build(&self, catalogues: &[Catalogue], target: &Target) -> anyhow::Result<Exit> {
        let costs = target.costs(self.registry)?;
        let goals = catalogues.iter().map(|catalogue| target.goal(catalogue));
        let goals: Vec<Board> = goals.collect::<anyhow::Result<_>>()?;
        target.note_assumptions();
        let listener = notices::on_standard_error();
        for (catalogue, goal) in catalogues.iter().zip(&goals) {
            let catalogue = &catalogue.clone().knowing_regions(target.regions);
            let (cache, costs, off) = (self.cache, by_tile(costs, goal), Reflect::Off);
            let largest = match &costs {
                None => PatternDatabase::new(goal, catalogue, off, cache, &listener)
                    .map(|database| database.largest_entries()),
                Some(costs) => WeightedDatabase::new(goal, costs, catalogue, off, cache, &listener)
                    .map(|database| database.largest_entries()),
            };
            let largest: Vec<String> =
                largest.map_err(reason)?.iter().map(u32::to_string).collect();
            // A solver can do without the cache, but filling it is this command's whole job.
            ensure!(
                cache.holds(catalogue, goal, costs.as_deref()),
                "{catalogue} could not be stored in {}",
                self.folder.display()
            );
            let (shape, largest) = (goal.shape(), largest.join(", "));
            writeln!(io::stdout(), "{catalogue} on {shape} is ready; largest entries: {largest}")?;
        }
        Ok(Exit::Done)
    }

    fn list(&self) -> anyhow::Result<Exit> {
        let files = self.introduced_files()?;
        let width = files.iter().map(|file| file.name().len()).max().unwrap_or(0);
        for file in &files {
            let size = ByteSize(file.path().metadata().map_or(0, |metadata| metadata.len()));
            let line = format!("{:width$}  {:>10}  {}", file.name(), size.to_string(), users(file));
            writeln!(io::stdout(), "{}", line.trim_end())?;
        }
        Ok(Exit::Done)
    }

    fn check(&self) -> anyhow::Result<Exit> {
        let mut exit = Exit::Done;
        for file in self.introduced_files()? {
            let verdict = file.check().map_or_else(
                |fault| {
                    exit = Exit::CheckFailed;
                    format!("unusable: {fault}")
                },
                |()| "sound".to_owned(),
            );
            writeln!(io::stdout(), "{}: {verdict}", file.name())?;
        }
        if exit == Exit::CheckFailed {
            note(
                "note: a solver builds an unusable table again; `npuz pdb remove FILE` deletes it",
            );
        }
        Ok(exit)
    }

    /// The files that `names` stand for.
    fn named(&self, names: &[String], target: &Target) -> anyhow::Result<Vec<CachedFile>> {
        let costs = target.costs(self.registry)?;
        let (mut others, mut named) = (self.files()?, Vec::new());
        for name in names {
            if name.ends_with(".pdb") {
                let is_named = |file: &CachedFile| file.name() == *name || file.path() == name;
                named.extend(others.extract_if(.., |file| is_named(file)));
                if !named.iter().any(is_named) {
                    bail!("{name:?} is not in the cache; `npuz pdb list` shows what is");
                }
                continue;
            }
            let catalogue = catalogue(name)?.knowing_regions(target.regions);
            let goal = target.goal(&catalogue)?;
            catalogue.check_shape(goal.shape()).map_err(reason)?;
            let costs = by_tile(costs, &goal);
            let serves = |file: &CachedFile| file.serves(&catalogue, &goal, costs.as_deref());
            named.extend(others.extract_if(.., |file| serves(file)));
            if !named.iter().any(serves) {
                let goal = target.goal.clone().unwrap_or_default();
                note(format_args!(
                    "note: the cache has no table of {catalogue} for the goal {goal}"
                ));
            }
        }
        Ok(named)
    }

    fn remove(&self, files: &[CachedFile]) -> anyhow::Result<Exit> {
        (self.cache.remove(files, &notices::on_standard_error()))
            .with_context(|| format!("cannot remove tables from {}", self.folder.display()))?;
        files.iter().try_for_each(|file| writeln!(io::stdout(), "removed {}", file.name()))?;
        Ok(Exit::Done)
    }
}

/// The named databases that use `file` for some named goal, with their domains unless that is `tiles`.
fn users(file: &CachedFile) -> String {
    let goals: Vec<Board> = NamedGoal::ALL.iter().map(|goal| goal.board(file.shape())).collect();
    let mut users = Vec::new();
    let named = Catalogue::NAMES.iter().filter_map(|name| name.parse::<Catalogue>().ok());
    for catalogue in named.flat_map(|it| [it.clone(), it.knowing_regions(true)]) {
        for costs in Costs::ALL {
            if goals.iter().any(|it| file.serves(&catalogue, it, by_tile(costs, it).as_deref())) {
                users.push(match costs {
                    Costs::Unit => catalogue.to_string(),
                    _ => format!("{catalogue} in {}", costs.spec()),
                });
            }
        }
    }
    users.join(", ")
}

/// The message of `stop`, without the status word that results put before it.
fn reason(stop: Stop) -> anyhow::Error {
    match stop {
        Stop::Unsupported(reason) => anyhow::Error::msg(reason),
        other => other.into(),
    }
}
