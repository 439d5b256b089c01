//! PDF and PNG.

use npuz_record::{ImageFormat, ReportSettings};

use crate::made_up::{Report, add, corpus, solved};

fn settings(name: &str, images: &[ImageFormat]) -> ReportSettings {
    let mut settings = ReportSettings::default();
    settings.names.insert("a".to_owned(), name.to_owned());
    settings.images = images.to_vec();
    settings
}

fn run() -> npuz_record::Results {
    let mut run = corpus([1, 2]);
    add(&mut run, "a", [solved(5), solved(50)]);
    run
}

#[test]
fn images_have_their_text_and_their_true_size_but_no_font() {
    // The two names are equally wide, so only their letters can tell the images apart.
    let [pdf, png] = ["figures/time-4x4.pdf", "figures/time-4x4.png"];
    let files =
        |name| Report::with(&run(), &settings(name, &[ImageFormat::Pdf, ImageFormat::Png])).files();
    let (first, second) = (files("111"), files("888"));
    assert!(first[png] != second[png] && first[pdf].len() < second[pdf].len());
    assert!(first[png] == files("111")[png]);
    assert_eq!(first[png][16..20], 990_u32.to_be_bytes());
    let pdf = String::from_utf8_lossy(&first[pdf]);
    assert!(pdf.starts_with("%PDF-1.5\n"));
    assert!(pdf.contains("/MediaBox [0 0 237.") && !pdf.contains("/Font"));
}

#[test]
fn an_image_lasts_as_long_as_its_figure_is_unchanged() {
    let report = Report::with(&run(), &settings("A", &[ImageFormat::Pdf]));
    report.redraw(&run(), &settings("A", &[]));
    assert!(report.files().contains_key("figures/time-4x4.pdf"));
    report.redraw(&run(), &settings("B", &[]));
    assert!(!report.files().contains_key("figures/time-4x4.pdf"));
}
