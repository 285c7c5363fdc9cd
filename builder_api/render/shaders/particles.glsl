// Squares that face the camera, one for each instance. Features: TEXTURED.
#ifdef VERTEX
layout(location = 0) in vec4 place;  // position and size
layout(location = 1) in vec4 color;
layout(location = 2) in float angle;
uniform mat4 view;
uniform mat4 projection;
out vec2 offset;
flat out vec4 tint;
void main() {
    offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float c = cos(radians(angle)), s = sin(radians(angle));
    gl_Position = projection * (view * vec4(place.xyz, 1.0) + vec4(mat2(c, s, -s, c) * offset * place.w * 0.5, 0.0, 0.0));
    tint = color;
}
#else
uniform float additive;
uniform sampler2D picture;  // linear, and multiplied by its alpha
in vec2 offset;
flat in vec4 tint;
out vec4 result;
void main() {
#ifdef TEXTURED
    vec4 texel = texture(picture, offset * vec2(0.5, -0.5) + 0.5);
    vec3 linear = texel.rgb / max(texel.a, 1e-4);
    vec3 shade = tint.rgb * mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
    float cover = texel.a;
#else
    float disc = max(1.0 - dot(offset, offset), 0.0), cover = disc * disc;
    vec3 shade = tint.rgb + additive * 0.6 * cover * cover * cover;
#endif
    vec3 light = shade * cover * tint.a;
    // On a transparent background, a glow needs some alpha to be seen at all.
    result = vec4(light, mix(cover * tint.a, max(max(light.r, light.g), light.b), additive));
}
#endif
