/* The names of enums' values, and finding a word among such choices. */
#include "io/graph/form.h"

#include <stdio.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const enums[] = {
    [SINEW_ENUM_BLEND] = NAMES("OVERWRITE", "ADDITIVE", "MODEL_SPACE"),
    [SINEW_ENUM_PLAYBACK] = NAMES("NONE", "ONCE_FORWARD", "ONCE_BACKWARD", "ONCE_PINGPONG", "LOOP_FORWARD",
                                  "LOOP_BACKWARD", "LOOP_PINGPONG"),
    [SINEW_ENUM_PARAMETER_TYPE] = NAMES("FLOAT", "INTEGER", "BOOLEAN", "TRIGGER"),
    [SINEW_ENUM_TREE] = NAMES("", "1D", "2D_CARTESIAN", "2D_DIRECTIONAL", "DIRECT"),
    [SINEW_ENUM_PREDICATE] =
        NAMES("EQUAL_TO", "NOT_EQUAL_TO", "LESS_THAN", "LESS_THAN_EQUAL_TO", "GREATER_THAN", "GREATER_THAN_EQUAL_TO"),
    [SINEW_ENUM_INTERRUPTION] =
        NAMES("NONE", "PREV_STATE", "NEXT_STATE", "PREV_STATE_NEXT_STATE", "NEXT_STATE_PREV_STATE"),
    [SINEW_ENUM_CONSTRAINT] =
        NAMES("TWO_BONE_IK", "LOOK_AT", "SET_LOCAL", "SET_MODEL", "CHAIN_IK", "ROLL", "AIM", "ROTATION"),
    [SINEW_ENUM_CHANNEL] = NAMES("translation", "rotation", "scale", "weights"),
    [SINEW_ENUM_INTERPOLATION] = NAMES("LINEAR", "STEP", "CUBICSPLINE"),
    [SINEW_ENUM_EVENT] = NAMES("clip", "finished", "entered", "ended"),
    [SINEW_ENUM_VERDICT] =
        NAMES("taken", "condition", "waiting", "missed", "self", "fading", "outranked", "paused", "window", "ready"),
    [SINEW_ENUM_ROOT_PART] = NAMES("x", "y", "z", "yaw"),
    [SINEW_ENUM_LAYOUT] = NAMES("rows_3x4", "columns_3x4", "rows_4x4", "columns_4x4"),
    [SINEW_ENUM_ALPHA] = NAMES("OPAQUE", "MASK", "BLEND"),
    [SINEW_ENUM_MIRROR_USE] = NAMES("AUTO", "WHOLE", "PARTIAL", "ADDITIVE"),
    [SINEW_ENUM_EASING] = NAMES("LINEAR", "IN", "OUT", "IN_OUT")};

static int next_letter(const char **text) {
    *text += strspn(*text, "_- ");
    const int letter = **text ? (unsigned char)*(*text)++ : 0;
    return letter >= 'A' && letter <= 'Z' ? letter + 'a' - 'A' : letter;
}

bool sn_same_word(const char *a, const char *b) {
    for (;;) {
        const int letter = next_letter(&a);
        if (letter != next_letter(&b))
            return false;
        if (!letter)
            return true;
    }
}

void sn_list_alternative(char *list, size_t capacity, const char *item, bool last) {
    const size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", !used ? "" : last ? " or " : ", ", item);
}

int sn_find_choice(const char *const *choices, const char *what, const char *word, sinew_error *error) {
    int count = 0;
    for (; choices[count]; count++)
        if (*choices[count] && sn_same_word(word, choices[count]))
            return count;
    const int first = count && !*choices[0];
    char all[600] = "";
    for (int i = first; i < count; i++)
        sn_list_alternative(all, sizeof all, choices[i], i == count - 1);
    const char *nearest = choices[first + sinew_nearest_name(word, choices + first, count - first)];
    sn_error_set(error, SINEW_ERROR_NOT_FOUND, "unknown %s \"%s\"; did you mean \"%s\"? It may be %s", what,
                 sinew_show_name(word, nearest).text, nearest, all);
    return -1;
}

const char *const *sinew_enum_names(sinew_enum type) {
    return (unsigned)type < (unsigned)SN_COUNT_OF(enums) ? enums[type] : NULL;
}

const char *sinew_enum_name(sinew_enum type, int value) {
    const char *const *names = sinew_enum_names(type);
    for (int i = 0; names && names[i]; i++)
        if (i == value)
            return names[i];
    return NULL;
}

int sinew_enum_find(sinew_enum type, const char *what, const char *name, sinew_error *error) {
    if (sn_check_enum("sinew_enum", (int)type, SN_COUNT_OF(enums) - 1, error) != SINEW_OK)
        return -1;
    return sn_find_choice(enums[type], what ? what : "name", name ? name : "", error);
}

const char *const *sinew_form_blend_names(void) {
    return enums[SINEW_ENUM_BLEND];
}

const char *const *sinew_form_tree_names(void) {
    return enums[SINEW_ENUM_TREE];
}
