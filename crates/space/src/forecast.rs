//! The sizes of the layers to come, from those so far.

/// Over this many layers the growth is averaged; an even number, since odd and even layers differ.
const SPAN: usize = 4;

/// The natural logarithm of the size of each layer after `sizes`, for as long as they grow.
///
/// The rate of growth falls as more and more paths meet. It is taken to go on falling at `trust`
/// times its recent pace. On the series that are known, 1 is nearest to the truth but may fall short
/// of it, and 0.5 never does.
pub fn ln_layers(sizes: &[u64], trust: f64) -> impl Iterator<Item = f64> + use<> {
    let back = |layers: usize| (sizes[(sizes.len() - 1).saturating_sub(layers)] as f64).ln();
    let [recent, earlier] = [0, SPAN].map(|from| (back(from) - back(from + SPAN)) / SPAN as f64);
    let fall = trust * (earlier - recent).max(0.0) / SPAN as f64;
    let rate = move |ahead: u32| recent - fall * (f64::from(ahead) + (SPAN - 1) as f64 / 2.0);
    (1..).map(rate).take_while(|&rate| rate > 0.0).scan(back(0), |ln_size, rate| {
        *ln_size += rate;
        Some(*ln_size)
    })
}
