//! Reports of made-up runs, whose right numbers are known by hand. One binary, linked once.

mod compare;
mod extremes;
mod figures;
#[cfg(feature = "images")]
mod images;
mod made_up;
mod numbers;
mod one_search;
mod users_text;
