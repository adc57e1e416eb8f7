/* Edits of an animator that are given as JSON text or a table, and read as the same part of a graph would be. */
#include "binding.h"

/* No Lua error can leave this, so what it holds is always freed. */
static sinew_status edit_from_text(sinew_animator *animator, const char *text, size_t length, sinew_form form,
                                   sn_lua_form_edit *edit, sinew_error *error) {
    form.allocator = *sinew_rig_allocator(sinew_model_rig(sinew_animator_model(animator)));
    const sinew_json_options options = {sizeof options, .lenient = true, .name = form.name,
                                        .allocator = form.allocator};
    sinew_json_document *document = NULL;
    sinew_status status = sinew_json_parse(text, length, &options, &document, error);
    form.document = document;
    if (status == SINEW_OK)
        status = edit(animator, &form, sinew_json_root(document), error);
    sinew_json_destroy(document);
    return status;
}

int sn_lua_edit_from_text(lua_State *L, const char *text, size_t length, const char *what, sn_lua_form_edit *edit) {
    sn_lua_report report;
    sinew_error error;
    const sinew_form form = {.name = what, .reporter = sn_lua_reporter(&report, lua_istable(L, 2))};
    sinew_animator *animator = sn_lua_self(L, &sn_lua_animator_class)->pointer;
    sn_lua_check_report(L, &report, edit_from_text(animator, text, length, form, edit, &error), &error);
    sn_lua_push_warnings(L, &report);
    return 1;
}
