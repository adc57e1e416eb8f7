/* The "mirror" of an entry, and the warnings of mirroring. */
#include "io/clips/list.h"

#include <math.h>
#include <string.h>

static void read_pairs(sinew_clip_list *list, const sinew_json *object, sinew_mirror_options *options) {
    const int count = sinew_json_count(object);
    if (count > SINEW_MAX_MIRROR_PAIRS) {
        sinew_form_report(list->form, object, SINEW_ERROR_LIMIT, "there may be at most %d mirror pairs",
                          SINEW_MAX_MIRROR_PAIRS);
        return;
    }
    sinew_mirror_pair *pairs = sn_list_take(list, count, sizeof *pairs);
    options->pairs = pairs;
    for (int i = 0; pairs && i < count; i++)
        options->pair_count += sinew_form_mirror_pair(list->form, object, i, list->rig, &pairs[options->pair_count]);
}

sinew_mirror_options sn_list_read_mirror(sinew_clip_list *list, const sinew_json *json) {
    sinew_mirror_options options = {.size = sizeof options, .model = list->options.model};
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
    sinew_form_read(list->form, json, "\"mirror\"", fields);
    options.use = (sinew_mirror_use)use;
    options.reference_clip = reference ? sn_list_find(list, reference) : NULL;
    read_pairs(list, pairs, &options);
    return options;
}

bool sinew_is_mirror_warning(const sinew_problem *problem) {
    static const char start[] = "mirroring \"";
    return strncmp(problem->message, start, strlen(start)) == 0;
}

static void pass_on(void *user, const sinew_problem *problem) {
    const sinew_mirror_place *place = user;
    sinew_clip_list *list = place->list;
    const char *matter = strstr(problem->message, "\": ");
    if (!list || !sinew_is_mirror_warning(problem) || !matter)
        return;
    const int room = (int)(sizeof list->mirror_warnings / sizeof *list->mirror_warnings);
    int said = 0;
    for (; said < room && list->mirror_warnings[said]; said++)
        if (strcmp(list->mirror_warnings[said], matter) == 0)
            return;
    if (said < room)
        list->mirror_warnings[said] = sn_arena_string(&list->arena, matter);
    sinew_form_report(list->form, place->at, SINEW_OK, "%s", problem->message);
}

sinew_reporter sinew_mirror_reporter(sinew_mirror_place *place) {
    return (sinew_reporter){pass_on, place};
}
