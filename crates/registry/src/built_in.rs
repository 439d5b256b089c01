//! The algorithms and heuristics of npuz. No other place names them.
//!
//! A new search takes a line in `with_built_in_searches` and, if it is informed, one in
//! `paired_with_searches`. A new heuristic takes a line in `with_built_in_heuristics` and, if it is
//! of a new type, one in `paired_with_heuristics`.

use npuz_astar::AStar;
use npuz_bae_star::BaeStar;
use npuz_bfs::Bfs;
use npuz_bidir_bfs::BidirBfs;
use npuz_core::{About, Board, Heuristic, Informed, Listener};
use npuz_greedy::Greedy;
use npuz_heuristics::{LinearConflict, PerTile, WalkingDistance};
use npuz_ida_star::IdaStar;
use npuz_mm::Mm;
use npuz_pdb::PatternDatabase;

use crate::Registry;
use crate::parts::HeuristicPart;

pub const DEFAULT_HEURISTIC: &str = "manhattan";

impl Registry {
    pub(crate) fn with_built_ins(self) -> Self {
        self.with_built_in_heuristics().with_built_in_searches()
    }

    fn with_built_in_searches(self) -> Self {
        self.with_blind::<Bfs>()
            .with_blind::<BidirBfs>()
            .with_search::<AStar>(None)
            .with_search::<IdaStar>(None)
            .with_search::<BaeStar>(None)
            .with_search::<Mm>(None)
            .with_search::<Greedy>(None)
    }

    fn with_built_in_heuristics(self) -> Self {
        const ZERO: About = About::new("zero", "always 0, which makes the search a blind one");
        const MISPLACED: About = About::new("misplaced", "the number of tiles that are not home");
        const MANHATTAN: About =
            About::new("manhattan", "the rows and columns between each tile and its home");
        const LINEAR_CONFLICT: About = About::new(
            "linear-conflict",
            "manhattan, plus two for each tile that must leave its row or column to let others pass",
        );
        const WALKING_DISTANCE: About = About::new(
            "walking-distance",
            "the moves that sort the tiles into rows, plus those for columns; up to 4x4, 3x5 and 2x6",
        );
        self.with_part(HeuristicPart::plain(ZERO, |goal| Ok(PerTile::zero(goal))))
            .with_part(HeuristicPart::plain(MISPLACED, |goal| Ok(PerTile::misplaced(goal))))
            .with_part(HeuristicPart::plain(MANHATTAN, |goal| Ok(PerTile::manhattan(goal))))
            .with_part(HeuristicPart::plain(LINEAR_CONFLICT, |goal| Ok(LinearConflict::new(goal))))
            .with_part(HeuristicPart::new(WALKING_DISTANCE, |_| Ok(WalkingDistance::with_listener)))
            .with_pattern_databases()
    }

    fn with_pattern_databases(self) -> Self {
        npuz_pdb::Spec::ALL.iter().fold(self, |registry, &about| {
            let part = HeuristicPart::new(about, move |options| {
                let spec = npuz_pdb::Spec::new(about.name, options)?;
                Ok(move |goal: &Board, listener: &Listener| spec.database(goal, listener))
            });
            registry.with_part(HeuristicPart { one_way: true, ..part })
        })
    }

    /// Compiles `A` for each type of built-in heuristic. Each line here costs build time: one that
    /// serves no more than 16 or 25 cells should say so with `with_pair_up_to`.
    pub(crate) fn paired_with_heuristics<A: Informed>(self) -> Self {
        let paired = (self.with_pair::<A, PerTile>())
            .with_pair::<A, LinearConflict>()
            .with_pair_up_to::<A, WalkingDistance, 16>();
        if const { A::BIDIRECTIONAL } {
            paired
        } else {
            paired.with_pair_up_to::<A, PatternDatabase, { npuz_pdb::MAX_CELLS }>()
        }
    }

    /// Compiles each built-in informed search for `H`.
    pub(crate) fn paired_with_searches<H: Heuristic>(self) -> Self {
        self.with_pair::<AStar, H>()
            .with_pair::<IdaStar, H>()
            .with_pair::<BaeStar, H>()
            .with_pair::<Mm, H>()
            .with_pair::<Greedy, H>()
    }
}
