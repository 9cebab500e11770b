//! Meshes, with their skins and blend shapes.

use std::collections::{HashMap, HashSet};

use glam::{Affine2, DAffine3, DMat3, DVec3, Vec3};

use super::binding::Bound;
use super::objects::{Id, Objects};
use super::records::{Record, number};
use crate::asset::{NodeId, Primitive, Topology};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};
use crate::base::math::key_of;
use crate::tools::export::assembly::Part;

/// One vertex of one primitive.
#[derive(Clone, Copy)]
struct Vertex {
    primitive: usize,
    index: usize,
}

/// A mesh's triangles as one surface. glTF splits a vertex at each seam; here it is one control point again.
pub(super) struct Surface<'a> {
    part: Part<'a>,
    primitives: Vec<&'a Primitive>,
    /// From the model's mesh to the file's.
    matrix: DAffine3,
    points: Vec<Vertex>,
    /// For each corner of each triangle, its control point and its vertex.
    corners: Vec<(usize, Vertex)>,
    /// The model's material in each slot.
    pub materials: Vec<Option<usize>>,
}

/// What a morph target does to a vertex.
type Offset = (usize, Vec3, Vec3);

impl<'a> Surface<'a> {
    pub fn new(part: Part<'a>, matrix: DAffine3, warnings: &mut Warnings) -> Self {
        let mesh = part.source();
        if mesh.primitives.iter().any(|primitive| primitive.topology != Topology::Triangles) {
            let message = format!("mesh `{}` has lines or points, which an FBX mesh cannot hold", mesh.name);
            warnings.add(WarningCode::LossyExport, message);
        }
        if mesh.primitives.iter().flat_map(|part| &part.influences).any(|skin| !skin.dual_quaternion.is_empty()) {
            let message = format!(
                "mesh `{}` has a dual-quaternion skin, which Blender and engines bend as a linear one",
                mesh.name
            );
            warnings.add(WarningCode::LossyExport, message);
        }
        if mesh.primitives.iter().flat_map(|part| &part.influences).any(|skin| skin.per_vertex > 4) {
            let message = format!(
                "mesh `{}` has over four influences on a vertex; all are written, but some importers keep four",
                mesh.name
            );
            warnings.add(WarningCode::LossyExport, message);
        }
        let primitives: Vec<_> = mesh.primitives.iter().filter(|part| !part.triangles().is_empty()).collect();
        let materials: indexmap::IndexSet<_> = primitives.iter().map(|primitive| primitive.material).collect();
        let materials = materials.into_iter().collect();
        let mut surface = Self { part, primitives, matrix, points: Vec::new(), corners: Vec::new(), materials };
        surface.weld();
        surface
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    fn weld(&mut self) {
        let is_reflected = self.matrix.matrix3.determinant() < 0.0;
        let mut known: HashMap<Vec<u32>, usize> = HashMap::new();
        let mut faces = HashSet::new();
        for (place, primitive) in self.primitives.clone().into_iter().enumerate() {
            let offsets = offsets(primitive);
            let mut welded = vec![None; primitive.positions.len()];
            let mut apart = welded.clone();
            for triangle in primitive.triangles() {
                let mut vertices = triangle.map(|index| Vertex { primitive: place, index: index as usize });
                if is_reflected {
                    vertices.reverse();
                }
                let mut points = vertices.map(|vertex| {
                    *welded[vertex.index].get_or_insert_with(|| {
                        let key = self.identity(vertex, &offsets[vertex.index]);
                        *known.entry(key).or_insert_with(|| self.add_point(vertex))
                    })
                });
                // Importers drop a face that has the points of another, as the back of a leaf does, or has one twice.
                let mut face = points;
                face.sort_unstable();
                if face[0] == face[1] || face[1] == face[2] || !faces.insert(face) {
                    points = vertices.map(|vertex| *apart[vertex.index].get_or_insert_with(|| self.add_point(vertex)));
                }
                self.corners.extend(points.into_iter().zip(vertices));
            }
        }
    }

    fn add_point(&mut self, vertex: Vertex) -> usize {
        self.points.push(vertex);
        self.points.len() - 1
    }

    /// Equal for vertices that always move alike.
    fn identity(&self, vertex: Vertex, offsets: &[Offset]) -> Vec<u32> {
        let primitive = self.primitives[vertex.primitive];
        let mut key = key_of(primitive.positions[vertex.index]).to_vec();
        key.push(self.dual_share(vertex).to_bits());
        for (joint, weight) in self.part.influences(primitive, vertex.index) {
            key.extend([joint as u32, weight.to_bits()]);
        }
        for &(target, position, normal) in offsets {
            key.push(!(target as u32));
            key.extend(key_of(position).into_iter().chain(key_of(normal)));
        }
        key
    }

    fn dual_share(&self, vertex: Vertex) -> f32 {
        let influences = self.primitives[vertex.primitive].influences.as_ref();
        influences.and_then(|influences| influences.dual_quaternion.get(vertex.index)).copied().unwrap_or(0.0)
    }

    fn position(&self, vertex: Vertex) -> DVec3 {
        self.matrix.transform_point3(self.primitives[vertex.primitive].positions[vertex.index].as_dvec3())
    }

    /// What normals are multiplied by.
    fn normal_matrix(&self) -> DMat3 {
        let linear = self.matrix.matrix3;
        linear.inverse().transpose() * linear.determinant().abs().cbrt()
    }

    /// Adds the geometry. `uv_transform` gives what a material's textures do to a set of UVs.
    pub fn write(&self, objects: &mut Objects, uv_transform: impl Fn(Option<usize>, usize) -> Affine2) -> Result<Id> {
        let positions: Vec<DVec3> = self.points.iter().map(|&vertex| self.position(vertex)).collect();
        if !positions.iter().all(|position| position.is_finite()) {
            bail!("mesh `{}`: a value is beyond what numbers can hold", self.part.source().name);
        }
        // The last index of a face is stored with its bits inverted.
        let index = |(corner, &(point, _)): (usize, &(usize, Vertex))| {
            if corner % 3 == 2 { !(point as i32) } else { point as i32 }
        };
        let indices: Vec<i32> = self.corners.iter().enumerate().map(index).collect();
        let mut elements = vec![(0, self.normals()), (0, self.smoothing())];
        elements.extend(self.colours().map(|colours| (0, colours)));
        let sets = (0..2).filter(|&set| self.primitives.iter().any(|primitive| !primitive.uvs[set].is_empty()));
        elements.extend((0..sets.max().map_or(0, |last| last + 1)).map(|set| (set, self.uvs(set, &uv_transform))));
        elements.extend(self.material_slots().map(|slots| (0, slots)));
        let mut layers = Vec::new();
        for layer in 0..=elements.iter().map(|&(layer, _)| layer).max().unwrap_or(0) {
            let listed = elements.iter().filter(|&&(own, _)| own == layer).map(|(_, element)| {
                Record::new("LayerElement").with("Type", element.name).with("TypedIndex", layer as i32)
            });
            layers.push(Record::new("Layer").value(layer as i32).with("Version", 100).children(listed));
        }
        Ok(objects.add(["Geometry", "Geometry", "Mesh"], &self.part.source().name, |record| {
            record
                .with("Vertices", &positions[..])
                .with("PolygonVertexIndex", &indices[..])
                .with("GeometryVersion", 124)
                .children(elements.into_iter().map(|(_, element)| element))
                .children(layers)
        }))
    }

    /// One value for each vertex that is used, and for each corner the place of its own.
    fn indexed<T>(&self, value: impl Fn(Vertex) -> T) -> (Vec<T>, Vec<i32>) {
        let mut places: Vec<Vec<i32>> = self.primitives.iter().map(|part| vec![-1; part.positions.len()]).collect();
        let mut values = Vec::new();
        let mut indices = Vec::with_capacity(self.corners.len());
        for &(_, vertex) in &self.corners {
            let place = &mut places[vertex.primitive][vertex.index];
            if *place < 0 {
                *place = values.len() as i32;
                values.push(value(vertex));
            }
            indices.push(*place);
        }
        (values, indices)
    }

    fn normals(&self) -> Record {
        let turn = self.normal_matrix();
        let mut normals = Vec::with_capacity(self.corners.len());
        for triangle in self.corners.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|(_, vertex)| self.position(vertex));
            for (_, vertex) in triangle {
                let own = self.primitives[vertex.primitive].normals.get(vertex.index);
                let normal = own.map_or_else(|| (b - a).cross(c - a), |normal| turn * normal.as_dvec3());
                // Single precision is all that the model has, and compresses better.
                normals.push(normal.normalize_or(DVec3::Y).as_vec3().as_dvec3());
            }
        }
        element("LayerElementNormal", 0, "", ["ByPolygonVertex", "Direct"]).with("Normals", &normals[..])
    }

    /// Unreal asks for smoothing groups, though it reads the normals.
    fn smoothing(&self) -> Record {
        let is_smooth = |&(_, vertex): &(usize, Vertex)| !self.primitives[vertex.primitive].normals.is_empty();
        let groups: Vec<i32> = self.corners.iter().step_by(3).map(|corner| is_smooth(corner).into()).collect();
        element("LayerElementSmoothing", 0, "", ["ByPolygon", "Direct"]).with("Smoothing", &groups[..])
    }

    fn colours(&self) -> Option<Record> {
        self.primitives.iter().find(|primitive| !primitive.colours.is_empty())?;
        let (colours, indices) = self.indexed(|vertex| {
            let colour =
                self.primitives[vertex.primitive].colours.get(vertex.index).copied().unwrap_or(glam::Vec4::ONE);
            let [red, green, blue] = colour.truncate().to_array().map(super::surfaces::encoded);
            [red, green, blue, colour.w].map(f64::from)
        });
        let element = element("LayerElementColor", 0, "Colour", ["ByPolygonVertex", "IndexToDirect"]);
        Some(element.with("Colors", colours.as_flattened()).with("ColorIndex", &indices[..]))
    }

    fn uvs(&self, set: usize, transform: &impl Fn(Option<usize>, usize) -> Affine2) -> Record {
        let transforms: Vec<Affine2> = self.primitives.iter().map(|part| transform(part.material, set)).collect();
        let (uvs, indices) = self.indexed(|vertex| {
            let own = self.primitives[vertex.primitive].uvs[set].get(vertex.index).copied().unwrap_or_default();
            let uv = Some(transforms[vertex.primitive].transform_point2(own)).filter(|uv| uv.is_finite());
            [uv.unwrap_or_default().x, 1.0 - uv.unwrap_or_default().y].map(f64::from)
        });
        let element =
            element("LayerElementUV", set, super::surfaces::UV_SETS[set], ["ByPolygonVertex", "IndexToDirect"]);
        element.with("UV", uvs.as_flattened()).with("UVIndex", &indices[..])
    }

    /// `None` if no face has a material.
    fn material_slots(&self) -> Option<Record> {
        self.materials.iter().flatten().next()?;
        let slot = |primitive: &&Primitive| self.materials.iter().position(|&other| other == primitive.material);
        let of_primitive: Vec<i32> = self.primitives.iter().map(|part| slot(part).unwrap_or(0) as i32).collect();
        let mut slots: Vec<i32> = self.corners.iter().step_by(3).map(|(_, it)| of_primitive[it.primitive]).collect();
        let is_one = self.materials.len() == 1;
        slots.truncate(if is_one { 1 } else { slots.len() });
        let mapping = if is_one { "AllSame" } else { "ByPolygon" };
        Some(element("LayerElementMaterial", 0, "", [mapping, "IndexToDirect"]).with("Materials", &slots[..]))
    }

    /// Adds the skin. `bone` gives a node's object and its place in the bind pose.
    pub fn write_skin(&self, objects: &mut Objects, bound: &Bound, bone: impl Fn(NodeId) -> (Id, DAffine3)) -> Id {
        let mut weighted: Vec<(Vec<i32>, Vec<f64>)> = vec![Default::default(); bound.clusters.len()];
        for (point, vertex) in self.points.iter().enumerate() {
            for (joint, weight) in self.part.influences(self.primitives[vertex.primitive], vertex.index) {
                let (points, weights) = &mut weighted[joint];
                if points.last() != Some(&(point as i32)) {
                    points.push(point as i32);
                    weights.push(0.0);
                }
                weights[points.len() - 1] += f64::from(weight);
            }
        }
        let shares: Vec<f64> = self.points.iter().map(|&vertex| self.dual_share(vertex).into()).collect();
        let skin = objects.add(["Deformer", "Deformer", "Skin"], &self.part.source().name, |record| {
            let record = record.with("Version", 101).with("Link_DeformAcuracy", 50.0);
            if shares.iter().all(|&share| share == 0.0) {
                return record.with("SkinningType", "Linear");
            }
            if shares.iter().all(|&share| share == 1.0) {
                return record.with("SkinningType", "DualQuaternion");
            }
            let points: Vec<i32> = (0..shares.len() as i32).collect();
            record.with("SkinningType", "Blend").with("Indexes", &points[..]).with("BlendWeights", &shares[..])
        });
        for (&(node, bone_from_mesh), (points, weights)) in bound.clusters.iter().zip(weighted) {
            let (bone, place) = bone(node);
            let cluster = objects.add(["Deformer", "SubDeformer", "Cluster"], "", |mut record| {
                record = record.with("Version", 100).child(Record::new("UserData").value("").value(""));
                if !points.is_empty() {
                    record = record.with("Indexes", &points[..]).with("Weights", &weights[..]);
                }
                let record = record.with("Transform", bone_from_mesh).with("TransformLink", place);
                record.with("TransformAssociateModel", bound.skeleton)
            });
            objects.connect(cluster, skin);
            objects.connect(bone, cluster);
        }
        skin
    }

    /// Adds a channel for each morph target, and gives those.
    pub fn write_shapes(&self, objects: &mut Objects, geometry: Id, weights: &[f32]) -> Vec<Id> {
        let names = self.part.target_names();
        if names.is_empty() {
            return Vec::new();
        }
        let offsets: Vec<Vec<Vec<Offset>>> = self.primitives.iter().map(|primitive| offsets(primitive)).collect();
        let turn = self.normal_matrix();
        let mut shapes: Vec<(Vec<i32>, Vec<DVec3>, Vec<DVec3>)> = vec![Default::default(); names.len()];
        for (point, vertex) in self.points.iter().enumerate() {
            for &(target, position, normal) in &offsets[vertex.primitive][vertex.index] {
                let (points, positions, normals) = &mut shapes[target];
                points.push(point as i32);
                positions.push(self.matrix.transform_vector3(position.as_dvec3()));
                normals.push(turn * normal.as_dvec3());
            }
        }
        let name = &self.part.source().name;
        let deformer = objects.add(["Deformer", "Deformer", "BlendShape"], name, |record| record.with("Version", 100));
        objects.connect(deformer, geometry);
        let mut channels = Vec::new();
        for ((name, shape), &weight) in names.iter().zip(shapes).zip(weights) {
            // Readers refuse a shape with no points.
            let nothing = || (vec![0], vec![DVec3::ZERO], vec![DVec3::ZERO]);
            let (points, positions, normals) = if shape.0.is_empty() { nothing() } else { shape };
            let percent = f64::from(weight) * 100.0;
            let channel = objects.add(["Deformer", "SubDeformer", "BlendShapeChannel"], name, |record| {
                let record = record.with("Version", 100).with("DeformPercent", percent);
                record.properties([number("DeformPercent", percent)]).with("FullWeights", &[100.0][..])
            });
            let shape = objects.add(["Geometry", "Geometry", "Shape"], name, |record| {
                let record = record.with("Version", 100).with("Indexes", &points[..]);
                record.with("Vertices", &positions[..]).with("Normals", &normals[..])
            });
            objects.connect(channel, deformer);
            objects.connect(shape, channel);
            channels.push(channel);
        }
        channels
    }
}

/// For each vertex, what the morph targets do to it.
fn offsets(primitive: &Primitive) -> Vec<Vec<Offset>> {
    let mut offsets = vec![Vec::new(); primitive.positions.len()];
    for (index, target) in primitive.targets.iter().enumerate() {
        for ((&vertex, &position), &normal) in target.vertices.iter().zip(&target.positions).zip(&target.normals) {
            offsets[vertex as usize].push((index, position, normal));
        }
    }
    offsets
}

fn element(kind: &'static str, layer: usize, name: &str, [mapping, reference]: [&str; 2]) -> Record {
    let version = if kind == "LayerElementSmoothing" { 102 } else { 101 };
    let record = Record::new(kind).value(layer as i32).with("Version", version).with("Name", name);
    record.with("MappingInformationType", mapping).with("ReferenceInformationType", reference)
}
