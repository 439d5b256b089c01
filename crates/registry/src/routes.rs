//! Searches that are compiled for one type of graph and of heuristic, and choosing among them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use npuz_core::domain::Solution;
use npuz_core::graph::{Blind, Estimate, Found, Graph, Heuristic, Informed, Specialised, Zero};
use npuz_core::{Listener, Meter, Stop};

use crate::built::Form;
use crate::entries::{AnyAlgorithm, downcast};
use crate::lender::Lender;

/// How a search ended: with a solution, with the proof that there is none, or without an answer.
pub type Solved = Result<Option<Solution>, Stop>;

/// The algorithm, the graph and the heuristic, as the types that a [`Route`] was compiled for.
type Parts<'a> = (&'a dyn Any, &'a dyn Any, &'a dyn Any);

/// One compiled copy of a search.
#[derive(Clone, Copy)]
pub struct Route {
    pub algorithm: TypeId,
    pub graph: TypeId,
    /// [`Zero`] for a blind search.
    heuristic: TypeId,
    pub is_specialised: bool,
    /// As [`Specialised::set_up`], with the listener for a search that builds tables of its own.
    pub set_up: fn(Parts, &Arc<Listener>) -> Result<Option<AnyAlgorithm>, Stop>,
    /// Only a specialised search may return `None`.
    pub search: fn(Parts, &mut Meter) -> Option<Solved>,
}

impl Route {
    pub fn blind<A: Blind, G: Graph + 'static>() -> Self {
        Self::new::<A, G, Zero>(|(algorithm, graph, _), meter| {
            let graph: &G = downcast(graph);
            Some(solved(graph, downcast::<A>(algorithm).search(graph, meter)))
        })
    }

    pub fn informed<A: Informed, G: Graph + 'static, H: Heuristic<G> + 'static>() -> Self {
        Self::new::<A, G, H>(|(algorithm, graph, heuristic), meter| {
            let (graph, heuristic): (&G, &H) = (downcast(graph), downcast(heuristic));
            meter.note_h_start_in(graph, heuristic.estimate(graph, &graph.start()).value());
            Some(solved(graph, downcast::<A>(algorithm).search(graph, heuristic, meter)))
        })
    }

    pub fn specialised<A: Specialised<G>, G: Graph + 'static, H: Heuristic<G> + 'static>() -> Self {
        let route = Self::new::<A, G, H>(|(algorithm, graph, heuristic), meter| {
            let (graph, heuristic): (&G, &H) = (downcast(graph), downcast(heuristic));
            Some(solved(graph, downcast::<A>(algorithm).try_search(graph, heuristic, meter)?))
        });
        Self {
            is_specialised: true,
            set_up: |(algorithm, graph, heuristic), _| {
                let copy =
                    downcast::<A>(algorithm).set_up::<H>(downcast(graph), downcast(heuristic))?;
                Ok(copy.map(|copy| Box::new(copy) as AnyAlgorithm))
            },
            ..route
        }
    }

    fn new<A: 'static, G: 'static, H: 'static>(
        search: fn(Parts, &mut Meter) -> Option<Solved>,
    ) -> Self {
        Self {
            algorithm: TypeId::of::<A>(),
            graph: TypeId::of::<G>(),
            heuristic: TypeId::of::<H>(),
            is_specialised: false,
            set_up: |_, _| Ok(None),
            search,
        }
    }
}

/// A route with what makes its graph, and with its form of the heuristic.
pub struct Chosen {
    pub route: Route,
    pub lender: Lender,
    pub heuristic: Form,
}

/// The first of `offers`, which come in the order of preference, that one of `routes` takes.
pub fn choose(routes: &[&Route], offers: &[(Lender, &Form)]) -> Option<Chosen> {
    offers.iter().find_map(|&(lender, form)| {
        let takes = |it: &&&Route| it.graph == lender.graph && it.heuristic == (**form).type_id();
        Some(Chosen { route: **routes.iter().find(takes)?, lender, heuristic: form.clone() })
    })
}

#[inline(never)]
fn solved<G: Graph>(graph: &G, found: Found<G>) -> Solved {
    Ok(found?.map(|moves| Solution::of(graph, &moves)))
}
