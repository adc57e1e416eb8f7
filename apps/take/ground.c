#include "take/ground.h"

#include "take/contents.h"

const take_ground *take_ground_of(const take_file *take) {
    return take->ground;
}

double take_outline_height(const take_outline *outline, double along, double *gradient) {
    int passed = 0;
    for (int end = outline->count; passed < end;) {
        const int middle = passed + (end - passed) / 2;
        if (outline->corners[middle].along <= along)
            passed = middle + 1;
        else
            end = middle;
    }
    const take_corner *from = &outline->corners[passed ? passed - 1 : 0];
    const bool between = passed > 0 && passed < outline->count;
    const double rise = between ? (from[1].height - from->height) / (from[1].along - from->along) : 0;
    if (gradient)
        *gradient = rise;
    return between ? from->height + rise * (along - from->along) : from->height;
}

double take_ground_carries_at(const take_ground *ground, double x, double z) {
    return ground ? take_outline_height(&ground->ramps, take_ground_along(ground, x, z), NULL) : 0;
}
