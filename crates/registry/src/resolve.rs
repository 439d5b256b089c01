//! Looks up the words of a spec, and explains the ones that do not fit.

use npuz_core::{About, Board, Solver, SpecError, closest};

use crate::built_in::DEFAULT_HEURISTIC;
use crate::parts::{AlgorithmPart, HeuristicPart, InformedPart, Kind};
use crate::solver::InformedSolver;
use crate::spec::Spec;
use crate::{AnyHeuristic, Registry};

impl Registry {
    /// The solver that `ALGORITHM[:HEURISTIC][:KEY=VALUE]…` names. No table is built yet.
    pub fn solver(&self, spec: &str) -> Result<Box<dyn Solver>, SpecError> {
        let spec = Spec::parse(spec)?;
        let AlgorithmPart { about, kind } = self.algorithm_named(spec.head)?;
        match kind {
            Kind::Blind(configure) => {
                self.check_words(&spec, &spec.names, &[*about])?;
                let mut solver = configure(&spec.options_of(about))?;
                solver.name = spec.spelt_with(&[*about]);
                Ok(Box::new(solver))
            }
            Kind::Informed(search) => Ok(Box::new(self.informed(&spec, *about, search)?)),
        }
    }

    /// The heuristic that `HEURISTIC[:KEY=VALUE]…` names, built for `goal`.
    pub fn heuristic(&self, spec: &str, goal: &Board) -> Result<AnyHeuristic, SpecError> {
        let spec = Spec::parse(spec)?;
        let part = self.heuristic_named(spec.head)?;
        let about = part.info.about;
        self.check_words(&spec, &spec.names, &[about])?;
        let build = (part.configure)(&spec.options_of(&about))?;
        let inner = build(goal, &*self.listener)
            .map_err(|stop| SpecError::new(format!("{}: {stop}", about.name)))?;
        Ok(AnyHeuristic { name: spec.spelt_with(&[about]), inner })
    }

    fn informed(
        &self,
        spec: &Spec,
        about: About,
        search: &InformedPart,
    ) -> Result<InformedSolver, SpecError> {
        let (&name, stray) = spec.names.split_first().unwrap_or((&DEFAULT_HEURISTIC, &[]));
        let heuristic = self
            .heuristic_named(name)
            .map_err(|unknown| without_value(name, &[about]).unwrap_or(unknown))?;
        let parts = [about, heuristic.info.about];
        self.check_words(spec, stray, &parts)?;

        let pair = self.pairs.get(&(search.type_id, heuristic.type_id)).copied();
        let usable = !(search.bidirectional && heuristic.one_way);
        let compiled = pair.or(search.fallback).filter(|_| usable).ok_or_else(|| {
            SpecError::new(format!(
                "{} needs its heuristic aimed at the start too, and {} would need a new database \
                 for each start; use {DEFAULT_HEURISTIC} or another that `npuz list` calls consistent",
                about.name, parts[1].name
            ))
        })?;
        let (algorithm, guarantee) =
            (search.configure)(&spec.options_of(&about), heuristic.info.properties)?;
        Ok(InformedSolver {
            name: spec.spelt_with(&parts),
            guarantee,
            bidirectional: search.bidirectional,
            algorithm,
            build: (heuristic.configure)(&spec.options_of(&parts[1]))?,
            search: compiled,
            listener: self.listener.clone(),
        })
    }

    fn algorithm_named(&self, name: &str) -> Result<&AlgorithmPart, SpecError> {
        find("algorithm", name, &self.algorithms, |part| part.about.name).map_err(|unknown| {
            let Ok(heuristic) = self.heuristic_named(name) else { return unknown };
            let name = heuristic.info.about.name;
            SpecError::new(format!(
                "{name} is a heuristic; name an algorithm first, as in astar:{name}"
            ))
        })
    }

    fn heuristic_named(&self, name: &str) -> Result<&HeuristicPart, SpecError> {
        find("heuristic", name, &self.heuristics, |part| part.info.about.name)
    }

    /// Refuses the `stray` names of `spec`, and the options that none of its `parts` takes.
    fn check_words(&self, spec: &Spec, stray: &[&str], parts: &[About]) -> Result<(), SpecError> {
        let names: Vec<&str> = parts.iter().map(|part| part.name).collect();
        let whole = names.join(":");
        if let Some(word) = stray.first() {
            return Err(without_value(word, parts).unwrap_or_else(|| {
                let word = word.escape_debug();
                SpecError::new(format!(
                    "{whole} takes no heuristic after it; drop `{word}`, or write an option as KEY=VALUE"
                ))
            }));
        }
        let Some(key) = spec.keys().find(|key| !parts.iter().any(|part| takes(part, key))) else {
            return Ok(());
        };
        let algorithms = self.algorithms.iter().map(|part| part.about);
        let everything = algorithms.chain(self.heuristics.iter().map(|part| part.info.about));
        let owners: Vec<&str> =
            everything.filter(|part| takes(part, key)).map(|part| part.name).collect();
        let known: Vec<&str> =
            parts.iter().flat_map(|part| part.options).map(|doc| doc.key).collect();
        Err(if owners.is_empty() || closest(key, known.iter().copied()).is_some() {
            SpecError::unknown(&format!("{whole} option"), key, &known)
        } else {
            SpecError::new(format!(
                "{whole} has no option `{key}`; that is for {}",
                owners.join(", ")
            ))
        })
    }
}

fn find<'a, P>(
    kind: &str,
    name: &str,
    parts: &'a [P],
    name_of: fn(&P) -> &'static str,
) -> Result<&'a P, SpecError> {
    let found = parts.iter().find(|part| name_of(part).eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        SpecError::unknown(kind, name, &parts.iter().map(name_of).collect::<Vec<_>>())
    })
}

fn takes(part: &About, key: &str) -> bool {
    part.options.iter().any(|option| option.key.eq_ignore_ascii_case(key))
}

/// The error for `word`, if it is half of an option of `parts`: its key or one of its values.
fn without_value(word: &str, parts: &[About]) -> Option<SpecError> {
    parts.iter().flat_map(|part| part.options).find_map(|option| {
        let value = option.values.split('|').find(|&value| value == word);
        let value = value.or(option.key.eq_ignore_ascii_case(word).then_some(option.values))?;
        Some(SpecError::new(format!("`{word}` is half an option; write {}={value}", option.key)))
    })
}
