/* A model's palette. It has a file to itself, so that the renderer links no throttle for it. */
#include <sinew/throttle.h>

enum {
    MOST_MATRICES = 1 << 24
};

int sinew_model_palette_layout(const sinew_model *model, int *skin_starts, int *part_matrices) {
    int count = 0;
    for (int i = 0; i < sinew_model_skin_count(model); i++) {
        const int joints = sinew_skin_data(sinew_model_skin(model, i))->joint_count;
        if (joints > MOST_MATRICES - count)
            return -1;
        if (skin_starts)
            skin_starts[i] = count;
        count += joints;
    }
    /* A node's parts are neighbours, and share its matrix. */
    for (int i = 0, last_node = -1; i < sinew_model_part_count(model); i++) {
        const sinew_part *part = sinew_model_part(model, i);
        if (part->skin < 0 && part->node != last_node) {
            last_node = part->node;
            count++;
        }
        if (part_matrices)
            part_matrices[i] = part->skin < 0 ? count - 1 : -1;
    }
    return count > MOST_MATRICES ? -1 : count;
}
