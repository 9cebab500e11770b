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
    assert_eq!(exported_vertices(&folder), 360 + 108);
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
