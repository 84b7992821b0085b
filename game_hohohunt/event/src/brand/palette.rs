//! A brand's colours: those that it gives, and others chosen so that its words can be read.

use serde::Deserialize;

use super::Colour;

/// A brand's own words are refused only below this contrast, where they are hard to make out.
const MIN_CONTRAST: f32 = 2.0;
/// A ribbon with less contrast than this is hard to find on lamplit snow.
const MIN_RIBBON_CONTRAST: f32 = 2.5;
const USUAL_WRAPPINGS: [[u32; 2]; 3] = [[0xd8302c, 0xf2c14e], [0x23a05a, 0xf4efe2], [0x3f7fe0, 0xff6a5a]];

/// A brand's colours. The text and the accent can be read on the background.
#[derive(Clone, Copy)]
pub struct Colours {
    /// The face of a sign.
    pub background: Colour,
    /// The edge of a sign.
    pub frame: Colour,
    /// The colour of headings.
    pub accent: Colour,
    /// The colour of all other words.
    pub text: Colour,
    /// The shovel's blade.
    pub shovel: Colour,
    /// The ribbons that mark the buried gifts.
    pub ribbon: Colour,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColoursEntry {
    background: Option<Colour>,
    frame: Option<Colour>,
    accent: Option<Colour>,
    text: Option<Colour>,
    shovel: Option<Colour>,
    ribbon: Option<Colour>,
    pub behind_logo: Option<Colour>,
}

impl Colours {
    /// Returns whether the text or the accent is darker than the background.
    pub fn has_dark_words(&self) -> bool {
        let lightness = |colour: Colour| colour.contrast(Colour(0));
        lightness(self.text).min(lightness(self.accent)) < lightness(self.background)
    }
}

impl ColoursEntry {
    /// Returns a paper and a ribbon for each of the brand's own colours, or the usual ones if it has none.
    pub fn wrappings(&self) -> Vec<[Colour; 2]> {
        let given: Vec<_> = [self.frame, self.accent, self.shovel, self.background].into_iter().flatten().collect();
        let mut wrappings = Vec::<[Colour; 2]>::new();
        for &paper in &given {
            let ribbon = given.iter().copied().find(|ribbon| ribbon.contrast(paper) >= MIN_CONTRAST);
            if wrappings.iter().all(|known| known[0] != paper) {
                wrappings.push([paper, ribbon.unwrap_or_else(|| paper.readable_ink(&[]))]);
            }
        }
        // Each wrapping is a draw in every pass.
        wrappings.truncate(USUAL_WRAPPINGS.len());
        if wrappings.is_empty() { USUAL_WRAPPINGS.map(|pair| pair.map(Colour)).into() } else { wrappings }
    }

    /// `bows` are the ribbons of the brand's own wrappings.
    pub fn complete(&self, bows: impl Iterator<Item = Colour>, snow: Colour) -> Result<Colours, String> {
        let mut ribbons =
            [self.accent, self.frame, self.shovel].into_iter().flatten().chain(bows).chain(self.background);
        let ribbon = self.ribbon.or_else(|| ribbons.find(|ribbon| ribbon.contrast(snow) >= MIN_RIBBON_CONTRAST));
        let [green, red, gold, chalk, blade] = [0x142a26, 0xa8322c, 0xffce65, 0xedede7, 0xd8302c].map(Colour);
        let inks = || self.accent.into_iter().chain(self.text);
        let suits = |background: &Colour| inks().all(|ink| ink.contrast(*background) >= MIN_CONTRAST);
        let background = self.background.or([green, Colour::LIGHT].into_iter().find(suits)).unwrap_or(green);
        let ink = |field: &str, given: Option<Colour>, usual: &[Colour]| match given {
            Some(ink) if ink.contrast(background) < MIN_CONTRAST => Err(format!(
                "colours.{field} {ink} cannot be read on colours.background {background}: make one lighter or darker"
            )),
            _ => Ok(given.unwrap_or_else(|| background.readable_ink(usual))),
        };
        Ok(Colours {
            background,
            frame: self.frame.unwrap_or(red),
            accent: ink("accent", self.accent, &[gold, Colour(0x8c1d18)])?,
            text: ink("text", self.text, &[chalk])?,
            shovel: self.shovel.unwrap_or(blade),
            ribbon: ribbon.unwrap_or(Colour(0xc8242a)),
        })
    }
}
