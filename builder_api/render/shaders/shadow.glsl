// A patch of floor, darkened by a texture or, with CAST, by the shadow map.
#ifdef VERTEX
uniform mat4 placing;  // from the texture's (u, v, 0, 1) to the screen
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = placing * vec4(uv, 0.0, 1.0);
}
#else
in vec2 uv;
uniform float strength;
out vec4 result;
#ifdef CAST
#include "shadow_taps.glsl"
void main() {
    result = vec4(0.0, 0.0, 0.0, strength * (1.0 - reached(vec3(uv, 0.9999))));
}
#else
uniform sampler2D darkness;
void main() {
    result = vec4(0.0, 0.0, 0.0, strength * texture(darkness, uv).r);
}
#endif
#endif
