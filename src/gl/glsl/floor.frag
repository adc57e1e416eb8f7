// Only the grid and the shadow are drawn, so that the floor suits any background.

in vec3 var_position;
in vec2 var_ground;
in vec2 var_corner;

out vec4 out_color;

uniform vec2 sinew_grid; // a cell's side, and the background's brightness

void main() {
    vec2 cell = var_ground / sinew_grid.x;
    vec2 pixel = max(fwidth(cell), 1e-6);
    // Lines fade out before they crowd together, and the whole grid before its edge.
    vec2 lines = clamp(1.0 - abs(fract(cell + 0.5) - 0.5) / pixel, 0.0, 1.0) * (1.0 - smoothstep(0.1, 0.4, pixel));
    float fade = 1.0 - smoothstep(0.25, 1.0, length(var_corner));
    bool dark = sinew_grid.y < 0.5;

    float ink = max(lines.x, lines.y) * fade * 0.11;
    float pool = dark ? 0.09 * fade : 0.0; // a shadow needs something to darken
    float paint = ink + pool - ink * pool;
    float shadow = (1.0 - sunlight(var_position, 1.8)) * (dark ? 0.45 : 0.27);
    float alpha = paint + shadow - paint * shadow;
    vec3 color = dark ? vec3(paint * (1.0 - shadow) / max(alpha, 1e-6)) : vec3(0.06, 0.08, 0.17);
    out_color = encode(from_srgb(color), alpha);
}
