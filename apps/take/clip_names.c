#include "take/clip_names.h"

#include "take/error.h"

#include <math.h>

int take_find_clip(const sinew_animator *animator, const sinew_json *value, sinew_error *error) {
    if (sinew_json_string(value))
        return sinew_animator_find_clip(animator, sinew_json_string(value), error);
    const int count = sinew_model_clip_count(sinew_animator_model(animator));
    const double index = sinew_json_number(value, -1);
    if (index >= 0 && index < count && index == floor(index))
        return (int)index;
    if (count)
        take_set_error(error, SINEW_ERROR_NOT_FOUND,
                       "\"clip\" must be a name, or the index of one of the model's own clips, from 0 to %d",
                       count - 1);
    else
        take_set_error(error, SINEW_ERROR_NOT_FOUND, "\"clip\" must be a name: the model has no clips of its own");
    return -1;
}

const char *take_clip_name(const sinew_animator *animator, int clip) {
    const char *name = sinew_clip_name(sinew_animator_clip(animator, clip));
    const char *alias = sinew_clip_alias(sinew_animator_clip(animator, clip));
    return alias && sinew_animator_find_clip(animator, name, NULL) != clip ? alias : name;
}
