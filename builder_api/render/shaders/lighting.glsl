// Three lights in a room, all as the camera sees them. lighting.py has the presets, and declares their constants.
const vec3 FILL = normalize(vec3(0.85, 0.05, 0.5)), RIM = normalize(vec3(0.55, 0.45, -0.7));
uniform vec3 key;
uniform vec3 up;    // the world's
uniform vec4 rays;  // from a pixel to the direction of the eye

#ifdef SHADOWED
#include "shadow_taps.glsl"
uniform mat4 normal_to_shadow_map;

float key_share() {
    // Looked up a little above the surface, and more so at a slant, so that a surface never shades itself.
    vec3 n = normalize(gl_FrontFacing ? view_normal : -view_normal);
    float lift = shadow_texel * (4.0 - 2.5 * dot(n, key));
    return reached(shadow_place + mat3(normal_to_shadow_map) * n * lift);
}
#else
float key_share() { return 1.0; }
#endif

#ifdef METAL
uniform float per_height;  // 1 / the pixels from bottom to top

// What a mirror shows: a sky over a floor that darkens towards the horizon, pools of light that show even in
// a flat face, and the lights as soft boxes. Roughness blurs them. This contrast makes metal look like metal.
vec3 room_in(vec3 mirrored, float a) {
    float height = dot(mirrored, up), sharpness = 1.0 / (0.06 + 2.2 * a);
    vec4 edges = vec4(height, dot(mirrored, FILL) - 0.9, dot(mirrored, RIM) - 0.87, dot(mirrored, key) - 0.86);
    edges = smoothstep(-0.5, 0.5, edges * sharpness);
    // The pools are near, so they shift across the screen too.
    float pool = sin(4.0 * mirrored.x + 2.0 * mirrored.y + dot(gl_FragCoord.xy * per_height, vec2(11.0, -7.0)));
    pool = 0.5 + 0.5 * pool * max(1.0 - 1.8 * a, 0.0);
    vec3 below = mix(FLOOR_LIGHT, 0.3 * SKY_LIGHT, 0.5) * (0.9 - 2.6 * height) * (0.35 + 2.4 * pool * pool);
    vec3 above = SKY_LIGHT * (2.2 - 1.4 * height) * (0.7 + 0.6 * pool);
    vec3 boxes = FILL_LIGHT * (1.5 * edges.y) + RIM_LIGHT * edges.z + KEY_LIGHT * (0.22 * edges.w);
    return mix(below, above, edges.x) + boxes * (2.8 - 2.2 * sqrt(a));
}
#else
// The faint reflections of everything else need only a horizon, which costs software GL far less.
vec3 room_in(vec3 mirrored, float a) {
    return mix(2.6 * FLOOR_LIGHT, 2.4 * SKY_LIGHT, clamp(0.62 + dot(mirrored, up) / (0.5 + 5.0 * a), 0.0, 1.0));
}
#endif

vec3 shade(Surface s) {
#ifndef METAL
    s.metal = 0.0;
#endif
    vec3 n = s.normal, v = normalize(vec3(gl_FragCoord.xy * rays.xy + rays.zw, 1.0));
    float nv = clamp(dot(n, v), 0.001, 1.0), nl = max(dot(n, key), 0.0), nh = max(dot(n, normalize(key + v)), 0.0);
    vec3 direct = KEY_LIGHT * (nl * key_share());
    vec3 ambient = mix(FLOOR_LIGHT, SKY_LIGHT, dot(n, up) * 0.5 + 0.5)
        + FILL_LIGHT * max(dot(n, FILL), 0.0) + RIM_LIGHT * max(dot(n, RIM), 0.0);
    vec3 diffuse = ambient * s.occlusion + direct;

    // GGX for the key light, which has a size, so that even a mirror shows it.
    float a = s.roughness * s.roughness + 0.02, d = nh * nh * (a * a - 1.0) + 1.0;
    float highlight = a * a * 0.5 / (d * d * mix(2.0 * nl * nv + 0.001, nl + nv, a));
    vec3 room = mix(room_in(2.0 * nv * n - v, a) * s.occlusion, diffuse, a * 0.6);

    float grazing = (1.0 - nv) * (1.0 - nv), strength = mix(s.specular, 1.0, s.metal);
    vec3 f0 = mix(vec3(0.04 * s.specular), s.albedo, s.metal);
    vec3 fresnel = f0 + (strength - f0) * (grazing * grazing * (1.0 - s.roughness) * 0.7);
    float share = mix(0.4, 1.0, max(s.metal, 1.0 - s.roughness));
    vec3 light = s.albedo * ((1.0 - s.metal) * diffuse + finish.w * ULTRAVIOLET * (0.6 + 0.4 * nv))
        + f0 * direct * highlight + fresnel * room * share + s.emissive;

    // Bright colours are eased towards white, and keep their hue.
    float peak = max(max(light.r, light.g), max(light.b, 0.76)), eased = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}
