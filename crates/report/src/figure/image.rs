//! PDF and PNG from the SVG, with a font that is built in.

use std::sync::{Arc, LazyLock};

use npuz_record::ImageFormat;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{Options, Tree};
use svg2pdf::{ConversionOptions, PageOptions};

use super::Figure;
use crate::Error;

/// The pixels to an inch that SVG assumes.
const SVG_DPI: f32 = 96.0;
const PNG_DPI: f32 = 300.0;
/// A wide search tree gets fewer pixels to the inch, so that viewers can still open it.
const LONGEST_SIDE: f32 = 8000.0;

/// Text silently vanishes unless the generic family leads to a font that is loaded.
static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
    let family = fonts.faces().map(|face| face.families[0].0.clone()).next();
    fonts.set_sans_serif_family(family.expect("the built-in font is sound"));
    Arc::new(fonts)
});

impl Figure {
    pub(crate) fn image(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let options = Options { fontdb: FONTS.clone(), dpi: SVG_DPI, ..Options::default() };
        let tree = Tree::from_str(&self.svg, &options).map_err(failed)?;
        if format == ImageFormat::Pdf { pdf(&tree) } else { png(&tree) }
    }
}

fn pdf(tree: &Tree) -> Result<Vec<u8>, Error> {
    // Embedded text would be in a CID font, which some conferences refuse.
    let options = ConversionOptions { embed_text: false, ..ConversionOptions::default() };
    let mut file = svg2pdf::to_pdf(tree, options, PageOptions { dpi: SVG_DPI }).map_err(failed)?;
    // It says 1.7, of which pdfLaTeX warns. A figure needs nothing later than the transparency of 1.4.
    const HEADER: &[u8] = b"%PDF-1.5";
    file[..HEADER.len()].copy_from_slice(HEADER);
    Ok(file)
}

fn png(tree: &Tree) -> Result<Vec<u8>, Error> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (PNG_DPI / SVG_DPI).min(LONGEST_SIDE / width.max(height));
    let pixels = |side: f32| (side * scale).round().max(1.0) as u32;
    let mut pixmap = Pixmap::new(pixels(width), pixels(height)).ok_or_else(|| failed("no room"))?;
    pixmap.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());

    // The file states its resolution, so that a paper includes it at its true size.
    let per_metre = (scale * SVG_DPI / 0.0254).round() as u32;
    let resolution =
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(resolution));
    let rgb: Vec<u8> = pixmap.data().chunks(4).flat_map(|rgba| &rgba[..3]).copied().collect();
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).map_err(failed)?;
    Ok(file)
}

fn failed(cause: impl ToString) -> Error {
    Error::Convert(cause.to_string())
}
