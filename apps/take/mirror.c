#include "take/mirror.h"

#include "take/clip_list.h"

#include <math.h>
#include <string.h>

static void read_pairs(take_loader *loader, const sinew_json *object, sinew_mirror_options *options) {
    const int count = sinew_json_count(object);
    if (count > SINEW_MAX_MIRROR_PAIRS) {
        sinew_form_report(&loader->form, object, SINEW_ERROR_LIMIT, "there may be at most %d mirror pairs",
                          SINEW_MAX_MIRROR_PAIRS);
        return;
    }
    sinew_mirror_pair *pairs = take_allocate(loader, count, sizeof *pairs);
    options->pairs = pairs;
    for (int i = 0; pairs && i < count; i++)
        options->pair_count +=
            sinew_form_mirror_pair(&loader->form, object, i, loader->rig, &pairs[options->pair_count]);
}

sinew_mirror_options take_read_mirror(take_loader *loader, const sinew_json *json) {
    sinew_mirror_options options = {.size = sizeof options, .model = loader->model};
    if (sinew_json_type_of(json) != SINEW_JSON_OBJECT)
        return options;
    const sinew_json *pairs = NULL;
    const sinew_json *reference = NULL;
    int use = SINEW_MIRROR_AUTO;
    const sinew_field fields[] = {{"pairs", .value = &pairs, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
                                  {"use", .integer = &use, .choices = sinew_enum_names(SINEW_ENUM_MIRROR_USE)},
                                  {"referenceClip", .value = &reference, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"referenceTime", .number = &options.reference_time, .high = INFINITY},
                                  {0}};
    sinew_form_read(&loader->form, json, "\"mirror\"", fields);
    options.use = (sinew_mirror_use)use;
    options.reference_clip = reference ? take_listed_clip(loader, reference) : NULL;
    read_pairs(loader, pairs, &options);
    return options;
}

bool take_is_mirror_warning(const sinew_problem *problem) {
    static const char start[] = "mirroring \"";
    return strncmp(problem->message, start, strlen(start)) == 0;
}

static void pass_on(void *user, const sinew_problem *problem) {
    const take_mirror_place *place = user;
    take_loader *loader = place->loader;
    const char *matter = strstr(problem->message, "\": ");
    if (!take_is_mirror_warning(problem) || !matter)
        return;
    const int room = (int)(sizeof loader->mirror_warnings / sizeof *loader->mirror_warnings);
    int said = 0;
    for (; said < room && loader->mirror_warnings[said]; said++)
        if (strcmp(loader->mirror_warnings[said], matter) == 0)
            return;
    if (said < room)
        loader->mirror_warnings[said] = take_copy_text(loader, matter);
    sinew_form_report(&loader->form, place->at, SINEW_OK, "%s", problem->message);
}

sinew_reporter take_mirror_reporter(take_mirror_place *place) {
    return (sinew_reporter){pass_on, place};
}
