//! OpenStreetMap's binary format.

use glam::DVec2;
use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};

use super::elements::{Elements, Relation, Tags, Way};

/// A file that requires any other would be misread.
const KNOWN_FEATURES: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

pub fn read(bytes: &[u8]) -> Result<Elements, String> {
    let mut elements = Elements::default();
    let damaged = |cause: osmpbf::Error| format!("it is not whole OpenStreetMap PBF: {cause}");
    for blob in BlobReader::new(bytes) {
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                let mut required = header.required_features().iter();
                if let Some(feature) = required.find(|feature| !KNOWN_FEATURES.contains(&feature.as_str())) {
                    return Err(format!("it requires the PBF feature {feature:?}, which Firn cannot read"));
                }
                if let Some(area) = header.bbox() {
                    elements.add_bounds([DVec2::new(area.left, area.bottom), DVec2::new(area.right, area.top)]);
                }
            }
            BlobDecode::OsmData(block) => block.for_each_element(|element| add(&mut elements, element)),
            BlobDecode::Unknown(_) => {}
        }
        elements.check_so_far()?;
    }
    Ok(elements)
}

fn add(elements: &mut Elements, element: Element) {
    match element {
        Element::Node(node) => elements.add_node(node.id(), DVec2::new(node.lon(), node.lat()), Tags::of(node.tags())),
        Element::DenseNode(node) => {
            elements.add_node(node.id(), DVec2::new(node.lon(), node.lat()), Tags::of(node.tags()))
        }
        Element::Way(way) => {
            for (id, place) in way.refs().zip(way.node_locations()) {
                elements.add_node(id, DVec2::new(place.lon(), place.lat()), Tags::default());
            }
            elements.add_way(way.id(), Way { nodes: way.refs().collect(), tags: Tags::of(way.tags()) })
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let ways = ways.map(|member| (member.member_id, member.role().unwrap_or_default().to_owned())).collect();
            elements.add_relation(relation.id(), Relation { ways, tags: Tags::of(relation.tags()) });
        }
    }
}
