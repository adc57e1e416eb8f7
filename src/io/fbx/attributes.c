/*
 * A mesh's layer elements: normals, UVs, colours and materials. Each has a value for every corner, point or polygon, or
 * one for all, either directly or through an array of indices.
 */
#include "io/fbx/geometry.h"

typedef enum mapping {
    BY_CORNER,
    BY_POINT,
    BY_POLYGON,
    ALL_SAME
} mapping;

typedef struct layout {
    const char *element, *values, *indices;
    int number; /* among the elements of that name */
    int width;
    float missing;
} layout;

/* The front takes a normal that is NaN from its triangles. */
static const layout layouts[SN_FBX_ATTRIBUTES] = {{"LayerElementNormal", "Normals", "NormalsIndex", 0, 3, NAN},
                                                  {"LayerElementUV", "UV", "UVIndex", 0, 2, 0},
                                                  {"LayerElementUV", "UV", "UVIndex", 1, 2, 0},
                                                  {"LayerElementColor", "Colors", "ColorIndex", 0, 4, 1}};

/* An element's value is its number, and they are not always in order. */
static const sn_fbx_record *find_element(sn_fbx *fbx, const sn_fbx_record *mesh, const char *name, int number) {
    const sn_fbx_record *first = sn_fbx_child(&fbx->document, mesh, name);
    for (const sn_fbx_record *record = first; record; record = record->next) {
        if (!sn_import_spend(fbx->import, mesh, 1, sizeof *record))
            return NULL;
        sn_fbx_cursor cursor = sn_fbx_values(&fbx->document, sn_fbx_is(record->name, name) ? record : NULL);
        const sn_fbx_value value = sn_fbx_next(&cursor);
        if (value.type == SN_FBX_INTEGER && value.integer == number)
            return record;
    }
    return number ? NULL : first;
}

const sn_fbx_record *sn_fbx_uv_set(sn_fbx *fbx, const sn_fbx_object *mesh, int number) {
    return find_element(fbx, mesh->record, layouts[SN_FBX_UVS].element, number);
}

/* Without a known name, the number of entries tells. */
static mapping mapping_of(const sn_fbx_geometry *geometry, const sn_fbx_record *element, int entries) {
    const sn_fbx_text name = sn_fbx_field(&geometry->fbx->document, element, "MappingInformationType").text;
    if (sn_fbx_is(name, "ByPolygonVertex"))
        return BY_CORNER;
    if (sn_fbx_starts(name, "ByVert") || sn_fbx_is(name, "ByControlPoint"))
        return BY_POINT;
    if (sn_fbx_is(name, "ByPolygon"))
        return BY_POLYGON;
    if (sn_fbx_is(name, "AllSame"))
        return ALL_SAME;
    return entries == geometry->corner_count    ? BY_CORNER
           : entries == geometry->point_count   ? BY_POINT
           : entries == geometry->polygon_count ? BY_POLYGON
                                                : ALL_SAME;
}

/* Gives each corner the index of its value, or `count` if it has none. */
static void index_corners(const sn_fbx_geometry *geometry, const sn_fbx_record *element, const layout *names, int count,
                          int32_t *result) {
    sn_fbx *fbx = geometry->fbx;
    const bool direct = sn_fbx_is(sn_fbx_field(&fbx->document, element, "ReferenceInformationType").text, "Direct");
    const sn_fbx_array indices =
        sn_fbx_array_field(&fbx->document, &fbx->scratch, direct ? NULL : element, names->indices, SN_FBX_INT32);
    const int entries = indices.count ? indices.count : count;
    const mapping by = mapping_of(geometry, element, entries);
    bool lacking = false;
    for (int corner = 0, polygon = 0; corner < geometry->corner_count; corner++) {
        polygon += corner == geometry->polygon_starts[polygon + 1];
        const int entry = by == BY_CORNER    ? corner
                          : by == BY_POINT   ? geometry->corners[corner]
                          : by == BY_POLYGON ? polygon
                                             : 0;
        const int index = entry >= entries ? count : indices.count ? indices.integers[entry] : entry;
        /* -1 is the usual mark for a corner without a value. */
        lacking |= index >= count || index < -1;
        result[corner] = index >= 0 && index < count ? index : count;
    }
    if (lacking)
        sn_import_warn(fbx->import, element, "some corners name values that are not there, and get defaults");
}

static double linear_from_srgb(double value) {
    return value <= 0.04045 ? SN_MAX(value, 0) / 12.92 : pow((SN_MIN(value, 1) + 0.055) / 1.055, 2.4);
}

static void convert(const sn_fbx_geometry *geometry, sn_fbx_attribute_kind kind, const double *from, float *to) {
    if (kind == SN_FBX_NORMALS) {
        const sn_vec3 normal = sn_fbx_along(geometry->normal_axes, from);
        const double length = sn_length(normal);
        sn_vec3_store(to, length == 0 ? (sn_vec3){0, 1, 0} : sn_scale(normal, 1 / length));
    } else if (kind == SN_FBX_COLORS) {
        for (int i = 0; i < 3; i++)
            to[i] = (float)linear_from_srgb(from[i]);
        to[3] = 1;
    } else {
        /* FBX's v runs up an image, and ours down. */
        to[0] = (float)from[0];
        to[1] = (float)(1 - from[1]);
    }
}

static void read_attribute(sn_fbx_geometry *geometry, sn_fbx_attribute_kind kind) {
    sn_fbx *fbx = geometry->fbx;
    const layout *names = &layouts[kind];
    const size_t width = (size_t)names->width;
    const sn_fbx_record *element = find_element(fbx, geometry->record, names->element, names->number);
    const sn_fbx_array numbers =
        sn_fbx_array_field(&fbx->document, &fbx->scratch, element, names->values, SN_FBX_DOUBLE);
    const size_t count = (size_t)numbers.count / width;
    if (!count)
        return;
    float *values = SN_FBX_SCRATCH(fbx, element, float, (count + 1) * width);
    int32_t *indices = SN_FBX_SCRATCH(fbx, element, int32_t, geometry->corner_count);
    if (!values || !indices)
        return;
    for (size_t i = 0; i < count; i++)
        convert(geometry, kind, numbers.doubles + i * width, values + i * width);
    for (size_t i = 0; i < width; i++)
        values[count * width + i] = names->missing;
    index_corners(geometry, element, names, (int)count, indices);
    geometry->attributes[kind] = (sn_fbx_attribute){values, indices, names->width};
}

static void read_slots(sn_fbx_geometry *geometry) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_record *element = find_element(fbx, geometry->record, "LayerElementMaterial", 0);
    const sn_fbx_array given = sn_fbx_array_field(&fbx->document, &fbx->scratch, element, "Materials", SN_FBX_INT32);
    if (!given.count)
        return;
    const bool same = mapping_of(geometry, element, given.count) == ALL_SAME;
    geometry->slots = SN_FBX_SCRATCH(fbx, element, int32_t, geometry->polygon_count);
    for (int i = 0; geometry->slots && i < geometry->polygon_count; i++)
        geometry->slots[i] = given.integers[same ? 0 : SN_MIN(i, given.count - 1)];
}

bool sn_fbx_read_attributes(sn_fbx_geometry *geometry, bool with_colors) {
    for (sn_fbx_attribute_kind kind = 0; kind < SN_FBX_ATTRIBUTES; kind++)
        if (kind != SN_FBX_COLORS || with_colors)
            read_attribute(geometry, kind);
    read_slots(geometry);
    return sn_fbx_ok(geometry->fbx);
}
