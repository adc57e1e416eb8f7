// An instance's skinning matrix, from the frame's data (see frame.h). Custom vertex shaders can include this.

uniform highp sampler2D sinew_frame;
uniform highp sampler2D sinew_influences; // for each vertex and set: a texel of joints, and one of weights
uniform ivec3 sinew_part;                 // the first instance's record, the influence sets, the vertex count

int sinew_record() {
    return sinew_part.x + 2 * gl_InstanceID;
}

mat3x4 sinew_instance_matrix() {
    int palette = int(sinew_texel(sinew_frame, sinew_record()).x);
    if (sinew_part.y == 0)
        return sinew_matrix(sinew_frame, palette);
    mat3x4 sum = mat3x4(0.0);
    for (int set = 0; set < sinew_part.y; set++) {
        int first = 2 * (gl_VertexID * sinew_part.y + set);
        ivec4 joints = ivec4(sinew_texel(sinew_influences, first));
        sum += sinew_skin(sinew_frame, palette, joints, sinew_texel(sinew_influences, first + 1));
    }
    return sum;
}

// Adds the instance's weighted morph targets to a position, a normal or a tangent: `kind` 0, 1 or 2.
vec3 sinew_morphed(highp sampler2DArray targets, vec3 value, int kind) {
    ivec4 record = ivec4(sinew_texel(sinew_frame, sinew_record()));
    for (int i = 0; i < record.z; i++) {
        vec2 weighted = sinew_texel(sinew_frame, record.y + i).xy;
        value += weighted.y * sinew_morph(targets, gl_VertexID, sinew_part.z, int(weighted.x), kind);
    }
    return value;
}

// Defold's two functions. Without a skin they change nothing, as mtx_world then holds the node's matrix.
vec4 get_skinned_position(vec4 local) {
    return sinew_part.y == 0 ? local : vec4(local * sinew_instance_matrix(), local.w);
}

vec3 get_skinned_normal(vec3 local) {
    return sinew_part.y == 0 ? local : sinew_normal(local, sinew_instance_matrix());
}
