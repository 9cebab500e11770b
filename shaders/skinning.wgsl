// Morphing and skinning, shared by every pass that draws a mesh. src/anim/skinning.rs does the same on the CPU.
//
// Lines between `#if NAME` and `#endif` are kept only in pipelines with that feature.

// The frame's matrices and morph weights, in slots of three texels. A texture serves where storage buffers
// do not exist, and has no joint limit.
@group(0) @binding(1) var slots: texture_2d<f32>;
#if MORPHS
// Two texels for each target that moves a vertex: (position, target number) and (normal, 0).
@group(2) @binding(0) var deltas: texture_2d<f32>;
#endif

struct Vertex {
    // The instance's first matrix, morph weight and dual quaternion, and the joint whose weights are shown.
    @location(0) bases: vec4u,
    @location(1) tint: vec4f,
    @location(2) position: vec3f,
#if NORMALS
    @location(3) normal: vec4f,
#endif
#if UV0
    @location(4) uv0: vec2f,
#endif
#if UV1
    @location(5) uv1: vec2f,
#endif
#if COLOURS
    @location(6) colour: vec4f,
#endif
#if SKIN
    @location(7) joints: vec4u,
    @location(8) weights: vec4f,
#endif
#if SKIN8
    @location(9) more_joints: vec4u,
    @location(10) more_weights: vec4f,
#endif
#if DUAL
    @location(11) dual_share: f32,
#endif
#if MORPHS
    // This vertex's range of `deltas`.
    @location(12) morphs: vec2u,
#endif
}

struct Deformed {
    position: vec3f,
    normal: vec3f,
}

// The rows of an affine matrix. 512 is `SLOTS_PER_ROW` in src/picture/render/renderer.rs.
fn slot(index: u32) -> mat3x4f {
    let at = vec2u((index & 511u) * 3u, index >> 9u);
    return mat3x4f(textureLoad(slots, at, 0), textureLoad(slots, at + vec2u(1u, 0u), 0), textureLoad(slots, at + vec2u(2u, 0u), 0));
}

fn blend_matrices(first: u32, joints: vec4u, weights: vec4f) -> mat3x4f {
    return slot(first + joints.x) * weights.x + slot(first + joints.y) * weights.y
        + slot(first + joints.z) * weights.z + slot(first + joints.w) * weights.w;
}

#if DUAL
// Sums slots that hold (real part, dual part, scale), with each quaternion on the side of `strongest`.
fn blend_duals(first: u32, joints: vec4u, weights: vec4f, strongest: vec4f) -> mat3x4f {
    var sum = mat3x4f();
    for (var i = 0; i < 4; i++) {
        let joint = slot(first + joints[i]);
        let sided = select(weights[i], -weights[i], dot(joint[0], strongest) < 0.0);
        sum += mat3x4f(joint[0] * sided, joint[1] * sided, joint[2] * weights[i]);
    }
    return sum;
}

fn dual_matrix(sum: mat3x4f) -> mat3x4f {
    let q = normalize(sum[0]);
    let d = sum[1] / length(sum[0]);
    let shift = 2.0 * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
    let s = q.xyz * q.xyz;
    let x = vec3f(0.5 - s.y - s.z, q.x * q.y - q.w * q.z, q.x * q.z + q.w * q.y);
    let y = vec3f(q.x * q.y + q.w * q.z, 0.5 - s.x - s.z, q.y * q.z - q.w * q.x);
    let z = vec3f(q.x * q.z - q.w * q.y, q.y * q.z + q.w * q.x, 0.5 - s.x - s.y);
    let scale = 2.0 * sum[2].xyz;
    return mat3x4f(vec4f(x * scale, shift.x), vec4f(y * scale, shift.y), vec4f(z * scale, shift.z));
}
#endif

fn vertex_matrix(in: Vertex) -> mat3x4f {
#if SKIN
    var rows = blend_matrices(in.bases.x, in.joints, in.weights);
#else
    var rows = slot(in.bases.x);
#endif
#if SKIN8
    rows += blend_matrices(in.bases.x, in.more_joints, in.more_weights);
#endif
#if DUAL
    let strongest = slot(in.bases.z + in.joints.x)[0];
    var duals = blend_duals(in.bases.z, in.joints, in.weights, strongest);
#if SKIN8
    duals += blend_duals(in.bases.z, in.more_joints, in.more_weights, strongest);
#endif
    rows = rows * (1.0 - in.dual_share) + dual_matrix(duals) * in.dual_share;
#endif
    return rows;
}

fn deform(in: Vertex) -> Deformed {
    var position = in.position;
    var normal = vec3f(0.0);
#if NORMALS
    normal = in.normal.xyz;
#endif
#if MORPHS
    let width = textureDimensions(deltas).x;
    for (var entry = in.morphs.x; entry < in.morphs.y; entry++) {
        let at = vec2u(entry * 2u % width, entry * 2u / width);
        let delta = textureLoad(deltas, at, 0);
        let weight = slot(in.bases.y + u32(delta.w))[0].x;
        position += delta.xyz * weight;
        normal += textureLoad(deltas, at + vec2u(1u, 0u), 0).xyz * weight;
    }
#endif
    let rows = vertex_matrix(in);
    // The cofactor matrix is the inverse transpose up to scale, and needs no division.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    normal = normal * cofactors * select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    return Deformed(vec4f(position, 1.0) * rows, normal * inverseSqrt(max(dot(normal, normal), 1e-36)));
}
