//! Pictures that the board paints with no GPU: a yard for the TV, and the card that a visitor takes home.

mod card;
mod depths;
mod yard;

pub use card::{CARD_PIXELS, CardWords, card};
pub use yard::{YardColours, live_yard};
