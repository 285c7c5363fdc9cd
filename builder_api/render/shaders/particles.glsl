// Soft discs that face the camera, one for each instance.
#ifdef VERTEX
layout(location = 0) in vec4 place;  // position and size
layout(location = 1) in vec4 color;
uniform mat4 view;
uniform mat4 projection;
out vec2 offset;
flat out vec4 tint;
void main() {
    offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = projection * (view * vec4(place.xyz, 1.0) + vec4(offset * place.w * 0.5, 0.0, 0.0));
    tint = color;
}
#else
uniform float additive;
in vec2 offset;
flat in vec4 tint;
out vec4 result;
void main() {
    float disc = max(1.0 - dot(offset, offset), 0.0), soft = disc * disc;
    vec3 core = vec3(additive * 0.6 * soft * soft * soft);
    vec3 light = (tint.rgb + core) * soft * tint.a;
    // On a transparent background, a glow needs some alpha to be seen at all.
    result = vec4(light, mix(soft * tint.a, max(max(light.r, light.g), light.b), additive));
}
#endif
