/* What holds for the whole file: its axes, its unit and its clock. */
#include "io/fbx/fbx.h"

enum {
    RIGHT_AXIS,
    UP_AXIS,
    FRONT_AXIS,
    RIGHT_SIGN,
    UP_SIGN,
    FRONT_SIGN,
    CENTIMETRES,
    TIME_MODE,
    CUSTOM_RATE,
    SETTINGS
};

enum {
    CUSTOM_TIME_MODE = 14,
    FIRST_HEADER_WITH_CLOCK = 1004,
    USUAL_CLOCK = 127
};

static void read_axes(sn_fbx *fbx, const sn_fbx_record *record, const sn_fbx_property *settings) {
    float rows[12] = {0};
    int used = 0;
    for (int row = 0; row < 3; row++) {
        const int axis = sn_fbx_choice(&settings[RIGHT_AXIS + row], 2, row);
        rows[4 * row + axis] = settings[RIGHT_SIGN + row].numbers[0] < 0 ? -1 : 1;
        used |= 1 << axis;
    }
    if (used != 7) {
        sn_import_warn(fbx->import, record, "two of the file's axes are the same, so Y is taken to be up");
        sn_affine_identity(rows);
    }
    const sinew_transform change = sn_affine_to_transform(rows);
    fbx->space.mirrored = change.scale[0] < 0;
    fbx->space.turn = sn_quat_normalize(sn_quat_load(change.rotation));
}

static void read_unit(sn_fbx *fbx, const sn_fbx_record *record, double centimetres) {
    fbx->space.unit = fbx->import->options.scale > 0 ? fbx->import->options.scale : centimetres / 100;
    if (fbx->space.unit > 0)
        return;
    sn_import_warn(fbx->import, record, "the file's unit is not above 0, so it is taken to be a centimetre");
    fbx->space.unit = 0.01;
}

static double frame_rate(const sn_fbx_property *settings) {
    static const double rates[] = {30, 120, 100,  60,         50, 48, 30, 30,         30 / 1.001, 30 / 1.001,
                                   25, 24,  1000, 24 / 1.001, 24, 96, 72, 60 / 1.001, 120 / 1.001};
    const int mode = sn_fbx_choice(&settings[TIME_MODE], SN_COUNT_OF(rates) - 1, CUSTOM_TIME_MODE);
    const double custom = settings[CUSTOM_RATE].numbers[0];
    return mode == CUSTOM_TIME_MODE && custom > 0 ? sn_clamp(custom, 0.001, 10000) : rates[mode];
}

/* Since 2019 a file may ask for a coarser clock. */
static double ticks_a_second(sn_fbx_document *document, const sn_fbx_record *header) {
    const sn_fbx_value clock = sn_fbx_field(document, sn_fbx_child(document, header, "OtherFlags"), "TCDefinition");
    const bool coarse = sn_fbx_field(document, header, "FBXHeaderVersion").integer >= FIRST_HEADER_WITH_CLOCK &&
                        clock.type == SN_FBX_INTEGER && clock.integer != USUAL_CLOCK;
    return coarse ? 141120000.0 : 46186158000.0;
}

bool sn_fbx_read_settings(sn_fbx *fbx) {
    static const char *const names[SETTINGS] = {"CoordAxis",       "UpAxis",     "FrontAxis",
                                                "CoordAxisSign",   "UpAxisSign", "FrontAxisSign",
                                                "UnitScaleFactor", "TimeMode",   "CustomFrameRate"};
    sn_fbx_document *document = &fbx->document;
    sn_fbx_property settings[SETTINGS] = {[CENTIMETRES].numbers = {1}};
    const sn_fbx_record *record = sn_fbx_child(document, &document->root, "GlobalSettings");
    sn_fbx_read_properties(document, record, names, SETTINGS, settings);
    read_axes(fbx, record, settings);
    read_unit(fbx, record, settings[CENTIMETRES].numbers[0]);

    const sn_fbx_record *header = sn_fbx_child(document, &document->root, "FBXHeaderExtension");
    fbx->ticks_a_second = ticks_a_second(document, header);
    fbx->ticks_a_frame = fbx->ticks_a_second / frame_rate(settings);
    fbx->from_blender = sn_fbx_starts(sn_fbx_field(document, header, "Creator").text, "Blender");
    return sn_fbx_ok(fbx);
}
