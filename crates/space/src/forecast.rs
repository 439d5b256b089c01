//! The sizes of the layers to come, from those so far.

/// Over this many layers the growth is averaged; an even number, since odd and even layers differ.
const SPAN: usize = 4;

/// The natural logarithm of the size of each layer after `sizes`, for as long as they grow.
///
/// The rate of growth falls as more and more paths meet. It is taken to go on falling as it lately
/// has. In fact it falls faster and faster, so a forecast is high, and more so the further it goes.
pub fn ln_layers(sizes: &[u64]) -> impl Iterator<Item = f64> + use<> {
    let back = |layers: usize| (sizes[(sizes.len() - 1).saturating_sub(layers)] as f64).ln();
    let [recent, earlier] = [0, SPAN].map(|from| (back(from) - back(from + SPAN)) / SPAN as f64);
    let fall = (earlier - recent).max(0.0) / SPAN as f64;
    let rate = move |ahead: u32| recent - fall * (f64::from(ahead) + (SPAN - 1) as f64 / 2.0);
    (1..).map(rate).take_while(|&rate| rate > 0.0).scan(back(0), |ln_size, rate| {
        *ln_size += rate;
        Some(*ln_size)
    })
}
