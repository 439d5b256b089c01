//! The one table of what people call the parts of an instance: in headers, in keys and in labels.

/// A part of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Shape,
    Rows,
    Cols,
    Start,
    Goal,
    Distance,
    Group,
}

/// Each field with its *telling* names, which mean it even among other words (`my_goal`), and its
/// other names, which mean it only alone. Where several are in one header, the first wins.
const NAMES: [(Field, &[&str], &[&str]); 8] = [
    (Field::Id, &[], &["id"]),
    (Field::Shape, &[], &["shape", "size", "dimensions", "dims", "n"]),
    (Field::Rows, &[], &["rows", "nrows", "height"]),
    (Field::Cols, &[], &["cols", "ncols", "columns", "width"]),
    (
        Field::Start,
        &["start", "initial", "starting", "init"],
        &["board", "tiles", "state", "scramble", "puzzle", "from"],
    ),
    (Field::Goal, &["goal", "target", "final", "end"], &["to"]),
    (Field::Distance, &[], &["distance"]),
    (Field::Group, &[], &["group"]),
];

/// What may follow the name of a board: `goal_state` is `goal`.
const ENDINGS: [&str; 7] = ["", "state", "board", "config", "configuration", "grid", "puzzle"];

/// A name that is in the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    pub field: Field,
    /// Its place among the field's names, and that of its ending. The least is preferred.
    pub rank: (usize, usize),
    pub is_telling: bool,
}

impl Name {
    /// The name that `text` is, in any letter case and with any punctuation.
    pub(super) fn of(text: &str) -> Option<Self> {
        let letters = text.chars().filter(|c| c.is_alphanumeric());
        let letters: String = letters.map(|c| c.to_ascii_lowercase()).collect();
        NAMES.iter().find_map(|&(field, telling, others)| {
            let is_board = matches!(field, Field::Start | Field::Goal);
            telling.iter().chain(others).enumerate().find_map(|(place, name)| {
                let rest = letters.strip_prefix(name).filter(|rest| is_board || rest.is_empty())?;
                let rank = (place, ENDINGS.iter().position(|&ending| ending == rest)?);
                Some(Self { field, rank, is_telling: place < telling.len() })
            })
        })
    }
}

impl Field {
    /// The field that `text` names, or else the only one that a telling word in it speaks of.
    pub(super) fn mentioned_in(text: &str) -> Option<Self> {
        let words = text.split(|c: char| !c.is_alphabetic()).filter_map(Name::of);
        let mut fields = words.filter(|name| name.is_telling).map(|name| name.field);
        let only = || fields.next().filter(|&first| fields.all(|other| other == first));
        Name::of(text).map(|name| name.field).or_else(only)
    }
}
