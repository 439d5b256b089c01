//! Spreads the solvers of a large sweep over panels, so that the legend names only its curves.

use npuz_record::FigureSize;

use crate::draw::{Frame, Plot, Style};
use crate::label::Label;
use crate::study::{Cohort, ShownSolver, number};
use crate::text::distinct;

/// So many solvers can share a plot.
const FEW: usize = 8;
const MOST_PANELS: usize = 6;

pub(super) struct Facets<'a> {
    size: FigureSize,
    legend: Vec<(Label, Style)>,
    pub panels: Vec<Facet<'a>>,
}

pub(super) struct Facet<'a> {
    heading: String,
    pub members: Vec<(&'a ShownSolver<'a>, Style)>,
}

impl<'a> Facets<'a> {
    /// One panel, with each solver under the name and in the style given.
    pub fn single(cohort: &Cohort, lines: Vec<(&'a ShownSolver<'a>, Label, Style)>) -> Self {
        let members = lines.iter().map(|&(solver, _, style)| (solver, style)).collect();
        Self {
            size: cohort.study.settings.size,
            legend: lines.into_iter().map(|(_, name, style)| (name, style)).collect(),
            panels: vec![Facet { heading: String::new(), members }],
        }
    }

    /// The solvers that are `drawn`: all in one panel, or a panel for each swept value, of which the
    /// solvers that are not swept are in all.
    pub fn of(cohort: &Cohort<'a>, drawn: &[&'a ShownSolver<'a>]) -> Self {
        let mut families = if drawn.len() > FEW { cohort.families() } else { Vec::new() };
        for family in &mut families {
            family.members.retain(|member| drawn.iter().any(|it| it.spec() == member.spec()));
        }
        families.retain(|family| !family.members.is_empty());
        let settings = families
            .iter()
            .flat_map(|it| it.members.iter().filter_map(|m| it.option.zip(it.value(m))));
        let mut settings = distinct(settings);
        if settings.is_empty() {
            return Self::single(
                cohort,
                drawn.iter().map(|&it| (it, it.name.clone(), it.style)).collect(),
            );
        }
        settings.sort_by(|a, b| {
            a.0.cmp(b.0).then(number(a.1).unwrap_or(0.0).total_cmp(&number(b.1).unwrap_or(0.0)))
        });
        let spread = |place: usize| settings[place * (settings.len() - 1) / (MOST_PANELS - 1)];
        let panel = |(option, value): (&str, &str)| {
            let members = families.iter().flat_map(|family| {
                let is_here = |it: &&&'a ShownSolver<'a>| {
                    family.option.zip(family.value(it)).is_none_or(|own| own == (option, value))
                };
                family
                    .members
                    .iter()
                    .filter(is_here)
                    .map(|&member| (member, family.style))
                    .collect::<Vec<_>>()
            });
            Facet {
                heading: format!("{} = {value}", cohort.study.label(option)),
                members: members.collect(),
            }
        };
        Self {
            size: cohort.study.settings.size,
            panels: distinct((0..MOST_PANELS).map(spread)).into_iter().map(panel).collect(),
            legend: families.into_iter().map(|family| (family.name, family.style)).collect(),
        }
    }

    /// The SVG of the panels, each with the frame that `frame` makes and what `paint` puts in it.
    pub fn draw(
        &self,
        title: &str,
        frame: impl Fn(&Facet<'a>) -> Frame<'static>,
        paint: impl Fn(&Facet<'a>, &Plot),
    ) -> String {
        let legend: Vec<_> = self.legend.iter().map(|(name, style)| (&**name, *style)).collect();
        let frames = self.panels.iter().map(|it| Frame {
            heading: it.heading.clone(),
            legend: legend.clone(),
            ..frame(it)
        });
        let across = Frame::across(self.size, self.panels.len());
        Frame::draw_panels(frames.collect(), across, title, |place, plot| {
            paint(&self.panels[place], plot)
        })
    }
}
