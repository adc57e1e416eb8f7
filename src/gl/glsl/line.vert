// A quad around each line, which is three texels: its start and width, its end, and its colour.

uniform mat4 mtx_view_proj;
uniform sampler2D sinew_frame;
uniform ivec3 sinew_part; // the first line's texel
uniform vec2 sinew_viewport;

out vec2 var_pixel; // along the line from its start, and across it
flat out vec2 var_size;
flat out vec4 var_color;

vec4 clip_to_near(vec4 end, vec4 other) {
    float outside = end.z + end.w;
    return outside < 0.0 ? mix(end, other, outside / (outside - other.z - other.w)) : end;
}

void main() {
    int first = sinew_part.x + 3 * gl_InstanceID;
    vec4 start = sinew_texel(sinew_frame, first);
    vec4 a = mtx_view_proj * vec4(start.xyz, 1.0);
    vec4 b = mtx_view_proj * vec4(sinew_texel(sinew_frame, first + 1).xyz, 1.0);
    bool behind = a.z < -a.w && b.z < -b.w;
    vec4 near_a = clip_to_near(a, b), near_b = clip_to_near(b, a);
    vec2 from = near_a.xy / near_a.w * sinew_viewport / 2.0, to = near_b.xy / near_b.w * sinew_viewport / 2.0;

    var_size = vec2(distance(from, to), start.w / 2.0);
    var_color = sinew_texel(sinew_frame, first + 2);
    float margin = var_size.y + 1.0;
    var_pixel = vec2(gl_VertexID < 2 ? -margin : var_size.x + margin, (gl_VertexID & 1) == 0 ? margin : -margin);
    vec2 along = var_size.x > 1e-3 ? (to - from) / var_size.x : vec2(1.0, 0.0);
    vec2 corner = from + along * var_pixel.x + vec2(-along.y, along.x) * var_pixel.y;
    gl_Position = behind ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(corner * 2.0 / sinew_viewport, 0.0, 1.0);
}
