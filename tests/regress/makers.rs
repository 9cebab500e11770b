//! References that another suite, another version or another driver made.

use super::losses::as_released;
use super::*;

/// Debian's `chromium-common` has it.
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

#[test]
fn two_suites_in_one_folder_keep_their_own_references() {
    for is_released in [false, true] {
        let folder = recorded(&[WAVE, "name = 'first'"]);
        if is_released {
            as_released(&folder);
        }
        let other = folder.read("suite.toml").replace("time = 0.5", "time = 0.9").replace("first", "second");
        let picture = folder.image("references/wave.png");
        folder.write("other.toml", other).run("test other.toml").exits(1);
        folder.run("test other.toml --update").exits(0);
        assert!(folder.image("references/wave.png") == picture && folder.image("references/other/wave.png") != picture);
        for suite in ["suite.toml", "other.toml", "suite.toml --update", "other.toml --update"] {
            let summary = folder.run(&format!("test {suite}")).exits(0).stdout;
            assert!(summary.contains("2 passed") && !summary.contains("stale"), "{summary}");
        }
    }
}

#[test]
fn a_renamed_suite_keeps_its_references() {
    let folder = recorded(&[WAVE]);
    std::fs::rename(folder.path("suite.toml"), folder.path("new.toml")).unwrap();
    folder.run("test new.toml").exits(0);
    edit(&folder, "new.toml", "time = 0.5", "time = 0.9");
    folder.run("test new.toml --update").exits(0);
    assert_eq!(snapshot(&folder).len(), 2);
}

#[test]
fn a_failure_says_whether_only_the_version_has_changed() {
    const RECORD: &str = "references/wave.pose.toml";
    let folder = recorded(&[WAVE]);
    edit(&folder, RECORD, concat!("version = \"", env!("CARGO_PKG_VERSION")), "version = \"0.0.9");
    results(&folder, "", 0);
    let versions = concat!("the reference is from rigscope 0.0.9, and this is version ", env!("CARGO_PKG_VERSION"));
    // As if that version had placed the sword otherwise.
    edit(&folder, RECORD, "sword = [853.55", "sword = [843.55");
    assert_eq!(cause(&folder, ""), format!("only rigscope has changed: {versions}; prop `sword` moved 10 mm"));
    edit(&folder, RECORD, "sword = [843.55", "sword = [853.55");
    edit(&folder, "arm.rig.toml", "pivot = [0.0, 0.0, 0.0]", "pivot = [0.0, 0.012, 0.0]");
    assert_eq!(cause(&folder, ""), format!("prop `sword` moved 12 mm; {versions}, which may be the cause"));
}

#[test]
fn another_driver_excuses_nothing_of_a_model_that_changed() {
    let stripes = |shift: u32| skin(move |x, _| if (x + shift).is_multiple_of(2) { ORANGE } else { [0, 0, 90, 255] });
    let folder = project(&[&format!("{WAVE}\nsize = [96, 96]")]);
    results(folder.write("skin.png", stripes(0)), "--update", 0);
    edit(&folder, "references/wave.pose.toml", "adapter = \"", "adapter = \"older ");
    assert!(cause(folder.write("skin.png", stripes(1)), "").contains("texture `skin.png` changed"));
}

/// The manifests of SwiftShader and of any Vulkan drivers that `RIGSCOPE_OTHER_DRIVERS` lists, as `PATH` does.
fn other_drivers() -> Vec<std::path::PathBuf> {
    let listed = std::env::var_os("RIGSCOPE_OTHER_DRIVERS");
    listed.iter().flat_map(std::env::split_paths).chain([SWIFTSHADER.into()]).collect()
}

#[track_caller]
fn results_on(driver: &Path, folder: &Path, code: i32) -> Value {
    let mut test = command(folder);
    test.env("WGPU_BACKEND", "vulkan").env("VK_ICD_FILENAMES", driver).args(["test", "--json"]);
    serde_json::from_str(&Run::of(&mut test).exits(code).stdout).unwrap()
}

#[test]
#[ignore = "needs SwiftShader"]
fn the_demos_look_like_their_references_on_other_drivers() {
    for driver in other_drivers() {
        results_on(&driver, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/screenshots"), 0);
    }
}

#[test]
#[ignore = "needs ../shared and SwiftShader"]
fn small_shots_of_real_models_pass_on_other_drivers_and_their_faults_do_not() {
    let models = ["kaykit/characters/Knight.glb", "khronos/CesiumMan/glTF-Binary/CesiumMan.glb"];
    let shots = [
        "name = 'tiny'\nsize = [64, 64]",
        "name = 'clear'\nbackground = 'transparent'\nview = 'front'",
        "name = 'low'\nquality = 'low'\nbackground = 'light'",
        "name = 'wire'\noverlay = 'wireframe'",
    ];
    for model in models {
        let folder = Folder::new();
        let original = std::fs::read(shared(&format!("corpus/{model}"))).unwrap();
        write_suite(folder.write("a.glb", &original), &shots);
        edit(&folder, "suite.toml", "arm.rig.toml", "a.glb");
        let own = results(&folder, "--update", 0);
        let mut tinted = Gltf::from_glb(&original);
        tinted.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1.0, 0.9, 0.9, 1.0]);
        let statuses_on = |driver: &Path| column(&results_on(driver, &folder.path(""), 1), "status").join(" ");
        for driver in other_drivers() {
            assert_ne!(results_on(&driver, &folder.path(""), 0)["adapter"], own["adapter"]);
            folder.write("a.glb", tinted.glb());
            assert_eq!(statuses_on(&driver), "failed failed failed failed");
            folder.write("a.glb", &original);
        }
        for reference in column(&own, "reference") {
            let mut image = folder.image(reference);
            let middle = image.width() / 2;
            for index in 0..36 {
                image.put_pixel(middle + index % 6, middle + index / 6, Rgba([255, 0, 255, 255]));
            }
            folder.write(reference, png(&image));
        }
        for driver in other_drivers() {
            assert_eq!(statuses_on(&driver), "failed failed failed failed");
        }
    }
}
