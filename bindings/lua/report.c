/* Collects what a load reports in C memory, and hands it to Lua once the library has returned. */
#include "binding.h"

#include <stdio.h>
#include <string.h>

static void hear(void *user, const sinew_problem *problem) {
    sn_lua_report *report = user;
    if (problem->severity == SINEW_SEVERITY_ERROR) {
        if (!report->first_error.message[0])
            snprintf(report->first_error.message, sizeof report->first_error.message, "%s", problem->message);
        return;
    }
    char *end = report->warnings + report->length;
    const size_t room = sizeof report->warnings - report->length;
    const int length =
        problem->file && problem->line > 0 && !report->from_table
            ? snprintf(end, room, "%s:%d:%d: %s", problem->file, problem->line, problem->column, problem->message)
            : snprintf(end, room, "%s", problem->message);
    if (length >= 0 && (size_t)length < room)
        report->length += (size_t)length + 1;
    else
        report->left_out++;
}

sinew_reporter sn_lua_reporter(sn_lua_report *report, bool from_table) {
    report->from_table = from_table;
    report->length = 0;
    report->left_out = 0;
    report->first_error.message[0] = '\0';
    return (sinew_reporter){hear, report};
}

void sn_lua_check_report(lua_State *L, const sn_lua_report *report, sinew_status status, const sinew_error *error) {
    if (status == SINEW_OK)
        return;
    const bool without_place = report->from_table && report->first_error.message[0];
    sn_lua_raise(L, "%s", without_place ? report->first_error.message : error->message);
}

void sn_lua_push_warnings(lua_State *L, const sn_lua_report *report) {
    int count = 0;
    lua_newtable(L);
    for (size_t at = 0; at < report->length; at += strlen(report->warnings + at) + 1) {
        lua_pushstring(L, report->warnings + at);
        lua_rawseti(L, -2, ++count);
    }
    if (report->left_out > 0) {
        lua_pushfstring(L, "and %d more", report->left_out);
        lua_rawseti(L, -2, ++count);
    }
}

void sn_lua_keep_warnings(lua_State *L, const sn_lua_report *report) {
    sn_lua_push_warnings(L, report);
    sn_lua_set_link(L, -2, "warnings");
}

int sn_lua_warnings(lua_State *L) {
    sn_lua_get_link(L, 1, "warnings");
    if (lua_isnil(L, -1))
        lua_newtable(L);
    return 1;
}
