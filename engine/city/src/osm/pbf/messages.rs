//! The parts of the format's Protocol Buffers that a map needs. Lists that are called deltas hold differences.
//!
//! They are declared here, since a reader that generates them takes a twentieth of a game's whole first build.

use prost::Message;

#[derive(Message)]
pub struct BlobHeader {
    #[prost(string, tag = "1")]
    pub kind: String,
    #[prost(int32, tag = "3")]
    pub blob_len: i32,
}

#[derive(Message)]
pub struct Blob {
    #[prost(bytes = "vec", optional, tag = "1")]
    pub raw: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "3")]
    pub zlib: Option<Vec<u8>>,
}

#[derive(Message)]
pub struct HeaderBlock {
    #[prost(message, optional, tag = "1")]
    pub bounds: Option<Bounds>,
    #[prost(string, repeated, tag = "4")]
    pub required_features: Vec<String>,
}

/// These are in billionths of a degree.
#[derive(Message)]
pub struct Bounds {
    #[prost(sint64, tag = "1")]
    pub west: i64,
    #[prost(sint64, tag = "2")]
    pub east: i64,
    #[prost(sint64, tag = "3")]
    pub north: i64,
    #[prost(sint64, tag = "4")]
    pub south: i64,
}

#[derive(Message)]
pub struct DataBlock {
    #[prost(message, required, tag = "1")]
    pub table: StringTable,
    #[prost(message, repeated, tag = "2")]
    pub groups: Vec<Group>,
    /// A coordinate counts this many billionths of a degree, from the offsets.
    #[prost(int32, optional, tag = "17", default = "100")]
    pub granularity: Option<i32>,
    #[prost(int64, tag = "19")]
    pub latitude_offset: i64,
    #[prost(int64, tag = "20")]
    pub longitude_offset: i64,
}

#[derive(Message)]
pub struct StringTable {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub strings: Vec<Vec<u8>>,
}

#[derive(Message)]
pub struct Group {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(message, required, tag = "2")]
    pub dense: DenseNodes,
    #[prost(message, repeated, tag = "3")]
    pub ways: Vec<Way>,
    #[prost(message, repeated, tag = "4")]
    pub relations: Vec<Relation>,
}

#[derive(Message)]
pub struct Node {
    #[prost(sint64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(sint64, tag = "8")]
    pub latitude: i64,
    #[prost(sint64, tag = "9")]
    pub longitude: i64,
}

#[derive(Message)]
pub struct DenseNodes {
    #[prost(sint64, repeated, tag = "1")]
    pub id_deltas: Vec<i64>,
    #[prost(sint64, repeated, tag = "8")]
    pub latitude_deltas: Vec<i64>,
    #[prost(sint64, repeated, tag = "9")]
    pub longitude_deltas: Vec<i64>,
    /// Each node has its keys and values by turns, and then a 0.
    #[prost(uint32, repeated, tag = "10")]
    pub tags: Vec<u32>,
}

#[derive(Message)]
pub struct Way {
    #[prost(int64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(sint64, repeated, tag = "8")]
    pub node_deltas: Vec<i64>,
    #[prost(sint64, repeated, tag = "9")]
    pub latitude_deltas: Vec<i64>,
    #[prost(sint64, repeated, tag = "10")]
    pub longitude_deltas: Vec<i64>,
}

#[derive(Message)]
pub struct Relation {
    #[prost(int64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(uint32, repeated, tag = "8")]
    pub roles: Vec<u32>,
    #[prost(sint64, repeated, tag = "9")]
    pub member_deltas: Vec<i64>,
    #[prost(int32, repeated, tag = "10")]
    pub member_kinds: Vec<i32>,
}
