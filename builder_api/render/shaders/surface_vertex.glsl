layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec2 second_uv;
layout(location = 7) in vec4 tangent;
#ifdef COPIED
layout(location = 8) in mat3x4 copy;  // the top three rows of this copy's matrix
#endif
uniform mat4 view_projection;
uniform mat4 to_shadow_map;
uniform sampler2D skin;  // a row for each joint: the top three rows of its matrix, less the identity
invariant gl_Position;   // layers are drawn by other variants, at the very same depth

vec2 placed(mat4 placing) {
    return (vec4(uv, second_uv) * placing).xy + placing[2].xy;
}

void main() {
    vec4 p = vec4(position, 1.0);
    vec3 n = normal, t = tangent.xyz;
#ifdef SKINNED
    mat3x4 rows = mat3x4(1.0);
    for (int i = 0; i < 4; i++)
        for (int row = 0; row < 3; row++)
            rows[row] += weights[i] * texelFetch(skin, ivec2(row, int(joints[i])), 0);
    p.xyz = p * rows;
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    n = n * mat3(cross(y, z), cross(z, x), cross(x, y));
    t = t * mat3(x, y, z);
#endif
#ifdef COPIED
    p.xyz = p * copy;
    n = n * mat3(copy);
    t = t * mat3(copy);
#endif
    gl_Position = view_projection * p;
#if defined(DERIVED_TANGENTS)
    view_frame = view * p;
#elif defined(NORMAL_MAP)
    n = normalize(n);
    view_frame = vec4(mat3(view) * normalize(t - n * dot(n, t)), tangent.w);
#endif
#ifndef PLAIN
    view_normal = mat3(view) * n;
#endif
#ifdef COLORED
    vertex_color = color;
#endif
#ifdef SHADOWED
    shadow_place = (to_shadow_map * p).xyz;
#endif
#ifdef COLOR_MAP
    color_uv = placed(color_placing);
#endif
#ifdef EMISSIVE_MAP
    emissive_uv = placed(emissive_placing);
#endif
#ifdef ROUGHNESS_MAP
    roughness_uv = placed(roughness_placing);
#endif
#ifdef METAL_MAP
    metal_uv = placed(metal_placing);
#endif
#ifdef SPECULAR_MAP
    specular_uv = placed(specular_placing);
#endif
#ifdef OCCLUSION_MAP
    occlusion_uv = placed(occlusion_placing);
#endif
#ifdef NORMAL_MAP
    normal_uv = placed(normal_placing);
#endif
}
