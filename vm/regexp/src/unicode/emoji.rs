//! The properties of strings (UTS #51).
//!
//! ICU4X has only `Basic_Emoji`. The others partition the rest of the emoji that are recommended
//! for general interchange, which the `emojis` crate lists, by the form of the sequence.

use std::ops::RangeInclusive;

use icu_properties::EmojiSetData;
use icu_properties::props::BasicEmoji;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EmojiProperty {
    Basic,
    Keycap,
    Flag,
    Modifier,
    Tag,
    Joined,
    /// The union of the others.
    Recommended,
}

impl EmojiProperty {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "Basic_Emoji" => Self::Basic,
            "Emoji_Keycap_Sequence" => Self::Keycap,
            "RGI_Emoji_Flag_Sequence" => Self::Flag,
            "RGI_Emoji_Modifier_Sequence" => Self::Modifier,
            "RGI_Emoji_Tag_Sequence" => Self::Tag,
            "RGI_Emoji_ZWJ_Sequence" => Self::Joined,
            "RGI_Emoji" => Self::Recommended,
            _ => return None,
        })
    }

    pub fn code_points(self) -> Vec<RangeInclusive<u32>> {
        if !self.includes(Self::Basic) {
            return Vec::new();
        }
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        basic.to_code_point_inversion_list_string_list().code_points().iter_ranges().collect()
    }

    pub fn strings(self) -> Vec<Box<[u32]>> {
        emojis::iter()
            .flat_map(|emoji| emoji.skin_tones().into_iter().flatten().chain([emoji]))
            .map(|emoji| emoji.as_str().chars().map(u32::from).collect::<Box<[u32]>>())
            .filter(|sequence| sequence.len() > 1 && self.includes(Self::of(sequence)))
            .collect()
    }

    fn includes(self, other: Self) -> bool {
        self == other || self == Self::Recommended
    }

    /// The narrowest property of a recommended sequence.
    fn of(sequence: &[u32]) -> Self {
        const ZERO_WIDTH_JOINER: u32 = 0x200D;
        const ENCLOSING_KEYCAP: u32 = 0x20E3;
        const CANCEL_TAG: u32 = 0xE007F;
        const REGIONAL_INDICATORS: RangeInclusive<u32> = 0x1F1E6..=0x1F1FF;
        const SKIN_TONES: RangeInclusive<u32> = 0x1F3FB..=0x1F3FF;
        match sequence {
            _ if sequence.contains(&ZERO_WIDTH_JOINER) => Self::Joined,
            [.., ENCLOSING_KEYCAP] => Self::Keycap,
            [.., CANCEL_TAG] => Self::Tag,
            [.., last] if REGIONAL_INDICATORS.contains(last) => Self::Flag,
            [.., last] if SKIN_TONES.contains(last) => Self::Modifier,
            _ => Self::Basic,
        }
    }
}
