// The stock material. Each TYPE_ macro is defined where the vertex stage has that output.

#ifdef TYPE_var_position
in TYPE_var_position var_position;
#else
vec3 var_position = vec3(0.0, 0.0, -1.0);
#endif
#ifdef TYPE_var_normal
in TYPE_var_normal var_normal;
#else
vec3 var_normal = vec3(0.0);
#endif
#ifdef TYPE_var_color
in TYPE_var_color var_color;
#else
vec4 var_color = vec4(1.0);
#endif
#ifdef TYPE_var_texcoord0
in TYPE_var_texcoord0 var_texcoord0;
#else
vec2 var_texcoord0 = vec2(0.0);
#endif
#ifdef TYPE_var_texcoord1
in TYPE_var_texcoord1 var_texcoord1;
#else
#define var_texcoord1 var_texcoord0
#endif
#ifdef TYPE_var_base_color
flat in vec4 var_base_color;
#else
uniform vec4 sinew_base_color;
#define var_base_color sinew_base_color
#endif

out vec4 out_color;

uniform sampler2D tex0;
uniform sampler2D sinew_emissive_map;
uniform vec4 sinew_uv[4]; // two rows for each texture; the fourth column picks the set of coordinates
uniform vec3 sinew_emissive;
uniform vec3 sinew_alpha; // the range that this pass keeps, and 1 if it blends
uniform int sinew_shading;
uniform vec3 sinew_sun; // in view space, as is the next
uniform vec3 sinew_up;

const int UNLIT = 0, FLAT = 1, SMOOTH = 2;

vec4 sample_map(sampler2D map, vec4 u, vec4 v) {
    vec3 uv = vec3(u.w > 0.5 ? var_texcoord1.xy : var_texcoord0.xy, 1.0);
    vec4 texel = texture(map, vec2(dot(u.xyz, uv), dot(v.xyz, uv)));
    return vec4(from_srgb(texel.rgb), texel.a);
}

vec4 with_alpha(vec3 c) {
    return vec4(c, 1.0);
}

vec4 with_alpha(vec4 c) {
    return c;
}

// A warm sun, a cool sky, a lamp beside the camera and a rim, which together leave no side of a model dark.
vec3 shade(vec3 albedo, vec3 face) {
    vec3 eye = normalize(-var_position.xyz);
    vec3 n = dot(face, face) > 0.0 ? normalize(face) : eye;
    if (sinew_shading == SMOOTH && dot(var_normal.xyz, var_normal.xyz) > 0.0)
        n = normalize(gl_FrontFacing ? var_normal.xyz : -var_normal.xyz);

    float facing = max(dot(n, sinew_sun), 0.0);
    float sun = facing;
#ifdef TYPE_var_position
    // Looking the shadow up from above the surface keeps it from shading itself.
    sun *= sunlight(var_position.xyz + (n * 3.5 + sinew_sun * 1.5) * sinew_shadow_texel.y, 1.0);
#endif
    vec3 sky = mix(vec3(0.25, 0.235, 0.235), vec3(0.36, 0.39, 0.45), 0.5 + 0.5 * dot(n, sinew_up));
    float lamp = max(dot(n, normalize(vec3(0.45, 0.1, 0.9))), 0.0);
    vec3 lit = albedo * (sky + sun * vec3(0.80, 0.75, 0.66) + 0.24 * lamp);

    float highlight = pow(max(dot(n, normalize(sinew_sun + eye)), 0.0), 40.0);
    float rim = pow(1.0 - clamp(dot(n, eye), 0.0, 1.0), 4.0);
    lit += 0.07 * highlight * sun + 0.1 * rim * (albedo + 0.25);
    // Bright colours roll off instead of clipping, which keeps the shape of white surfaces.
    float peak = max(lit.r, max(lit.g, lit.b));
    return peak > 0.7 ? lit * (1.0 - 0.09 / (peak - 0.4)) / peak : lit;
}

void main() {
    vec4 base = var_base_color * with_alpha(var_color) * sample_map(tex0, sinew_uv[0], sinew_uv[1]);
#ifndef SHADOW_PASS
    vec3 glow = sinew_emissive * sample_map(sinew_emissive_map, sinew_uv[2], sinew_uv[3]).rgb;
    float depth = max(abs(var_position.z), 1e-30);
    vec3 face = cross(dFdx(var_position.xyz) / depth, dFdy(var_position.xyz) / depth);
#endif
    if (base.a < sinew_alpha.x || base.a >= sinew_alpha.y)
        discard;
#ifdef SHADOW_PASS
    out_color = vec4(1.0);
#else
    vec3 linear = (sinew_shading == UNLIT ? base.rgb : shade(base.rgb, face)) + glow;
    out_color = encode(linear, mix(1.0, base.a, sinew_alpha.z));
#endif
}
