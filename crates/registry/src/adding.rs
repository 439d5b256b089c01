//! Adding domains, searches and heuristics. The calls here decide which of them are compiled together.

use std::any::TypeId;
use std::sync::Arc;

use npuz_core::domain::{Definition, Domain, Problem, defined_by};
use npuz_core::graph::{self, Graph, Zero};
use npuz_core::{
    About, Blind, Board, Heuristic, Informed, Listener, Options, Properties, Shape, SpecError, Stop,
};

use crate::entries::{AlgorithmEntry, Combination, Compiled, DomainEntry, HeuristicEntry, ZERO};
use crate::families::UnitTiles;
use crate::graphs::{Graphs, Plain};
use crate::tiles::{AsGraph, AsTiles, Route};
use crate::{Registry, graphs, spec, tile_heuristic, tiles};

/// Searches and heuristics of unit-cost tiles.
impl Registry {
    /// Adds a search of unit-cost tiles that takes no heuristic.
    #[must_use]
    pub fn with_blind<A: Blind>(self) -> Self {
        self.with_algorithm(AlgorithmEntry::tile_blind::<A>())
            .with_compiled::<A, UnitTiles>(None, tiles::blind::<A>())
    }

    /// Adds a search of unit-cost tiles that takes a heuristic, and compiles it for each built-in one.
    #[must_use]
    pub fn with_informed<A: Informed>(self) -> Self {
        (self.with_algorithm(AlgorithmEntry::tile_informed::<A>()))
            .with_compiled::<A, UnitTiles>(None, tiles::informed_by_any::<A>())
            .with_each_tile_heuristic::<AsTiles<A>>()
    }

    /// Adds a heuristic of unit-cost tiles that `build` makes for a goal, and every built-in search
    /// takes it. The time that `build` takes is set-up time. For a goal that it cannot serve, it
    /// fails with [`Stop::Unsupported`].
    #[must_use]
    pub fn with_heuristic<H: Heuristic>(
        self,
        about: About,
        build: fn(&Board) -> Result<H, Stop>,
    ) -> Self {
        self.with_heuristic_entry(tile_heuristic::plain(about, build)).with_main_searches::<H>()
    }

    /// Adds a heuristic that takes the options listed in `about`. `configure` reads them when the
    /// spec is parsed, and returns what makes the heuristic for a goal, telling a [`Listener`] how
    /// that goes.
    #[must_use]
    pub fn with_heuristic_options<H, B>(
        self,
        about: About,
        configure: impl Fn(&Options) -> Result<B, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        H: Heuristic,
        B: Fn(&Board, &Listener) -> Result<H, Stop> + Send + Sync + 'static,
    {
        self.with_heuristic_entry(tile_heuristic::entry(about, configure)).with_main_searches::<H>()
    }

    /// Compiles an added search for an added heuristic. They work together without this, but then
    /// each node's estimate is computed afresh, through a pointer.
    #[must_use]
    pub fn with_pair<A: Informed, H: Heuristic>(self) -> Self {
        self.with_tile_pair::<AsTiles<A>, H, { Shape::MAX_CELLS }>()
    }
}

/// Domains, and searches of any graph.
impl Registry {
    /// Adds the domain that `P` defines. It has the heuristic `zero`, and every built-in search that
    /// can serve it.
    #[must_use]
    pub fn with_definition<P: Definition>(self) -> Self {
        self.with_domain::<P>(defined_by::<P>())
    }

    /// The same for a domain that is written out in full, whose problems are `P`s, each of which is
    /// its own graph. Several domains may have one `P`, and then share their heuristics.
    #[must_use]
    pub fn with_domain<P: Problem + Graph>(self, domain: impl Domain) -> Self {
        let family = TypeId::of::<Plain<P>>();
        let sibling = self.domains.iter().find(|entry| entry.family == family);
        if let Some(default) = sibling.map(|entry| entry.default_heuristic) {
            return self.with_domain_of::<Plain<P>>(domain, P::UNIT_COSTS, default);
        }
        self.with_domain_of::<Plain<P>>(domain, P::UNIT_COSTS, ZERO.name)
            .with_blind_searches::<Plain<P>>()
            .with_domain_heuristic(ZERO, Properties::CONSISTENT, |_: &P| Ok(Zero))
    }

    /// Adds a heuristic to the domains that were added with `P`, and compiles each built-in search
    /// for it. The first one is their default.
    ///
    /// `build` makes it for the shape and goal of a problem, in set-up time. Solvers declare their
    /// guarantees before that, from `properties`, which the built heuristic must have too.
    ///
    /// # Panics
    /// If no domain was added with `P`.
    #[must_use]
    pub fn with_domain_heuristic<P: Problem + Graph, H: graph::Heuristic<P> + 'static>(
        mut self,
        about: About,
        properties: Properties,
        build: fn(&P) -> Result<H, Stop>,
    ) -> Self {
        let is_served = |entry: &DomainEntry| entry.family == TypeId::of::<Plain<P>>();
        assert!(
            self.domains.iter().any(is_served),
            "call with_domain before adding {}",
            about.name
        );
        for entry in &mut self.domains {
            if is_served(entry) && entry.default_heuristic == ZERO.name {
                entry.default_heuristic = about.name;
            }
        }
        let entry = graphs::plain::<Plain<P>, _, _>(about, properties, build);
        self.with_heuristic_entry(entry).with_informed_searches::<Plain<P>, H>()
    }

    /// Adds a search that takes no heuristic, and compiles it for each built-in domain.
    #[must_use]
    pub fn with_graph_blind<A: graph::Blind>(self) -> Self {
        (self.with_algorithm(AlgorithmEntry::graph_blind::<A>()))
            .with_compiled::<A, UnitTiles>(None, tiles::graph_blind::<A>())
            .with_blind_in_other_domains::<A>()
    }

    /// Adds a search that takes a heuristic, and compiles it for each built-in domain.
    #[must_use]
    pub fn with_graph_informed<A: graph::Informed>(self) -> Self {
        (self.with_algorithm(AlgorithmEntry::graph_informed::<A>()))
            .with_any_tile_heuristic::<A>()
            .with_usual_tile_heuristics::<AsGraph<A>>()
            .with_informed_in_other_domains::<A>()
    }

    /// Compiles an added search for an added domain, whose problems are `P`s.
    #[must_use]
    pub fn with_blind_pair<A: graph::Blind, P: Problem + Graph>(self) -> Self {
        self.with_blind_in::<A, Plain<P>>()
    }

    /// Compiles an added search for a heuristic `H` of an added domain, whose problems are `P`s.
    #[must_use]
    pub fn with_graph_pair<A, P, H>(self) -> Self
    where
        A: graph::Informed,
        P: Problem + Graph,
        H: graph::Heuristic<P> + 'static,
    {
        self.with_informed_in::<A, Plain<P>, H>()
    }
}

/// The single steps of those, and of `built_in.rs`.
impl Registry {
    pub(crate) fn with_domain_of<F: 'static>(
        mut self,
        domain: impl Domain,
        has_unit_costs: bool,
        default_heuristic: &'static str,
    ) -> Self {
        self.domains.retain(|other| !other.domain.spec().eq_ignore_ascii_case(domain.spec()));
        let (domain, family) = (Arc::new(domain), TypeId::of::<F>());
        self.domains.push(DomainEntry { domain, family, has_unit_costs, default_heuristic });
        self
    }

    pub(crate) fn with_algorithm(mut self, entry: AlgorithmEntry) -> Self {
        let name = checked(entry.about.name);
        self.algorithms.retain(|other| !other.about.name.eq_ignore_ascii_case(name));
        self.algorithms.push(entry);
        self
    }

    pub(crate) fn with_heuristic_entry(mut self, entry: HeuristicEntry) -> Self {
        let (name, family) = (checked(entry.about.name), entry.family);
        self.heuristics
            .retain(|it| it.family != family || !it.about.name.eq_ignore_ascii_case(name));
        self.heuristics.push(entry);
        self
    }

    pub(crate) fn with_compiled<A: 'static, F: 'static>(
        mut self,
        heuristic: Option<TypeId>,
        compiled: Compiled,
    ) -> Self {
        let (algorithm, family) = (TypeId::of::<A>(), TypeId::of::<F>());
        self.compiled.insert(Combination { algorithm, family, heuristic }, compiled);
        self
    }

    pub(crate) fn with_tile_pair<R: Route, H: Heuristic, const CELLS: usize>(self) -> Self {
        let compiled = tiles::informed::<R, H, CELLS>();
        self.with_compiled::<R::Algorithm, UnitTiles>(Some(TypeId::of::<H>()), compiled)
    }

    pub(crate) fn with_blind_in<A: graph::Blind, F: Graphs<Zero>>(self) -> Self {
        self.with_compiled::<A, F>(None, graphs::blind::<A, F>())
    }

    pub(crate) fn with_informed_in<A: graph::Informed, F: Graphs<H>, H: 'static>(self) -> Self {
        self.with_compiled::<A, F>(Some(TypeId::of::<H>()), graphs::informed::<A, F, H>())
    }
}

fn checked(name: &str) -> &str {
    assert!(spec::is_name(name), "{name:?} cannot be written in a spec; use letters, digits and -");
    name
}
