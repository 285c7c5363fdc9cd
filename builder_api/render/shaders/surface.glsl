// A mesh under a studio rig that follows the camera. Features: SKINNED, TEXTURED, COLORED, DEPTH_ONLY.
#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
uniform mat4 view;
uniform mat4 view_projection;
uniform sampler2D skin;  // a row for each joint: the top three rows of its matrix, less the identity
#define PASSED out
#else
#define PASSED in
#endif

#ifndef DEPTH_ONLY
PASSED vec3 view_normal;
#endif
#ifdef TEXTURED
PASSED vec2 texture_uv;
#endif
#ifdef COLORED
PASSED vec4 vertex_color;
#endif

#ifdef VERTEX
void main() {
    vec4 p = vec4(position, 1.0);
    vec3 n = normal;
#ifdef SKINNED
    mat3x4 rows = mat3x4(1.0);
    for (int i = 0; i < 4; i++)
        for (int row = 0; row < 3; row++)
            rows[row] += weights[i] * texelFetch(skin, ivec2(row, int(joints[i])), 0);
    p.xyz = p * rows;
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    n = n * mat3(cross(y, z), cross(z, x), cross(x, y));
#endif
    gl_Position = view_projection * p;
#ifndef DEPTH_ONLY
    view_normal = mat3(view) * n;
#endif
#ifdef TEXTURED
    texture_uv = uv;
#endif
#ifdef COLORED
    vertex_color = color;
#endif
}

#elif defined(DEPTH_ONLY)
void main() {}

#else
uniform vec4 base_color;
uniform sampler2D color_map;
uniform vec3 emissive;
uniform vec4 finish;  // roughness, metal, unlit, see-through
uniform vec3 up;      // the world's, as the camera sees it
uniform vec4 rays;    // from a pixel to the direction of the eye
out vec4 result;

const vec3 KEY = normalize(vec3(-0.48, 0.66, 0.58));
const vec3 FILL = normalize(vec3(0.85, 0.05, 0.5));
const vec3 RIM = normalize(vec3(0.55, 0.45, -0.7));
const vec3 KEY_LIGHT = vec3(0.98, 0.92, 0.82);
const vec3 FILL_LIGHT = vec3(0.13, 0.15, 0.19);
const vec3 RIM_LIGHT = vec3(0.3, 0.34, 0.4);
const vec3 SKY = vec3(0.27, 0.29, 0.33);
const vec3 FLOOR = vec3(0.08, 0.072, 0.066);

vec3 shade(vec3 albedo) {
    vec3 n = normalize(gl_FrontFacing ? view_normal : -view_normal);
    vec3 v = normalize(vec3(gl_FragCoord.xy * rays.xy + rays.zw, 1.0));
    float nv = clamp(dot(n, v), 0.001, 1.0), nl = max(dot(n, KEY), 0.0), nh = max(dot(n, normalize(KEY + v)), 0.0);
    vec3 diffuse = mix(FLOOR, SKY, dot(n, up) * 0.5 + 0.5) + KEY_LIGHT * nl
        + FILL_LIGHT * max(dot(n, FILL), 0.0) + RIM_LIGHT * max(dot(n, RIM), 0.0);

    // GGX for the key light, which has a size, so that even a mirror shows it.
    float a = finish.x * finish.x + 0.02, d = nh * nh * (a * a - 1.0) + 1.0;
    float highlight = a * a / (d * d) * nl * 0.5 / mix(2.0 * nl * nv + 0.001, nl + nv, a);
    // The room: a bright ceiling over a dark floor, with a horizon that roughness blurs.
    float height = 2.0 * nv * dot(n, up) - dot(v, up);
    vec3 room = mix(3.0 * FLOOR, 2.6 * SKY, clamp(0.62 + height / (0.5 + 5.0 * a), 0.0, 1.0));
    room = mix(room, diffuse, finish.x * 0.75);
    float grazing = (1.0 - nv) * (1.0 - nv);
    vec3 f0 = mix(vec3(0.04), albedo, finish.y);
    vec3 fresnel = f0 + (1.0 - f0) * (grazing * grazing * (1.0 - finish.x) * 0.7);
    float share = mix(0.4, 1.0, max(finish.y, 1.0 - finish.x));
    vec3 light = albedo * (1.0 - finish.y) * diffuse + f0 * KEY_LIGHT * highlight + fresnel * room * share + emissive;

    // Bright colours are eased towards white, and keep their hue.
    float peak = max(max(light.r, light.g), max(light.b, 0.76)), eased = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}

void main() {
    vec4 base = base_color;
#ifdef TEXTURED
    base *= texture(color_map, texture_uv);
#endif
#ifdef COLORED
    base *= vertex_color;
#endif
    vec3 light = finish.z > 0.5 ? base.rgb : shade(base.rgb);
    vec3 srgb = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
    result = vec4(srgb, 1.0) * mix(1.0, base.a, finish.w);
}
#endif
