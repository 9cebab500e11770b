//! Writes changes into TOML text and leaves the rest of it as the user typed it.

use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

/// Tables that read best on one line.
const INLINE: [&str; 3] = ["off_hand", "plane", "reference"];

/// Lays out a serialised document for a new file.
pub(super) fn fresh(new: &DocumentMut) -> String {
    update("", &DocumentMut::new(), new)
}

/// Applies the difference between `old` and `new` to `text`, which says the same as `old`.
pub(super) fn update(text: &str, old: &DocumentMut, new: &DocumentMut) -> String {
    let mut edited: DocumentMut = text.parse().unwrap_or_default();
    update_table(edited.as_table_mut(), "", false, old.as_table(), new.as_table());
    let result = edited.to_string();
    let result = if text.is_empty() { result.trim_start().to_owned() } else { result };
    if text.contains("\r\n") { result.replace("\r\n", "\n").replace('\n', "\r\n") } else { result }
}

/// `name` is the table's own key, and empty for the file itself.
fn update_table(target: &mut dyn TableLike, name: &str, is_inline: bool, old: &dyn TableLike, new: &dyn TableLike) {
    let empty = Item::Table(Table::new());
    let renamed = rename(target, old, new);
    for (key, before) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        match target.get_mut(key).and_then(Item::as_table_mut) {
            // A section whose keys are all back at their defaults keeps its heading and comments.
            Some(section) if name.is_empty() && ["placement", "mirror"].contains(&key) => {
                update_table(section, key, false, before.as_table_like().unwrap_or(&Table::new()), &Table::new());
            }
            _ => remove(target, name, key),
        }
    }
    for (key, after) in new.iter().filter(|&(key, _)| Some(key) != renamed) {
        let before = old.get(key);
        if before.is_some_and(|before| before.to_string() == after.to_string()) {
            continue;
        }
        match target.get_mut(key) {
            Some(current) => update_item(current, before.unwrap_or(&empty), after, key),
            None if is_inline => drop(target.insert(key, after.clone())),
            None => drop(target.insert(key, laid_out(after, key))),
        }
    }
}

/// Finds a table that has only changed its name, and moves it there with its comments. Gives the new name.
fn rename<'a>(target: &mut dyn TableLike, old: &dyn TableLike, new: &'a dyn TableLike) -> Option<&'a str> {
    let gone = old.iter().filter(|(key, item)| !new.contains_key(key) && item.is_table_like());
    let mut added = new.iter().filter(|(key, _)| !old.contains_key(key));
    let (to, after) = added.next().filter(|_| added.next().is_none())?;
    let (from, _) = gone.into_iter().find(|(_, before)| before.to_string() == after.to_string())?;
    let decor = target.key(from)?.leaf_decor().clone();
    let item = target.remove(from)?;
    target.entry_format(&Key::new(to).with_leaf_decor(decor)).or_insert(item);
    Some(to)
}

fn update_item(current: &mut Item, before: &Item, after: &Item, key: &str) {
    let is_inline = current.is_inline_table();
    if let (Some(target), Some(before), Some(after)) =
        (current.as_table_like_mut(), before.as_table_like(), after.as_table_like())
    {
        update_table(target, key, is_inline, before, after);
        // A table that was written only through its keys would vanish with the last of them.
        if after.is_empty() {
            target.set_dotted(false);
            if let Some(table) = current.as_table_mut() {
                table.set_implicit(false);
            }
        }
        return;
    }
    match (&mut *current, after.as_value()) {
        (Item::Value(value), Some(after)) => update_value(value, before.as_value(), after),
        (Item::ArrayOfTables(tables), Some(Value::Array(after))) => {
            let before = before.as_array().cloned().unwrap_or_default();
            for surplus in (after.len()..tables.len()).rev() {
                drop(tables.remove(surplus));
            }
            for (place, after) in after.iter().filter_map(Value::as_inline_table).enumerate() {
                match (tables.get_mut(place), before.get(place).and_then(Value::as_inline_table)) {
                    (Some(table), Some(before)) => update_table(table, key, false, before, after),
                    _ => tables.push(after.clone().into_table()),
                }
            }
        }
        _ => *current = laid_out(after, key),
    }
}

fn update_value(current: &mut Value, before: Option<&Value>, after: &Value) {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let same = |a: &Value, b: &Value| a.to_string().trim() == b.to_string().trim();
    match (&mut *current, after) {
        (current, _) if number(current).is_some() && number(current) == number(after) => {}
        (Value::Array(items), Value::Array(wanted)) => {
            let before = before.and_then(Value::as_array);
            for surplus in (wanted.len()..items.len()).rev() {
                drop(items.remove(surplus));
            }
            for (place, after) in wanted.iter().enumerate() {
                let before = before.and_then(|before| before.get(place));
                match items.get_mut(place) {
                    Some(_) if before.is_some_and(|before| same(before, after)) => {}
                    Some(item) => update_value(item, before, after),
                    None => items.push(after.clone()),
                }
            }
        }
        _ => {
            let decor = current.decor().clone();
            *current = after.clone();
            *current.decor_mut() = decor;
        }
    }
}

/// Removes a key, unless it is a number that carries a comment: that is set to its default instead.
fn remove(target: &mut dyn TableLike, table: &str, key: &str) {
    let has_comment = |text: Option<&toml_edit::RawString>| {
        text.and_then(|text| text.as_str()).is_some_and(|text| text.contains('#'))
    };
    let above = target.key(key).is_some_and(|key| has_comment(key.leaf_decor().prefix()));
    let default: Option<Value> = match key {
        // Beside `use`, a default would overrule what is fitted.
        _ if target.contains_key("use") => None,
        // The keys of these are the user's own names.
        _ if ["morphs", "bones"].contains(&table) => None,
        "translation" | "pivot" => Some([0.0; 3].into_iter().collect()),
        // An off hand's rotation of zero is not the same as none.
        "rotation" if table != "off_hand" => Some([0.0; 3].into_iter().collect()),
        "scale" | "weight" => Some(1.0.into()),
        "inherit_scale" => Some(false.into()),
        "hide" | "animations" | "pairs" => Some(toml_edit::Array::new().into()),
        _ => None,
    };
    match (target.get_mut(key).and_then(Item::as_value_mut), default) {
        (Some(value), Some(default)) if above || has_comment(value.decor().suffix()) => {
            update_value(value, None, &default)
        }
        _ => drop(target.remove(key)),
    }
}

/// Turns serde's inline tables into sections.
fn laid_out(item: &Item, key: &str) -> Item {
    match item.as_value() {
        Some(Value::InlineTable(inline)) if !INLINE.contains(&key) => {
            let mut table: Table =
                inline.iter().map(|(key, value)| (key, laid_out(&Item::Value(value.clone()), key))).collect();
            table.set_implicit(!table.is_empty());
            Item::Table(table)
        }
        _ => item.clone().into_array_of_tables().map_or_else(|plain| plain, Item::ArrayOfTables),
    }
}
