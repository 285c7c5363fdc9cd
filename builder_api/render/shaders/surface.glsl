// One material on a mesh. Features: SKINNED, COPIED, COLORED, a NAME_MAP for each texture, BORDERED, CUTOUT,
// DERIVED_TANGENTS; and LIT (perhaps with METAL and SHADOWED), CHANNEL, PLAIN, or none of those for unlit colours.
// With SPRITE, it gives what light would need in place of a lit colour.
#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
#endif

// A placing's first two columns weigh both UV sets. Its third is the offset, and which axes end in a border.
#define MAP(picture, placing, place) uniform sampler2D picture; uniform mat4 placing; PASSED vec2 place;
#ifdef COLOR_MAP
MAP(color_map, color_placing, color_uv)
#endif
#ifdef EMISSIVE_MAP
MAP(emissive_map, emissive_placing, emissive_uv)
#endif
#ifdef ROUGHNESS_MAP
MAP(roughness_map, roughness_placing, roughness_uv)
#endif
#ifdef METAL_MAP
MAP(metal_map, metal_placing, metal_uv)
#endif
#ifdef SPECULAR_MAP
MAP(specular_map, specular_placing, specular_uv)
#endif
#ifdef OCCLUSION_MAP
MAP(occlusion_map, occlusion_placing, occlusion_uv)
#endif
#ifdef NORMAL_MAP
MAP(normal_map, normal_placing, normal_uv)
PASSED vec4 view_frame;  // the tangent; with DERIVED_TANGENTS, the position to derive one from
#endif
#ifndef PLAIN
PASSED vec3 view_normal;
#endif
#ifdef COLORED
PASSED vec4 vertex_color;
#endif
#ifdef SHADOWED
PASSED vec3 shadow_place;
#endif
uniform mat4 view;

#ifdef VERTEX
#include "surface_vertex.glsl"
#else
#include "surface_fragment.glsl"
#endif
