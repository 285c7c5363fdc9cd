// A surface as a sprite's channels, three to a target, so that each target blends by its own alpha.
layout(location = 1) out vec4 form;        // the normal rightwards and upwards, and the depth
layout(location = 2) out vec4 reflection;  // the root of the specular colour, which costs less than sRGB
layout(location = 3) out vec4 numbers;     // occlusion, power, glow

float brightest(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

void write_channels(Surface s, float alpha) {
#ifndef METAL
    s.metal = 0.0;
#endif
#ifdef LIT
    vec3 color = min(s.albedo + s.emissive, 1.0), f0 = mix(vec3(0.04 * s.specular), s.albedo, s.metal);
    float glow = min(brightest(s.emissive) / max(brightest(color), 1e-6), 1.0);
#else
    vec3 color = s.albedo, f0 = vec3(0.0);
    float glow = 1.0;
#endif
    // The Blinn-Phong exponent with the highlight of lighting.glsl is 2 / a².
    float power = (1.0 - 2.0 * log2(s.roughness * s.roughness + 0.02)) / POWER_OCTAVES;
    // Two bytes hold no normal that points away. Tufts and leaves have those on their backs, where the front's will do.
    if (!gl_FrontFacing && s.normal.z < 0.0) s.normal = -s.normal;
    result = vec4(encoded(color), 1.0) * alpha;
    form = vec4((128.0 + 127.0 * s.normal.xy) / 255.0, gl_FragCoord.z, 1.0) * alpha;
    reflection = vec4(sqrt(f0), 1.0) * alpha;
    numbers = vec4(s.occlusion, power, glow, 1.0) * alpha;
}
