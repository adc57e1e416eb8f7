// A level square, from four vertices without attributes.

uniform mat4 mtx_view;
uniform mat4 mtx_proj;
uniform vec4 sinew_floor; // its centre, and half its side

out vec3 var_position;
out vec2 var_ground;
out vec2 var_corner;

void main() {
    var_corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0;
    var_ground = sinew_floor.xz + var_corner * sinew_floor.w;
    var_position = (mtx_view * vec4(var_ground.x, sinew_floor.y, var_ground.y, 1.0)).xyz;
    gl_Position = mtx_proj * vec4(var_position, 1.0);
}
