//! The pancake puzzle: sort a stack by flipping its top part over, at a cost of 1 for each flip.

mod gap;
mod graph;
mod problem;
mod referee;

use std::sync::Arc;

use npuz_core::domain::{Domain, Fields, Problem};

pub use gap::{Gap, Gaps};
pub use graph::{Flip, PancakeGraph, Stack};
pub use problem::{MAX_PANCAKES, PancakeProblem};

/// The room of the smaller [`Stack`]. Taller stacks take one of [`MAX_PANCAKES`].
pub const SHORT_STACK: usize = 32;

/// The domain of pancakes. A shape is their number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pancake;

impl Domain for Pancake {
    fn spec(&self) -> &str {
        problem::SPEC
    }

    fn problem(&self, fields: Fields) -> Result<Arc<dyn Problem>, String> {
        let (start, smallest) = stack(fields.start)?;
        let count = start.len();
        if let Some(stated) = fields.shape.map(height).transpose()?.filter(|&it| it != count) {
            return Err(format!("the stack has {count} pancakes, but its shape says {stated}"));
        }
        let goal = match fields.goal {
            Some(goal) => stack(goal).map_err(|fault| format!("in the goal, {fault}"))?.0,
            None => sorted(count),
        };
        if goal.len() != count {
            return Err(format!("the start has {count} pancakes and the goal has {}", goal.len()));
        }
        Ok(Arc::new(PancakeProblem { start, goal, smallest }))
    }

    fn draw(
        &self,
        shape: &str,
        below: &mut dyn FnMut(u64) -> u64,
    ) -> Result<Arc<dyn Problem>, String> {
        let goal = sorted(height(shape)?);
        let mut start = goal.clone();
        for last in (1..start.len()).rev() {
            start.swap(last, below(last as u64 + 1) as usize);
        }
        Ok(Arc::new(PancakeProblem { start, goal, smallest: 0 }))
    }

    fn small_shapes(&self) -> Vec<String> {
        (2..=7).map(|count| count.to_string()).collect()
    }
}

fn sorted(count: usize) -> Box<[u8]> {
    (0..count).map(|size| size as u8).collect()
}

fn height(shape: &str) -> Result<usize, String> {
    let count = shape.trim().parse().ok().filter(|count| (2..=MAX_PANCAKES).contains(count));
    count.ok_or_else(|| {
        format!("{shape:.40?} is not a shape of pancakes; give their number, 2 to {MAX_PANCAKES}")
    })
}

/// The sizes in `text`, counted from 0, and the number that the smallest has there.
fn stack(text: &str) -> Result<(Box<[u8]>, u8), String> {
    let separates = |c: char| c.is_whitespace() || ",;[](){}".contains(c);
    let words: Vec<&str> = text.split(separates).filter(|word| !word.is_empty()).collect();
    let number = |word: &&str| {
        word.parse().map_err(|_| {
            format!("{word:.40?} is not a pancake; write their sizes from the top, as in 3 1 2")
        })
    };
    let numbers: Vec<usize> = words.iter().map(number).collect::<Result<_, _>>()?;
    let count = numbers.len();
    if !(2..=MAX_PANCAKES).contains(&count) {
        return Err(format!(
            "a stack has 2 to {MAX_PANCAKES} pancakes with spaces or commas between them, \
             and this has {count}"
        ));
    }
    let smallest = usize::from(!numbers.contains(&0));
    let sizes = smallest..smallest + count;
    if let Some(missing) = sizes.clone().find(|size| !numbers.contains(size)) {
        let twice = (0..count).find(|&at| numbers[..at].contains(&numbers[at]));
        let fault = match (twice, numbers.iter().find(|number| !sizes.contains(number))) {
            (_, Some(large)) => format!("pancake {large} is too large for a stack of {count}"),
            (twice, None) => format!("pancake {} appears twice", numbers[twice.unwrap_or(0)]),
        };
        return Err(format!("{fault} and pancake {missing} is missing"));
    }
    Ok((numbers.iter().map(|number| (number - smallest) as u8).collect(), smallest as u8))
}
