//! The `extras` of a node, a mesh or a material, which may be any JSON.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

const ROLE_KEY: &str = "firn_role";

/// What Firn reads of them. The rest is passed over, at any depth.
#[derive(Default)]
pub struct Extras {
    pub role: Option<String>,
}

impl<'de> Deserialize<'de> for Extras {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! pass_over {
    ($($visit:ident($($value:ty)?))*) => {
        $(fn $visit<E: Error>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for Extras {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if key == ROLE_KEY {
                let role: serde_json::Value = entries.next_value()?;
                self.role = Some(role.as_str().map_or_else(|| role.to_string(), String::from));
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(elements).map(|_| self)
    }

    pass_over!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));
}
