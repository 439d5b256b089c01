//! The whole of npuz with one more domain, the Towers of Hanoi on four pegs:
//! `cargo run --release --example hanoi -- solve --domain hanoi AAAAAAA -s bidir-bfs -s astar`
//!
//! A state is the peg of each disk, smallest first. The move `AC` takes A's top disk to C.

use npuz::domain::{Definition, Fields, Piece, Scenery};
use npuz::graph::{Cost, Graph, Heuristic};
use npuz::{About, Properties, Registry};

fn main() -> std::process::ExitCode {
    let about = About::new("misplaced", "the number of disks that are on a wrong peg");
    let build = |hanoi: &Hanoi| Ok(Misplaced(hanoi.goal));
    let registry = Registry::new().with_definition::<Hanoi>();
    npuz::main(registry.with_domain_heuristic(about, Properties::CONSISTENT, build))
}

const NAMES: [char; 4] = ['A', 'B', 'C', 'D'];

/// For each peg, a bit for each disk on it. The lowest bit is the smallest disk.
type Pegs = [u16; 4];

#[derive(Debug)]
struct Hanoi {
    disks: usize,
    start: Pegs,
    goal: Pegs,
}

/// What the searches see.
impl Graph for Hanoi {
    type State = Pegs;
    type Move = [u8; 2];

    const UNIT_COSTS: bool = true;

    fn start(&self) -> Pegs {
        self.start
    }

    fn goal(&self) -> Pegs {
        self.goal
    }

    fn moves(&self, pegs: &Pegs) -> impl Iterator<Item = [u8; 2]> {
        let tops = pegs.map(u16::trailing_zeros);
        let pairs = (0..16).map(|pair| [pair / 4, pair % 4]);
        pairs.filter(move |&[from, to]| tops[from as usize] < tops[to as usize])
    }

    fn after(&self, pegs: &Pegs, step: [u8; 2]) -> Pegs {
        let (mut pegs, disk) = (*pegs, 1 << pegs[step[0] as usize].trailing_zeros());
        step.into_iter().for_each(|peg| pegs[peg as usize] ^= disk);
        pegs
    }

    fn reverse(&self, [from, to]: [u8; 2]) -> [u8; 2] {
        [to, from]
    }

    fn write_state(&self, pegs: &Pegs) -> String {
        let peg = |disk| pegs.iter().position(|peg| peg >> disk & 1 == 1);
        (0..self.disks).filter_map(peg).map(|peg| NAMES[peg]).collect()
    }

    fn write_move(&self, step: [u8; 2]) -> String {
        String::from_iter(step.map(|peg| NAMES[peg as usize]))
    }
}

/// What corpora, checks and figures see. A shape is a number of disks.
impl Definition for Hanoi {
    const SPEC: &str = "hanoi";
    const SMALL_SHAPES: &[&str] = &["1", "3", "5"];

    fn read(Fields { shape, start, goal, .. }: Fields) -> Result<Self, String> {
        let disks = disks(shape.unwrap_or(&start.len().to_string()))?;
        let pack = |state: &str| match state.len() == disks && are_pegs(state) {
            true => Ok(NAMES.map(|peg| state.match_indices(peg).map(|(at, _)| 1 << at).sum())),
            false => Err(format!("{state:?} is not A, B, C or D for each of {disks} disks")),
        };
        Ok(Self { disks, start: pack(start)?, goal: pack(goal.unwrap_or(&"D".repeat(disks)))? })
    }

    fn draw(shape: &str, below: &mut dyn FnMut(u64) -> u64) -> Result<Self, String> {
        let start: String = (0..disks(shape)?).map(|_| NAMES[below(4) as usize]).collect();
        Self::read(Fields::new(None, &start, None))
    }

    fn shape(&self) -> String {
        self.disks.to_string()
    }

    fn play(&self, state: &str, step: &str) -> Result<(String, f64), String> {
        let pegs = (step.len() == 2 && are_pegs(step)).then(|| step.split_at(1));
        let (from, to) = pegs.ok_or("is not two pegs, such as AC")?;
        match state.split_once(from).ok_or("takes from an empty peg")? {
            _ if from == to => Err("leaves the disk where it is".into()),
            (smaller, _) if smaller.contains(to) => Err("puts a disk on a smaller one".into()),
            (smaller, larger) => Ok((format!("{smaller}{to}{larger}"), 1.0)),
        }
    }

    fn moves_to_try(&self, _: &str) -> Vec<String> {
        NAMES.iter().flat_map(|from| NAMES.map(|to| format!("{from}{to}"))).collect()
    }

    fn scenery(&self) -> Option<Scenery> {
        let room = self.disks as f64 + 2.0;
        let pole = |peg| Piece::new(((f64::from(peg) + 0.5) * room - 0.1, 1.0), (0.2, room - 1.0));
        Some(Scenery::new((4.0 * room, room), (0..4).map(pole).collect()))
    }

    fn pieces(&self, state: &str) -> Vec<Piece> {
        let room = self.disks as f64 + 2.0;
        let piece = |(disk, peg): (usize, char)| {
            let (width, level) = (disk as f64 + 2.0, state[disk..].matches(peg).count() as f64);
            let left = (f64::from(peg as u8 - b'A') + 0.5) * room - width / 2.0;
            Piece::new((left, room - level), (width, 1.0)).labelled(disk + 1)
        };
        state.char_indices().map(piece).collect()
    }
}

fn disks(shape: &str) -> Result<usize, String> {
    let count = shape.parse().ok().filter(|count| (1..=16).contains(count));
    count.ok_or(format!("there are 1 to 16 disks, not {shape}"))
}

fn are_pegs(letters: &str) -> bool {
    letters.chars().all(|letter| NAMES.contains(&letter))
}

/// Counts the disks that are not where they are in this state.
struct Misplaced(Pegs);

impl Heuristic<Hanoi> for Misplaced {
    type Estimate = Cost;

    fn properties(&self) -> Properties {
        Properties::CONSISTENT
    }

    fn estimate(&self, _: &Hanoi, pegs: &Pegs) -> Cost {
        pegs.iter().zip(self.0).map(|(on, due)| Cost::from((on & !due).count_ones())).sum()
    }

    /// With this, the searches from both ends can use it too.
    fn aimed_at(&self, _: &Hanoi, target: &Pegs) -> Option<Self> {
        Some(Self(*target))
    }
}
