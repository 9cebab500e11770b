//! Meshes of a prop that are left out.

use super::*;

/// A sword along +Y, and its scabbard lying beside it with the mouth at the other end.
pub(super) fn sword_and_scabbard() -> Gltf {
    let mut gltf = Gltf::new(json!([{ "name": "Sword", "mesh": 0 }, { "name": "Scabbard_01", "mesh": 1 }]));
    let grip = cuboid([0.0, 0.08, 0.0], [0.014, 0.08, 0.012]);
    let guard = cuboid([0.0, 0.17, 0.0], [0.09, 0.01, 0.015]);
    gltf.mesh(&[grip, guard, cuboid([0.0, 0.56, 0.0], [0.025, 0.38, 0.004])].concat());
    let throat = cuboid([0.4, 0.0, 0.77], [0.016, 0.038, 0.03]);
    gltf.mesh(&[cuboid([0.4, 0.0, 0.38], [0.011, 0.032, 0.38]), throat].concat());
    gltf
}

fn exported_vertices(folder: &Folder) -> usize {
    folder.run("export scene.toml -o out.glb").exits(0);
    vertices(folder, "out.glb").len()
}

#[test]
fn a_hidden_mesh_is_neither_drawn_nor_exported() {
    let folder = armed("hide = ['Scabbard*']");
    folder.write("gun.glb", sword_and_scabbard().glb());
    let picture = || {
        folder.run("shot scene.toml --size 64x64 --quality low -o out.png").exits(0);
        folder.image("out.png")
    };
    let hidden = picture();
    let listed = json!([{ "name": "Sword", "hidden": false }, { "name": "Scabbard_01", "hidden": true }]);
    assert_eq!(folder.run("info scene.toml --json").json()["props"][0]["meshes"], listed);
    assert_eq!(exported_vertices(&folder), 360 + 108);
    assert!(!folder.run("info out.glb").exits(0).stdout.contains("Scabbard"));
    folder.write("scene.toml", format!("{SCENE}hide = ['Sheath']"));
    assert!(folder.run("pose scene.toml").exits(0).stderr.contains("hide `Sheath` matches no mesh"));
    assert_eq!(exported_vertices(&folder), 360 + 180);
    assert!(picture() != hidden);
    let mut bare = sword_and_scabbard();
    bare.json["nodes"][1] = json!({});
    folder.write("gun.glb", bare.glb());
    assert!(picture() == hidden);
}

#[test]
fn a_prop_file_hides_meshes_and_a_scene_overrules_it() {
    let folder = armed("");
    folder.write("sword.glb", sword_and_scabbard().glb());
    folder.run("fit sword.glb -o sword.prop.toml").exits(0);
    folder.write("sword.prop.toml", format!("hide = ['Scabbard*']\n{}", folder.read("sword.prop.toml")));
    let scene = "format = 1\nmodel = 'figure.glb'\n[props.sword]\nuse = 'sword.prop.toml'\n";
    folder.write("scene.toml", scene);
    assert_eq!(exported_vertices(&folder), 360 + 108);
    assert!(!warning_codes(&folder.run("info scene.toml --json").json()).contains(&"stale-prop-file"));
    folder.run("fit sword.prop.toml -o sword.prop.toml").exits(0);
    assert_eq!(exported_vertices(&folder), 360 + 108);
    folder.write("scene.toml", format!("{scene}hide = []"));
    assert_eq!(exported_vertices(&folder), 360 + 180);
}

#[test]
fn a_fitted_sword_leaves_its_scabbard_behind_and_can_be_put_away_in_it() {
    let folder = Folder::new();
    let scene = "format = 1\nmodel = 'demo:hero.glb'\n[props.sword]\nuse = 'sword.glb'\nmoves = [{ clip = 'walk', socket = 'left_hip' }]\n";
    folder.write("sword.glb", sword_and_scabbard().glb()).write("scene.toml", scene);
    let of_hero = vertices(&folder, "demo:hero.glb").len();
    assert_eq!(exported_vertices(&folder), of_hero + 108);
    folder.write("scene.toml", format!("{scene}[props.sheath]\nscabbard_of = 'sword'"));
    assert_eq!(exported_vertices(&folder), of_hero + 180);
    for mirror in ["", "--mirror"] {
        let props = &pose(&folder, &format!("--clip walk --time 0.3 {mirror}"))["props"];
        assert_eq!(props["sheath"]["socket"], "left_hip");
        let sheath_from_sword = world(&props["sheath"]).inverse() * world(&props["sword"]);
        for corner in cuboid([0.0, 0.57, 0.0], [0.025, 0.37, 0.004]) {
            let inside = sheath_from_sword.transform_point3(corner.into()) - Vec3::new(0.4, 0.0, 0.4);
            assert!(inside.abs().cmplt(Vec3::new(0.011, 0.032, 0.4)).all(), "{inside} {mirror}");
        }
        assert!(sheath_from_sword.transform_point3(Vec3::ZERO).z > 0.8, "the hilt is at the mouth");
    }
    folder.write("scene.toml", format!("{scene}[props.sheath]\nscabbard_of = 'sward'"));
    folder.run("pose scene.toml").refuses(&["line 7", "did you mean `sword`"]);
}

#[test]
#[ignore = "needs ../shared"]
fn of_a_sword_that_its_file_shows_bare_and_sheathed_only_the_scabbard_is_worn() {
    let folder = Folder::new();
    let model = json!(shared("harder/props/kimbly/katana.gltf"));
    let props = format!("props.sword.use = {model}\nprops.sheath.scabbard_of = 'sword'");
    folder.write("scene.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n{props}"));
    let info = folder.run("info scene.toml --json").json();
    let shown =
        |prop: usize| info["props"][prop]["meshes"].as_array().unwrap().iter().filter(|mesh| mesh["hidden"] == false);
    assert_eq!(shown(0).count(), 6);
    assert_eq!(shown(1).map(|mesh| &mesh["name"]).collect::<Vec<_>>(), ["Cube.005_0"]);
}
