uniform sampler2DShadow shadow_map;
uniform float shadow_texel;

// The share of the key light that reaches a place in the shadow map.
float reached(vec3 place) {
    vec3 first = vec3(1.1, 0.4, 0.0) * shadow_texel, second = vec3(-0.4, 1.1, 0.0) * shadow_texel;
    return 0.25 * (texture(shadow_map, place + first) + texture(shadow_map, place - first)
        + texture(shadow_map, place + second) + texture(shadow_map, place - second));
}
