//! A heuristic as the kernel reads it: its source, and the bytes of its `Tables`.

use npuz_core::structure::{Lookup, Structure};
use npuz_core::{Cell, Heuristic, Shape, Stop, Tile, TileCosts};

use crate::layout::{MOST_CELLS, ROOM, Root};

/// A heuristic that is ready to be sent to a device.
pub struct Tables<'a> {
    /// Its part of the kernel.
    pub(crate) source: String,
    pub(crate) node_bytes: usize,
    header: Vec<u8>,
    /// The distinct pattern databases, which follow the header.
    databases: Vec<&'a [u8]>,
}

impl<'a> Tables<'a> {
    /// The tables of `heuristic`, which is for boards of this shape, unless no kernel serves it.
    pub fn of(heuristic: &'a impl Heuristic, shape: Shape) -> Result<Self, Stop> {
        let tables = match (heuristic.tile_costs(), heuristic.structure()) {
            _ if shape.area() > MOST_CELLS => None,
            (Some(costs), _) => Some(Self::of_tile_costs(costs, shape)),
            (_, Some(Structure::Databases(views))) => Some(Self::of_databases(&views, shape)),
            _ => None,
        };
        tables.ok_or_else(|| {
            Stop::Unsupported(format!(
                "kernel=gpu serves Manhattan distance and pattern databases on up to {MOST_CELLS} \
                 cells; leave out kernel"
            ))
        })
    }

    fn of_tile_costs(costs: &TileCosts, shape: Shape) -> Self {
        let costs_of = |tile| row(shape.cells().map(|cell| costs.cost(Tile(tile), cell) as u8));
        let mut header: Vec<u8> = (0..shape.area() as u8).flat_map(costs_of).collect();
        header.resize(ROOM * ROOM, 0);
        let source = include_str!("kernel/tile_costs.cl").to_owned();
        Self {
            source,
            node_bytes: Root::node_bytes(size_of::<i32>()),
            header,
            databases: Vec::new(),
        }
    }

    fn of_databases(views: &[Vec<Lookup<'a>>], shape: Shape) -> Self {
        const GROUP_BYTES: usize = 16 + 2 * ROOM;
        let groups = views[0].len();
        let header_bytes = 8 + views.len() * (ROOM + groups * GROUP_BYTES);

        let mut header = (shape.area() as u64).to_ne_bytes().to_vec();
        for view in views {
            let group_of = |tile| view.iter().position(|group| group.tiles.contains(&Tile(tile)));
            header.extend(row((0..ROOM as u8).map(|tile| group_of(tile).unwrap_or(0) as u8)));
        }
        let mut databases: Vec<&[u8]> = Vec::new();
        for Lookup { entries, tiles, places, is_dense } in views.iter().flatten() {
            // Mirror images share a table, and so do the views.
            let nth = databases.iter().take_while(|known| !std::ptr::eq(**known, *entries)).count();
            if nth == databases.len() {
                databases.push(entries);
            }
            let start = header_bytes + databases[..nth].iter().map(|it| it.len()).sum::<usize>();
            header.extend((start as u64).to_ne_bytes());
            header
                .extend([tiles.len() as u32, u32::from(*is_dense)].map(u32::to_ne_bytes).concat());
            header.extend(row(tiles.iter().map(|&Tile(tile)| tile)));
            header.extend(row(places.iter().map(|&Cell(place)| place)));
        }
        let source = format!(
            "#define VIEWS {}\n#define GROUPS {groups}\n{}",
            views.len(),
            include_str!("kernel/databases.cl")
        );
        Self { source, node_bytes: Root::node_bytes(views.len() * groups), header, databases }
    }

    /// The parts of the buffer, in order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &[u8]> {
        [&self.header[..]].into_iter().chain(self.databases.iter().copied())
    }
}

/// These bytes, and then zeros.
fn row(mut bytes: impl Iterator<Item = u8>) -> [u8; ROOM] {
    std::array::from_fn(|_| bytes.next().unwrap_or(0))
}
