//! Each store against the standard library's nearest equivalent.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use npuz_core::{Budget, Limits, Meter, Move, Packed16, State, Stop, Tagged, rank};
use npuz_store::{Buckets, Buffer, End, Priority, Table};
use npuz_testing::for_all;
use proptest::prelude::*;

fn key(number: u64, last_move: Move) -> Tagged<Packed16> {
    let board = rank::unrank("4x4".parse().unwrap(), number * 7919).unwrap();
    Tagged::new(Packed16::pack(&board), last_move)
}

#[test]
fn a_buffer_keeps_its_items_as_it_moves_from_the_heap_to_huge_pages_and_grows_there() {
    let budget = Budget::new(None);
    let mut buffer = Buffer::new(&budget);
    (0..1_500_000_u32).for_each(|item| buffer.push(item).unwrap());
    assert!(buffer.iter().copied().eq(0..1_500_000));
    buffer.truncate(2);
    buffer.resize(4, 9).unwrap();
    buffer.extend_from_slice(&[7, 8]).unwrap();
    assert_eq!(buffer[..], [0, 1, 9, 9, 7, 8]);
    assert!((6_000_000..16_000_000).contains(&budget.peak()));
    drop(buffer);
    assert_eq!(budget.remaining(), usize::MAX);
}

#[test]
fn zeroed_buffers_of_every_size_hold_zeros() {
    for len in [0, 1, 1000, 1 << 20] {
        drop(vec![u64::MAX; len]);
        let buffer = Buffer::<u64>::zeroed(len, &Budget::new(None)).unwrap();
        assert!(buffer.len() == len && buffer.iter().all(|&item| item == 0));
    }
}

#[test]
fn a_refused_request_is_an_error_that_leaves_the_buffer_and_the_budget_as_they_were() {
    for (limit, more) in [(Some(4096), 4096), (None, 1 << 60), (None, usize::MAX)] {
        let budget = Budget::new(limit);
        let mut buffer = Buffer::new(&budget);
        buffer.push(5_u8).unwrap();
        let remaining = budget.remaining();
        assert_eq!(buffer.reserve(more), Err(Stop::MemoryLimit));
        assert_eq!(Buffer::<u8>::zeroed(more, &budget).err(), Some(Stop::MemoryLimit));
        assert_eq!((&buffer[..], budget.remaining()), (&[5][..], remaining));
    }
}

#[test]
fn a_table_agrees_with_a_hash_map_through_many_growths() {
    let mut table = Table::<Packed16, u32>::new(&Meter::new(Limits::NONE));
    let mut model = HashMap::new();
    assert!(table.is_empty() && table.get(key(0, Move::Up)).is_none());
    for turn in 0..60_000_u64 {
        let (number, value) = (turn * turn % 50_021, (turn * 31 % 100) as u32);
        let last_move = Move::from_bits(turn as u8);
        let stored =
            table.insert_or_replace(key(number, last_move), value, |old| value < old).unwrap();
        assert_eq!(stored, model.get(&number).is_none_or(|&(_, old)| value < old));
        if stored {
            model.insert(number, (last_move, value));
        }
    }
    assert_eq!(table.len(), model.len());
    for number in 0..50_021 {
        let entry = table.get(key(number, Move::Down)).map(|(key, value)| (key.last_move(), value));
        assert_eq!(entry.as_ref(), model.get(&number));
    }
    table.reset(10).unwrap();
    assert!(table.is_empty() && table.get(key(1, Move::Up)).is_none());
}

#[test]
fn a_table_uses_most_of_a_memory_limit_and_no_more() {
    const LIMIT: u64 = 400_000;
    let meter = Meter::new(Limits::NONE.with_memory(LIMIT));
    let mut table = Table::<Packed16>::new(&meter);
    let stop = (0..).find_map(|number| table.insert(key(number, Move::Up), ()).err());
    assert_eq!(stop, Some(Stop::MemoryLimit));
    assert!(meter.budget().peak() <= LIMIT && table.len() as u64 > LIMIT / 50);
}

#[test]
fn clearing_a_large_table_looks_at_the_clock() {
    let mut table = Table::<Packed16>::new(&Meter::new(Limits::NONE.with_time(Duration::ZERO)));
    assert_eq!(table.reset(1_000_000), Err(Stop::TimeLimit));
}

#[test]
fn buckets_agree_with_a_map_of_deques() {
    let turn = (0..70_u64, 0..3_u32, 0..200_usize, any::<bool>(), 0..150_usize);
    for_all(100, prop::collection::vec(turn, 0..60), |turns| {
        let mut buckets = Buckets::new(&Budget::new(None));
        let mut model = BTreeMap::<Priority, VecDeque<u32>>::new();
        let (mut items, mut batch) = (0.., Vec::new());
        for (cost, tie, pushed, oldest, taken) in turns {
            let priority = Priority { cost: cost % 6 * 64 + cost / 60, tie };
            for item in items.by_ref().take(pushed) {
                buckets.push(priority, item).unwrap();
                model.entry(priority).or_default().push_back(item);
            }
            assert!(
                buckets.sizes().eq(model.iter().map(|(&priority, items)| (priority, items.len())))
            );
            let lowest = model.keys().next().copied();
            assert_eq!(buckets.lowest(), lowest);

            let end = if oldest { End::Oldest } else { End::Newest };
            if taken % 4 == 0 {
                batch = buckets.pop(end).map(|(_, item)| item).into_iter().collect();
            } else {
                assert_eq!(buckets.take(end, taken, &mut batch), lowest);
            }
            let Some(queue) = model.values_mut().next() else { continue };
            let next = || if oldest { queue.pop_front() } else { queue.pop_back() };
            let expected = std::iter::from_fn(next).take(if taken % 4 == 0 { 1 } else { taken });
            assert_eq!(batch, expected.collect::<Vec<_>>());
            model.retain(|_, queue| !queue.is_empty());
        }
    });
}

#[test]
fn buckets_reuse_the_memory_of_items_that_have_left() {
    let mut buckets = Buckets::new(&Budget::new(Some(10_000)));
    for item in 0..100_000_u64 {
        buckets.push(Priority { cost: item / 1000, tie: 0 }, item).unwrap();
        if item >= 100 {
            assert_eq!(buckets.pop(End::Oldest).map(|(_, item)| item), Some(item - 100));
        }
    }
}
