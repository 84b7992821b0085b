//! Penn's grid, the streets round City Hall and Logan Square, the Parkway and the bridges.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2, vec2};

use super::BOUNDS;
use crate::plan::{Plan, Street};

/// How wide and how busy a street is.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Avenue,
    Street,
    Alley,
}

/// A street that runs the length or the breadth of the grid, at this x or z.
#[derive(Clone, Copy)]
pub struct Line {
    pub name: &'static str,
    pub at_m: f32,
    pub class: Class,
}

const fn line(name: &'static str, at_m: f32, class: Class) -> Line {
    Line { name, at_m, class }
}

use Class::{Alley, Avenue, Street as Ordinary};

/// These run north and south, and are listed from the west.
#[rustfmt::skip]
pub const COLUMNS: [Line; 27] = [
    line("23rd Street", -568.0, Ordinary), line("22nd Street", -502.0, Ordinary), line("21st Street", -436.0, Ordinary),
    line("20th Street", -370.0, Ordinary), line("19th Street", -304.0, Ordinary), line("18th Street", -238.0, Ordinary),
    line("17th Street", -172.0, Ordinary), line("16th Street", -106.0, Ordinary), line("15th Street", -40.0, Ordinary),
    line("Broad Street", 0.0, Avenue), line("Juniper Street", 40.0, Alley), line("13th Street", 106.0, Ordinary),
    line("Camac Street", 140.0, Alley), line("12th Street", 174.0, Ordinary), line("11th Street", 240.0, Ordinary),
    line("10th Street", 306.0, Ordinary), line("9th Street", 372.0, Ordinary), line("8th Street", 438.0, Ordinary),
    line("7th Street", 504.0, Ordinary), line("6th Street", 570.0, Ordinary), line("5th Street", 636.0, Ordinary),
    line("4th Street", 702.0, Ordinary), line("3rd Street", 768.0, Ordinary), line("2nd Street", 834.0, Ordinary),
    line("Front Street", 900.0, Ordinary), line("Water Street", 950.0, Alley), line("Columbus Boulevard", 1000.0, Avenue),
];

/// These run east and west, and are listed from the north.
#[rustfmt::skip]
pub const ROWS: [Line; 19] = [
    line("Spring Garden Street", -432.0, Avenue), line("Callowhill Street", -376.0, Ordinary),
    line("Vine Street", -320.0, Avenue), line("Winter Street", -264.0, Alley), line("Race Street", -208.0, Ordinary),
    line("Cherry Street", -152.0, Alley), line("Arch Street", -96.0, Ordinary), line("Filbert Street", -40.0, Ordinary),
    line("Market Street", 0.0, Avenue), line("Ludlow Street", 40.0, Alley), line("Chestnut Street", 96.0, Ordinary),
    line("Sansom Street", 130.0, Alley), line("Walnut Street", 164.0, Ordinary), line("Locust Street", 220.0, Ordinary),
    line("Spruce Street", 276.0, Ordinary), line("Delancey Street", 310.0, Alley), line("Pine Street", 344.0, Ordinary),
    line("Lombard Street", 400.0, Ordinary), line("South Street", 456.0, Ordinary),
];

/// The corners of the squares through which no street of the grid runs.
pub const PENN_SQUARE: [Vec2; 2] = [Vec2::splat(-40.0), Vec2::splat(40.0)];
pub const LOGAN_SQUARE: [Vec2; 2] = [vec2(-370.0, -320.0), vec2(-238.0, -208.0)];
pub const INDEPENDENCE_SQUARE: [Vec2; 2] = [vec2(570.0, 96.0), vec2(636.0, 164.0)];
pub const FRANKLIN_SQUARE: [Vec2; 2] = [vec2(504.0, -320.0), vec2(570.0, -208.0)];
pub const CLOSED_SQUARES: [[Vec2; 2]; 4] = [PENN_SQUARE, LOGAN_SQUARE, INDEPENDENCE_SQUARE, FRANKLIN_SQUARE];
pub const LOGAN_CIRCLE_M: f32 = 26.0;
/// The Parkway runs from the corner of LOVE Park to the museum's steps, and crosses a block with each stride.
pub const PARKWAY: [Vec2; 2] = [vec2(-106.0, -96.0), vec2(-502.0, -432.0)];
pub const PARKWAY_STRIDE: Vec2 = vec2(-66.0, -56.0);
/// These cross the Schuylkill to 30th Street, which is at this x.
const BRIDGES_M: [f32; 6] = [-432.0, -40.0, 0.0, 96.0, 164.0, 456.0];
pub const THIRTIETH_STREET_M: f32 = -710.0;
pub const FRANKLIN_BRIDGE_M: f32 = -320.0;

/// Adds streets between spots, and makes each spot's junction once.
struct Network<'a> {
    plan: &'a mut Plan,
    junctions: HashMap<IVec2, usize>,
}

impl Class {
    pub fn half_width_m(self) -> f32 {
        match self {
            Avenue => 5.4,
            Ordinary => 4.4,
            Alley => 2.4,
        }
    }

    /// Returns the distance from the middle of the street to the house fronts.
    pub fn frontage_m(self) -> f32 {
        self.half_width_m() + if self == Alley { 2.6 } else { 3.1 }
    }

    fn traffic(self) -> f32 {
        match self {
            Avenue => 1.0,
            Ordinary => 0.5,
            Alley => 0.05,
        }
    }
}

pub fn lay_out(plan: &mut Plan) {
    let mut network = Network { plan, junctions: HashMap::new() };
    for column in COLUMNS {
        for pair in ROWS.windows(2) {
            network.add_unless_closed(column, [pair[0], pair[1]].map(|row| vec2(column.at_m, row.at_m)));
        }
    }
    for row in ROWS {
        for pair in COLUMNS.windows(2) {
            network.add_unless_closed(row, [pair[0], pair[1]].map(|column| vec2(column.at_m, row.at_m)));
        }
    }
    network.add_parkway();
    network.add_bridges();
    for index in 0..plan.junctions.len() {
        let streets = &plan.junctions[index].streets;
        let busy_count = streets.iter().filter(|&&street| plan.streets[street].traffic > 0.45).count();
        let is_on_circle = plan.junctions[index].at.distance(logan_middle()) < LOGAN_CIRCLE_M + 1.0;
        plan.junctions[index].has_signal = busy_count > 2 && !is_on_circle;
    }
}

pub fn logan_middle() -> Vec2 {
    LOGAN_SQUARE[0].midpoint(LOGAN_SQUARE[1])
}

pub fn is_within([min, max]: [Vec2; 2], spot: Vec2) -> bool {
    spot.cmpgt(min).all() && spot.cmplt(max).all()
}

/// Some streets have another name, or are wider, for part of their way.
fn at(line: Line, middle: Vec2) -> Line {
    let is_by_city_hall = middle.abs().max_element() <= PENN_SQUARE[1].x;
    match line.name {
        "Filbert Street" if middle.x < PENN_SQUARE[1].x => Line { name: "JFK Boulevard", ..line },
        "Ludlow Street" if is_by_city_hall => Line { name: "South Penn Square", class: Ordinary, ..line },
        "Juniper Street" if is_by_city_hall => Line { class: Ordinary, ..line },
        "Cherry Street" if (834.0..900.0).contains(&middle.x) => Line { name: "Elfreth's Alley", ..line },
        _ => line,
    }
}

impl Network<'_> {
    fn add_unless_closed(&mut self, line: Line, ends: [Vec2; 2]) {
        let middle = ends[0].midpoint(ends[1]);
        if !CLOSED_SQUARES.iter().any(|&square| is_within(square, middle)) {
            self.add(at(line, middle), ends);
        }
    }

    fn add(&mut self, Line { name, class, .. }: Line, ends: [Vec2; 2]) {
        let ends = ends
            .map(|end| *self.junctions.entry(end.round().as_ivec2()).or_insert_with(|| self.plan.add_junction(end)));
        self.plan.add_street(Street {
            name: name.into(),
            ends,
            half_width_m: class.half_width_m(),
            traffic: class.traffic(),
        });
    }

    fn add_parkway(&mut self) {
        let parkway = line("Benjamin Franklin Parkway", 0.0, Avenue);
        let on_circle = |index: u32| {
            logan_middle()
                - Vec2::from_angle(index as f32 * FRAC_PI_4).rotate(PARKWAY_STRIDE.normalize()) * LOGAN_CIRCLE_M
        };
        let corner = |strides: f32| PARKWAY[0] + PARKWAY_STRIDE * strides;
        for spots in [
            [corner(0.0), corner(1.0), corner(2.0), on_circle(0)],
            [on_circle(4), corner(4.0), corner(5.0), corner(6.0)],
        ] {
            for pair in spots.windows(2) {
                self.add(parkway, [pair[0], pair[1]]);
            }
        }
        for index in 0..8 {
            self.add(line("Logan Circle", 0.0, Ordinary), [on_circle(index), on_circle((index + 1) % 8)]);
        }
    }

    fn add_bridges(&mut self) {
        for row in ROWS.into_iter().filter(|row| BRIDGES_M.contains(&row.at_m)) {
            let ends = [THIRTIETH_STREET_M, COLUMNS[0].at_m].map(|x| vec2(x, row.at_m));
            self.add(at(row, ends[0]), ends);
        }
        for pair in BRIDGES_M.windows(2) {
            self.add(line("30th Street", 0.0, Ordinary), [pair[0], pair[1]].map(|z| vec2(THIRTIETH_STREET_M, z)));
        }
        let ends = [COLUMNS[COLUMNS.len() - 1].at_m, BOUNDS[1].x + 40.0].map(|x| vec2(x, FRANKLIN_BRIDGE_M));
        self.add(line("Benjamin Franklin Bridge", 0.0, Avenue), ends);
    }
}
