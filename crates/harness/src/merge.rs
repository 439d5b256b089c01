//! Joins the folders of shards into one run.

use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use npuz_core::domain::{Catalogue, Instance};
use npuz_record::{Folder, Manifest, Results, Row, RunIndex, RunKey, load_corpus, load_rows};

use crate::{Error, compatible};

/// Shards joined in memory. [`Folder::write_run`] stores them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The whole run, with its rows in the order in which one job makes them.
    pub run: Results,
    /// The folder for it, locked and not yet written.
    pub folder: Folder,
    /// What the user should know: missing shards, different processors and the like.
    pub notes: Vec<String>,
}

struct Source {
    path: PathBuf,
    manifest: Manifest,
}

/// Joins the runs in `paths`, in whatever order they are given, with any that `out` holds already.
pub fn merge(
    paths: &[PathBuf],
    out: &Path,
    mix_builds: bool,
    catalogue: Catalogue,
) -> Result<Merged, Error> {
    let (mut sources, mut absent) = (Vec::new(), Vec::new());
    for path in paths {
        match Manifest::load(path) {
            Err(error @ npuz_record::Error::NotARun(_)) => absent.push(error),
            manifest => sources.push(Source { path: path.clone(), manifest: manifest? }),
        }
    }
    sources.sort_by_key(|source| (source.manifest.shard, source.path.clone()));
    let missing = missing_shards(&sources);
    // A task that never started leaves no folder. With no shard missing, the name is a mistake.
    if missing.is_none() && !absent.is_empty() {
        return Err(absent.swap_remove(0).into());
    }
    let mut notes: Vec<String> = absent.iter().map(ToString::to_string).chain(missing).collect();
    if sources.windows(2).any(|pair| pair[0].manifest.plan != pair[1].manifest.plan) {
        notes.push("the folders differ in their solvers, repeats or limits".to_owned());
    }

    let folder = Folder::claim(out, paths)?;
    match Manifest::load(out) {
        Err(npuz_record::Error::NotARun(_)) => {}
        manifest => sources.push(Source { path: out.to_owned(), manifest: manifest? }),
    }
    let manifest = joined_manifest(&sources, mix_builds)?;
    let instances = corpus(&sources, catalogue)?;
    let rows = joined_rows(&sources, &RunIndex::new(&manifest, &instances), &mut notes)?;

    let cpus: BTreeSet<&str> =
        manifest.machines.iter().map(|machine| machine.cpu.as_str()).collect();
    if cpus.len() > 1 {
        let cpus = Vec::from_iter(cpus).join("; ");
        notes.push(format!("timings come from different CPUs: {cpus}"));
    }
    Ok(Merged { run: Results { manifest, instances, rows }, folder, notes })
}

/// Names the shards that no source is, where all sources are shards of one split.
fn missing_shards(sources: &[Source]) -> Option<String> {
    const MOST_NAMED: usize = 50;
    let shards: Vec<_> =
        sources.iter().map(|source| source.manifest.shard).collect::<Option<_>>()?;
    let count = shards.first()?.count();
    let present: BTreeSet<usize> = shards.iter().map(|shard| shard.index()).collect();
    let missing = (1..=count).filter(|index| !present.contains(index));
    let named: Vec<String> =
        missing.take(MOST_NAMED).map(|index| format!("{index}/{count}")).collect();
    let more = match count.saturating_sub(present.len() + named.len()) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let is_one_split = shards.iter().all(|shard| shard.count() == count);
    (is_one_split && !named.is_empty())
        .then(|| format!("missing shards: {}{more}", named.join(", ")))
}

fn joined_manifest(sources: &[Source], mix_builds: bool) -> Result<Manifest, Error> {
    let mut joined: Option<Manifest> = None;
    for Source { path, manifest } in sources {
        let Some(joined) = &mut joined else {
            joined = Some(Manifest { shard: None, ..manifest.clone() });
            continue;
        };
        compatible::check(path, manifest, joined, mix_builds)?;
        // The first source's choices prevail over those of an earlier merge, which comes last.
        let mut later = manifest.clone();
        later.plan.retain(|batch| !joined.plan.iter().any(|known| known.covers(batch)));
        (later.limits, later.report) = (joined.limits, joined.report.clone());
        joined.absorb(later);
    }
    joined.ok_or_else(|| Error::Experiment { place: None, cause: "no folder to merge".to_owned() })
}

/// The corpus of the first source that got as far as writing it. All have the same hash.
fn corpus(sources: &[Source], catalogue: Catalogue) -> Result<Vec<Instance>, Error> {
    let has_corpus = |source: &&Source| source.path.join("corpus.csv").exists();
    let source = sources.iter().find(has_corpus).unwrap_or(&sources[0]);
    Ok(load_corpus(&source.path, &source.manifest, catalogue)?)
}

fn joined_rows(
    sources: &[Source],
    index: &RunIndex,
    notes: &mut Vec<String>,
) -> Result<Vec<Row>, Error> {
    let mut rows: BTreeMap<RunKey, (Row, &Path)> = BTreeMap::new();
    let mut superseded = 0;
    for Source { path, manifest } in sources {
        let extent = load_rows(path, index, |key, row| {
            let name = || format!("{:?} on {:?}, repeat {}", row.solver, row.instance, row.repeat);
            if row.repeat > manifest.planned_repeats(key.position, &row.solver) {
                return Err(format!("a foreign row: {} is no run of this folder", name()));
            }
            match rows.entry(key) {
                Entry::Vacant(place) => drop(place.insert((row, path))),
                Entry::Occupied(mut place) => {
                    let (known, origin) = place.get();
                    if conflict(known, &row) {
                        return Err(format!(
                            "{} conflicts with its row in {}; leave out one of the folders",
                            name(),
                            origin.display()
                        ));
                    }
                    superseded += usize::from(progress(&row) != progress(known));
                    if progress(&row) > progress(known) {
                        place.insert((row, path));
                    }
                }
            }
            Ok(())
        })?;
        if extent.cut_bytes > 0 {
            notes
                .push(format!("the last row in {} was cut short, and is left out", path.display()));
        }
    }
    if superseded > 0 {
        notes.push(format!(
            "runs that were retried, where the row that got further stays: {superseded}"
        ));
    }
    Ok(rows.into_values().map(|(row, _)| row).collect())
}

/// Whether two rows of one run both have an answer, and differ in more than their timings.
fn conflict(a: &Row, b: &Row) -> bool {
    let counts = |row: &Row| (row.h_start, row.expanded, row.generated, row.expanded_before_last);
    let same =
        (a.status, a.length, &a.moves, counts(a)) == (b.status, b.length, &b.moves, counts(b));
    a.status.is_finished() && b.status.is_finished() && !same
}

/// Orders the rows of one run: an answer, then the higher limit, then an error.
fn progress(row: &Row) -> impl PartialOrd + use<> {
    (row.status.is_finished(), row.status.is_limit(), row.status, row.limit)
}
