// A square on the floor, darkened by a texture.
#ifdef VERTEX
uniform mat4 view_projection;
uniform vec4 square;  // its middle, and half its side
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 corner = (uv * 2.0 - 1.0) * square.w;
    gl_Position = view_projection * vec4(square.xyz + vec3(corner.x, 0.0, corner.y), 1.0);
}
#else
uniform sampler2D darkness;
in vec2 uv;
out vec4 result;
void main() {
    result = vec4(0.0, 0.0, 0.0, texture(darkness, uv).r);
}
#endif
