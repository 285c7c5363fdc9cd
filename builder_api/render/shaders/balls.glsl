// For each instance, the outline of an ellipsoid that is swept, tapering, from one point to another.
#ifdef VERTEX
layout(location = 0) in vec3 start;
layout(location = 1) in vec4 end;  // and its taper
layout(location = 2) in vec3 first_radius;
layout(location = 3) in vec3 second_radius;
layout(location = 4) in vec3 third_radius;
layout(location = 5) in vec4 given_style;
uniform mat4 view_projection;
uniform vec2 half_size;
out vec2 place;  // along and across, in a space where its start is a circle of radius 1
flat out vec2 shape;  // length, and radius at the end
flat out vec4 style;
void main() {
    vec4 a = view_projection * vec4(start, 1.0), b = view_projection * vec4(end.xyz, 1.0);
    mat3x4 clipped = mat3x4(view_projection) * mat3(first_radius, second_radius, third_radius);
    mat3x2 radii;  // in pixels
    for (int i = 0; i < 3; i++) radii[i] = (clipped[i].xy - a.xy / a.w * clipped[i].w) / a.w * half_size;
    mat2 spread = radii * transpose(radii) + mat2(0.25);
    float wide = sqrt(spread[0][0]), lean = spread[0][1] / wide;
    mat2 to_pixels = mat2(wide, lean, 0.0, sqrt(max(spread[1][1] - lean * lean, 0.25)));
    vec2 from = a.xy / a.w * half_size, way = inverse(to_pixels) * (b.xy / b.w * half_size - from);
    shape = vec2(length(way), end.w * a.w / b.w);
    style = given_style;
    vec2 ahead = shape.x > 0.001 ? way / shape.x : vec2(1.0, 0.0), corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = (corner - 0.5) * 2.0 * (max(shape.y, 1.0) + 4.0 / min(wide, to_pixels[1][1]));
    place.x += corner.x * shape.x;
    vec2 pixel = from + to_pixels * (mat2(ahead, -ahead.y, ahead.x) * place);
    gl_Position = min(a.w, b.w) > 0.0 ? vec4(pixel / half_size, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
in vec2 place;
flat in vec2 shape;
flat in vec4 style;
out vec4 result;
void main() {
    float span = max(shape.x, 0.001), slope = clamp((shape.y - 1.0) / span, -0.9999, 0.9999);
    float nearest = clamp((place.x + abs(place.y) * slope / sqrt(1.0 - slope * slope)) / span, 0.0, 1.0);
    float beyond = length(place - vec2(nearest * span, 0.0)) - mix(1.0, shape.y, nearest);
    float pixels = beyond / max(length(vec2(dFdx(beyond), dFdy(beyond))), 1e-6);
    float line = clamp(1.3 - abs(pixels), 0.0, 1.0), shade = 0.55 * clamp(2.3 - abs(pixels), 0.0, 1.0);
    float hatch = style.a * step(mod(gl_FragCoord.x + gl_FragCoord.y, 7.0), 2.5);
    float fill = pixels < 0.0 ? 0.06 + 0.6 * hatch : 0.0, lit = max(line, fill);
    result = vec4(style.rgb * lit, max(lit, shade));
}
#endif
