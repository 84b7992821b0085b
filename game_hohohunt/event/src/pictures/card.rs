//! The result card, as one picture that a phone can save.

use firn_engine::Picture;
use firn_engine::lettering::Font;
use glam::{UVec2, Vec2, Vec3, uvec2, vec2};

use super::yard::{YardColours, finished_yard};
use crate::brand::{Brand, Colour, Colours, Text};
use crate::messages::DugYard;

/// The card's width and height.
pub const CARD_PIXELS: UVec2 = uvec2(1080, 1440);
const MARGIN: u32 = 54;
const WIDTH: u32 = CARD_PIXELS.x - MARGIN * 2;
const HEADER_MIDDLE: u32 = 100;
const LOGO_ROOM: Vec2 = vec2(250.0, 104.0);
const GAP: u32 = 20;
/// The yard's top and height on the card, and the share of its picture's sky that is cut off.
const YARD_TOP: u32 = 190;
const YARD_HEIGHT: u32 = 800;
const SKY_CUT: f32 = 0.07;
const FRAME: u32 = 8;
const STUB_TOP: u32 = 1262;

/// What a card says about one round.
pub struct CardWords {
    /// The player's name.
    pub name: String,
    /// The gifts, the time and the rank.
    pub result: String,
    /// The snow that was moved, and the date.
    pub details: String,
    /// The round's ticket.
    pub ticket: String,
    /// The code that only this card and the operator's page show.
    pub proof: String,
}

struct Canvas {
    pixels: Vec<[u8; 4]>,
    font: Font,
}

/// Paints a card. A round whose yard never arrived has its words in the middle.
pub fn card(brand: &Brand, words: &CardWords, yard: Option<&DugYard>) -> Picture {
    let Colours { background, frame, accent, text, .. } = brand.colours;
    let pixels = vec![background.opaque(); CARD_PIXELS.element_product() as usize];
    let mut canvas = Canvas { pixels, font: brand.font() };

    let mut right = CARD_PIXELS.x - MARGIN;
    for logo in brand.second_logo.iter().chain(&brand.logo) {
        let size = logo.size().as_vec2();
        let logo = logo.shrunk_to((size * (LOGO_ROOM / size).min_element()).max_element() as u32);
        right -= logo.size().x;
        canvas.paste(&logo, uvec2(right, HEADER_MIDDLE - logo.size().y / 2), 0, logo.size().y);
        right -= GAP;
    }
    canvas.write(&brand.title, [MARGIN, right], HEADER_MIDDLE, 76.0, accent);

    if let Some(yard) = yard {
        canvas.fill(uvec2(MARGIN, YARD_TOP) - FRAME, uvec2(WIDTH, YARD_HEIGHT) + FRAME * 2, frame);
        let picture = finished_yard(yard, &YardColours::of(brand), WIDTH);
        canvas.paste(&picture, uvec2(MARGIN, YARD_TOP), (WIDTH as f32 * SKY_CUT) as u32, YARD_HEIGHT);
    }
    let top = if yard.is_some() { YARD_TOP + YARD_HEIGHT } else { YARD_TOP + YARD_HEIGHT / 2 };
    let across = [MARGIN, MARGIN + WIDTH];
    canvas.write(&words.name, across, top + 78, 92.0, text);
    canvas.write(&words.result, across, top + 162, 56.0, accent);
    canvas.write(&words.details, across, top + 222, 36.0, text);

    canvas.fill(uvec2(0, STUB_TOP), CARD_PIXELS - uvec2(0, STUB_TOP), frame);
    let ink = frame.readable_ink(&[text]);
    let middle = CARD_PIXELS.x / 2;
    for (heading, code, across) in [
        (Text::CardTicket, &words.ticket, [MARGIN, middle - GAP]),
        (Text::CardProof, &words.proof, [middle + GAP, MARGIN + WIDTH]),
    ] {
        canvas.write(&brand.texts.say(heading, &[]), across, STUB_TOP + 50, 34.0, ink);
        canvas.write(code, across, STUB_TOP + 112, 68.0, ink);
    }
    Picture::from_fn(CARD_PIXELS, |at| canvas.pixels[(at.y * CARD_PIXELS.x + at.x) as usize])
}

impl Canvas {
    fn pixel(&mut self, at: UVec2) -> Option<&mut [u8; 4]> {
        self.pixels.get_mut((at.y * CARD_PIXELS.x + at.x) as usize).filter(|_| at.x < CARD_PIXELS.x)
    }

    fn fill(&mut self, corner: UVec2, size: UVec2, colour: Colour) {
        self.paste(&Picture::from_fn(size, |_| colour.opaque()), corner, 0, size.y);
    }

    /// Copies `rows` of a picture, from its row `first`.
    fn paste(&mut self, picture: &Picture, corner: UVec2, first: u32, rows: u32) {
        let rows = picture.pixels().chunks(picture.size().x as usize).skip(first as usize).take(rows as usize);
        for (y, row) in (0..).zip(rows) {
            for (x, &colour) in (0..).zip(row) {
                if let Some(pixel) = self.pixel(corner + uvec2(x, y)) {
                    *pixel = colour;
                }
            }
        }
    }

    /// Writes one line, centred between two columns, and smaller if it would not fit.
    fn write(&mut self, text: &str, [left, right]: [u32; 2], middle: u32, line_pixels: f32, colour: Colour) {
        let text = text.replace('\n', " ");
        let width = self.font.width(&text);
        let line_pixels = line_pixels.min((right - left) as f32 / width);
        let start = vec2(((left + right) as f32 - width * line_pixels) / 2.0, middle as f32 + line_pixels * 0.3);
        let ink = Vec3::from(colour.bytes().map(f32::from));
        self.font.pen(line_pixels).write(&text, start, |at, opacity| {
            if let Some([red, green, blue, _]) = self.pixel(at) {
                let mixed = Vec3::new((*red).into(), (*green).into(), (*blue).into()).lerp(ink, opacity);
                [*red, *green, *blue] = mixed.round().to_array().map(|level| level as u8);
            }
        });
    }
}
