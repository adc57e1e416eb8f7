#include "take/clip_names.h"

const char *take_clip_name(const sinew_animator *animator, int clip) {
    const char *name = sinew_clip_name(sinew_animator_clip(animator, clip));
    const char *alias = sinew_clip_alias(sinew_animator_clip(animator, clip));
    return alias && sinew_animator_find_clip(animator, name, NULL) != clip ? alias : name;
}
