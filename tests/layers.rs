//! Which module may import which. docs/architecture.md draws the same layers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Lowest first. A folder may import those before it, and none after it.
const FOLDERS: [&str; 9] = ["base", "asset", "anim", "body", "props", "scene", "picture", "tools", "app"];

fn source_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        std::fs::read_dir(path).unwrap().flat_map(|entry| source_files(&entry.unwrap().path())).collect()
    } else {
        vec![path.to_owned()]
    }
}

/// The modules that a text names by a path from the crate's root, outside its comments and its tests.
fn imports(text: &str) -> BTreeSet<&str> {
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut modules = BTreeSet::new();
    for path in code.flat_map(|line| line.split("crate::").skip(1)) {
        let names = match path.strip_prefix('{') {
            Some(group) => group.split([',', '}']).map(str::trim).collect(),
            None => vec![path],
        };
        for name in names {
            modules.extend(name.split(|c: char| !c.is_ascii_lowercase() && c != '_').next());
        }
    }
    modules
}

fn layer(folder: &str) -> Option<usize> {
    FOLDERS.iter().position(|&other| other == folder)
}

fn may_import(folder: &str, imported: &str) -> bool {
    layer(imported) <= layer(folder)
}

#[test]
fn modules_import_only_from_the_layers_below_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut wrong = BTreeSet::new();
    for file in source_files(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "testing"].contains(&module) || path.iter().any(|part| part == "tests") {
            continue;
        }
        if layer(module).is_none() {
            wrong.insert(format!("`{module}` is in no layer"));
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        for imported in imports(&text).into_iter().filter(|imported| !may_import(module, imported)) {
            wrong.insert(format!("{} imports `{imported}`", path.display()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_import_of_the_scene_by_the_body_would_be_found() {
    for text in ["use crate::scene::Scene;", "use crate::{asset::Asset, scene};", "let _ = crate::scene::hides;"] {
        assert!(imports(text).contains("scene"), "{text}");
    }
    assert!(!may_import("body", "scene") && may_import("picture", "scene"));
}
