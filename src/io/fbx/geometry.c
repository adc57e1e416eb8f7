/* A mesh's points, polygons and blend shapes, in the space of its node. */
#include "io/fbx/geometry.h"

static void find_axes(sn_fbx_geometry *geometry) {
    const sn_fbx_node *node = geometry->node;
    const sn_vec3 stretch = sn_fbx_stretch(&geometry->fbx->space, node->unit);
    const sn_quat rotation = sn_fbx_from_euler(node->geometric[SN_FBX_ROTATION], SN_FBX_XYZ);
    sn_vec3 *axes = geometry->axes;
    for (int i = 0; i < 3; i++) {
        const sn_vec3 scaled = sn_fbx_times(node->geometric[SN_FBX_SCALING], (sn_vec3){i == 0, i == 1, i == 2});
        axes[i] = sn_fbx_times(stretch, sn_rotate(rotation, scaled));
    }
    geometry->origin = sn_fbx_times(stretch, node->geometric[SN_FBX_TRANSLATION]);
    const double volume = sn_dot(axes[0], sn_cross(axes[1], axes[2]));
    geometry->inside_out = volume < 0;
    /* The cofactors, scaled so that a plain turn keeps a normal's length. */
    const double size = cbrt(volume);
    for (int i = 0; i < 3; i++)
        geometry->normal_axes[i] =
            sn_scale(sn_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), size != 0 ? 1 / (size * fabs(size)) : 1);
}

static bool read_points(sn_fbx_geometry *geometry) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_record *record = sn_fbx_child(&fbx->document, geometry->record, "Vertices");
    const sn_fbx_array numbers = sn_fbx_numbers(&fbx->document, &fbx->scratch, record, SN_FBX_DOUBLE);
    if (numbers.count % 3)
        return sn_import_fail(fbx->import, record, "its %d numbers are not 3 for each vertex", numbers.count);
    geometry->point_count = numbers.count / 3;
    geometry->points = SN_FBX_SCRATCH(fbx, record, float, numbers.count);
    for (int i = 0; geometry->points && i < numbers.count; i += 3) {
        float *point = geometry->points + i;
        sn_vec3_store(point, sn_add(sn_fbx_along(geometry->axes, numbers.doubles + i), geometry->origin));
        if (!isfinite(point[0] + point[1] + point[2]))
            return sn_import_fail(fbx->import, record, "vertex %d is NaN, or too large for floats", i / 3);
    }
    return sn_fbx_ok(fbx);
}

/* A polygon's last corner is stored with its bits inverted. */
static bool read_polygons(sn_fbx_geometry *geometry) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_record *record = sn_fbx_child(&fbx->document, geometry->record, "PolygonVertexIndex");
    const sn_fbx_array corners = sn_fbx_numbers(&fbx->document, &fbx->scratch, record, SN_FBX_INT32);
    int most = 1;
    for (int i = 0; i < corners.count; i++)
        most += corners.integers[i] < 0;
    int *starts = SN_FBX_SCRATCH(fbx, record, int, most + 1);
    for (int i = 0; starts && i < corners.count; i++) {
        int32_t *corner = &corners.integers[i];
        if (*corner < 0 || i + 1 == corners.count)
            starts[++geometry->polygon_count] = i + 1;
        *corner = *corner < 0 ? ~*corner : *corner;
        if (*corner >= geometry->point_count)
            return sn_import_fail(fbx->import, record, "entry %d names vertex %d, but there are %d", i, (int)*corner,
                                  geometry->point_count);
    }
    geometry->corners = corners.integers;
    geometry->corner_count = corners.count;
    geometry->polygon_starts = starts;
    return sn_fbx_ok(fbx);
}

bool sn_fbx_read_geometry(sn_fbx_geometry *geometry) {
    find_axes(geometry);
    return read_points(geometry) && read_polygons(geometry);
}

/* NULL if they are all zero, as the deltas of normals mostly are. `percents` may be NULL. */
static float *read_deltas(sn_fbx *fbx, sn_fbx_array deltas, const sn_vec3 *axes, const double *percents) {
    int first = 0;
    while (first < deltas.count && deltas.doubles[first] == 0)
        first++;
    float *floats = first < deltas.count ? SN_FBX_SCRATCH(fbx, NULL, float, deltas.count) : NULL;
    for (int i = 0; floats && i + 2 < deltas.count; i += 3)
        sn_vec3_store(floats + i,
                      sn_scale(sn_fbx_along(axes, deltas.doubles + i), percents ? percents[i / 3] / 100 : 1));
    return floats;
}

static sn_fbx_shape read_shape(const sn_fbx_geometry *geometry, const sn_fbx_object *channel,
                               const sn_fbx_record *record) {
    sn_fbx *fbx = geometry->fbx;
    sn_fbx_document *document = &fbx->document;
    const sn_fbx_array points = sn_fbx_array_field(document, &fbx->scratch, record, "Indexes", SN_FBX_INT32);
    const sn_fbx_array positions = sn_fbx_array_field(document, &fbx->scratch, record, "Vertices", SN_FBX_DOUBLE);
    const sn_fbx_array normals = sn_fbx_array_field(document, &fbx->scratch, record, "Normals", SN_FBX_DOUBLE);
    /* Blender keeps a shape key's vertex group here. */
    const sn_fbx_array group = sn_fbx_array_field(document, &fbx->scratch, fbx->from_blender ? channel->record : NULL,
                                                  "FullWeights", SN_FBX_DOUBLE);
    if (positions.count / 3 != points.count) {
        sn_import_stop(fbx->import, SINEW_ERROR_DATA, record, "it has %d indexes, and %d numbers for their offsets",
                       points.count, positions.count);
        return (sn_fbx_shape){0};
    }
    const double *percents = group.count == points.count ? group.doubles : NULL;
    sn_fbx_shape shape = {.points = points.integers,
                          .positions = read_deltas(fbx, positions, geometry->axes, percents)};
    shape.count = shape.positions ? points.count : 0;
    if (normals.count == positions.count && geometry->attributes[SN_FBX_NORMALS].values)
        shape.normals = read_deltas(fbx, normals, geometry->normal_axes, percents);
    for (int i = 0; i < shape.count; i++)
        if (shape.points[i] < 0 || shape.points[i] >= geometry->point_count)
            sn_import_warn(fbx->import, record, "it moves vertex %d, which its mesh lacks; such offsets are left out",
                           (int)shape.points[i]);
    return shape;
}

bool sn_fbx_read_shapes(sn_fbx_geometry *geometry) {
    sn_fbx *fbx = geometry->fbx;
    const int count = fbx->import->nodes[geometry->node->scaled].target_count;
    geometry->shapes = SN_FBX_SCRATCH(fbx, geometry->record, sn_fbx_shape, count);
    FOR_CHANNELS(link, fbx, geometry->node->mesh) {
        const sn_fbx_channel *channel = &fbx->channels[link->object->index];
        for (int i = 0; i < channel->stop_count; i++)
            geometry->shapes[geometry->shape_count++] =
                read_shape(geometry, link->object, channel->stops[i].shape->record);
    }
    return sn_fbx_ok(fbx);
}
