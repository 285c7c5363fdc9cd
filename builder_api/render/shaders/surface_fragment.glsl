uniform vec4 base_color;
uniform vec3 emissive;
uniform vec4 finish;    // roughness, metal, specular, fluorescence; where there is a map, what lies beyond its border
uniform vec4 coverage;  // whether it blends, the cutoff, whether a cut edge is antialiased, whether alpha counts
uniform vec4 normal_turn;     // 2x2, from the picture's axes to those of the UVs
uniform vec2 normal_mirrors;  // the axes along which every other tile is mirrored
uniform vec4 ink;
uniform int channel;
layout(location = 0) out vec4 result;

struct Surface {
    vec3 albedo, emissive, normal, bump;
    float roughness, metal, specular, occlusion;
};

// GL's own border would darken the rim of a picture, and smear it outwards at coarse mip levels.
float inside(vec2 uv, mat4 placing) {
#ifdef BORDERED
    vec2 half_pixels = min(uv, 1.0 - uv) / max(0.5 * fwidth(uv), 1e-9);
    vec2 shown = clamp(half_pixels, 1.0 - placing[2].zw, vec2(1.0));
    return shown.x * shown.y;
#else
    return 1.0;
#endif
}

vec3 read(sampler2D picture, mat4 placing, vec2 uv, vec3 beyond) {
    return mix(beyond, texture(picture, uv).rgb, inside(uv, placing));
}

vec4 read_color() {
    vec4 base = base_color;
#ifdef COLOR_MAP
    vec4 texel = texture(color_map, color_uv);  // premultiplied, so that hidden colours never bleed in
    float shown = inside(color_uv, color_placing);
    base *= vec4(mix(vec3(1.0), texel.rgb / max(texel.a, 1e-4), max(shown, coverage.w)), texel.a * shown);
#endif
#ifdef COLORED
    base *= vertex_color;
#endif
    return base;
}

#ifndef PLAIN
#ifdef NORMAL_MAP
vec3 bumped(vec3 bump) {
    bump.xy *= 1.0 - 2.0 * normal_mirrors * mod(floor(normal_uv), 2.0);
#ifdef DERIVED_TANGENTS
    vec3 n = normalize(view_normal), across = dFdx(view_frame.xyz), upward = dFdy(view_frame.xyz);
    vec2 uv_across = dFdx(normal_uv), uv_upward = dFdy(normal_uv);
    float area = sign(uv_across.x * uv_upward.y - uv_across.y * uv_upward.x);
    vec3 t = across * uv_upward.y - upward * uv_across.y, b = across * uv_upward.x - upward * uv_across.x;
    t -= n * dot(n, t);
    b -= n * dot(n, b);
    return area * (bump.x * t / max(length(t), 1e-30) + bump.y * b / max(length(b), 1e-30)) + bump.z * n;
#else
    vec2 slope = mat2(normal_turn) * bump.xy;
    vec3 t = view_frame.xyz;
    return slope.x * t + slope.y * view_frame.w * cross(view_normal, t) + bump.z * view_normal;
#endif
}
#endif

Surface read_surface(vec3 albedo) {
    Surface s = Surface(albedo, emissive, view_normal, vec3(0.5, 0.5, 1.0), finish.x, finish.y, finish.z, 1.0);
#ifdef EMISSIVE_MAP
    s.emissive *= read(emissive_map, emissive_placing, emissive_uv, vec3(0.0));
#endif
#ifdef ROUGHNESS_MAP
    s.roughness = read(roughness_map, roughness_placing, roughness_uv, finish.xxx).r;
#endif
#ifdef METAL_MAP
    s.metal = read(metal_map, metal_placing, metal_uv, finish.yyy).r;
#endif
#ifdef SPECULAR_MAP
    s.specular = read(specular_map, specular_placing, specular_uv, finish.zzz).r;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = read(occlusion_map, occlusion_placing, occlusion_uv, vec3(1.0)).r;
#endif
#ifdef NORMAL_MAP
    s.bump = read(normal_map, normal_placing, normal_uv, s.bump);
    s.normal = bumped(s.bump * 2.0 - 1.0);
#endif
    s.normal = normalize(gl_FrontFacing ? s.normal : -s.normal);
    return s;
}

#include "srgb.glsl"

#if defined(SPRITE)
#include "sprite_channels.glsl"
#elif defined(CHANNEL)
vec3 shown_color(Surface s, float alpha) {
    // In the order of CHANNELS in look.py.
    vec3 values[9] = vec3[](encoded(s.albedo), vec3(alpha), vec3(s.roughness), vec3(s.metal), vec3(s.specular),
        s.bump, vec3(s.occlusion), encoded(min(s.emissive, 1.0)), s.normal * mat3(view) * 0.5 + 0.5);
    return values[channel];
}
#elif defined(LIT)
#include "lighting.glsl"
vec3 shown_color(Surface s, float alpha) { return encoded(shade(s)); }
#else
vec3 shown_color(Surface s, float alpha) { return encoded(s.albedo); }
#endif
#endif

void main() {
    vec4 base = read_color();
#ifndef PLAIN
    Surface surface = read_surface(base.rgb);  // before any discard, after which mip levels are undefined
#endif
    float kept = 1.0;
#ifdef CUTOUT
    float smooth_edge = clamp((base.a - coverage.y + 1e-5) / max(fwidth(base.a), 1e-5) + 0.5, 0.0, 1.0);
    kept = mix(step(coverage.y, base.a), smooth_edge, coverage.z);
    if (kept == 0.0) discard;
#endif
#ifdef PLAIN
    result = ink;
#elif defined(SPRITE)
    write_channels(surface, mix(1.0, base.a, coverage.x));
#else
    result = vec4(shown_color(surface, base.a), kept) * mix(1.0, base.a, coverage.x);
#endif
}
