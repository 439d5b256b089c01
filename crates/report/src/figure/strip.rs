//! A solution, board by board.

use npuz_core::{Board, Move};
use npuz_record::FigureSize;

use super::{Figure, board};
use crate::draw::{Align, Canvas, LINE_HEIGHT, text_width, width_of};
use crate::table::{csv, row};

const GAP: f64 = 5.0;
const MOST_BOARDS: usize = 120;

impl Figure {
    /// A solution as a strip of boards, each with the tile that moved last highlighted. The middle
    /// of a very long one is left out.
    pub fn solution(start: &Board, moves: &[Move], size: FigureSize) -> Self {
        let mut boards = vec![start.clone()];
        boards.extend(moves.iter().scan(start.clone(), |board, &step| {
            *board = board.after(step)?;
            Some(board.clone())
        }));
        let room = (board::MOST_CELLS / start.shape().area()).min(MOST_BOARDS);
        // `None` stands for the steps that are left out.
        let mut steps: Vec<Option<usize>> = (0..boards.len()).map(Some).collect();
        if steps.len() > room {
            steps.splice(room / 2..=boards.len() - room.div_ceil(2), [None]);
        }
        let last_move = |step: usize| step.checked_sub(1).map(|before| moves[before].to_string());
        let label = |step| last_move(step).map_or("start".to_owned(), |m| format!("{step}: {m}"));

        let (board_width, board_height) = board::size(start.shape());
        let labels = steps.iter().flatten().map(|&step| text_width(&label(step)));
        let slot = labels.fold(board_width, f64::max) + GAP;
        let width = width_of(size).max(slot);
        let columns = (width / slot) as usize;
        let (across, down) = (width / columns as f64, board_height + LINE_HEIGHT + GAP + 1.0);
        let height = down * steps.len().div_ceil(columns) as f64;
        let svg = Canvas::page("A solution, move by move", (width, height), |canvas| {
            for (place, step) in steps.iter().enumerate() {
                let middle = across * ((place % columns) as f64 + 0.5);
                let top = 2.0 + down * (place / columns) as f64;
                let Some(step) = *step else {
                    canvas.text("…", (middle, top + board_height / 2.0), Align::Centre);
                    continue;
                };
                let moved = step.checked_sub(1).map(|before| boards[before].blank());
                let corner = (middle - board_width / 2.0, top);
                board::draw(canvas, &boards[step], corner, |cell| Some(cell) == moved);
                canvas.text(&label(step), (middle, top + board_height + 6.5), Align::Centre);
            }
        });
        let rows = steps.iter().flatten().map(|&s| row![s, last_move(s), boards[s].to_string()]);
        Self { svg, csv: csv(&["step", "move", "board"], rows) }
    }
}
