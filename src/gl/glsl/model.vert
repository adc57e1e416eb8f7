// Morphs and skins every instance. Its outputs are Defold's, in view space, so either stage can be replaced alone.

in vec4 position;
in vec3 normal;
in vec4 tangent;
in vec4 color;
in vec2 texcoord0;
in vec2 texcoord1;

out vec4 var_position;
out vec3 var_normal;
out vec4 var_tangent;
out vec4 var_color;
out vec2 var_texcoord0;
out vec2 var_texcoord1;
out vec4 var_light;
flat out vec4 var_base_color;

uniform mat4 mtx_view;
uniform mat4 mtx_proj;
uniform vec4 light;
uniform sampler2DArray morph_targets;

// Scales first, as the squares of a model in very small units would underflow.
vec3 direction(vec3 v) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 0.0 ? normalize(v / largest) : v;
}

void main() {
    vec3 p = position.xyz, n = normal, t = tangent.xyz;
    ivec4 record = ivec4(sinew_texel(sinew_frame, sinew_record()));
    for (int i = 0; i < record.z; i++) {
        vec2 weighted = sinew_texel(sinew_frame, record.y + i).xy;
        int target = int(weighted.x);
        p += weighted.y * sinew_morph(morph_targets, gl_VertexID, sinew_part.z, target, 0);
        n += weighted.y * sinew_morph(morph_targets, gl_VertexID, sinew_part.z, target, 1);
        t += weighted.y * sinew_morph(morph_targets, gl_VertexID, sinew_part.z, target, 2);
    }

    mat3x4 world = sinew_instance_matrix();
    float handedness = determinant(mat3(world)) < 0.0 ? -tangent.w : tangent.w;
    var_position = mtx_view * vec4(vec4(p, 1.0) * world, 1.0);
    var_normal = direction(mat3(mtx_view) * sinew_normal(n, world));
    var_tangent = vec4(direction(mat3(mtx_view) * (vec4(t, 0.0) * world)), handedness);
    var_color = color;
    var_texcoord0 = texcoord0;
    var_texcoord1 = texcoord1;
    var_light = mtx_view * light;
    var_base_color = sinew_texel(sinew_frame, sinew_record() + 1);
    gl_Position = mtx_proj * var_position;
    gl_PointSize = 3.0;
}
