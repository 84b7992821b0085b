//! The snow as plain triangles, for another renderer.

use std::f32::consts::TAU;

use firn_shaders::passes::{ExportCaps, ExportedVertex, Icicle, RINGS};
use glam::{UVec2, Vec2, Vec3};

use crate::error::Result;
use crate::graph::{Frame, Readback};
use crate::snow::caps::{Caps, groups_for};
use crate::snow::grid::Grid;
use crate::snow::mirror::DrawnSurface;

const MIN_ICICLE_M: f32 = 0.01;
const RING_COUNT: usize = RINGS as usize;
const ICICLE_SIDES: u32 = 5;
/// A wider field's vertices are more than a cell apart.
const MAX_QUADS_ACROSS: u32 = 1024;

/// Triangles in world space. Anticlockwise ones face outward.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SnowMesh {
    /// The vertices' places.
    pub positions: Vec<Vec3>,
    /// The vertices' unit normals.
    pub normals: Vec<Vec3>,
    /// Each triangle's vertices.
    pub triangles: Vec<[u32; 3]>,
}

/// All of a field's snow and ice, but for what is plastered on walls. A part with none has no triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SnowMeshes {
    /// The snow that lies on the ground.
    pub ground: SnowMesh,
    /// Each fixture's cap, in the order of [`Snow::caps`](crate::snow::Snow::caps).
    pub caps: Vec<SnowMesh>,
    /// The icicles of every fixture.
    pub icicles: SnowMesh,
}

impl SnowMesh {
    /// Snow that is shallower than this, in metres, has no triangles, so that what lies under it shows.
    pub const MIN_DEPTH_M: f32 = 0.003;

    /// Keeps the triangles that have snow, and only the vertices that those use. Each vertex is its place, its normal and its depth.
    fn of_snowy(vertices: &[(Vec3, Vec3, f32)], triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut mesh = Self::default();
        let mut renumbered = vec![None; vertices.len()];
        let has_snow =
            |corners: &[u32; 3]| corners.iter().any(|&corner| vertices[corner as usize].2 >= Self::MIN_DEPTH_M);
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize].0);
            (b - a).cross(c - a) != Vec3::ZERO
        };
        for corners in triangles.filter(has_snow).filter(has_area) {
            let corners = corners.map(|corner| {
                let (position, normal, _) = vertices[corner as usize];
                *renumbered[corner as usize].get_or_insert_with(|| mesh.add_vertex(position, normal))
            });
            mesh.triangles.push(corners);
        }
        mesh
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal.normalize_or(Vec3::Y));
        self.positions.len() as u32 - 1
    }

    /// Adds a spike as wide as `icicles.vert` draws it.
    fn add_icicle(&mut self, root: Vec3, length_m: f32) {
        let radius_m = (length_m * 0.3).min(0.008 + length_m * 0.05);
        let tip = self.add_vertex(root - Vec3::Y * length_m, Vec3::NEG_Y);
        for side in 0..ICICLE_SIDES {
            let outward = Vec3::X.rotate_y(-TAU * side as f32 / ICICLE_SIDES as f32);
            let corner = self.add_vertex(root + outward * radius_m, outward);
            self.triangles.push([corner, tip + 1 + (side + 1) % ICICLE_SIDES, tip]);
        }
    }
}

impl SnowMeshes {
    /// Starts with the ground's snow. It has a vertex on each cell's centre, and a ring of them on the field's border.
    pub(super) fn of_ground(surface: &DrawnSurface, grid: Grid) -> Self {
        let cells = grid.bounds.size().as_uvec2();
        let stride = cells.max_element().div_ceil(MAX_QUADS_ACROSS);
        let across = (cells + stride - 1) / stride + 2;
        let corner = grid.position(grid.bounds.min.as_dvec2());
        let vertex = |place: UVec2| {
            let in_cells = (place.as_vec2() - 1.0) * stride as f32 + 0.5;
            let [at, nearest_centre] = [0.0, 0.5]
                .map(|inset| corner + in_cells.clamp(Vec2::splat(inset), cells.as_vec2() - inset) * grid.cell_m as f32);
            let (height_m, depth_m) =
                surface.sample(nearest_centre).map_or((0.0, 0.0), |top| (top.height_m, top.depth_m));
            (Vec3::new(at.x, height_m, at.y), surface.normal_at(nearest_centre).unwrap_or(Vec3::Y), depth_m)
        };
        let places = |size: UVec2| (0..size.y).flat_map(move |z| (0..size.x).map(move |x| UVec2::new(x, z)));
        let vertices: Vec<_> = places(across).map(vertex).collect();
        let triangles = places(across - 1).flat_map(|quad| {
            let north_west = quad.y * across.x + quad.x;
            let south_west = north_west + across.x;
            [[north_west, south_west, north_west + 1], [south_west, south_west + 1, north_west + 1]]
        });
        Self { ground: SnowMesh::of_snowy(&vertices, triangles), ..Self::default() }
    }

    /// Adds one page's caps and icicles, and waits for the GPU to do so.
    pub(super) fn add_caps(&mut self, frame: &mut Frame, caps: &Caps) -> Result<()> {
        let meshes = read_cap_meshes(frame, caps)?;
        for CapMeshes { snow, icicles } in frame.wait_for(meshes)? {
            let first = self.icicles.positions.len() as u32;
            self.caps.push(snow);
            self.icicles.positions.extend(icicles.positions);
            self.icicles.normals.extend(icicles.normals);
            self.icicles.triangles.extend(icicles.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        }
        Ok(())
    }
}

/// What lies on one fixture, and what hangs from it.
pub(crate) struct CapMeshes {
    pub snow: SnowMesh,
    pub icicles: SnowMesh,
}

/// Asks the GPU for the meshes of each of a page's fixtures, which a worker then puts together.
pub(crate) fn read_cap_meshes(frame: &mut Frame, caps: &Caps) -> Result<Readback<Vec<CapMeshes>>> {
    let point_count = caps.snows.len();
    let mut vertices = frame.transient_buffer("exported caps", point_count * RING_COUNT)?;
    let export = ExportCaps {
        vertices: &mut vertices,
        points: &caps.joined.points,
        snows: &caps.snows,
        point_count: point_count as u32,
    };
    frame.compute(groups_for(point_count), export);
    let shapes = caps.fitted.iter().zip(caps.stretches());
    let shapes: Vec<_> = shapes.map(|(cap, points)| (points, cap.top_indices.clone(), cap.icicles.clone())).collect();
    Ok(frame.read_back(&vertices, 0..vertices.len()).then(move |vertices: &[ExportedVertex]| {
        let meshes = shapes.iter().map(|(points, indices, icicles)| {
            CapMeshes::of(&vertices[points.start * RING_COUNT..points.end * RING_COUNT], indices, icicles)
        });
        meshes.collect()
    }))
}

impl CapMeshes {
    fn of(vertices: &[ExportedVertex], indices: &[u32], roots: &[Icicle]) -> Self {
        let corners: Vec<_> = vertices.iter().map(|vertex| (vertex.position, vertex.normal, vertex.depth_m)).collect();
        // The renderer draws both sides of a cap, so its triangles may face either way.
        let outward = |&[a, b, c]: &[u32; 3]| {
            let [first, second, third] = [a, b, c].map(|corner| corners[corner as usize]);
            let facing = (second.0 - first.0).cross(third.0 - first.0);
            if facing.dot(first.1 + second.1 + third.1) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        let mut icicles = SnowMesh::default();
        for &Icicle { root, scale, point, .. } in roots {
            let length_m = vertices[point as usize * RING_COUNT].icicle_m * scale;
            if length_m >= MIN_ICICLE_M {
                icicles.add_icicle(root, length_m);
            }
        }
        Self { snow: SnowMesh::of_snowy(&corners, indices.as_chunks().0.iter().map(outward)), icicles }
    }
}
