// From what was drawn to a sprite's bytes, in the order of View's fields or, with PLAN, of Plan's.
// Places are in the sprite's pixels from its pivot. GL's lowest row is a picture's top one, so that it is read first.
#ifdef VERTEX
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D overhead;  // for each light and then from above: the depth of what stops light
uniform mat4 to_overhead[9];
uniform float side;

float top_at(int light, vec3 place) {
    return textureLod(overhead, (to_overhead[light] * vec4(place, 1.0)).xy, 0.0).r;
}

#ifdef PLAN
uniform float spread;  // of a plan's pixel
uniform float ground;  // its depth
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 third;

vec4 tops(int light) {
    vec3 place = vec3(gl_FragCoord.x - side / 2.0, 0.0, gl_FragCoord.y - side / 2.0) * spread;
    vec3 one = vec3(0.375, 0.0, 0.125) * spread, other = vec3(-0.125, 0.0, 0.375) * spread;
    vec4 found = vec4(top_at(light, place + one), top_at(light, place - one),
        top_at(light, place + other), top_at(light, place - other));
    vec2 across = (to_overhead[light] * vec4(place, 1.0)).xy * 3.0 - vec2(light % 3, light / 3);
    return max(found, float(any(greaterThan(abs(across - 0.5), vec2(0.5 - BORDER)))));
}

float shadow(int light) {
    return dot(vec4(lessThan(tops(light), vec4(ground - 0.002))), vec4(0.25));
}

void main() {
    vec4 above = tops(8);
    float top = min(min(above.x, above.y), min(above.z, above.w));
    float height = top < 1.0 ? max((ground - top) / (ground - BORDER), 1.0 / 255.0) : 0.0;
    first = vec4(height, shadow(0), shadow(1), shadow(2));
    second = vec4(shadow(3), shadow(4), shadow(5), shadow(6));
    third = vec4(shadow(7), 0.0, 0.0, 0.0);
}
#else
uniform sampler2D colors, forms, reflections, numbers, depths;
uniform vec2 anchor;
uniform vec2 reach;  // the place, towards the camera, of the nearest and of the furthest depth
uniform vec2 turns;  // in radians: the yaw of the first view here, and from each to the next
uniform vec2 tilt;   // the pitch's cosine and sine
uniform vec2 ease;   // how far to lift a place off its surface; the depth over which a shadow sets in
uniform float rows;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 form;
layout(location = 2) out vec4 reflection;
layout(location = 3) out vec4 shadows;
layout(location = 4) out vec4 more_shadows;
layout(location = 5) out vec4 glow;

vec2 openness = vec2(0.35);  // of the lights that a surface faces: those that reach it, and all

float shadow(int light, vec3 place, vec3 n) {
    float yaw = radians(45.0 * light);
    vec3 towards = light == 8 ? vec3(0.0, 1.0, 0.0) : vec3(sin(yaw) * SLANT.x, SLANT.y, cos(yaw) * SLANT.x);
    float facing = dot(n, towards), lift = ease.x * (1.0 - 0.6 * abs(facing));
    vec3 mapped = (to_overhead[light] * vec4(place + n * lift, 1.0)).xyz, step = vec3(0.75, 0.3, -0.75) / textureSize(overhead, 0).x;
    vec4 tops = vec4(textureLod(overhead, mapped.xy + step.xy, 0.0).r, textureLod(overhead, mapped.xy - step.xy, 0.0).r,
        textureLod(overhead, mapped.xy + step.yz, 0.0).r, textureLod(overhead, mapped.xy - step.yz, 0.0).r);
    float dark = dot(clamp((mapped.z - tops) / ease.y - 0.5, 0.0, 1.0), vec4(0.25));
    openness += vec2(1.0 - dark, 1.0) * max(facing, 0.0);
    return dark;
}

void main() {
    // Each pixel was drawn as four samples, which one filtered look-up in their middle averages.
    vec2 drawn = vec2(gl_FragCoord.x, rows - gl_FragCoord.y), uv = drawn / vec2(side, rows);
    vec4 color = textureLod(colors, uv, 0.0);
    if (color.a == 0.0) discard;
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
    reflection = vec4(textureLod(reflections, uv, 0.0).rgb / color.a, more.y);
    glow = vec4(more.z, 0.0, 0.0, 0.0);
}
#endif
#endif
