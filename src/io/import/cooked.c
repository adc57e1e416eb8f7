/* A cooked file, which the core opens. Only the options that change what it holds make more work. */
#include "io/import/front.h"

#include <sinew/cooked.h>
#include <sinew/humanoid.h>
#include <sinew/json.h>

#include <string.h>

#define ADOPT(import, call) sn_import_adopt(import, NULL, call)

/* The core has no parser, and tools write this text into their own JSON. */
static bool check_payloads(sn_import *import, const sinew_clip *clip) {
    const sinew_json_options options = {sizeof options, .limits = &import->files.limits,
                                        .allocator = import->files.allocator};
    for (int i = 0; i < sinew_clip_event_count(clip) && sn_import_ok(import); i++) {
        const char *text = sinew_clip_event(clip, i)->json;
        if (!text)
            continue;
        sinew_json_document *document = NULL;
        if (sinew_json_parse(text, strlen(text), &options, &document, NULL) == SINEW_ERROR_MEMORY)
            sn_import_stop(import, SINEW_ERROR_MEMORY, NULL, "out of memory");
        else if (sinew_json_type_of(sinew_json_root(document)) != SINEW_JSON_OBJECT)
            (void)sn_import_fail(import, NULL, "clip \"%.200s\", event %d: its payload is not a JSON object",
                                 sinew_clip_name(clip), i);
        sinew_json_destroy(document);
    }
    return sn_import_ok(import);
}

static bool same_property(const sinew_property_desc *a, const sinew_property_desc *b) {
    bool same = b && strcmp(a->name, b->name) == 0 && a->width == b->width && a->on_node == b->on_node &&
                (!a->on_node || a->node == b->node);
    for (int i = 0; same && i < a->width; i++)
        same = a->rest[i] == b->rest[i];
    return same;
}

static bool has_host_properties(const sn_import *import, const sinew_rig *rig) {
    for (int i = 0; i < import->property_count; i++)
        if (!same_property(&import->properties[i], sinew_rig_property(rig, i)))
            return false;
    return true;
}

/* The host's properties go first, and take the place of any that have their names. */
static bool add_properties(sn_import *import, const sinew_rig *cooked) {
    for (int i = 0; i < sinew_rig_property_count(cooked); i++)
        if (sn_names_find(&import->property_names, sinew_rig_property(cooked, i)->name) < 0)
            sn_import_add_property(import, NULL, sinew_rig_property(cooked, i));
    const sinew_rig_desc desc = {.size = sizeof desc,
                                 .nodes = sinew_rig_node(cooked, 0),
                                 .node_count = sinew_rig_node_count(cooked),
                                 .properties = import->properties,
                                 .property_count = import->property_count,
                                 .allocator = import->files.allocator};
    sinew_rig *plain = NULL;
    sinew_rig *rig = NULL;
    if (sn_import_ok(import) && ADOPT(import, sinew_rig_create(&desc, &plain, &import->failure)))
        ADOPT(import, sinew_rig_with_humanoid(plain, sinew_rig_humanoid(cooked), &rig, &import->failure));
    sinew_rig_release(plain);
    import->model.rig = rig;
    return rig != NULL;
}

static bool pick_clips(sn_import *import, const sinew_model *cooked) {
    const sinew_load_options *options = &import->options;
    const int first = options->clip ? sinew_model_find_clip(cooked, options->clip, &import->failure) : 0;
    const int count = options->clip ? 1 : sinew_model_clip_count(cooked);
    if (options->clip_name && count != 1)
        sn_import_fail_to_rename(import, count);
    sinew_clip **clips = SN_IMPORT_TAKE(import, NULL, sinew_clip *, count);
    import->model.clips = (const sinew_clip *const *)clips;
    const sinew_bind_options bind = {sizeof bind, .name = options->clip_name};
    for (int i = 0; clips && i < count && sn_import_ok(import); i++) {
        const sinew_clip *clip = sinew_model_clip(cooked, first + i);
        if (import->model.rig == sinew_model_rig(cooked) && !bind.name)
            clips[i] = sinew_clip_retain(clip);
        else if (!ADOPT(import, sinew_clip_bind(clip, import->model.rig, &bind, &clips[i], &import->failure)))
            break;
        import->model.clip_count++;
        sn_import_spend(import, NULL, sinew_clip_memory(clips[i]), 1);
    }
    return sn_import_ok(import);
}

static bool carry_the_rest(sn_import *import, const sinew_model *cooked) {
    sinew_model_desc *desc = &import->model;
    sinew_skin **skins = SN_IMPORT_TAKE(import, NULL, sinew_skin *, sinew_model_skin_count(cooked));
    desc->skins = (const sinew_skin *const *)skins;
    for (int i = 0; skins && i < sinew_model_skin_count(cooked) && sn_import_ok(import); i++)
        desc->skin_count += ADOPT(import, sinew_skin_create(desc->rig, sinew_skin_data(sinew_model_skin(cooked, i)),
                                                            &skins[i], &import->failure));
    desc->visibility_count = sinew_model_visibility_count(cooked);
    sinew_visibility *visibilities = SN_IMPORT_TAKE(import, NULL, sinew_visibility, desc->visibility_count);
    for (int i = 0; visibilities && i < desc->visibility_count; i++) {
        visibilities[i] = *sinew_model_visibility(cooked, i);
        const char *name = sinew_rig_property(sinew_model_rig(cooked), visibilities[i].property)->name;
        visibilities[i].property = sinew_rig_find_property(desc->rig, name, NULL);
    }
    desc->visibilities = visibilities;
    desc->parts = sinew_model_part(cooked, 0);
    desc->part_count = sinew_model_part_count(cooked);
    desc->materials = sinew_model_material(cooked, 0);
    desc->material_count = sinew_model_material_count(cooked);
    desc->images = sinew_model_image(cooked, 0);
    desc->image_count = sinew_model_image_count(cooked);
    desc->own = sinew_graph_retain(sinew_model_own(cooked));
    desc->faces_back = sinew_model_faces_back(cooked);
    /* The graph needs all the clips, by their own names. */
    if (!import->options.clip && !import->options.clip_name)
        desc->animator_options = sinew_model_animator_options(cooked);
    return sn_import_ok(import);
}

static void adapt(sn_import *import, const sinew_model *cooked, sinew_model **model) {
    const sinew_rig *rig = sinew_model_rig(cooked);
    const bool same_rig = has_host_properties(import, rig);
    if (same_rig && !import->options.clip && !import->options.clip_name) {
        *model = sinew_model_retain(cooked);
        return;
    }
    import->model.rig = same_rig ? sinew_rig_retain(rig) : NULL;
    if ((same_rig || add_properties(import, rig)) && pick_clips(import, cooked) && carry_the_rest(import, cooked))
        ADOPT(import, sinew_model_create(&import->model, model, &import->failure));
}

bool sn_import_open_cooked(sn_import *import, sinew_model **model) {
    const sinew_open_options options = {.size = sizeof options,
                                        .copy = true,
                                        .skip_meshes = import->options.skip_meshes,
                                        .skip_images = import->options.skip_images,
                                        .limits = &import->files.limits,
                                        .allocator = import->files.allocator};
    sinew_model *cooked = NULL;
    if (!ADOPT(import, sinew_model_open(import->file.data, import->file.size, &options, &cooked, &import->failure)))
        return false;
    if (import->options.scale != 0 && import->options.scale != 1)
        sn_import_warn(import, NULL, "the scale is ignored, as a cooked file is always in metres");
    for (int i = 0; i < sinew_model_clip_count(cooked) && check_payloads(import, sinew_model_clip(cooked, i));)
        i++;
    if (sn_import_ok(import))
        adapt(import, cooked, model);
    sinew_model_release(cooked);
    return sn_import_ok(import);
}
