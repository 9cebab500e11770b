// Flat triangles over the picture, already projected: bones, axes, trails and markers.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) colour: vec4f) -> Corner {
    return Corner(vec4f(position, 0.0, 1.0), vec4f(colour.rgb * colour.a, colour.a));
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return in.colour;
}
