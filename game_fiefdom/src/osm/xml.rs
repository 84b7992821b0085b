//! OpenStreetMap's XML, as the export button, Overpass and JOSM write it.

use glam::DVec2;
use roxmltree::{Document, Node};

use super::elements::{Elements, Relation, Tags, Way};

/// The parser calls itself for each level.
const DEEPEST: i32 = 64;
const HEAD_BYTES: usize = 1 << 16;

pub fn read(bytes: &[u8]) -> Result<Elements, String> {
    let text = std::str::from_utf8(bytes).map_err(|_| "it is neither OpenStreetMap XML, in UTF-8, nor PBF")?;
    if is_too_deep(bytes) {
        return Err(format!("its elements nest over {DEEPEST} deep, which no map's do"));
    }
    // The bounds come before the nodes, so too wide a map is refused before those are parsed.
    let head =
        text[..text.floor_char_boundary(HEAD_BYTES)].split_once("<node").map(|(head, _)| format!("{head}</osm>"));
    if let Some(Ok(elements)) = head.as_deref().map(parse) {
        elements.check_so_far()?;
    }
    parse(text)
}

fn parse(text: &str) -> Result<Elements, String> {
    let document = Document::parse(text).map_err(|cause| format!("it is not whole OpenStreetMap XML: {cause}"))?;
    let (root, mut elements) = (document.root_element(), Elements::default());
    if !root.has_tag_name("osm") {
        return Err(format!("it holds <{}>, where a map has <osm>", root.tag_name().name()));
    }
    for element in root.children().filter(Node::is_element) {
        elements.check_so_far()?;
        if element.attribute("action") == Some("delete") || element.attribute("visible") == Some("false") {
            elements.deleted += 1;
            continue;
        }
        let whole = |node: Node, name: &str| {
            let number = node.attribute(name).and_then(|text| text.trim().parse::<i64>().ok());
            let line = || document.text_pos_at(node.range().start).row;
            number.ok_or_else(|| {
                format!("line {}: <{}> has no whole number as its {name}", line(), node.tag_name().name())
            })
        };
        let tags = Tags::of(named(element, "tag").filter_map(|tag| tag.attribute("k").zip(tag.attribute("v"))));
        match element.tag_name().name() {
            "bounds" => elements.add_bounds([place(element, "minlon", "minlat"), place(element, "maxlon", "maxlat")]),
            "node" => elements.add_node(whole(element, "id")?, place(element, "lon", "lat"), tags),
            "way" => {
                let nodes = named(element, "nd").map(|node| whole(node, "ref")).collect::<Result<Vec<_>, _>>()?;
                // Overpass's `out geom` gives the places here, and no nodes.
                for (&id, node) in nodes.iter().zip(named(element, "nd")).filter(|(_, node)| node.has_attribute("lat"))
                {
                    elements.add_node(id, place(node, "lon", "lat"), Tags::default());
                }
                elements.add_way(whole(element, "id")?, Way { nodes, tags });
            }
            "relation" => {
                let mut ways = Vec::new();
                for member in named(element, "member").filter(|member| member.attribute("type") == Some("way")) {
                    let id = whole(member, "ref")?;
                    ways.push((id, member.attribute("role").unwrap_or_default().to_owned()));
                    let nodes: Vec<_> =
                        named(member, "nd").map(|node| unnumbered(&mut elements, place(node, "lon", "lat"))).collect();
                    if !nodes.is_empty() {
                        elements.add_way(id, Way { nodes, tags: Tags::default() });
                    }
                }
                elements.add_relation(whole(element, "id")?, Relation { ways, tags });
            }
            "remark" => {
                elements.remarks.extend(element.text().map(|text| format!("the file remarks: {}", text.trim())))
            }
            _ => {}
        }
    }
    Ok(elements)
}

fn is_too_deep(bytes: &[u8]) -> bool {
    let change = |pair: &[u8]| match pair {
        b"</" | b"/>" => -1,
        [b'<', next] => i32::from(!b"!?".contains(next)),
        _ => 0,
    };
    let mut depth = 0;
    bytes.windows(2).any(|pair| {
        depth = (depth + change(pair)).max(0);
        depth > DEEPEST
    })
}

fn named<'a, 'text>(parent: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

/// Not a number where it is missing.
fn place(node: Node, longitude: &str, latitude: &str) -> DVec2 {
    [longitude, latitude]
        .map(|name| node.attribute(name).and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN))
        .into()
}

/// Adds a node that has only a place. Its number is made from that, so that ways which share it join.
fn unnumbered(elements: &mut Elements, place: DVec2) -> i64 {
    let steps = ((place + DVec2::new(180.0, 90.0)) * 1e7).round().as_u64vec2();
    let id = (1 << 63 | (steps.x << 31) | steps.y) as i64;
    elements.add_node(id, place, Tags::default());
    id
}
