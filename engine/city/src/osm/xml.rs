//! OpenStreetMap's XML, as the export button, Overpass and JOSM write it.

use std::borrow::Cow;
use std::fmt::Display;

use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::elements::{Elements, Relation, Tags, Way};

const MAX_DEPTH: usize = 64;
/// How the files that are most often mistaken for a map begin: gzip, bzip2, zip and xz.
const ARCHIVES: [&[u8]; 4] = [b"\x1f\x8b", b"BZh", b"PK\x03\x04", b"\xfd7zXZ"];

/// An XML element, with all that is inside it. Only one child of `<osm>` is held at a time.
struct Element<'a> {
    start: BytesStart<'a>,
    children: Vec<Element<'a>>,
    text: String,
}

pub fn read(bytes: &[u8]) -> Result<Elements, String> {
    if ARCHIVES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err("it is compressed: unpack it first".into());
    }
    let text = firn_engine::files::decode(bytes);
    if matches!(text, Cow::Owned(_)) && text.contains(char::REPLACEMENT_CHARACTER) {
        return Err("it is neither OpenStreetMap XML, in UTF-8, nor PBF".into());
    }
    if text.trim_start().starts_with(['{', '[']) {
        return Err("it is JSON, and a map must be XML or PBF: ask Overpass for [out:xml]".into());
    }
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    parse(&mut reader).map_err(|cause| {
        let lines_read = text.bytes().take(reader.buffer_position() as usize).filter(|&byte| byte == b'\n').count();
        format!("line {}: {cause}", lines_read + 1)
    })
}

fn parse(reader: &mut Reader<&[u8]>) -> Result<Elements, String> {
    let mut elements = Elements::default();
    let mut is_in_map = false;
    let mut is_whole = false;
    let mut open = Vec::<Element>::new();
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(start) if !is_in_map && start.name().as_ref() != b"osm" => {
                let name = String::from_utf8_lossy(start.name().into_inner());
                return Err(format!("it holds <{name}>, where a map has <osm>"));
            }
            Event::Start(_) if !is_in_map => is_in_map = true,
            Event::Start(_) if open.len() + 1 == MAX_DEPTH => {
                return Err(format!("its elements nest over {MAX_DEPTH} deep, which no map's do"));
            }
            Event::Start(start) => open.push(Element { start, children: Vec::new(), text: String::new() }),
            Event::Text(text) if open.len() == 1 => open[0].text += text.decode().map_err(damaged)?.trim(),
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.children.push(child),
                (Some(element), None) => add(&mut elements, &element).and_then(|()| elements.check_so_far())?,
                // Another download may follow.
                (None, _) => {
                    is_in_map = false;
                    is_whole = true;
                }
            },
            Event::Eof if is_in_map || !is_whole => return Err(damaged("it has no </osm>")),
            Event::Eof => return Ok(elements),
            _ => {}
        }
    }
}

fn add(elements: &mut Elements, element: &Element) -> Result<(), String> {
    if element.has("action", "delete")? || element.has("visible", "false")? {
        elements.deleted += 1;
        return Ok(());
    }
    match element.start.name().as_ref() {
        b"bounds" => elements.add_bounds([element.place("minlon", "minlat")?, element.place("maxlon", "maxlat")?]),
        b"node" => elements.add_node(element.integer("id")?, element.place("lon", "lat")?, element.tags()?),
        b"way" => {
            let nodes = nodes_of(elements, element)?;
            elements.add_way(element.integer("id")?, Way { nodes, tags: element.tags()? });
        }
        b"relation" => {
            let mut ways = Vec::new();
            for member in element.named("member") {
                if !member.has("type", "way")? {
                    continue;
                }
                let id = member.integer("ref")?;
                ways.push((id, member.attribute("role")?.unwrap_or_default().into_owned()));
                let nodes = nodes_of(elements, member)?;
                if !nodes.is_empty() {
                    elements.add_way(id, Way { nodes, tags: Tags::default() });
                }
            }
            elements.add_relation(element.integer("id")?, Relation { ways, tags: element.tags()? });
        }
        // A server that runs out of time or memory says so, and closes the file as if it were whole.
        name @ (b"remark" | b"error") if name == b"error" || element.text.contains("error") => {
            return Err(format!("the download is incomplete, so fetch it again. The server said {:?}", element.text));
        }
        b"remark" => elements.remarks.push(format!("the file remarks {:?}", element.text)),
        _ => {}
    }
    Ok(())
}

/// Returns a way's nodes. Overpass's `out geom` gives each node's place here, and often no number. It is then numbered
/// by its place.
fn nodes_of(elements: &mut Elements, way: &Element) -> Result<Vec<i64>, String> {
    let mut nodes = Vec::new();
    for node in way.named("nd") {
        let place = node.place("lon", "lat")?;
        let steps = ((place + DVec2::new(180.0, 90.0)) * 1e7).round().as_u64vec2();
        let by_place = (1 << 63 | (steps.x << 31) | steps.y) as i64;
        let id = if node.attribute("ref")?.is_some() { node.integer("ref")? } else { by_place };
        if !place.is_nan() {
            elements.add_node(id, place, Tags::default());
        }
        nodes.push(id);
    }
    Ok(nodes)
}

impl Element<'_> {
    fn named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.start.name().as_ref() == name.as_bytes())
    }

    fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>, String> {
        let attribute = self.start.try_get_attribute(name).map_err(damaged)?;
        attribute.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0)).transpose().map_err(damaged)
    }

    fn has(&self, name: &str, value: &str) -> Result<bool, String> {
        Ok(self.attribute(name)?.is_some_and(|found| found == value))
    }

    fn integer(&self, name: &str) -> Result<i64, String> {
        self.attribute(name)?.and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
            format!("<{}> has no whole number as its {name}", String::from_utf8_lossy(self.start.name().as_ref()))
        })
    }

    /// Returns an element's place. A coordinate that is missing is NaN.
    fn place(&self, longitude: &str, latitude: &str) -> Result<DVec2, String> {
        let degrees = |text: Option<Cow<str>>| text.and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN);
        Ok(DVec2::new(degrees(self.attribute(longitude)?), degrees(self.attribute(latitude)?)))
    }

    fn tags(&self) -> Result<Tags, String> {
        let mut tags = Tags::default();
        for tag in self.named("tag") {
            tags.0.extend(tag.attribute("k")?.map(String::from).zip(tag.attribute("v")?.map(String::from)));
        }
        Ok(tags)
    }
}

fn damaged(cause: impl Display) -> String {
    format!("it is not whole OpenStreetMap XML: {cause}")
}
