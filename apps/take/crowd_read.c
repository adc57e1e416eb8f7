#include "take/crowd_read.h"

#include "take/crowd.h"

#include <math.h>

enum {
    MOST_MEMBERS = 10000,
    LONGEST_INTERVAL = 60
};

static int count_of(sinew_form *form, const sinew_json *list, const char *what) {
    const int count = sinew_json_count(list);
    if (count <= TAKE_MAX_RANKS)
        return count;
    sinew_form_report(form, list, SINEW_ERROR_LIMIT, "the crowd has %d %s, and the limit is %d", count, what,
                      TAKE_MAX_RANKS);
    return 0;
}

static void read_ranks(sinew_form *form, const sinew_json *list, take_crowd *crowd) {
    crowd->rank_count = count_of(form, list, "ranks");
    for (int i = 0; i < crowd->rank_count; i++) {
        const sinew_field fields[] = {
            {"share", .number = &crowd->ranks[i].share, .low = 1e-6, .high = 1e6, .required = true},
            {"importance", .number = &crowd->ranks[i].importance, .low = 0, .high = 1e4, .required = true},
            {0}};
        sinew_form_read(form, sinew_json_at(list, i), "a rank", fields);
    }
}

static void read_details(take_loader *loader, const sinew_json *list, take_crowd *crowd) {
    crowd->detail_count = count_of(&loader->form, list, "details");
    for (int i = 0; i < crowd->detail_count; i++) {
        const sinew_json *mask = NULL;
        const sinew_field fields[] = {
            {"interval", .integer = &crowd->details[i].interval, .low = 1, .high = LONGEST_INTERVAL, .required = true},
            {"mask", .value = &mask, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(STRING), .required = true},
            {0}};
        sinew_form_read(&loader->form, sinew_json_at(list, i), "a level of detail", fields);
        crowd->details[i].mask = take_read_mask(loader, mask);
        for (int k = 0; k < i; k++)
            if (crowd->details[i].interval && crowd->details[k].interval == crowd->details[i].interval)
                sinew_form_report(&loader->form, sinew_json_at(list, i), SINEW_ERROR_DATA,
                                  "two levels of detail have the interval %d", crowd->details[i].interval);
    }
}

void take_read_crowd(take_loader *loader, const sinew_json *json) {
    take_crowd *crowd = json ? take_allocate(loader, 1, sizeof *crowd) : NULL;
    if (!crowd)
        return;
    const sinew_json *ranks = NULL, *details = NULL;
    const sinew_field fields[] = {
        {"count", .integer = &crowd->count, .low = 1, .high = MOST_MEMBERS, .required = true},
        {"budget", .number = &crowd->budget, .low = 0, .high = INFINITY},
        {"longestInterval", .integer = &crowd->longest_interval, .low = 1, .high = LONGEST_INTERVAL},
        {"ranks", .value = &ranks, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"details", .value = &details, .types = SINEW_FIELD_TYPE(ARRAY)},
        {0}};
    sinew_form_read(&loader->form, json, "the crowd", fields);
    read_ranks(&loader->form, ranks, crowd);
    read_details(loader, details, crowd);
    loader->take->crowd = crowd;
}
