//! What the weather has ever done, so that the rest need not be drawn.

use firn_shaders::passes::ONE;

use super::forcing::Step;

/// A wall that gets less than this share of the fall shows next to none, and is not drawn.
const MIN_PLASTER: f32 = 0.045;

/// What the weather has ever done. Until one of these has happened, its draws are left out.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects {
    pub wet: bool,
    pub frosted: bool,
    pub plastered: bool,
    pub icy: bool,
}

impl Effects {
    pub const ALL: Self = Self { wet: true, frosted: true, plastered: true, icy: true };

    pub(super) fn add(&mut self, Step { forcing, icing, .. }: &Step) {
        self.wet |= forcing.snow + forcing.sleet + forcing.rain + forcing.melt_sunlit > 0;
        self.frosted |= forcing.rime > 0;
        self.plastered |=
            forcing.snow + forcing.laid > 0 && forcing.plaster.as_vec2().length() > MIN_PLASTER * ONE as f32;
        self.icy |= icing.from_sun + icing.from_heat + icing.from_sleet > 0;
    }
}
