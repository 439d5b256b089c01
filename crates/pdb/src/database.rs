//! The heuristic: the sum of the groups' entries, or that of the reflected board if it is larger.

use npuz_core::structure::Structure;
use npuz_core::{
    Board, Cell, Child, Cost, Estimate, Heuristic, Listener, Properties, Shape, Slide, State, Stop,
    Tile,
};
use npuz_store::prefetch;

use crate::group::{self, Group};
use crate::steps::Steps;
use crate::symmetry::Symmetry;
use crate::{Cache, MAX_CELLS, Partition};

/// The groups that a [`Memo`] has room for. Partitions with more are looked up afresh at each move.
const REMEMBERED: usize = 4;

/// Whether to look up the board's reflection in a diagonal too, and take the larger sum. That needs
/// a square whose goal has the blank on a diagonal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reflect {
    /// Where the goal allows it.
    #[default]
    IfPossible,
    /// Always; other goals are unsupported.
    On,
    /// Never.
    Off,
}

/// An additive pattern database for one goal. It is admissible, but not consistent.
#[derive(Debug)]
pub struct PatternDatabase {
    shape: Shape,
    /// The groups of the board and those of its reflection. Without reflection they are the same,
    /// which spares a branch and reads no more memory.
    views: [Vec<Group>; 2],
    steps: Box<Steps>,
}

/// What a [`PatternDatabase`] keeps from move to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memo {
    /// By view and group.
    indexes: [[u32; REMEMBERED]; 2],
    /// By view and group.
    entries: [[u8; REMEMBERED]; 2],
    /// By view.
    sums: [u16; 2],
}

impl Memo {
    #[inline]
    fn value(&self) -> Cost {
        self.sums[0].max(self.sums[1]).into()
    }
}

impl PatternDatabase {
    /// Loads the tables of `partition` from `cache`, or builds them on all cores and stores them
    /// there. Call it outside any parallel loop.
    ///
    /// Before any work, the error is [`Stop::Unsupported`] if the partition is not for this shape,
    /// and [`Stop::MemoryLimit`], with a warning that gives the size, if the machine has no room for
    /// its tables. Trouble with the cache is only a warning to `listener`.
    pub fn new(
        goal: &Board,
        partition: &Partition,
        reflect: Reflect,
        cache: &Cache,
        listener: &Listener,
    ) -> Result<Self, Stop> {
        let shape = goal.shape();
        let (patterns, frames): (Vec<_>, Vec<_>) =
            group::patterns(partition, goal, None)?.into_iter().unzip();
        let reflection = reflection(goal, reflect)?;
        let tables = cache.tables(partition, &patterns, listener)?;
        let views = [None, reflection].map(|reflection| {
            let group = |nth: usize| {
                let frame = &frames[nth];
                let frame = reflection.as_ref().map_or(frame.clone(), |first| first.then(frame));
                Group::new(goal, patterns[nth], frame, tables[nth].clone())
            };
            (0..patterns.len()).map(group).collect::<Vec<_>>()
        });
        let steps = Steps::new(shape, [&views[0], &views[1]]);
        Ok(Self { shape, views, steps })
    }

    /// The largest entry of each group's table, in the order of the partition.
    pub fn largest_entries(&self) -> Vec<Cost> {
        self.views[0].iter().map(|group| group.table.largest_entry().into()).collect()
    }

    #[inline]
    fn remembers_all(&self) -> bool {
        self.views[0].len() <= REMEMBERED
    }

    /// Brings the indexes up to date, and asks the memory for their entries.
    #[inline]
    fn locate<S: State>(&self, memo: &mut Memo, slide: Slide, state: &S) {
        let member = self.steps.member(slide.tile);
        for (view, change) in self.steps.change(slide, state).into_iter().enumerate() {
            let index = &mut memo.indexes[view][usize::from(member.groups[view]) % REMEMBERED];
            *index = index.wrapping_add(change);
            prefetch(&member.tables[view].entries()[*index as usize]);
        }
    }

    /// Brings the rest up to date, once the move of `tile` is located.
    #[inline]
    fn read(&self, estimate: &mut Estimate<Memo>, tile: Tile) {
        let (member, memo) = (self.steps.member(tile), &mut estimate.memo);
        for view in 0..2 {
            let group = usize::from(member.groups[view]) % REMEMBERED;
            let entry = member.tables[view].entries()[memo.indexes[view][group] as usize];
            let old = std::mem::replace(&mut memo.entries[view][group], entry);
            memo.sums[view] = memo.sums[view] + u16::from(entry) - u16::from(old);
        }
        estimate.value = memo.value();
    }
}

fn reflection(goal: &Board, reflect: Reflect) -> Result<Option<Symmetry>, Stop> {
    match (reflect, Symmetry::diagonal_through(goal.shape(), goal.blank())) {
        (Reflect::Off, _) => Ok(None),
        (Reflect::On, None) => Err(Stop::Unsupported(
            "reflection needs a square board whose goal has the blank on a diagonal; \
             leave out reflect=on"
                .to_owned(),
        )),
        (_, reflection) => Ok(reflection),
    }
}

impl Heuristic for PatternDatabase {
    type Memo = Memo;

    const PROPERTIES: Properties = Properties::ADMISSIBLE;

    fn start<S: State>(&self, state: &S) -> Estimate<Memo> {
        let mut cells = [Cell(0); MAX_CELLS];
        for cell in self.shape.cells() {
            cells[state.tile(cell).index()] = cell;
        }
        let mut memo = Memo::default();
        for (view, groups) in self.views.iter().enumerate() {
            for (nth, group) in groups.iter().enumerate() {
                let index = group.index(&cells);
                let entry = group.table.entries()[index];
                memo.sums[view] += u16::from(entry);
                if nth < REMEMBERED {
                    memo.indexes[view][nth] = index as u32;
                    memo.entries[view][nth] = entry;
                }
            }
        }
        Estimate { value: memo.value(), memo }
    }

    #[inline]
    fn step<S: State>(&self, parent: &Estimate<Memo>, slide: Slide, state: &S) -> Estimate<Memo> {
        if !self.remembers_all() {
            return self.start(state);
        }
        let mut estimate = *parent;
        self.locate(&mut estimate.memo, slide, state);
        self.read(&mut estimate, slide.tile);
        estimate
    }

    #[inline]
    fn step_all<S: State>(&self, children: &mut [Child<S, Memo>]) {
        if !self.remembers_all() {
            return children.iter_mut().for_each(|child| child.estimate = self.start(&child.state));
        }
        for child in &mut *children {
            self.locate(&mut child.estimate.memo, child.slide, &child.state);
        }
        for child in children {
            self.read(&mut child.estimate, child.slide.tile);
        }
    }

    fn structure(&self) -> Option<Structure<'_>> {
        let is_reflected =
            self.views[0].iter().zip(&self.views[1]).any(|(own, other)| own.frame != other.frame);
        let views = self.views.iter().take(1 + usize::from(is_reflected));
        let sums = views.map(|groups| groups.iter().map(|it| it.lookup(self.shape)).collect());
        Some(Structure::Databases(sums.collect()))
    }
}
