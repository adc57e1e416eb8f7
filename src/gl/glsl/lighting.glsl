// Colour encoding and the sun's shadow, for the built-in fragment shaders.

uniform sampler2DShadow sinew_shadow_map;
uniform mat4 sinew_to_shadow;    // from view space to the map's 0..1
uniform vec2 sinew_shadow_texel; // its size in the map and in the world; 0 without shadows
uniform bool sinew_linear_output;

vec3 from_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 to_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec4 encode(vec3 linear, float alpha) {
    return vec4(sinew_linear_output ? linear : to_srgb(clamp(linear, 0.0, 1.0)), alpha);
}

// How much of the sun a point in view space sees, averaged over taps that are `spacing` texels apart.
float sunlight(vec3 point, float spacing) {
    vec3 p = (sinew_to_shadow * vec4(point, 1.0)).xyz;
    // A loop that ends early is the only branch that a software renderer really skips.
    int taps = sinew_shadow_texel.x > 0.0 && max(abs(p.x - 0.5), abs(p.y - 0.5)) < 0.5 ? 16 : 0;
    float hidden = 0.0;
    for (int i = 0; i < taps; i++) {
        vec2 tap = p.xy + (vec2(i & 3, i >> 2) - 1.5) * spacing * sinew_shadow_texel.x;
        hidden += 1.0 - textureLod(sinew_shadow_map, vec3(tap, min(p.z, 0.9999)), 0.0);
    }
    return 1.0 - hidden / 16.0;
}
