//! The solver as specs and the registry see it: its options, its tables, and its rising bound.

use std::sync::{Arc, Mutex, PoisonError};
use std::{panic, thread};

use npuz_core::graph::{Blind, Found, Graph, Heuristic, Specialised};
use npuz_core::{
    About, Algorithm, Guarantee, Kernel, Listener, Meter, OptionDoc, Options, SpecError, Stop,
};
use npuz_cube::{CubeGraph, Cubies, Korf, Metric, Turn};
use npuz_pdb::Cache;
use npuz_store::{Buffer, Team, Threads};

use crate::kernel;
use crate::search::{self, Iteration};
use crate::size::Size;
use crate::table::SymmetricTable;
use crate::turns::cost;
use crate::{batch, pocket};

/// The tables that a search moves through when its spec names none. It takes the next one in place of a
/// long iteration.
const GROWING: [Size; 3] = [Size::TINY, Size::SMALL, Size::MEDIUM];

/// No cube needs more quarter turns (Rokicki and Davidson, 2014).
const LONGEST: u8 = 26;

/// IDA* on a cube and its inverse at once, with a symmetry-reduced table of its own. Its solutions are
/// optimal.
#[derive(Clone)]
pub struct DualIdaStar {
    /// The tables that it moves through as the bound rises.
    pub(crate) sizes: Vec<Size>,
    pub(crate) kernel: Kernel,
    pub(crate) threads: Threads,
    pub(crate) cache: &'static Cache,
    listener: Arc<Listener>,
    /// The tables that it has used. They serve every goal, so its copies share them.
    tables: Arc<Mutex<Vec<Arc<SymmetricTable>>>>,
    /// The table of a 2x2x2, if it is ready for one.
    corners: Option<Korf>,
}

impl Algorithm for DualIdaStar {
    const ABOUT: About = About::new(
        "dual-ida-star",
        "solves any cube optimally: IDA* from both ends of the solution, with pdb-symmetric",
    )
    .with_options(&[
        OptionDoc::new(
            Size::KEY,
            "SIZE",
            "Use the largest table within SIZE, from 2MiB to 79GiB (default: 2MiB, then 49MiB and \
             289MiB as the bound rises)",
        ),
        Kernel::OPTION,
        OptionDoc::new(
            Threads::OPTION.key,
            "N",
            "The most threads for one search, with the same counts and moves (default: 1)",
        ),
    ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        Ok(Self {
            sizes: Size::configure(options)?.map_or(GROWING.to_vec(), |size| vec![size]),
            kernel: kernel::configure(options)?,
            threads: Threads::configure(options)?,
            cache: Cache::shared(),
            listener: Arc::new(|_| {}),
            tables: Arc::default(),
            corners: None,
        })
    }
}

/// It takes no heuristic from a spec, as it works only with its own.
impl Blind for DualIdaStar {
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn search<G: Graph>(&self, _: &G, _: &mut Meter) -> Found<G> {
        Err(Stop::Unsupported("it serves only the cube".to_owned()))
    }
}

impl Specialised<CubeGraph> for DualIdaStar {
    fn try_search<H: Heuristic<CubeGraph>>(
        &self,
        graph: &CubeGraph,
        _: &H,
        meter: &mut Meter,
    ) -> Option<Found<CubeGraph>> {
        Some(self.solve(graph, meter))
    }
}

impl DualIdaStar {
    /// A copy that has its first table for `graph`, and tells `listener` of every table that it builds.
    pub fn ready_for(&self, graph: &CubeGraph, listener: &Arc<Listener>) -> Result<Self, Stop> {
        kernel::count(self.kernel)?;
        let mut ready = Self { listener: Arc::clone(listener), ..self.clone() };
        match graph.size() {
            npuz_cube::Size::Two => ready.corners = Some(ready.corners(graph.metric())?),
            npuz_cube::Size::Three => drop(ready.table(self.sizes[0], graph.metric())?),
        }
        Ok(ready)
    }

    /// An optimal solution of the start of `graph`.
    pub fn solve(&self, graph: &CubeGraph, meter: &mut Meter) -> Found<CubeGraph> {
        if graph.size() == npuz_cube::Size::Two {
            let corners = meter.set_up(|| self.corners(graph.metric()))?;
            return pocket::solve(graph, &corners, meter);
        }
        // A kernel's buffers need room, and a trace needs every node in order.
        let is_plain = meter.is_traced() || self.threads.within(meter.budget()) == 0;
        let kernel = if is_plain { Kernel::Plain } else { self.kernel };
        meter.note_kernel(kernel.name());
        let team = Team::new(self.threads, meter.budget());
        let _buffers = meter.budget().claim(if kernel == Kernel::Plain {
            0
        } else {
            team.size() * batch::BYTES
        })?;
        let (start, metric) = (graph.start(), graph.metric());
        let take_table = |size, meter: &mut Meter| {
            let table = meter.set_up(|| self.table(size, metric))?;
            meter.add_table_bytes(size.bytes());
            Ok(table)
        };
        let mut table = take_table(self.sizes[0], meter)?;
        let mut larger_sizes = self.sizes[1..].iter();
        let mut openings = Buffer::new(meter.budget());
        let h_start = table.reader().estimate(&start);
        meter.note_h_start_in(graph, h_start.into());
        meter.generate();
        for bound in (h_start..=LONGEST).filter(|&bound| may_have_length(&start, metric, bound)) {
            if search::is_long(bound, table.reader())
                && let Some(&size) = larger_sizes.next()
            {
                table = take_table(size, meter)?;
            }
            meter.begin_layer(bound);
            let iteration =
                Iteration::new(graph, table.reader(), kernel::count(kernel)?, &team, bound);
            if let Some(turns) = iteration.search(&mut openings, meter)? {
                meter.note_states(usize::from(bound) + 1);
                let moves = turns.into_iter().flat_map(|turn| as_moves(turn, metric));
                return Ok(Some(moves.collect()));
            }
        }
        Ok(None)
    }

    fn corners(&self, metric: Metric) -> Result<Korf, Stop> {
        let load = || outside_any_pool(|| Korf::load(metric, false, self.cache, &*self.listener));
        self.corners.clone().map_or_else(load, Ok)
    }

    pub(crate) fn table(&self, size: Size, metric: Metric) -> Result<Arc<SymmetricTable>, Stop> {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = tables.iter().find(|it| (it.size, it.metric) == (size, metric)) {
            return Ok(Arc::clone(table));
        }
        let table =
            outside_any_pool(|| SymmetricTable::new(size, metric, self.cache, &*self.listener))?;
        Ok(Arc::clone(tables.push_mut(Arc::new(table))))
    }
}

/// Gets a table on a new thread. This one may belong to a pool that runs searches. While it waited for a
/// parallel build it would then take up another search, which would wait for the same table for ever.
fn outside_any_pool<T: Send>(get: impl FnOnce() -> Result<T, Stop> + Send) -> Result<T, Stop> {
    thread::scope(|scope| {
        let thread =
            thread::Builder::new().spawn_scoped(scope, get).map_err(|_| Stop::MemoryLimit)?;
        thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Each quarter turn is an odd permutation of the corners, so it changes their parity.
fn may_have_length(cube: &Cubies, metric: Metric, length: u8) -> bool {
    let later_and_less =
        |at: usize| cube.corners[at..].iter().filter(|&&it| it < cube.corners[at]).count();
    metric == Metric::Face
        || (0..8).map(later_and_less).sum::<usize>() % 2 == usize::from(length % 2)
}

/// `turn` itself, or the two quarter turns that it stands for.
fn as_moves(turn: Turn, metric: Metric) -> Vec<Turn> {
    if cost(turn, metric) == 1 { vec![turn] } else { vec![Turn::new(turn.face(), 1); 2] }
}
