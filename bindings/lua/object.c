/* Userdata with methods and properties, and their lifetimes. */
#include "binding.h"

#include <string.h>

#if LUA_VERSION_NUM < 502
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#endif

typedef struct member_object {
    sn_lua_object object; /* its pointer is the animator's sn_lua_object, which a link keeps alive */
    bool removed;
    char name[];
} member_object;

/* The metamethods have two upvalues: the class, and its members by name. */
static const sn_lua_class *own_class(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

/* Replaces the key at index 2 by the method, or by the property as a light userdata. A typing slip is an error. */
static void look_up(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(2));
    if (!lua_isnil(L, -1)) {
        lua_replace(L, 2);
        return;
    }
    int count = 0;
    for (; lua_next(L, lua_upvalueindex(2)); lua_pop(L, 1))
        count++;
    const char **names = sn_lua_scratch(L, count + 1, sizeof *names);
    names[count] = NULL;
    for (lua_pushnil(L); lua_next(L, lua_upvalueindex(2)); lua_pop(L, 1))
        names[--count] = lua_tostring(L, -2);
    const char *key = sn_lua_text(L, 2, "the key");
    sn_lua_raise_name(L, lua_pushfstring(L, "member of %s", own_class(L)->name), key, names);
}

static int get_member(lua_State *L) {
    look_up(L);
    const sn_lua_property *property = lua_touserdata(L, 2);
    if (!property)
        return 1;
    lua_settop(L, 1);
    return property->get(L);
}

static int set_member(lua_State *L) {
    lua_pushvalue(L, 2);
    look_up(L);
    const sn_lua_property *property = lua_touserdata(L, 2);
    if (!property || !property->set)
        sn_lua_raise(L, "\"%s\" of %s is read-only", lua_tostring(L, -1), own_class(L)->name);
    lua_settop(L, 3);
    lua_remove(L, 2);
    return property->set(L);
}

void sn_lua_close(sn_lua_object *object) {
    if (object->pointer && !object->lent)
        object->type->release(object->pointer);
    object->pointer = NULL;
}

static int close_object(lua_State *L) {
    sn_lua_object *object = sn_lua_test(L, 1, own_class(L));
    if (!object)
        sn_lua_raise_type(L, 1, "self", own_class(L)->name);
    sn_lua_close(object);
    return 0;
}

static int describe(lua_State *L) {
    lua_pushfstring(L, "%s: %p", own_class(L)->name, lua_touserdata(L, 1));
    return 1;
}

static void add_methods(lua_State *L, const luaL_Reg *methods) {
    if (methods)
        luaL_setfuncs(L, methods, 0);
}

static void add_closures(lua_State *L, const sn_lua_class *type, int members, const luaL_Reg *functions) {
    lua_pushlightuserdata(L, (void *)type);
    lua_pushvalue(L, members);
    luaL_setfuncs(L, functions, 2);
}

void sn_lua_register(lua_State *L, const sn_lua_class *type, bool makers) {
    static const luaL_Reg access[] = {
        {"__index", get_member}, {"__newindex", set_member}, {"__tostring", describe}, {NULL, NULL}};
    static const luaL_Reg finalizers[] = {{"__gc", close_object}, {"__close", close_object}, {NULL, NULL}};
    static const luaL_Reg closer[] = {{"close", close_object}, {NULL, NULL}};

    luaL_getmetatable(L, type->name);
    const bool registered = !lua_isnil(L, -1);
    lua_pop(L, 1);
    if (registered)
        return;

    lua_newtable(L);
    const int members = lua_gettop(L);
    add_methods(L, type->methods);
    add_methods(L, type->shared);
    add_methods(L, makers ? type->makers : NULL);
    if (type->release)
        add_closures(L, type, members, closer);
    for (const sn_lua_property *property = type->properties; property && property->name; property++) {
        lua_pushlightuserdata(L, (void *)property);
        lua_setfield(L, members, property->name);
    }

    lua_newtable(L);
    add_closures(L, type, members, access);
    if (type->release)
        add_closures(L, type, members, finalizers);
    sn_lua_put_text(L, "__name", type->name);
    sn_lua_put_text(L, "__metatable", type->name);
    /* Last, so that running out of memory leaves no class without its finalizer. */
    lua_setfield(L, LUA_REGISTRYINDEX, type->name);
    lua_pop(L, 1);
}

sn_lua_object *sn_lua_new(lua_State *L, const sn_lua_class *type, size_t size) {
    sn_lua_object *object = sn_lua_scratch(L, 1, size);
    object->type = type;
    lua_newtable(L);
    lua_setuservalue(L, -2);
    luaL_setmetatable(L, type->name);
    return object;
}

void sn_lua_adopt(lua_State *L, sn_lua_object *object, void *pointer, size_t bytes) {
    const size_t most = (size_t)1 << 30;
    object->pointer = pointer;
    if (bytes >= 1024 && lua_gc(L, LUA_GCISRUNNING, 0) == 1)
        lua_gc(L, LUA_GCSTEP, (int)((bytes < most ? bytes : most) / 1024));
}

sn_lua_object *sn_lua_test(lua_State *L, int index, const sn_lua_class *type) {
    return lua_type(L, index) == LUA_TUSERDATA ? luaL_testudata(L, index, type->name) : NULL;
}

sn_lua_object *sn_lua_check(lua_State *L, int index, const sn_lua_class *type, const char *what) {
    sn_lua_object *object = sn_lua_test(L, index, type);
    if (!object)
        sn_lua_raise_type(L, index, what, type->name);
    if (!object->pointer)
        sn_lua_raise(L, "this %s is closed", type->name);
    return object;
}

sn_lua_object *sn_lua_self(lua_State *L, const sn_lua_class *type) {
    return sn_lua_check(L, 1, type, SN_LUA_SELF);
}

void sn_lua_get_link(lua_State *L, int object, const char *key) {
    lua_getuservalue(L, object);
    lua_getfield(L, -1, key);
    lua_remove(L, -2);
}

void sn_lua_set_link(lua_State *L, int object, const char *key) {
    lua_getuservalue(L, object);
    lua_insert(L, -2);
    lua_setfield(L, -2, key);
    lua_pop(L, 1);
}

/* The name of the animator's link to a member. */
static const char *push_member_key(lua_State *L, const sn_lua_class *type, const char *name) {
    return lua_pushfstring(L, "%s %s", type->name, name);
}

void sn_lua_push_member(lua_State *L, int owner, const sn_lua_class *type) {
    const int top = lua_gettop(L);
    const char *name = sn_lua_text(L, top, "the name");
    const char *key = push_member_key(L, type, name);
    sn_lua_get_link(L, owner, key);
    if (lua_isnil(L, -1)) {
        const size_t size = strlen(name) + 1;
        member_object *member = (member_object *)sn_lua_new(L, type, sizeof *member + size);
        memcpy(member->name, name, size);
        lua_pushvalue(L, owner);
        sn_lua_set_link(L, -2, "animator");
        member->object.pointer = lua_touserdata(L, owner);
        lua_pushvalue(L, -1);
        sn_lua_set_link(L, owner, key);
    }
    lua_replace(L, top);
    lua_settop(L, top);
}

sn_lua_member sn_lua_find_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find) {
    const member_object *member =
        (const member_object *)sn_lua_check(L, index, type, index == 1 ? SN_LUA_SELF : "the argument");
    const sn_lua_object *owner = member->object.pointer;
    if (!owner->pointer)
        sn_lua_raise(L, "the animator of this %s is closed", type->name);
    return (sn_lua_member){owner->pointer, member->removed ? -1 : find(owner->pointer, member->name, NULL)};
}

sn_lua_member sn_lua_check_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find) {
    const sn_lua_member found = sn_lua_find_member(L, index, type, find);
    if (found.index < 0)
        sn_lua_raise(L, "the %s \"%s\" has been removed from its animator", strchr(type->name, '.') + 1,
                     ((const member_object *)lua_touserdata(L, index))->name);
    return found;
}

void sn_lua_remove_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find,
                          sinew_status (*remove)(sinew_animator *, int, sinew_error *)) {
    member_object *member = lua_touserdata(L, index);
    /* What can run out of memory comes first. */
    sn_lua_get_link(L, index, "animator");
    lua_getuservalue(L, -1);
    push_member_key(L, type, member->name);
    const sn_lua_member found = sn_lua_check_member(L, index, type, find);
    SN_LUA_TRY(L, remove(found.animator, found.index, &error));
    member->removed = true;
    lua_pushnil(L);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

int sn_lua_member_name(lua_State *L) {
    const sn_lua_class *type = sn_lua_test(L, 1, &sn_lua_layer_class) ? &sn_lua_layer_class : &sn_lua_constraint_class;
    lua_pushstring(L, ((const member_object *)sn_lua_self(L, type))->name);
    return 1;
}
