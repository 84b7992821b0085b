//! Roles that are given by name, or in a file's `extras`.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::geometry::Label;
use crate::snow::Role;

/// An error lists up to this many of the file's names.
const MAX_NAMES_LISTED: usize = 20;

/// Returns the role that a scene file or a `firn_role` means by a word, in any case. That of `none` is `None`.
pub fn role_named(word: &str) -> Result<Option<Role>> {
    Ok(Some(match word.trim().to_lowercase().as_str() {
        "solid" => Role::Solid,
        "walkable" => Role::Walkable,
        "thin" => Role::Thin,
        "foliage" => Role::Foliage,
        "warm" => Role::Warm,
        "none" => return Ok(None),
        _ => return Err(Error::Invalid(format!("\"{word}\" is not solid, walkable, thin, foliage, warm or none"))),
    }))
}

/// Looks labels up, and notes which of its names they have matched.
pub struct RoleTable<'a> {
    roles: &'a [(String, Option<Role>)],
    is_used: Vec<bool>,
    names_seen: BTreeSet<String>,
}

impl<'a> RoleTable<'a> {
    pub fn new(roles: &'a [(String, Option<Role>)]) -> Self {
        Self { roles, is_used: vec![false; roles.len()], names_seen: BTreeSet::new() }
    }

    /// Returns the role that a label is given, if any. A whole name wins over a beginning, and a longer beginning
    /// over a shorter.
    pub fn role_of(&mut self, Label { name, role }: Label) -> Result<Option<Option<Role>>, String> {
        if !name.is_empty() {
            self.names_seen.insert(name.to_owned());
        }
        let mut best = None;
        for ((pattern, role), is_used) in self.roles.iter().zip(&mut self.is_used) {
            let matched = match pattern.strip_suffix('*') {
                _ if pattern == name => usize::MAX,
                Some(start) if name.starts_with(start) => start.len(),
                _ => continue,
            };
            *is_used = true;
            if best.is_none_or(|(longest, _)| matched > longest) {
                best = Some((matched, *role));
            }
        }
        match best {
            Some((_, role)) => Ok(Some(role)),
            None => role.map(role_named).transpose().map_err(|cause| format!("the firn_role of \"{name}\": {cause}")),
        }
    }

    pub fn check_all_used(&self) -> Result<(), String> {
        let Some(unused) = self.is_used.iter().position(|is_used| !is_used) else { return Ok(()) };
        let names: Vec<_> = self.names_seen.iter().take(MAX_NAMES_LISTED).collect();
        Err(format!("no node, mesh or material is named \"{}\". Its names include {names:?}", self.roles[unused].0))
    }
}
