//! The scene's corrections to a body.

use super::Section;
use super::problem::Notes;
use crate::asset::Asset;
use crate::base::diagnostic::{Error, Result};
use crate::body::anatomy::{Role, RoleCorrection};
use crate::scene::document::BodyTable;

/// Resolves a table of roles, which lies at `keys` in `section`.
pub(super) fn corrections(
    table: &BodyTable,
    asset: &Asset,
    section: Section,
    keys: &[&str],
    notes: &mut Notes,
) -> Vec<RoleCorrection> {
    let mut corrections = Vec::new();
    for (role, bone) in table {
        let correction = resolve(role, bone, asset, &corrections);
        corrections.extend(notes.keep(section, &[keys, &[role]].concat(), correction));
    }
    corrections
}

fn resolve(role: &str, name: &str, asset: &Asset, earlier: &[RoleCorrection]) -> Result<RoleCorrection> {
    let role = Role::named(role)?;
    let bone = if name.is_empty() { None } else { Some(asset.find_node(name)?) };
    match earlier.iter().find(|other| bone.is_some() && other.bone == bone) {
        Some(other) => Err(Error::new(format!("`{name}` is `{}` already", other.role))
            .with_hint("give each bone one role; \"\" says that the rig has no bone for a role")),
        None => Ok(RoleCorrection { role, bone }),
    }
}
