//! A figure of rounded shapes in any proportions, whose skin is known by a formula.

use std::f32::consts::{PI, TAU};

use rigscope::glam::{Mat4, Quat, Vec3, vec3};
use serde_json::json;

use crate::support::fixture::Gltf;

/// Factors on an adult's measures.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub head: f32,
    pub belly: f32,
    pub arms: f32,
    pub legs: f32,
}

impl Build {
    pub const ADULT: Self = Self { head: 1.0, belly: 1.0, arms: 1.0, legs: 1.0 };
}

/// An ellipsoid drawn along a line, in a T-pose.
#[derive(Clone, Copy)]
pub struct Shape {
    pub line: [Vec3; 2],
    pub radii: Vec3,
}

impl Shape {
    /// Along the line from its middle, which is exact on the skin and near it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let [from, to] = self.line;
        let share = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
        let offset = point - from.lerp(to, share);
        offset.length() * (1.0 - 1.0 / (offset / self.radii).length().max(1e-6))
    }

    pub fn triangles(&self) -> Vec<Vec3> {
        const RINGS: usize = 11;
        const AROUND: usize = 16;
        let turn = Quat::from_rotation_arc(Vec3::Y, (self.line[1] - self.line[0]).normalize_or(Vec3::Y));
        let corner = |ring: usize, step: usize| {
            let (radius, height) = (PI * (ring - usize::from(2 * ring > RINGS)) as f32 / (RINGS - 1) as f32).sin_cos();
            let (x, z) = (TAU * step as f32 / AROUND as f32).sin_cos();
            self.line[usize::from(2 * ring < RINGS)] + turn * vec3(x * radius, height, z * radius) * self.radii
        };
        let quad = |(ring, step)| {
            [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(down, on)| corner(ring + down, step + on))
        };
        (0..RINGS).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))).flat_map(quad).collect()
    }
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub place: Vec3,
    pub shape: Shape,
}

pub struct Mannequin {
    /// Parents first.
    pub bones: Vec<Bone>,
    pub height: f32,
}

impl Mannequin {
    pub fn new(build: Build) -> Self {
        let hip = 0.08 + 0.84 * build.legs;
        let at = |x: f32, above_hip: f32| vec3(x, hip + above_hip, 0.0);
        let head = vec3(0.085, 0.115, 0.1) * build.head;
        let mut figure = Self { bones: Vec::new(), height: hip + 0.61 + 2.0 * head.y };
        let belly = vec3(0.15 * build.belly.sqrt(), 0.1, 0.105 * build.belly);
        figure.add("hips", "", at(0.0, 0.04), [at(0.0, 0.01), at(0.0, 0.1)], belly);
        figure.add("spine", "hips", at(0.0, 0.15), [at(0.0, 0.13), at(0.0, 0.28)], belly);
        figure.add("chest", "spine", at(0.0, 0.32), [at(0.0, 0.3), at(0.0, 0.46)], vec3(0.155, 0.1, belly.z));
        figure.add("neck", "chest", at(0.0, 0.56), [at(0.0, 0.56), at(0.0, 0.62)], Vec3::splat(0.045));
        figure.add("head", "neck", at(0.0, 0.64), [at(0.0, 0.61 + head.y); 2], head);
        for (side, sign) in [("L", 1.0), ("R", -1.0)] {
            let name = |bone: &str| format!("{bone}.{side}");
            let [shoulder, elbow, wrist] = [0.0, 0.29, 0.55].map(|out| at(sign * (0.2 + out * build.arms), 0.5));
            figure.add(&name("upper_arm"), "chest", shoulder, [shoulder, elbow], Vec3::splat(0.042));
            figure.add(&name("forearm"), &name("upper_arm"), elbow, [elbow, wrist], Vec3::splat(0.033));
            let hand = [0.04, 0.13].map(|out| wrist + Vec3::X * sign * out);
            figure.add(&name("hand"), &name("forearm"), wrist, hand, vec3(0.04, 0.034, 0.04));
            let [top, knee, ankle] =
                [1.0, 0.5, 0.0].map(|share| vec3(sign * 0.09, 0.08 + 0.84 * build.legs * share, 0.0));
            figure.add(&name("thigh"), "hips", top, [top, knee], Vec3::splat(0.07));
            figure.add(&name("shin"), &name("thigh"), knee, [knee, ankle], Vec3::splat(0.052));
            let foot = [-0.02, 0.14].map(|ahead| vec3(ankle.x, 0.04, ahead));
            figure.add(&name("foot"), &name("shin"), ankle, foot, Vec3::splat(0.04));
        }
        figure
    }

    /// With a cape of two bones that flares from the shoulders, and a tail that stands straight out.
    pub fn with_cape_and_tail(mut self) -> Self {
        let hip = self.bones[0].place.y;
        let [collar, middle, hem] = [(0.46, -0.14), (0.0, -0.3), (-0.45, -0.5)].map(|(up, z)| vec3(0.0, hip + up, z));
        let cloth = vec3(0.2, 0.015, 0.015);
        self.add("cape", "chest", collar, [collar, middle], cloth);
        self.add("cape_hem", "cape", middle, [middle, hem], cloth);
        let [root, tip] = [-0.1, -0.5].map(|z| vec3(0.0, hip, z));
        self.add("tail", "hips", root, [root, tip], Vec3::splat(0.025));
        self
    }

    fn add(&mut self, name: &str, parent: &str, place: Vec3, line: [Vec3; 2], radii: Vec3) {
        let parent = self.bones.iter().position(|bone| bone.name == parent);
        self.bones.push(Bone { name: name.to_owned(), parent, place, shape: Shape { line, radii } });
    }

    pub fn index(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).unwrap()
    }

    /// Node `i` is bone `i`.
    pub fn gltf(&self) -> Gltf {
        let node = |(index, bone): (usize, &Bone)| {
            let children: Vec<usize> =
                (0..self.bones.len()).filter(|&other| self.bones[other].parent == Some(index)).collect();
            let translation = bone.place - bone.parent.map_or(Vec3::ZERO, |parent| self.bones[parent].place);
            let mut node = json!({ "name": bone.name, "translation": translation.to_array() });
            if !children.is_empty() {
                node["children"] = children.into();
            }
            node
        };
        let mut gltf = Gltf::new(self.bones.iter().enumerate().map(node).collect());
        let mut positions = Vec::new();
        let mut joints = Vec::new();
        for (index, bone) in self.bones.iter().enumerate() {
            positions.extend(bone.shape.triangles().iter().map(Vec3::to_array));
            joints.resize(positions.len(), [index as u16, 0, 0, 0]);
        }
        let mesh = gltf.mesh(&positions);
        gltf.influences(mesh, 0, &joints, &vec![[1.0, 0.0, 0.0, 0.0]; joints.len()]);
        let unbind: Vec<[f32; 16]> =
            self.bones.iter().map(|bone| Mat4::from_translation(-bone.place).to_cols_array()).collect();
        let unbind = gltf.floats(&unbind);
        let skin = gltf.add(
            "skins",
            json!({ "joints": (0..self.bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": unbind }),
        );
        gltf.add("nodes", json!({ "name": "skin", "mesh": mesh, "skin": skin }));
        gltf
    }
}
