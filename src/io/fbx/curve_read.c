/* Reads a curve's keys. One that does not move is found from its values, and its times are never inflated. */
#include "io/fbx/curve.h"

enum {
    PARAMETERS_A_STYLE = 4,
    FIRST_VERSION_WITH_BITS = 7200 /* from which text has the bits of parameters, as integers */
};

static bool read_values(sn_fbx *fbx, const sn_fbx_record *record, sn_fbx_curve *curve) {
    const sn_fbx_array values =
        sn_fbx_array_field(&fbx->document, &fbx->scratch, record, "KeyValueFloat", SN_FBX_FLOAT);
    curve->values = values.floats;
    curve->key_count = values.count;
    int differs = 0;
    int infinite = 0;
    for (int key = 0; key < values.count; key++) {
        differs |= values.floats[key] != values.floats[0];
        infinite |= !(fabsf(values.floats[key]) < INFINITY);
    }
    curve->moves = differs;
    return !infinite || sn_import_fail(fbx->import, record, "a key's value is not finite");
}

/* Returns the number of styles. Without any, every key is linear. */
static int read_styles(sn_fbx *fbx, const sn_fbx_record *record, sn_fbx_curve *curve) {
    static const int32_t linear = 0;
    static const float no_parameters[PARAMETERS_A_STYLE];
    sn_fbx_document *document = &fbx->document;
    const sn_fbx_array flags = sn_fbx_array_field(document, &fbx->scratch, record, "KeyAttrFlags", SN_FBX_INT32);
    curve->flags = flags.count ? flags.integers : &linear;
    curve->parameters = no_parameters;
    int32_t any = 0;
    for (int i = 0; i < flags.count; i++)
        any |= flags.integers[i];
    curve->holds = any & SN_FBX_KEY_HOLDS;
    if (!(any & SN_FBX_KEY_CUBIC))
        return flags.count;

    const bool bits = !document->binary && document->version >= FIRST_VERSION_WITH_BITS;
    const sn_fbx_array parameters =
        sn_fbx_array_field(document, &fbx->scratch, record, "KeyAttrDataFloat", bits ? SN_FBX_INT32 : SN_FBX_FLOAT);
    float *floats = SN_FBX_SCRATCH(fbx, record, float, parameters.count);
    if (!floats || parameters.count / PARAMETERS_A_STYLE < flags.count)
        return sn_import_fail(fbx->import, record, "KeyAttrDataFloat must have 4 numbers for each of KeyAttrFlags");
    curve->parameters = memcpy(floats, parameters.items, (size_t)parameters.count * sizeof *floats);
    /* Slopes can move a curve whose keys are level. */
    for (int i = 0; i < flags.count; i++, floats += PARAMETERS_A_STYLE)
        curve->moves |= flags.integers[i] & SN_FBX_KEY_CUBIC && (floats[0] != 0 || floats[1] != 0);
    return flags.count;
}

/* The file gives the number of keys that each style lasts for. */
static bool assign_styles(sn_fbx *fbx, const sn_fbx_record *record, int style_count, sn_fbx_curve *curve) {
    const sn_fbx_array runs =
        sn_fbx_array_field(&fbx->document, &fbx->scratch, record, "KeyAttrRefCount", SN_FBX_INT32);
    int32_t *styles = SN_FBX_SCRATCH(fbx, record, int32_t, curve->key_count);
    if (!styles)
        return false;
    int key = 0;
    for (int style = 0; style < SN_MIN(runs.count, style_count); style++)
        for (int i = 0; i < runs.integers[style] && key < curve->key_count; i++)
            styles[key++] = style;
    curve->styles = styles;
    return key == curve->key_count ||
           sn_import_fail(fbx->import, record, "KeyAttrRefCount covers %d of its %d keys", key, curve->key_count);
}

static bool read_times(sn_fbx *fbx, const sn_fbx_record *record, sn_fbx_recent_times *recent, sn_fbx_curve *curve) {
    const sn_fbx_record *list = sn_fbx_child(&fbx->document, record, "KeyTime");
    if (!list)
        return sn_import_fail(fbx->import, record, "it has values, but no KeyTime");
    const sn_fbx_text stored = list->children ? list->children->values : list->values;
    if (!sn_import_spend(fbx->import, record, stored.length, 1))
        return false;
    if (!sn_fbx_same(stored, recent->stored)) {
        *recent = (sn_fbx_recent_times){stored, sn_fbx_numbers(&fbx->document, &fbx->scratch, list, SN_FBX_DOUBLE)};
        const double *times = recent->times.doubles;
        for (int key = 0; key < recent->times.count; key++)
            if (!(fabs(times[key]) <= 0x1p63) || (key && times[key] < times[key - 1]))
                return sn_import_fail(fbx->import, list, "the time of key %d is out of order or out of range", key);
    }
    curve->times = recent->times.doubles;
    return recent->times.count == curve->key_count ||
           sn_import_fail(fbx->import, record, "it has %d times and %d values", recent->times.count, curve->key_count);
}

static sn_fbx_beyond read_beyond(sn_fbx_document *document, const sn_fbx_record *curve, const char *name) {
    const sn_fbx_record *record = sn_fbx_child(document, curve, name);
    if (!record)
        return (sn_fbx_beyond){.mode = 'C'};
    const sn_fbx_value type = sn_fbx_field(document, record, "Type");
    const sn_fbx_value cycles = sn_fbx_field(document, record, "Repetition");
    const int64_t letter = type.text.length ? type.text.start[0] : type.integer;
    const bool counted = cycles.type == SN_FBX_INTEGER && cycles.integer >= 0;
    const bool cyclic = (letter == 'R' || letter == 'M' || letter == 'A') && !(counted && !cycles.integer);
    return (sn_fbx_beyond){(char)(cyclic || letter == 'K' ? letter : 'C'), counted ? cycles.number : (double)INFINITY};
}

const sn_fbx_curve *sn_fbx_read_curve(sn_fbx *fbx, const sn_fbx_object *object, sn_fbx_recent_times *recent) {
    const sn_fbx_record *record = object->record;
    sn_fbx_curve *curve = SN_FBX_SCRATCH(fbx, record, sn_fbx_curve, 1);
    if (!curve || !read_values(fbx, record, curve) || !curve->key_count)
        return NULL;
    const int style_count = curve->key_count > 1 ? read_styles(fbx, record, curve) : 0;
    if (!curve->moves)
        return sn_fbx_ok(fbx) ? curve : NULL;
    if (!read_times(fbx, record, recent, curve) || (style_count > 1 && !assign_styles(fbx, record, style_count, curve)))
        return NULL;
    curve->before = read_beyond(&fbx->document, record, "Pre-Extrapolation");
    curve->after = read_beyond(&fbx->document, record, "Post-Extrapolation");
    curve->ticks_a_second = fbx->ticks_a_second;
    curve->snap = SN_FBX_SNAP * fbx->ticks_a_frame;
    return sn_fbx_ok(fbx) ? curve : NULL;
}
