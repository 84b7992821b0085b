//! OpenStreetMap's binary format.

mod messages;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use flate2::read::ZlibDecoder;
use glam::{DVec2, I64Vec2};
use messages::{Blob, BlobHeader, Bounds, DataBlock, DenseNodes, Group, HeaderBlock};
use prost::Message;

use super::elements::{Elements, Relation, Tags, Way};

/// A file that requires any other would be misread.
const KNOWN_FEATURES: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];
/// The format allows no larger block.
const MAX_BLOCK_BYTES: u64 = 32 << 20;
const NANODEGREES: f64 = 1e9;
/// A relation's member of this kind is a way.
const WAY: i32 = 1;

/// What a block's elements are read with.
struct Context<'a> {
    strings: Vec<Cow<'a, str>>,
    granularity: f64,
    offset: DVec2,
}

pub fn read(mut bytes: &[u8]) -> Result<Elements, String> {
    let mut elements = Elements::default();
    while !bytes.is_empty() {
        let header_len = take(&mut bytes, 4)?.iter().fold(0, |len, &byte| len << 8 | usize::from(byte));
        let header = BlobHeader::decode(take(&mut bytes, header_len)?).map_err(damaged)?;
        let blob = take(&mut bytes, header.blob_len as usize)?;
        match header.kind.as_str() {
            "OSMHeader" => add_header(&mut elements, unpack(blob)?)?,
            "OSMData" => add_block(&mut elements, &unpack(blob)?)?,
            _ => {}
        }
        elements.check_so_far()?;
    }
    Ok(elements)
}

fn damaged(cause: impl Display) -> String {
    format!("it is not whole OpenStreetMap PBF: {cause}")
}

fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], String> {
    bytes.split_off(..len).ok_or_else(|| damaged("it is cut short"))
}

fn unpack<T: Message + Default>(blob: &[u8]) -> Result<T, String> {
    let Blob { raw, zlib } = Blob::decode(blob).map_err(damaged)?;
    let block = match (raw, zlib) {
        (Some(raw), _) => raw,
        (None, Some(zlib)) => {
            let mut block = Vec::new();
            ZlibDecoder::new(&zlib[..]).take(MAX_BLOCK_BYTES + 1).read_to_end(&mut block).map_err(damaged)?;
            block
        }
        (None, None) => return Err("it is PBF that is not compressed with zlib, which Firn cannot read".into()),
    };
    if block.len() as u64 > MAX_BLOCK_BYTES {
        return Err(damaged("a block is too large"));
    }
    T::decode(&block[..]).map_err(damaged)
}

fn add_header(elements: &mut Elements, header: HeaderBlock) -> Result<(), String> {
    if let Some(feature) = header.required_features.iter().find(|feature| !KNOWN_FEATURES.contains(&feature.as_str())) {
        return Err(format!("it requires the PBF feature {feature:?}, which Firn cannot read"));
    }
    if let Some(Bounds { west, east, north, south }) = header.bounds {
        elements
            .add_bounds([[west, south], [east, north]].map(|corner| I64Vec2::from(corner).as_dvec2() / NANODEGREES));
    }
    Ok(())
}

fn add_block(elements: &mut Elements, block: &DataBlock) -> Result<(), String> {
    let context = Context {
        strings: block.table.strings.iter().map(|bytes| String::from_utf8_lossy(bytes)).collect(),
        granularity: block.granularity().into(),
        offset: I64Vec2::new(block.longitude_offset, block.latitude_offset).as_dvec2(),
    };
    block.groups.iter().try_for_each(|group| context.add_group(elements, group))
}

impl Context<'_> {
    fn add_group(&self, elements: &mut Elements, group: &Group) -> Result<(), String> {
        for node in &group.nodes {
            elements.add_node(node.id, self.place(node.longitude, node.latitude), self.tags(&node.keys, &node.values)?);
        }
        self.add_dense_nodes(elements, &group.dense)?;
        for way in &group.ways {
            let nodes: Vec<_> = running_sums(&way.node_deltas).collect();
            for (&id, place) in nodes.iter().zip(self.places(&way.longitude_deltas, &way.latitude_deltas)) {
                elements.add_node(id, place, Tags::default());
            }
            elements.add_way(way.id, Way { nodes, tags: self.tags(&way.keys, &way.values)? });
        }
        for relation in &group.relations {
            let members = running_sums(&relation.member_deltas).zip(&relation.roles).zip(&relation.member_kinds);
            let ways = members
                .filter(|&(_, &kind)| kind == WAY)
                .map(|((id, &role), _)| Ok((id, self.string(role)?.to_owned())));
            let ways = ways.collect::<Result<_, String>>()?;
            elements.add_relation(relation.id, Relation { ways, tags: self.tags(&relation.keys, &relation.values)? });
        }
        Ok(())
    }

    fn add_dense_nodes(&self, elements: &mut Elements, dense: &DenseNodes) -> Result<(), String> {
        let mut tags = dense.tags.iter().copied();
        for (id, place) in
            running_sums(&dense.id_deltas).zip(self.places(&dense.longitude_deltas, &dense.latitude_deltas))
        {
            let pairs = std::iter::from_fn(|| Some((tags.next().filter(|&key| key != 0)?, tags.next()?)));
            let (keys, values): (Vec<_>, Vec<_>) = pairs.unzip();
            elements.add_node(id, place, self.tags(&keys, &values)?);
        }
        Ok(())
    }

    fn place(&self, longitude: i64, latitude: i64) -> DVec2 {
        (self.offset + I64Vec2::new(longitude, latitude).as_dvec2() * self.granularity) / NANODEGREES
    }

    fn places(&self, longitude_deltas: &[i64], latitude_deltas: &[i64]) -> impl Iterator<Item = DVec2> {
        let pairs = running_sums(longitude_deltas).zip(running_sums(latitude_deltas));
        pairs.map(|(longitude, latitude)| self.place(longitude, latitude))
    }

    fn tags(&self, keys: &[u32], values: &[u32]) -> Result<Tags, String> {
        let pairs = keys.iter().zip(values).map(|(&key, &value)| Ok((self.string(key)?, self.string(value)?)));
        Ok(Tags::of(pairs.collect::<Result<Vec<_>, String>>()?.into_iter()))
    }

    fn string(&self, index: u32) -> Result<&str, String> {
        self.strings.get(index as usize).map(|string| &**string).ok_or_else(|| damaged("a name is missing"))
    }
}

fn running_sums(deltas: &[i64]) -> impl Iterator<Item = i64> {
    deltas.iter().scan(0i64, |sum, &delta| {
        *sum = sum.wrapping_add(delta);
        Some(*sum)
    })
}
