// Lines that fade with their distance from a point.
#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
uniform mat4 view_projection;
uniform vec4 fade;  // the point, and 1 / the distance at which nothing is left
out vec3 away;
flat out vec4 line_color;
void main() {
    gl_Position = view_projection * vec4(position, 1.0);
    away = (position - fade.xyz) * fade.w;
    line_color = color;
}
#else
in vec3 away;
flat in vec4 line_color;
out vec4 result;
void main() {
    float left = max(1.0 - dot(away, away), 0.0);
    result = vec4(line_color.rgb, 1.0) * (line_color.a * left * left);
}
#endif
