// Texel `index` of a texture that is filled row by row.
vec4 sinew_texel(highp sampler2D data, int index) {
    int width = textureSize(data, 0).x;
    return texelFetch(data, ivec2(index % width, index / width), 0);
}

// The matrix whose rows are three texels, starting at `first`. Apply it as `vec4(position, 1.0) * matrix`.
mat3x4 sinew_matrix(highp sampler2D data, int first) {
    return mat3x4(sinew_texel(data, first), sinew_texel(data, first + 1), sinew_texel(data, first + 2));
}

// Blends four joints of the palette that starts at texel `first`. For more joints, add the results of several calls.
mat3x4 sinew_skin(highp sampler2D palettes, int first, ivec4 joints, vec4 weights) {
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < 4; i++)
        if (weights[i] != 0.0)
            sum += weights[i] * sinew_matrix(palettes, first + 3 * joints[i]);
    return sum;
}

// Transforms a normal, also under uneven or negative scale. The result is not normalised.
vec3 sinew_normal(vec3 normal, mat3x4 matrix) {
    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    return dot(x, cross(y, z)) < 0.0 ? -turned : turned;
}

// A morph target's delta for one vertex of `vertex_count`. `kind` is 0, 1 or 2: position, normal or tangent.
vec3 sinew_morph(highp sampler2DArray targets, int vertex, int vertex_count, int target, int kind) {
    ivec3 size = textureSize(targets, 0);
    int layer = 3 * target + kind;
    // Past the last layer, targets carry on from the first, a band of rows further down.
    int band = layer / size.z * ((vertex_count + size.x - 1) / size.x);
    return texelFetch(targets, ivec3(vertex % size.x, band + vertex / size.x, layer % size.z), 0).xyz;
}
