//! The threads of one search, and the table that they share.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use npuz_core::{Limits, Meter, Move, Packed16, State, Stop, Tagged};
use npuz_store::{Buffer, Repeat, ShardedTable, Team, Threads};
use npuz_testing::{Dice, board, distances};

fn team(threads: usize, meter: &Meter) -> Team {
    let options = [("threads", threads.to_string())].into_iter().collect();
    Team::new(Threads::configure(&options).unwrap(), meter.budget())
}

#[test]
fn every_part_is_done_once_and_a_stop_or_a_panic_reaches_the_caller() {
    let meter = Meter::new(Limits::NONE);
    let (team, mut parts) = (team(4, &meter), [0; 9]);
    for round in 0..200 {
        let add = |nth, part: &mut usize| {
            *part += nth + 1;
            Ok(())
        };
        team.each(&mut parts[..round % 10], add).unwrap();
    }
    assert_eq!(parts, std::array::from_fn(|nth| (nth + 1) * 20 * (9 - nth)));

    let stop_one = |nth, _: &mut usize| if nth == 2 { Err(Stop::TimeLimit) } else { Ok(()) };
    assert_eq!(team.each(&mut parts, stop_one), Err(Stop::TimeLimit));
    let fail_one = |nth, _: &mut usize| if nth == 2 { panic!("a fault") } else { Ok(()) };
    assert!(catch_unwind(AssertUnwindSafe(|| team.each(&mut parts, fail_one))).is_err());

    let mut joined = Buffer::new(meter.budget());
    for _ in 0..2 {
        joined.extend_from_parts([&[1, 2][..], &[], &[3]].into_iter(), &team).unwrap();
    }
    assert_eq!(joined[..], [1, 2, 3, 1, 2, 3]);
}

#[test]
fn a_tight_memory_limit_leaves_fewer_threads() {
    let under = |bytes| team(64, &Meter::new(Limits::NONE.with_memory(bytes))).size();
    assert_eq!([1000, 20 << 20, 1 << 30].map(under), [1, 2, 64]);
}

#[test]
fn shards_give_the_repeats_that_one_map_does() {
    let boards = distances(&board("2x4", "1 2 3 4 5 6 7 0"));
    let states = Vec::from_iter(boards.keys().map(Packed16::pack));
    for threads in [1, 3, 16] {
        let (meter, mut dice) = (Meter::new(Limits::NONE), Dice(threads as u64));
        let team = team(threads, &meter);
        let (mut table, mut map) = (ShardedTable::new(&team, &meter), HashMap::new());
        let mut repeats = Vec::new();
        for size in [1, 50, 3000, 127, 128, 9000, 0, 700] {
            let draw = |_| (states[dice.below(states.len() as u64) as usize], dice.below(4) as u8);
            let batch = Vec::from_iter((0..size).map(draw));
            let entry = |&(state, value): &_| (Tagged::new(state, Move::from_bits(value)), value);
            table.insert_all((&batch, &team), entry, |new, old| new < old, &mut repeats).unwrap();
            let repeat = |(&(state, value), place): (&_, _)| {
                let old: Option<u8> = map.get(&state).copied();
                map.insert(state, old.map_or(value, |old| old.min(value)));
                Some(Repeat { place, is_better: value < old? })
            };
            assert_eq!(repeats, Vec::from_iter(batch.iter().zip(0..).filter_map(repeat)));
        }
        for state in &states {
            let stored = table.last_move(Tagged::new(*state, Move::Up));
            assert_eq!(stored, map.get(state).map(|&value| Move::from_bits(value)));
        }
    }
}
