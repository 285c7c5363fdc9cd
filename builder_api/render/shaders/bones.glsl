// For each instance, an outlined wedge between two points, of a fixed width on the screen. With no length, a dot.
#ifdef VERTEX
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
uniform mat4 view_projection;
uniform vec2 half_size;
uniform float bold;
out vec2 place;  // along and across, in pixels
flat out vec2 shape;  // length and radius
void main() {
    vec4 a = view_projection * vec4(start, 1.0), b = view_projection * vec4(end, 1.0);
    vec2 from = a.xy / a.w * half_size, step = b.xy / b.w * half_size - from;
    shape = vec2(length(step), bold * max(half_size.y / 90.0, 3.0));
    vec2 along = shape.x > 0.01 ? step / shape.x : vec2(1.0, 0.0), corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = (corner * 2.0 - 1.0) * (shape.y + 2.0) + vec2(corner.x * shape.x, 0.0);
    vec2 pixel = from + along * place.x + vec2(-along.y, along.x) * place.y;
    gl_Position = min(a.w, b.w) > 0.0 ? vec4(pixel / half_size, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
in vec2 place;
flat in vec2 shape;
out vec4 result;
void main() {
    float share = clamp(place.x / max(shape.x, 0.01), 0.0, 1.0);
    bool is_joint = shape.x <= 0.01;
    float outside = length(place - vec2(share * shape.x, 0.0)) - shape.y * (is_joint ? 1.0 : mix(0.9, 0.3, share));
    vec3 fill = is_joint ? vec3(1.0) : vec3(0.25, 0.85, 1.0);
    result = vec4(fill * clamp(-outside, 0.0, 1.0), clamp(1.0 - outside, 0.0, 1.0));
}
#endif
