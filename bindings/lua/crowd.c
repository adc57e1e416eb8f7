/* Updating a list of animators in one call, on a pool's threads if there is one. */
#include "binding.h"

typedef sinew_status crowd_call(sinew_animator *const *animators, int count, double dt, const sinew_parallel *parallel,
                                sinew_error *error);

static void release(void *pointer) {
    sinew_pool_destroy(pointer);
}

const sn_lua_class sn_lua_pool_class = {.name = "sinew.pool", .release = release};

int sn_lua_create_pool(lua_State *L) {
    const int threads = sn_lua_integer(L, 1, "the number of threads", 1, 256);
    sn_lua_object *object = sn_lua_new(L, &sn_lua_pool_class, sizeof *object);
    sinew_pool *pool = NULL;
    SN_LUA_TRY(L, sinew_pool_create(threads, NULL, &pool, &error));
    sn_lua_adopt(L, object, pool, (size_t)threads << 20);
    return 1;
}

/* The index of an object that stands twice, which two threads would update at once, or -1. */
static int find_repeat(sn_lua_object *const *objects, int count) {
    int checked = 0;
    while (checked < count && !objects[checked]->marked)
        objects[checked++]->marked = true;
    for (int i = 0; i < checked; i++)
        objects[i]->marked = false;
    return checked < count ? checked : -1;
}

static int run(lua_State *L, crowd_call *call) {
    lua_settop(L, 3);
    const int count = sn_lua_length(L, 1, "the animators");
    const double dt = sn_lua_number(L, 2, "dt");
    sn_lua_object **objects = sn_lua_scratch(L, count, sizeof(sn_lua_object *));
    sinew_animator **animators = sn_lua_scratch(L, count, sizeof(sinew_animator *));
    sinew_pool *pool = lua_isnil(L, 3) ? NULL : sn_lua_check(L, 3, &sn_lua_pool_class, "the pool")->pointer;
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        objects[i] = sn_lua_check(L, lua_gettop(L), &sn_lua_animator_class, "each of the animators");
        animators[i] = objects[i]->pointer;
        lua_pop(L, 1);
    }
    const int repeat = find_repeat(objects, count);
    if (repeat >= 0)
        sn_lua_raise(L, "animator %d is in the crowd twice", repeat + 1);
    SN_LUA_TRY(L, call(animators, count, dt, pool ? sinew_pool_parallel(pool) : NULL, &error));
    return 0;
}

int sn_lua_update_crowd(lua_State *L) {
    return run(L, sinew_crowd_update);
}

int sn_lua_advance_crowd(lua_State *L) {
    return run(L, sinew_crowd_advance);
}
