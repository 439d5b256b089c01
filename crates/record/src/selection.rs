//! Choosing instances by id, group or distance, for a run or for a report.

use npuz_core::SpecError;
use npuz_core::domain::{Distance, Instance, is_same_cost};
use serde::{Deserialize, Serialize};

/// The instances that are wanted: those that meet every condition given. The default takes all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Selection {
    /// One of these must match the id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<IdPattern>,
    /// One of these must be the group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// The distance must be known, and at least this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_distance: Option<f64>,
    /// The distance must be known, and at most this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_distance: Option<f64>,
}

/// An id, a range of numbers such as `1-10`, or the beginning of ids and a `*`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WrittenId")]
pub struct IdPattern(String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write an id, as a whole number or in quotes")]
enum WrittenId {
    Number(u64),
    Text(String),
}

impl From<WrittenId> for IdPattern {
    fn from(written: WrittenId) -> Self {
        match written {
            WrittenId::Number(number) => Self(number.to_string()),
            WrittenId::Text(text) => Self::from(text),
        }
    }
}

impl From<String> for IdPattern {
    fn from(text: String) -> Self {
        Self(text.trim().to_owned())
    }
}

impl IdPattern {
    fn matches(&self, id: &str) -> bool {
        let is_in_range = || {
            let number = |text: &str| text.parse::<u64>().ok();
            let (first, last) = self.0.split_once('-')?;
            Some((number(first)?..=number(last)?).contains(&number(id)?))
        };
        self.0 == id
            || self.0.strip_suffix('*').is_some_and(|beginning| id.starts_with(beginning))
            || is_in_range() == Some(true)
    }
}

impl Selection {
    /// Whether it has no condition.
    pub fn takes_all(&self) -> bool {
        *self == Self::default()
    }

    /// Whether each of `instances` is wanted. `distance` gives that of the instance at an index: a
    /// report knows more of them than the corpus does.
    ///
    /// A condition that no instance meets is likely a slip, and is refused, as is an empty choice.
    pub fn choose(
        &self,
        instances: &[Instance],
        distance: impl Fn(usize) -> Option<Distance>,
    ) -> Result<Vec<bool>, SpecError> {
        self.check_ids(instances)?;
        self.check_groups(instances)?;
        let is_wanted = |(index, instance): (usize, &Instance)| {
            let is_its_group = |group: &String| instance.group.as_deref() == Some(group);
            (self.ids.is_empty() || self.ids.iter().any(|id| id.matches(&instance.id)))
                && (self.groups.is_empty() || self.groups.iter().any(is_its_group))
                && self.takes_distance(distance(index))
        };
        let chosen: Vec<bool> = instances.iter().enumerate().map(is_wanted).collect();
        if self.takes_all() || chosen.contains(&true) {
            return Ok(chosen);
        }
        let costs = (0..instances.len()).filter_map(|index| distance(index)?.cost());
        let known = costs.map(|cost| (cost, cost)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let cause = match known {
            _ if self.takes_distance(None) => "none has both such an id and such a group".into(),
            Some((least, most)) => format!("the known distances go from {least} to {most}"),
            None => "none has a known distance".into(),
        };
        Err(SpecError::new(format!("no instance is chosen: {cause}")))
    }

    fn takes_distance(&self, distance: Option<Distance>) -> bool {
        let cost = distance.and_then(Distance::cost);
        let is_in_order = |low: f64, high: f64| low <= high || is_same_cost(low, high);
        self.min_distance.is_none_or(|least| cost.is_some_and(|cost| is_in_order(least, cost)))
            && self.max_distance.is_none_or(|most| cost.is_some_and(|cost| is_in_order(cost, most)))
    }

    fn check_ids(&self, instances: &[Instance]) -> Result<(), SpecError> {
        let is_idle = |pattern: &&IdPattern| !instances.iter().any(|it| pattern.matches(&it.id));
        let Some(IdPattern(idle)) = self.ids.iter().find(is_idle) else { return Ok(()) };
        let ends = instances.first().zip(instances.last());
        let hint = ends.map(|(a, b)| format!("; the ids go from {:?} to {:?}", a.id, b.id));
        let hint = hint.unwrap_or_default();
        Err(SpecError::new(format!("no instance has the id {idle:?}{hint}")))
    }

    fn check_groups(&self, instances: &[Instance]) -> Result<(), SpecError> {
        if self.groups.is_empty() {
            return Ok(());
        }
        let mut known: Vec<&str> = instances.iter().filter_map(|it| it.group.as_deref()).collect();
        known.sort_unstable();
        known.dedup();
        match self.groups.iter().find(|group| !known.contains(&group.as_str())) {
            Some(unknown) => Err(SpecError::unknown("group", unknown, &known)),
            None => Ok(()),
        }
    }
}
