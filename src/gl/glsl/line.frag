in vec2 var_pixel;
flat in vec2 var_size; // length and radius
flat in vec4 var_color;

out vec4 out_color;

void main() {
    float away = length(var_pixel - vec2(clamp(var_pixel.x, 0.0, var_size.x), 0.0));
    out_color = encode(from_srgb(var_color.rgb), var_color.a * clamp(var_size.y + 0.5 - away, 0.0, 1.0));
}
