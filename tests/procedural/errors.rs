//! Tables that cannot be used.

use crate::support::{Folder, Run};

/// The lines of `tables` are the file's lines from 3 on.
fn info(model: &str, tables: &str) -> Run {
    Folder::new().write("s.toml", format!("format = 1\nmodel = 'demo:{model}.glb'\n{tables}")).run("info s.toml")
}

#[test]
fn a_wrong_key_or_value_is_named_with_its_line() {
    for (kind, line, parts) in [
        ("walk", "sped = 1", &["unknown key `sped`", "did you mean `speed`?"][..]),
        ("walk", "legs = [{ bone = 'leg.L', fase = 1 }]", &["did you mean `phase`?"]),
        ("walk", "legs = [{ bone = 'leg.X' }]", &["no bone named `leg.X`"]),
        ("walk", "legs = [{ bone = 'leg.L', phase = 2 }]", &["`phase` lies between -1 and 1"]),
        ("walk", "legs = [{ bone = 'leg.L' }, { bone = 'leg.L' }]", &["the same limb"]),
        ("walk", "head = 'haed'", &["did you mean `head`?"]),
        ("walk", "leg_length = 0", &["`leg_length` cannot be 0"]),
        ("walk", "speed = -1", &["`speed` cannot be -1"]),
        ("walk", "speed = 1e-9", &["a stride would last"]),
        ("walk", "speed = nan", &["not a usable number"]),
        ("walk", "full_swing_speed = 0", &["`full_swing_speed` cannot be 0"]),
        ("walk", "base = 'go'", &["no clip named `go`"]),
        ("walk", "swing_top = 0.2", &["`swing_top` does nothing in a clip of kind `walk`", "`max_leg_swing`"]),
        ("idle", "timers = [{ action = 'click' }]", &["`timers` does nothing"]),
        ("swing", "swing_top = 0.7", &["must come before `swing_bottom`"]),
        ("hand", "timers = [{ action = 'clik' }]", &["did you mean `click`?"]),
        ("hand", "timers = [{ action = 'mine', hold = 1e8 }]", &["a timer lies outside the clip"]),
    ] {
        let tables = format!("[procedural.go]\nkind = '{kind}'\n{line}");
        info("figure", &tables).refuses(&[&["s.toml, line 5"], parts].concat());
    }
    info("figure", "[procedural.go]\nkind = 'wlak'").refuses(&["line 4", "did you mean `walk`?"]);
    info("figure", "[procedural.go]\nspeed = 1").refuses(&["line 3", "`kind` is missing"]);
    info("hero", "[procedural.walk]\nkind = 'walk'").refuses(&["line 3", "already a clip named `walk`"]);
}

#[test]
fn a_model_without_the_limbs_says_how_to_name_them() {
    info("bat", "[procedural.go]\nkind = 'walk'").refuses(&["line 4", "no legs were found", "legs = ["]);
    info("creature", "[procedural.go]\nkind = 'row'").refuses(&["line 4", "no arms were found", "arms = ["]);
    info("creature", "[procedural.go]\nkind = 'hand'").refuses(&["line 3", "no arm was found", "arm = "]);
}

#[test]
fn the_first_person_table_is_checked() {
    info("figure", "[first_person]\nfovv = 60").refuses(&["line 4", "did you mean `fov`?"]);
    info("figure", "[first_person]\nfov = 180").refuses(&["line 4", "`fov`", "from 1 to 170"]);
    info("figure", "[first_person]\nnear = 0").refuses(&["line 4", "`near`"]);
    info("figure", "[first_person]\narm = 'x'\n[procedural.go]\nkind = 'hand'").refuses(&["line 4", "no bone named"]);
}

#[test]
fn layers_cannot_be_stacked_without_end() {
    let layer = |level: usize| format!("[procedural.c{}]\nkind = 'idle'\nbase = 'c{level}'\n", level + 1);
    let tables: String = (0..20).map(layer).collect();
    info("figure", &format!("[procedural.c0]\nkind = 'idle'\n{tables}")).refuses(&["may be 6 deep"]);
}
