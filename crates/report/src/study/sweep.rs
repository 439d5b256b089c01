//! Finds the sweeps among a cohort's solvers, from their names alone.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Cohort, ShownSolver, number};
use crate::draw::Style;
use crate::label::Label;
use crate::text::distinct;

/// Solvers that differ only in the number that one option has, or else a solver by itself.
pub(crate) struct Family<'a> {
    pub name: Label,
    pub style: Style,
    /// The option that is swept.
    pub option: Option<&'a str>,
    /// In the order of that option.
    pub members: Vec<&'a ShownSolver<'a>>,
}

impl<'a> Family<'a> {
    /// What `member` has of the swept option.
    pub fn value(&self, member: &'a ShownSolver<'a>) -> Option<&'a str> {
        member.parts.option(self.option?)
    }
}

impl<'a> Cohort<'a> {
    /// For each option, the solvers that have a sibling which differs in its value alone.
    pub fn swept_options(&self) -> Vec<(&'a str, Vec<&'a ShownSolver<'a>>)> {
        let options = self.solvers.iter().flat_map(|solver| &solver.parts.options);
        let swept = |option: &'a str| {
            let sizes = self.family_sizes(option);
            let has_siblings = |solver: &&ShownSolver| {
                solver.parts.option(option).is_some() && sizes[&solver.parts.without(option)] > 1
            };
            (option, self.solvers.iter().copied().filter(has_siblings).collect::<Vec<_>>())
        };
        let options = distinct(options.map(|&(key, _)| key)).into_iter();
        options.map(swept).filter(|(_, solvers)| !solvers.is_empty()).collect()
    }

    /// How many solvers have `option`, by the rest of their specs.
    fn family_sizes(&self, option: &str) -> HashMap<String, usize> {
        let mut sizes = HashMap::new();
        for solver in self.solvers.iter().filter(|solver| solver.parts.option(option).is_some()) {
            *sizes.entry(solver.parts.without(option)).or_default() += 1;
        }
        sizes
    }

    /// Every solver in one family, which is the largest that it belongs to.
    pub fn families(&self) -> Vec<Family<'a>> {
        let options = self.swept_options().into_iter();
        let sizes: HashMap<_, _> = options.map(|(key, _)| (key, self.family_sizes(key))).collect();
        let identity = |solver: &&'a ShownSolver<'a>| {
            let numeric = solver.parts.options.iter().filter(|(_, value)| number(value).is_some());
            let sized = numeric
                .filter_map(|&(key, _)| Some((sizes.get(key)?[&solver.parts.without(key)], key)));
            match sized.min_by_key(|&(size, _)| Reverse(size)) {
                Some((2.., key)) => (solver.parts.without(key), Some(key)),
                _ => (solver.spec().to_owned(), None),
            }
        };
        let identities: Vec<_> = self.solvers.iter().map(identity).collect();
        let heuristics = distinct(self.solvers.iter().map(|solver| solver.parts.heuristic));
        let tells_heuristic = heuristics.iter().filter(|name| !name.is_empty()).count() > 1;
        let family = |identity: &(String, Option<&'a str>)| {
            let own = self.solvers.iter().zip(&identities).filter(|(_, it)| *it == identity);
            let mut members: Vec<_> = own.map(|(&solver, _)| solver).collect();
            let (first, option) = (members[0], identity.1);
            let value = |solver: &ShownSolver| {
                option.and_then(|key| number(solver.parts.option(key)?)).unwrap_or(0.0)
            };
            members.sort_by(|a, b| value(a).total_cmp(&value(b)));
            let name = option
                .map_or(first.name.clone(), |key| self.family_name(&members, key, tells_heuristic));
            Family { name, style: first.style, option, members }
        };
        let different = distinct(identities.iter());
        let mut families: Vec<Family> = different.iter().copied().map(family).collect();
        if families.iter().any(|family| family.option.is_some()) {
            let curves = different
                .iter()
                .zip(&families)
                .map(|((spec, _), it)| (spec.clone(), Some(it.members[0])));
            let styles = styles(&curves.collect::<Vec<_>>());
            families.iter_mut().zip(styles).for_each(|(family, style)| family.style = style);
        }
        families
    }

    fn family_name(&self, members: &[&ShownSolver], option: &str, tells_heuristic: bool) -> Label {
        let parts = &members[0].parts;
        let heuristic = if tells_heuristic { parts.heuristic } else { "" };
        let names = [parts.algorithm, heuristic].map(|word| self.study.label(word));
        let others = parts.options.iter().filter(|(key, _)| *key != option).map(|(key, value)| {
            self.study
                .own_label(value)
                .unwrap_or_else(|| self.study.label(&format!("{key}={value}")))
        });
        let is_held_back = members.iter().any(|member| member.is_held_back);
        Label::joined(names.into_iter().chain(others)).then(if is_held_back { "†" } else { "" })
    }
}

/// A style for each curve, given what its solvers' specs have in common. Where curves differ in
/// algorithm, each has the colour of the solver given with it, and so that of every other figure.
pub(crate) fn styles(curves: &[(String, Option<&ShownSolver>)]) -> Vec<Style> {
    let mut styles =
        Style::assign(&curves.iter().map(|(spec, _)| spec.as_str()).collect::<Vec<_>>());
    let solvers = || curves.iter().map(|(_, solver)| *solver);
    if distinct(solvers().flatten().map(|solver| solver.parts.algorithm)).len() > 1 {
        for (style, solver) in styles.iter_mut().zip(solvers()) {
            style.hue = solver.map_or(style.hue, |solver| solver.style.hue);
        }
    }
    styles
}
