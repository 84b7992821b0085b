//! Drawing an SVG file.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use firn_engine::{Error, Picture, Result, files};
use glam::{UVec2, vec2};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree, roxmltree};

const MAX_MEGABYTES: u64 = 16;
/// The size of the picture along the longer side.
const PIXELS: f32 = 1024.0;

pub enum SvgArea {
    Page,
    /// Only as much of the page as is drawn on.
    Drawing,
}

pub fn draw(path: &Path, area: SvgArea) -> Result<Picture> {
    let tree = parse(&files::read_text(path, MAX_MEGABYTES)?).map_err(Error::in_file(path))?;
    let page = tree.size().to_non_zero_rect(0.0, 0.0).to_rect();
    let area = match area {
        SvgArea::Page => page,
        SvgArea::Drawing => page.intersect(&tree.root().abs_layer_bounding_box().to_rect()).unwrap_or(page),
    };
    let scale = PIXELS / area.width().max(area.height());
    let size = (vec2(area.width(), area.height()) * scale).round().as_uvec2().max(UVec2::ONE);
    let mut canvas = Pixmap::new(size.x, size.y).ok_or_else(|| Error::in_file(path)("it has no size"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale).pre_translate(-area.x(), -area.y()), &mut canvas.as_mut());
    Ok(Picture::from_fn(size, |at| {
        let ink = canvas.pixels()[(at.y * size.x + at.x) as usize].demultiply();
        [ink.red(), ink.green(), ink.blue(), ink.alpha()]
    }))
}

/// Refuses what would be missing from the picture: a headset has neither the fonts nor other files.
fn parse(text: &str) -> Result<Tree, String> {
    let xml_options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text, xml_options).map_err(|cause| cause.to_string())?;
    let is_worded = |node: roxmltree::Node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty());
    if xml.descendants().any(|node| node.has_tag_name("text") && node.descendants().any(is_worded)) {
        return Err("it has text that needs a font: convert the text to outlines".into());
    }
    let has_link = AtomicBool::new(false);
    let mut options = Options::default();
    options.image_href_resolver.resolve_string = Box::new(|_, _| {
        has_link.store(true, Ordering::Relaxed);
        None
    });
    let tree = Tree::from_xmltree(&xml, &options).map_err(|cause| cause.to_string())?;
    if has_link.load(Ordering::Relaxed) {
        return Err("it links to another picture: embed that in it".into());
    }
    Ok(tree)
}
