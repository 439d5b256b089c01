//! `play.html`: the markup, and the data that its script draws from.

use npuz_core::domain::{Problem, split_moves};
use npuz_core::{Direction, Stop, Visit};
use npuz_record::Status;
use serde_json::{Value, json};

use super::film::{Cast, rectangle};
use super::{Play, Search};
use crate::Map;
use crate::draw::Style;
use crate::text::{html, printable};
use crate::unit::{counted, grouped};

const PAGE: &str = include_str!("play.html");
const STYLE: &str = include_str!("play.css");
const SCRIPTS: [&str; 3] =
    [include_str!("views.js"), include_str!("player.js"), include_str!("play.js")];

/// Enough for any board solved row by row. A depth-first search may give millions.
const MOST_MOVES: usize = 20_000;

impl Play<'_> {
    pub(super) fn html(&self) -> String {
        // No text of the user's can end the element, or begin a comment in it.
        let data = self.data().to_string().replace('<', "\\u003c");
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <link rel=\"icon\" href=\"data:,\"/>\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n\
             {PAGE}<script id=\"data\" type=\"application/json\">{data}</script>\n\
             <script>\n{script}</script>\n</body>\n</html>\n",
            title = html(&format!("{} {}", self.problem.domain(), self.problem.shape())),
            script = SCRIPTS.join("\n"),
        )
    }

    fn data(&self) -> Value {
        let problem = self.problem;
        let scenery = problem.scenery();
        let (map, mut cast) = (Map::of(problem), Cast::new(problem, scenery.is_some()));
        let moves = self.conclusion.moves().unwrap_or_default();
        let mut answer = self.conclusion.describe(problem, true) + ".";
        if let Some(meaning) = self.moves_mean.filter(|_| !moves.is_empty()) {
            answer += &format!(" Moves are {meaning}.");
        }
        if split_moves(problem, moves).count() > MOST_MOVES {
            answer += &format!(" The first {} are shown.", grouped(MOST_MOVES as u128));
        }
        let solution = path(problem, moves, &mut cast);
        let goal = cast.film([problem.goal()]);

        let names: Vec<&str> = self.searches.iter().map(|search| &*search.row.solver).collect();
        let mut searches = Vec::new();
        for (search, style) in self.searches.iter().zip(Style::assign(&names)) {
            let mut data = search.data(problem, &mut cast);
            let colour = style.colour();
            data["colour"] = format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2).into();
            if map.is_some() && !search.moves().is_empty() {
                data["path"] = path(problem, search.moves(), &mut cast);
            }
            searches.push(data);
        }

        let window = map.as_ref().map(|map| map.window(&cast.pieces));
        let stage = scenery.map(|scenery| {
            let (corner, size, walls) = window
                .map_or(((0.0, 0.0), scenery.size, scenery.walls), |it| {
                    (it.corner, it.size, it.walls)
                });
            json!({
                "isMap": map.is_some(),
                "isPart": size != scenery.size,
                "box": numbers([corner.0, corner.1, size.0, size.1]),
                "walls": numbers(walls.iter().flat_map(rectangle)),
            })
        });
        json!({
            "answer": printable(&answer),
            "hasUnitCosts": problem.has_unit_costs(),
            "mostExpansions": Self::most_expansions(problem),
            "stage": stage,
            "rectangles": numbers(cast.pieces.iter().flat_map(rectangle)),
            "labels": Value::from_iter(cast.pieces.iter().map(|piece| printable(&piece.label))),
            "goal": goal,
            "solution": solution,
            "searches": searches,
        })
    }
}

impl Search<'_> {
    fn data(&self, problem: &dyn Problem, cast: &mut Cast) -> Value {
        let column = |value: fn(&Visit) -> Value| Value::from_iter(self.visits.iter().map(value));
        json!({
            "name": printable(&self.row.solver),
            "result": printable(&self.result(problem)),
            "ending": self.ending(),
            "film": cast.film(self.visits.iter().map(|visit| &visit.state)),
            "moves": column(|visit| visit.last_move.as_deref().map(printable).into()),
            "g": column(|visit| number(visit.g)),
            "h": column(|visit| visit.h.map(number).into()),
            "f": column(|visit| visit.h.map(|h| number(visit.g + h)).into()),
            "open": column(|visit| visit.lists.map(|lists| lists.open).into()),
            "closed": column(|visit| visit.lists.map(|lists| lists.closed).into()),
            "backward": column(|visit| u8::from(visit.direction == Direction::Backward).into()),
        })
    }

    /// What the whole run came to: `31 moves, after 14,964 expansions`.
    fn result(&self, problem: &dyn Problem) -> String {
        let row = self.row;
        let solution = match (row.length, row.cost) {
            (Some(length), _) if problem.has_unit_costs() => Some(counted(length as usize, "move")),
            (_, cost) => cost.map(|cost| format!("cost {}", number(cost))),
        };
        let status = (row.status != Status::Solved).then(|| row.status.to_string());
        let work = row.expanded.filter(|&count| count > 0);
        let work = work.map(|count| format!("after {}", counted(count as usize, "expansion")));
        let parts: Vec<String> = [status, solution, work].into_iter().flatten().collect();
        parts.join(", ") + &row.note.as_ref().map_or(String::new(), |note| format!(": {note}"))
    }

    /// What to say at its last visit.
    fn ending(&self) -> &'static str {
        match &self.ending {
            _ if self.visits.is_empty() && self.row.expanded == Some(0) => "It expanded nothing.",
            _ if self.visits.is_empty() => "It does not show its expansions.",
            Ok(Some(_)) => "It ends here, with a solution.",
            Ok(None) => "It ends here: there is no solution.",
            Err(Stop::GaveUp) => "It gives up here.",
            Err(_) => "No more of it is shown.",
        }
    }
}

/// The states along `moves` from the start, with each move and the cost so far.
fn path(problem: &dyn Problem, moves: &str, cast: &mut Cast) -> Value {
    let (mut referee, mut cost) = (problem.referee(), 0.0);
    let (mut states, mut costs, mut names) = (vec![problem.start()], vec![cost], Vec::new());
    for step in split_moves(problem, moves).take(MOST_MOVES) {
        let Ok(more) = referee.play(step) else { break };
        cost += more;
        states.push(referee.state());
        costs.push(cost);
        names.push(printable(step));
    }
    json!({ "film": cast.film(states), "moves": names, "costs": numbers(costs) })
}

/// To three decimals, and with none if it is whole.
fn number(value: f64) -> Value {
    let value = (value * 1e3).round() / 1e3;
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn numbers(values: impl IntoIterator<Item = f64>) -> Value {
    values.into_iter().map(number).collect()
}
