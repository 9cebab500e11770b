//! Each engine's text that holds a prop: the fingers, the wrist and the off hand, and what only baked clips can do.

mod bevy;
mod godot;
mod unity;
mod unreal;
mod writer;

use std::fmt::Write;

use rayon::prelude::*;

use self::writer::Grips;
pub(super) use self::writer::Writer;
use super::Engine;
use super::hold::{Hold, Posed};
use super::holding::Holding;
use super::snippets::quoted;
use super::stances::{MATCHING, Stances};
use crate::base::diagnostic::listing;
use crate::scene::ClipId;

const WHEN: &str = "Call this in every frame, after the animation.";

impl Writer {
    /// `hold` is of a scene in which the prop is equipped.
    pub fn prop(&mut self, hold: &Hold) -> String {
        let is_script = matches!(self.engine, Engine::Three | Engine::Babylon);
        let stances = match is_script {
            true => Stances::new(hold.scene, hold.prop, &self.clips, hold.frame.moment.mirror),
            false => Stances::default(),
        };
        let remarks = self.remarks(hold, &stances);
        let (mut text, grips) = self.grips(hold);
        let has_work = hold.wrist().is_some() || hold.reach().is_some() || grips[0].is_some();
        let comment = |marker: &str, first: &str| {
            let lines = [first].into_iter().chain(remarks.iter().map(String::as_str));
            lines.map(|line| format!("{marker} {}\n", plain(line))).collect::<String>()
        };
        text += &match self.engine {
            Engine::Three | Engine::Babylon => format!("\n{}{}", comment("//", WHEN), self.script(hold, &stances)),
            _ if !has_work && remarks.is_empty() => String::new(),
            Engine::Godot => {
                let when = "Call this from `_process_modification` of a SkeletonModifier3D, so that it is undone after each frame.";
                format!("\n{}{}", comment("#", when), self.godot(hold, &grips))
            }
            Engine::Unity => {
                let when = "Call this in LateUpdate. Keep `bent` for each character, so that a wrist without keys is bent once.";
                format!("\n{}{}", comment("//", when), self.unity(hold, &grips))
            }
            Engine::Bevy => {
                let when = format!(
                    "{WHEN} `bone` gives a bone's local transform, after it has set the rotation if there is one."
                );
                format!("\n{}{}", comment("///", &when), self.bevy(hold))
            }
            Engine::Unreal => {
                let what =
                    format!("To hold {}, in the animation blueprint. This part is not pasted.", quoted(hold.name()));
                format!("\n{}{}", comment("//", &what), self.unreal(hold))
            }
            Engine::Json => String::new(),
        };
        text
    }

    /// What the functions of [`Writer::prop`] share.
    pub fn shared(&self) -> String {
        if !self.needs.hold {
            return String::new();
        }
        let arms = if self.needs.arms { include_str!("../text/hold_arms.js") } else { "" };
        let text = include_str!("../text/hold.js").replace("\r\n", "\n");
        format!(
            "\n{}",
            text.replace("  /*stances*/\n", include_str!("../text/hold_stances.js")).replace("  /*arms*/\n", arms)
        )
    }

    /// When the off hand is wanted, and where the text falls short of the viewer.
    fn remarks(&self, hold: &Hold, stances: &Stances) -> Vec<String> {
        const NAMED: usize = 6;
        let Hold { scene, prop: id, .. } = *hold;
        let prop = &scene.props[id];
        let names = |clips: &[ClipId]| listing(clips.iter().map(|&clip| &scene.clips[clip].name), NAMED);
        let among = |test: &(dyn Fn(ClipId) -> bool + Sync)| {
            self.clips.par_iter().copied().filter(|&clip| test(clip)).collect::<Vec<_>>()
        };
        let mut remarks = Vec::new();
        let two_handed = prop.off_hand.is_some().then(|| among(&|clip| !scene.off_hand_ranges(id, clip).is_empty()));
        if let Some(two_handed) = two_handed.filter(|clips| clips.len() < self.clips.len()) {
            let clips = if two_handed.is_empty() { "none of the clips".to_owned() } else { names(&two_handed) };
            remarks.push(format!("The viewer has the off hand on it in {clips}; switch that off in the others."));
        }
        if !stances.matched.is_empty() {
            let within = MATCHING.to_degrees().round();
            remarks.push(format!(
                "It is raised as in the viewer, to {within}° for each bone, in {}.",
                names(&stances.matched)
            ));
        }
        let mut baked = Vec::new();
        let corrected = among(&|clip| scene.is_wielded_in(id, clip) && !stances.matched.contains(&clip));
        baked.extend(
            (!corrected.is_empty()).then(|| format!("aiming, carrying and clearance in {}", names(&corrected))),
        );
        let moved = among(&|clip| !prop.moves.of(Some(clip)).is_empty());
        baked.extend((!moved.is_empty()).then(|| format!("moves between sockets in {}", names(&moved))));
        if !matches!(self.engine, Engine::Three | Engine::Babylon)
            && let Some(off) = &prop.off_hand
        {
            baked.extend(off.sliding.map(|_| "slide and elbow of the off hand".to_owned()));
            baked.extend(prop.shouldering.map(|_| "stock at the shoulder".to_owned()));
            baked.extend((off.weight < 1.0).then(|| "weight of the off hand".to_owned()));
        }
        for what in baked {
            remarks.push(format!("Only baked clips match the viewer's {what}: see `export --each-prop`."));
        }
        remarks
    }

    /// The functions that close the fingers. Unreal has no text for a pose.
    fn grips(&mut self, hold: &Hold) -> (String, Grips) {
        let mut text = String::new();
        let mut names = Grips::default();
        for ((bones, hand), slot) in hold.fingers().iter().zip(["", " off hand"]).zip(&mut names) {
            if bones.is_empty() || matches!(self.engine, Engine::Unreal | Engine::Json) {
                continue;
            }
            let lines: String = bones.iter().map(|posed| self.finger(hold, posed)).collect();
            let name = self.function("grip", &format!("{}{hand}", hold.name()));
            text += &match self.engine {
                Engine::Godot => format!("\n# {WHEN}\nfunc {name}(skeleton: Skeleton3D) -> void:\n{lines}"),
                Engine::Unity => format!(
                    "\n// {WHEN}\nstatic void {name}(Transform character)\n{{\n    \
                     var nodes = character.GetComponentsInChildren<Transform>(true);\n{lines}}}\n"
                ),
                Engine::Bevy => format!(
                    "\n/// The rotation to give a bone in every frame, after the animation.\n\
                     fn {name}(bone: &Name) -> Option<Quat> {{\n    match bone.as_str() {{\n{lines}        _ => None,\n    }}\n}}\n"
                ),
                Engine::Babylon => format!(
                    "\n// {WHEN}\nfunction {name}(character) {{\n  \
                     const find = (name) => character.getChildTransformNodes(false, (node) => node.name === name)[0];\n{lines}}}\n"
                ),
                _ => format!("\n// {WHEN}\nfunction {name}(character) {{\n{lines}}}\n"),
            };
            *slot = Some(name);
        }
        (text, names)
    }

    fn finger(&self, hold: &Hold, posed: &Posed) -> String {
        let bone = self.bone(hold, posed.bone);
        let name = quoted(&bone);
        let rotation = self.rotation(hold, posed.rotation);
        match self.engine {
            Engine::Godot => format!("\tskeleton.set_bone_pose_rotation(skeleton.find_bone({name}), {rotation})\n"),
            Engine::Unity => {
                format!("    System.Array.Find(nodes, node => node.name == {name}).localRotation = {rotation};\n")
            }
            Engine::Bevy => format!("        {bone:?} => Some({rotation}),\n"),
            Engine::Babylon => format!("  find({name}).rotationQuaternion = new BABYLON.Quaternion({rotation});\n"),
            _ => format!("  character.getObjectByName({name}).quaternion.set({rotation});\n"),
        }
    }

    fn script(&mut self, hold: &Hold, stances: &Stances) -> String {
        let json = Holding { hold, stances, name: &|bone| self.bone(hold, bone) }.as_json();
        self.needs.hold = true;
        self.needs.arms |= json.get("offHand").is_some();
        let mut text =
            format!("function {}(character, prop, twoHanded = true) {{\n", self.function("hold", hold.name()));
        text += "  const hold = {\n";
        for (key, value) in json.as_object().into_iter().flatten() {
            // `<` could end the script element that the text is pasted into.
            _ = writeln!(text, "    {key}: {},", value.to_string().replace('<', "\\u003c"));
        }
        text + "  };\n  rigscopeHold(character, prop, hold, twoHanded);\n}\n"
    }
}

/// Text that stays inside a comment of one line, and inside a script element.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '<'), "_")
}
