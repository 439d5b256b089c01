//! Any bytes are a corpus that can be stored and read again, or else a printable error.

#![no_main]

use libfuzzer_sys::fuzz_target;
use npuz_core::{NamedGoal, Shape};
use npuz_corpus::{Goal, Layout, Lists, Notation, Reader};
use npuz_domains::tiles::Tiles;

fuzz_target!(|data: &[u8]| {
    for (reader, bytes) in [(Reader::default(), data), with_flags(data)] {
        match reader.read_stream("input", bytes) {
            Ok(corpus) => {
                let mut file = Vec::new();
                let boards = corpus.instances.iter().cloned();
                let instances: Vec<_> =
                    boards.map(|it| it.map(|it| Tiles::default().pose(it))).collect();
                npuz_record::write_corpus(&mut file, &instances).unwrap();
                let again = Reader::default().read_stream("stored", &file[..]).unwrap().instances;
                assert!(
                    again
                        .iter()
                        .map(|one| &one.problem)
                        .eq(corpus.instances.iter().map(|one| &one.problem))
                );
                assert!(!corpus.instances.is_empty());
                assert!(!corpus.notes.concat().contains(char::is_control));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
    if let Ok(text) = str::from_utf8(data) {
        if let Ok(goal) = text.parse::<Goal>() {
            assert_eq!(goal.to_string().parse(), Ok(goal));
        }
        let start = NamedGoal::Spiral.board(Shape::new(3, 3).unwrap());
        for notation in Notation::ALL {
            if let Ok(moves) = notation.read(&start, text) {
                assert_eq!(notation.read(&start, &notation.write(&start, &moves)), Ok(moves));
            }
        }
    }
});

/// A reader whose flags are chosen by the last three bytes, and the bytes before those.
fn with_flags(data: &[u8]) -> (Reader, &[u8]) {
    let mut reader = Reader::default();
    let Some((text, flags)) = data.split_last_chunk() else { return (reader, data) };
    let [layout, shape, other] = flags.map(usize::from);
    reader.layout = Layout::ALL.get(layout % 32).copied();
    reader.shape = Shape::new(shape % 5, shape / 5 % 5).ok();
    reader.goal =
        ["spiral", "1 2/3 0", "0 1 2 3 4 5"].get(other % 8).map(|goal| goal.parse().unwrap());
    reader.lists = Lists::ALL.get(other / 8 % 8).copied();
    (reader, text)
}
