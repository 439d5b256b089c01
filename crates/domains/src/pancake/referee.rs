//! The rules of pancakes, written a second time on a list of words.

use npuz_core::domain::Referee;

pub struct PancakeReferee(Vec<String>);

impl PancakeReferee {
    pub fn new(stack: &str) -> Self {
        Self(stack.split(' ').map(String::from).collect())
    }
}

impl Referee for PancakeReferee {
    fn play(&mut self, step: &str) -> Result<f64, String> {
        let height = self.0.len();
        let count = step.parse().ok().filter(|count| (2..=height).contains(count));
        let count =
            count.ok_or_else(|| format!("is not a number of pancakes from 2 to {height}"))?;
        self.0[..count].reverse();
        Ok(1.0)
    }

    fn state(&self) -> String {
        self.0.join(" ")
    }

    fn moves(&self) -> Vec<String> {
        (2..=self.0.len()).map(|count| count.to_string()).collect()
    }

    /// Two flips take any pancake to the bottom, and so on upwards.
    fn can_reach_goal(&self) -> Option<bool> {
        Some(true)
    }
}
