#include "face.h"

#include <sinew/face_io.h>

static sinew_animator *self(lua_State *L) {
    return sn_lua_self(L, &sn_lua_animator_class)->pointer;
}

static sinew_status add_from_form(sinew_animator *animator, sinew_form *form, const sinew_json *json,
                                  sinew_error *error) {
    const sinew_field keys[] = {{.key = "expressions"}, {.key = "correctives"}, {.key = "gaze"}, {0}};
    sinew_form_read(form, json, "a face", keys);
    sinew_graph *face = sinew_form_face(form, json, sinew_model_rig(sinew_animator_model(animator)));
    *error = form->first;
    const sinew_status status = form->errors ? form->first.status : sinew_animator_add_face(animator, face, error);
    sinew_graph_release(face);
    return status;
}

int sn_lua_add_face(lua_State *L) {
    self(L);
    lua_settop(L, 2);
    size_t length = 0;
    const char *text = sn_lua_json(L, 2, "the face", &length);
    return sn_lua_edit_from_text(L, text, length, "the face", add_from_form);
}

static const char *expression_name(const void *animator, int index) {
    const sinew_expression_desc *desc = sinew_animator_expression(animator, index);
    return desc ? desc->name : NULL;
}

int sn_lua_expressions(lua_State *L) {
    return sn_lua_push_names(L, sn_lua_self(L, &sn_lua_animator_class), expression_name);
}

static int expression_at(lua_State *L, int index, const sinew_animator *animator) {
    const char *name = NULL;
    const int number =
        sn_lua_index_or_name(L, index, "the expression", sinew_animator_expression_count(animator), &name);
    sinew_error error;
    return name ? sn_lua_found(L, sinew_animator_find_expression(animator, name, &error), &error) : number;
}

int sn_lua_set_expression(lua_State *L) {
    sinew_animator *animator = self(L);
    const int expression = expression_at(L, 2, animator);
    SN_LUA_TRY(L, sinew_animator_set_expression(animator, expression, (float)sn_lua_number(L, 3, "the value"), &error));
    return 0;
}

int sn_lua_expression(lua_State *L) {
    const sinew_animator *animator = self(L);
    lua_pushnumber(L, sinew_animator_expression_value(animator, expression_at(L, 2, animator)));
    return 1;
}

int sn_lua_set_gaze(lua_State *L) {
    self(L);
    lua_settop(L, 3);
    const bool aimed = !lua_isnil(L, 2);
    float target[3];
    if (aimed)
        sn_lua_floats(L, 2, "the target", target, 3);
    const float weight = (float)sn_lua_number_or(L, 3, "the weight", aimed);
    SN_LUA_TRY(L, sinew_animator_set_gaze_target(self(L), aimed ? target : NULL, weight, &error));
    return 0;
}
