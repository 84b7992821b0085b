//! Turning a plan into chunks.

mod building;
mod clearing;
mod facade;
mod furniture;
mod garden;
mod ground;
mod piece;
mod placeable;
pub(crate) mod polygon;
mod roof;
mod shop;
mod tree;
mod water;
mod wear;

pub use clearing::ON_ROAD_M;
use fastrand::Rng;
use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::snow::{Fixture, Role, Snow};
use firn_engine::world::{CHUNK_M, Chunk, Land};
pub use furniture::SIGNAL_LIGHTS_M;
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use piece::Piece;
pub use placeable::Shape;

use crate::City;
use crate::life::shelter;
use crate::plan::{Item, Plan, Prop, Thing, above, extent, rectangle};

/// A building up to this wide belongs whole to one chunk. A larger one is cut at their borders.
const SMALL_M: f32 = 20.0;
/// Buildings shade a chunk, and give it a lee, from this far off and from eight times their height.
const SHADING_M: f32 = 64.0;

/// A chunk's square of ground.
#[derive(Clone, Copy)]
struct Square([Vec2; 2]);

impl City {
    /// Lists the path from each of a building's doors across the pavement.
    pub(crate) fn doors_of(&self, building: usize) -> impl Iterator<Item = [Vec2; 2]> {
        let bodies = self.plan.buildings[building].bodies().iter();
        bodies.flat_map(|body| building::of(body, None, &self.palette).doors).map(|path| path.map(|end| end.xz()))
    }

    fn prop(&self, prop: &Prop) -> Piece {
        let mut rng = Rng::with_seed(u64::from(prop.at.x.to_bits()) << 32 | u64::from(prop.at.y.to_bits()));
        let piece = match prop.thing {
            Thing::Lamp => furniture::street_lamp(),
            Thing::Signal(junction, street) => furniture::signal(self.plan.name_across(junction, street)),
            Thing::Tree => tree::bare(&mut rng),
            Thing::Fir => tree::fir(&mut rng, false),
            Thing::FestiveFir => tree::fir(&mut rng, true),
            Thing::Bench => furniture::bench(),
            Thing::Bin => furniture::bin(),
            Thing::Hydrant => furniture::hydrant(),
            Thing::PostBox => furniture::post_box(),
            Thing::Barrel => furniture::barrel(),
            Thing::Crate => furniture::packing_case(),
            Thing::Manhole => furniture::manhole(),
            Thing::Pole(span_m) => furniture::pole(span_m),
            Thing::Garland(span_m) => furniture::garland(span_m),
            Thing::Fence(length_m) => furniture::fence(length_m),
            Thing::Hedge(length_m) => garden::hedge(length_m),
            Thing::Wall(length_m) => garden::wall(length_m),
            Thing::Bush => garden::bush(&mut rng),
            Thing::Shed => garden::shed(&mut rng),
            Thing::Skip => garden::skip(&mut rng),
            Thing::Bicycle => garden::bicycle(&mut rng),
            Thing::Bollard => garden::bollard(),
            Thing::Swing => garden::swing(),
            Thing::Nameplate(index) => furniture::nameplate(&self.plan.names[index]),
            Thing::Model(index) => Piece::of_model(&self.plan.models[index].model, self.plan.models[index].is_thin),
        };
        Piece::default().with(&piece, standing(above(prop.at, prop.ground_m), prop.facing))
    }

    /// Returns the roofs of the buildings that are near enough to shade a square, and have no part in it.
    fn skyline(&self, chunk: IVec2, square: Square) -> Fixture {
        let mut roofs = Model::default();
        let here = self.index.over(chunk).collect::<Vec<_>>();
        for item in self.index.around(square.middle(), SHADING_M).into_iter().filter(|item| !here.contains(item)) {
            let Item::Building(index) = item else { continue };
            for building in self.plan.buildings[index].bodies() {
                let [min, max] = extent(building.rings[0].iter().copied());
                let distance_m = (min - square.0[1]).max(square.0[0] - max).max(Vec2::ZERO).length();
                // A bare roof would shade as if it had walls, which a canopy lacks.
                if distance_m < building.height_m * 8.0 && building.clearance_m == 0.0 {
                    polygon::add_flat(&mut roofs, &building.rings, building.height_m, Paint::hex(0));
                }
            }
        }
        Fixture::new(&roofs, Role::Solid).bare()
    }
}

impl Land for City {
    fn stamp(&self, _: IVec2) -> u64 {
        self.stamp
    }

    fn build(&self, number: IVec2) -> Chunk {
        let mut chunk = Chunk::default();
        let square = Square::of(number);
        let [ground, surroundings] = ground::of(self, number, square);
        ground.add_to(&mut chunk, true);
        surroundings.add_to(&mut chunk, false);
        for item in self.index.over(number) {
            match item {
                Item::Building(index) => {
                    for building in self.plan.buildings[index].bodies() {
                        let [min, max] = extent(building.rings[0].iter().copied());
                        if (max - min).max_element() <= SMALL_M {
                            building::of(building, None, &self.palette)
                                .add_to(&mut chunk, square.holds(min.midpoint(max)));
                        } else {
                            building::of(building, Some(square), &self.palette).add_to(&mut chunk, true);
                            building::mass_around(building, square).add_to(&mut chunk, false);
                        }
                    }
                }
                Item::Stairs(index) => {
                    let stairs = &self.plan.stairs[index];
                    ground::stairs(stairs).add_to(&mut chunk, square.holds(stairs.head));
                }
                Item::Prop(index) => {
                    self.prop(&self.plan.props[index]).add_to(&mut chunk, square.holds(self.plan.props[index].at))
                }
                _ => {}
            }
        }
        chunk.fixtures.push(self.skyline(number, square));
        chunk
    }

    fn shelters(&self, chunk: IVec2) -> Vec<(u64, Fixture)> {
        let cars =
            self.index.over(chunk).filter_map(|item| if let Item::Parked(index) = item { Some(index) } else { None });
        cars.map(|index| (index as u64, self.plan.parked[index]))
            .map(|(id, car)| (id, shelter(car.make, car.at, car.facing)))
            .collect()
    }

    fn clear_ways(&self, chunk: IVec2, snow: &mut Snow, left_m: f32) -> Result<()> {
        clearing::clear(self, chunk, snow, left_m)
    }

    fn wear(&self, chunk: IVec2, snow: &mut Snow) -> Result<()> {
        wear::mark(self, chunk, Square::of(chunk), snow)
    }
}

impl Square {
    fn of(chunk: IVec2) -> Self {
        Self([chunk, chunk + 1].map(|corner| corner.as_vec2() * CHUNK_M))
    }

    fn middle(self) -> Vec2 {
        self.0[0].midpoint(self.0[1])
    }

    fn grown(self, margin_m: f32) -> Self {
        Self([self.0[0] - margin_m, self.0[1] + margin_m])
    }

    fn holds(self, spot: Vec2) -> bool {
        spot.cmpge(self.0[0]).all() && spot.cmplt(self.0[1]).all()
    }

    fn rings(self) -> Vec<Vec<Vec2>> {
        vec![rectangle(self.0[0], self.0[1])]
    }
}

impl Plan {
    /// Returns the plain bulk of all its buildings, for a field that is not streamed.
    pub fn building_masses(&self, paint: Paint) -> Model {
        let mut model = Model::default();
        for building in &self.buildings {
            polygon::add_prism(&mut model, &building.rings, [building.clearance_m, building.height_m], paint);
        }
        model
    }

    /// Returns the plain surface of all the water within its bounds.
    pub fn water_surface(&self, paint: Paint) -> Model {
        water::surface(&polygon::within(&self.waters.concat(), &Square(self.bounds).rings()), paint)
    }
}

/// Places a thing that was built facing south.
pub fn standing(at: Vec3, facing: Vec2) -> Affine3A {
    Affine3A::from_cols(above(-facing.perp(), 0.0).into(), Vec3::Y.into(), above(facing, 0.0).into(), at.into())
}
