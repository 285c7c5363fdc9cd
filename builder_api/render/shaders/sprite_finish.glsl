// From what was drawn to a sprite's bytes, in the order of View's fields or, with PLAN, of Plan's.
// Places are in the sprite's pixels from its pivot. GL's lowest row is a picture's top one, so that it is read first.
#ifdef VERTEX
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2DShadow lights;  // for each light and then from above: the depth of what stops light
uniform mat4 to_overhead[9];
uniform float side;

float reached(vec3 mapped) {
    return textureLod(lights, mapped, 0.0);
}

#ifdef PLAN
uniform sampler2D overhead;  // the same as `lights`
uniform float spread;        // of a plan's pixel
uniform float ground;        // its depth
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 third;

vec2 mapped(int light, vec2 offset) {
    vec2 place = (gl_FragCoord.xy + offset - side / 2.0) * spread, cell = vec2(light % 3, light / 3);
    vec2 uv = (to_overhead[light] * vec4(place.x, 0.0, place.y, 1.0)).xy;
    return clamp(uv, (cell + BORDER / 2.0) / 3.0, (cell + 1.0 - BORDER / 2.0) / 3.0);  // its own map's empty rim
}

float shadow(int light) {
    const vec2 APART = vec2(0.25, 0.125);
    float above = ground - 0.002;
    return 1.0 - 0.5 * (reached(vec3(mapped(light, APART), above)) + reached(vec3(mapped(light, -APART), above)));
}

void main() {
    float top = 1.0;
    for (int i = 0; i < 9; i++)
        top = min(top, textureLod(overhead, mapped(8, (vec2(i % 3, i / 3) - 1.0) / 3.0), 0.0).r);
    float height = top < 1.0 ? max((ground - top) / (ground - BORDER), 1.0 / 255.0) : 0.0;
    first = vec4(height, shadow(0), shadow(1), shadow(2));
    second = vec4(shadow(3), shadow(4), shadow(5), shadow(6));
    third = vec4(shadow(7), 0.0, 0.0, 0.0);
}
#elif defined(OUTLINE)
uniform sampler2D colors;
uniform float rows;

void main() {
    if (textureLod(colors, vec2(gl_FragCoord.x / side, 1.0 - gl_FragCoord.y / rows), 0.0).a < 1.5 / 255.0) discard;
}
#else
uniform sampler2D colors, forms, reflections, numbers, depths;
uniform vec2 anchor;
uniform vec2 reach;  // the place, towards the camera, of the nearest and of the furthest depth
uniform vec2 turns;  // in radians: the yaw of the first view here, and from each to the next
uniform vec2 tilt;   // the pitch's cosine and sine
uniform vec2 ease;   // how far to lift a place off its surface; and towards the light, as a depth
uniform float rows;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 form;
layout(location = 2) out vec4 reflection;
layout(location = 3) out vec4 shadows;
layout(location = 4) out vec4 more_shadows;
layout(location = 5) out vec4 glow;

#include "srgb.glsl"

vec2 openness = vec2(0.35);  // of the lights that a surface faces: those that reach it, and all

float shadow(int light, vec3 place, vec3 n) {
    float yaw = radians(45.0 * light);
    vec3 towards = light == 8 ? vec3(0.0, 1.0, 0.0) : vec3(sin(yaw) * SLANT.x, SLANT.y, cos(yaw) * SLANT.x);
    float facing = dot(n, towards), lift = ease.x * (1.0 - 0.6 * abs(facing));
    float dark = 1.0 - reached((to_overhead[light] * vec4(place + n * lift, 1.0)).xyz - vec3(0.0, 0.0, ease.y));
    openness += vec2(1.0 - dark, 1.0) * max(facing, 0.0);
    return dark;
}

void main() {
    // Each pixel was drawn as four samples, which one filtered look-up in their middle averages.
    vec2 drawn = vec2(gl_FragCoord.x, rows - gl_FragCoord.y), uv = drawn / vec2(side, rows);
    vec4 color = textureLod(colors, uv, 0.0);
    vec3 shape = textureLod(forms, uv, 0.0).rgb / color.a, more = textureLod(numbers, uv, 0.0).rgb / color.a;

    // A mean of depths could lie in mid-air, so the nearest sample speaks for all four.
    vec3 nearest = vec3(0.0, 0.0, 1.0);
    for (int i = 0; i < 4; i++) {
        float depth = texelFetch(depths, ivec2(drawn) * 2 + ivec2(i & 1, i >> 1), 0).r;
        if (depth < nearest.z) nearest = vec3(vec2(i & 1, i >> 1) * 0.5 - 0.25, depth);
    }
    float depth = nearest.z < 1.0 ? nearest.z : shape.z;

    float view = floor(gl_FragCoord.y / side), yaw = turns.x + view * turns.y, c = cos(yaw), s = sin(yaw);
    mat3 axes = mat3(c, 0.0, -s, -s * tilt.y, tilt.x, -c * tilt.y, s * tilt.x, tilt.y, c * tilt.x);
    vec2 pixel = (gl_FragCoord.xy - vec2(0.0, view * side) - anchor) * vec2(1.0, -1.0) + nearest.xy;
    vec2 slope = (shape.xy * 255.0 - 128.0) / 127.0;
    vec3 place = axes * vec3(pixel, mix(reach.x, reach.y, depth));
    vec3 n = axes * vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));

    shadows = vec4(shadow(0, place, n), shadow(1, place, n), shadow(2, place, n), shadow(3, place, n));
    more_shadows = vec4(shadow(4, place, n), shadow(5, place, n), shadow(6, place, n), shadow(7, place, n));
    shadow(8, place, n);
    albedo = vec4(color.rgb / color.a, color.a);
    form = vec4(1.0 - depth, shape.xy, more.x * mix(0.45, 1.0, openness.x / openness.y));
    vec3 root = textureLod(reflections, uv, 0.0).rgb / color.a;
    reflection = vec4(encoded(root * root), more.y);
    glow = vec4(more.z, 0.0, 0.0, 0.0);
}
#endif
#endif
