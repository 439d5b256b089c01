//! The three ways to write a solution.

use npuz_core::{Board, Move, Moves};
use npuz_corpus::{Notation, NotationError};

fn start() -> Board {
    Board::new("3x3".parse().unwrap(), [1, 2, 3, 4, 0, 6, 7, 5, 8]).unwrap()
}

#[test]
fn a_solution_worked_by_hand_reads_in_every_spelling() {
    let moves: Moves = "DRUU".parse().unwrap();
    for (notation, spellings) in [
        (
            Notation::Blank,
            &[
                "DRUU",
                "d r u u",
                "DRU2",
                "['Down', 'Right', 'Up', 'Up']",
                "down -> right -> up -> up",
                "↓→↑↑",
            ][..],
        ),
        (Notation::Tiles, &["ULDD", "up,left,down2\n"]),
        (Notation::Numbers, &["5 8 6 3", "[5, 8, 6, 3]", "5-8-6-3", "5\n8\n6\n3\n"]),
    ] {
        assert_eq!(notation.write(&start(), &moves), spellings[0]);
        for text in spellings {
            assert_eq!(notation.read(&start(), text), Ok(moves.clone()), "{text}");
        }
    }
}

#[test]
fn every_short_path_reads_back_in_every_notation() {
    let paths = (0..=u8::MAX)
        .map(|bits| (0..4).map(|at| Move::from_bits(bits >> (2 * at))).collect::<Moves>());
    for path in paths {
        let is_legal = path.iter().try_fold(start(), |board, &step| board.after(step)).is_some();
        for notation in Notation::ALL {
            let read = notation.read(&start(), &notation.write(&start(), &path));
            assert_eq!(read.ok(), is_legal.then(|| path.clone()));
        }
    }
}

#[test]
fn a_wrong_move_is_named_and_told_from_a_wrong_spelling() {
    for (notation, text, is_well_formed, message) in [
        (Notation::Blank, "DRR", true, "move 3 is impossible: the blank cannot move right"),
        (Notation::Tiles, "UU", true, "move 2 is impossible: no tile can slide up"),
        (Notation::Numbers, "5 1", true, "move 2 is impossible: tile 1 is not next to the blank"),
        (Notation::Numbers, "0", true, "move 1 is impossible: there is no tile 0"),
        (Notation::Blank, "UUUq", false, "move 4 is \"q\", not U, D, L or R"),
        (Notation::Numbers, "5 R", false, "move 2 is \"R\", not a tile's number"),
        (
            Notation::Blank,
            "U99999999999999999999",
            false,
            "the solution is past the limit of 1000000 moves",
        ),
    ] {
        let error = notation.read(&start(), text).unwrap_err();
        assert_eq!(error.to_string(), message);
        assert_eq!(matches!(error, NotationError::Impossible { .. }), is_well_formed);
    }
}
