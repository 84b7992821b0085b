//! Hands for a player who has no headset, and for the bot. The game sees only the poses.

mod arms;
mod bot;
mod desktop;

pub use arms::{Arms, ShovelStance};
use bot::Bot;
use desktop::DesktopPlayer;
pub use desktop::aim;
use firn_engine::input::{Controls, Key, ShakyHands};
use hohohunt_event::score::PlayDevice;

use crate::play::Play;

pub enum Steering {
    Headset,
    Desktop(DesktopPlayer, Arms),
    Bot(Bot, Arms, ShakyHands),
}

impl Steering {
    pub fn new(device: PlayDevice, eye_height_m: f32) -> Self {
        let arms = Arms::new(ShovelStance::carrying(glam::Vec3::ZERO, 0.0, eye_height_m));
        match device {
            PlayDevice::Bot => Self::Bot(Bot::new(eye_height_m), arms, ShakyHands::new(0)),
            PlayDevice::Headset => Self::Headset,
            PlayDevice::Desktop => Self::Desktop(DesktopPlayer::new(eye_height_m), arms),
        }
    }

    pub fn steer(&mut self, controls: &mut Controls, play: &Play, seconds: f32) {
        controls.hands = match self {
            Self::Headset => return,
            _ if controls.unfocused => return,
            Self::Desktop(desktop, arms) => {
                desktop.steer(controls, arms, play, seconds);
                arms.advance(&play.shovel, seconds)
            }
            Self::Bot(bot, arms, shaky) => {
                bot.steer(controls, arms, play, seconds);
                shaky.track(arms.advance(&play.shovel, seconds), seconds)
            }
        };
        // These hands never reach for the shovel, so they call it.
        controls.held.extend((!play.shovel.is_held()).then_some(Key::Primary));
    }
}
