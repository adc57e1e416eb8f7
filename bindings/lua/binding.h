/*
 * What the files of the Lua module share. Two rules keep it safe:
 *
 * - Any Lua call may raise an error, so C never owns anything. A native object is created straight into a userdata that
 *   already exists, and temporary memory is a userdata too, or is freed after a protected call.
 * - Any Lua allocation may run a finalizer, which may close or edit any object. So `pointer` is read again after each,
 *   and nothing borrowed from it is kept across one. The library takes NULL for every object.
 */
#ifndef SINEW_LUA_BINDING_H
#define SINEW_LUA_BINDING_H

#include <sinew/enum.h>
#include <sinew/form.h>
#include <sinew/io.h>
#include <sinew/local_pose.h>
#include <sinew/sinew.h>

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM < 502
#define lua_rawlen lua_objlen
#endif

/* Raises the library's message if `call`, which is given `&error`, fails. */
#define SN_LUA_TRY(L, call)                       \
    do {                                          \
        sinew_error error;                        \
        if ((call) != SINEW_OK)                   \
            sn_lua_raise(L, "%s", error.message); \
    } while (0)

/* Objects: object.c */

/* A getter finds its object at stack index 1, and a setter its value at 2. */
typedef struct sn_lua_property {
    const char *name;
    lua_CFunction get, set;
} sn_lua_property;

/* Each list may be NULL, and ends with an entry without a name. */
typedef struct sn_lua_class {
    const char *name;
    const sn_lua_property *properties;
    const luaL_Reg *methods;
    const luaL_Reg *makers; /* methods that build native objects, which Lua's memory count cannot see */
    const luaL_Reg *shared; /* methods that it has in common with another class */
    void (*release)(void *pointer);
} sn_lua_class;

typedef struct sn_lua_object {
    const sn_lua_class *type;
    void *pointer; /* NULL once closed */
    bool lent;     /* the host owns `pointer` */
    bool marked;   /* while a crowd is searched for repeats */
} sn_lua_object;

extern const sn_lua_class sn_lua_model_class, sn_lua_clip_class, sn_lua_graph_class, sn_lua_mask_class,
    sn_lua_animator_class, sn_lua_layer_class, sn_lua_constraint_class, sn_lua_attachment_class, sn_lua_pool_class,
    sn_lua_pose_class, sn_lua_memory_class, sn_lua_curves_class, sn_lua_written_class, sn_lua_retargeter_class,
    sn_lua_cooked_class;

void sn_lua_register(lua_State *L, const sn_lua_class *type, bool makers);
/* Pushes an object that has no pointer yet. `size` is that of a struct that starts with sn_lua_object. */
sn_lua_object *sn_lua_new(lua_State *L, const sn_lua_class *type, size_t size);
/* Gives a new object its pointer, and hurries the collector by about the memory behind it. */
void sn_lua_adopt(lua_State *L, sn_lua_object *object, void *pointer, size_t bytes);
/* NULL if the value is something else. */
sn_lua_object *sn_lua_test(lua_State *L, int index, const sn_lua_class *type);
/* An object of that class that is still open. `what` names it in the error. */
sn_lua_object *sn_lua_check(lua_State *L, int index, const sn_lua_class *type, const char *what);
#define SN_LUA_SELF "self (call methods with a colon)"
sn_lua_object *sn_lua_self(lua_State *L, const sn_lua_class *type);
void sn_lua_close(sn_lua_object *object);
/* Every object has a private table of the Lua values that it keeps alive. Setting pops the value. */
void sn_lua_get_link(lua_State *L, int object, const char *key);
void sn_lua_set_link(lua_State *L, int object, const char *key);

/* A layer or a constraint. It goes by name, since a new graph can move or remove it. */
typedef struct sn_lua_member {
    sinew_animator *animator;
    int index;
} sn_lua_member;

typedef int sn_lua_finder(const sinew_animator *animator, const char *name, sinew_error *error);

/* Replaces the name on top of the stack by that member of the animator at `owner`: the same object every time. */
void sn_lua_push_member(lua_State *L, int owner, const sn_lua_class *type);
/* The member at `index`, whose `index` is -1 if it is gone from its animator. */
sn_lua_member sn_lua_find_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find);
/* The same, with an error if it is gone. */
sn_lua_member sn_lua_check_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find);
/* Removes a member for good: one that gets its name later is another object. */
void sn_lua_remove_member(lua_State *L, int index, const sn_lua_class *type, sn_lua_finder *find,
                          sinew_status (*remove)(sinew_animator *, int, sinew_error *));
/* The getter of a member's `name`. */
int sn_lua_member_name(lua_State *L);

/* Values in: values.c. Nothing is coerced, and no metamethod runs. `what` names the value in errors. */

/* Takes the conversions of lua_pushfstring(). */
_Noreturn void sn_lua_raise(lua_State *L, const char *format, ...);
_Noreturn void sn_lua_raise_type(lua_State *L, int index, const char *what, const char *expected);
/* `names` ends with NULL. */
_Noreturn void sn_lua_raise_name(lua_State *L, const char *what, const char *name, const char *const *names);

double sn_lua_number(lua_State *L, int index, const char *what);
double sn_lua_number_or(lua_State *L, int index, const char *what, double fallback);
int sn_lua_integer(lua_State *L, int index, const char *what, int low, int high);
/* Nil is false. */
bool sn_lua_flag(lua_State *L, int index, const char *what);
const char *sn_lua_text(lua_State *L, int index, const char *what);
const char *sn_lua_text_or_null(lua_State *L, int index, const char *what);
/* The index of a string among `names`, which end with NULL. Nil gives `fallback`, unless that is negative. */
int sn_lua_choice(lua_State *L, int index, const char *what, const char *const *names, int fallback);
/* The same for a value of one of the library's enums. */
int sn_lua_enum(lua_State *L, int index, const char *what, sinew_enum type, int fallback);
/* A table of flags such as {x = true}, as a set of bits in the order of `names`. Nil gives `fallback`. */
unsigned sn_lua_flags(lua_State *L, int index, const char *what, const char *const *names, unsigned fallback);
/* Pushes {{key, value}, ...} for a table or nil. */
void sn_lua_push_pairs(lua_State *L, int index, const char *what);
/* {x, y, z, yaw}, and for nil all but y. */
unsigned sn_lua_root_parts(lua_State *L, int index, const char *what);
sinew_simd sn_lua_simd(lua_State *L, int index, const char *what);
/* Nil gives columns_4x4. */
sinew_layout sn_lua_layout(lua_State *L, int index);
int sn_lua_matrix_floats(sinew_layout layout);
int sn_lua_count_keys(lua_State *L, int table);
/* The length of a list. */
int sn_lua_length(lua_State *L, int index, const char *what);
/* A list of exactly `count` numbers. */
void sn_lua_floats(lua_State *L, int index, const char *what, float *values, int count);
/* A list of any length, as memory that is left on the stack. */
float *sn_lua_float_list(lua_State *L, int index, const char *what, int *count);
/* {translation, rotation, scale}, each optional. */
sinew_transform sn_lua_transform(lua_State *L, int index, const char *what);
/* Sets only the parts that are given, and returns them as SINEW_POSE_ flags. */
unsigned sn_lua_read_transform(lua_State *L, int index, const char *what, sinew_transform *transform);

/* Reads the element on top of the stack into `item`. Whatever it leaves on the stack stays alive. */
typedef void sn_lua_element_reader(lua_State *L, const void *context, void *item);
/* A list, or nil, as an array that is left on the stack. */
void *sn_lua_list(lua_State *L, int index, const char *what, size_t size, sn_lua_element_reader *read,
                  const void *context, int *count);

/* A number from 1 to `count`, as an index from 0; or -1 with `*name` set, for the caller to find. */
int sn_lua_index_or_name(lua_State *L, int index, const char *what, int count, const char **name);
/* Passes on the result of a `find` call, or raises its error. */
int sn_lua_found(lua_State *L, int result, const sinew_error *error);

/* A table of named fields, each of which has been copied to the stack. */
typedef struct sn_lua_fields {
    const char *const *names;
    int first;
} sn_lua_fields;

/* Reads a table, or nil, that has no fields but `names`, which end with NULL. */
sn_lua_fields sn_lua_read_fields(lua_State *L, int index, const char *what, const char *const *names);
int sn_lua_field(sn_lua_fields fields, const char *name);
/* The `index, what` arguments of the readers above, for a field. */
#define SN_LUA_FIELD(fields, name) sn_lua_field(fields, name), name

/* Pushes zeroed memory, which lasts while it is on the stack. */
void *sn_lua_scratch(lua_State *L, int count, size_t size);
/* Moves everything above the table at `table` into it, so that it stays alive without filling the stack. */
void sn_lua_stash(lua_State *L, int table);

/* Values out: push.c */

/* Pushes a borrowed string, or nil for NULL. */
void sn_lua_push_text(lua_State *L, const char *text);
/* Pushes the name of an enum's value, in lower case. */
void sn_lua_push_enum(lua_State *L, sinew_enum type, int value);
void sn_lua_push_floats(lua_State *L, const float *values, int count);
/* Pushes a few floats side by side, and returns how many. */
int sn_lua_push_numbers(lua_State *L, const float *values, int count);
int sn_lua_push_velocity(lua_State *L, const sinew_velocity *velocity);
void sn_lua_push_transform(lua_State *L, sinew_transform transform);
/* Pushes the list of what `name` gives for an object's pointer, until NULL. */
int sn_lua_push_names(lua_State *L, const sn_lua_object *object, const char *(*name)(const void *pointer, int index));
/* Set a field of the table on top of the stack. */
void sn_lua_put_number(lua_State *L, const char *key, double value);
void sn_lua_put_text(lua_State *L, const char *key, const char *text);
void sn_lua_put_enum(lua_State *L, const char *key, sinew_enum type, int value);

/* Tables as JSON: json.c */

/* A string as it is, or else a table's JSON text, which is left on the stack. It ends in a NUL. */
const char *sn_lua_json(lua_State *L, int index, const char *what, size_t *length);

/* Edits from JSON: form.c */

/* It calls no Lua. */
typedef sinew_status sn_lua_form_edit(sinew_animator *animator, sinew_form *form, const sinew_json *json,
                                      sinew_error *error);
/* For a method of an animator, given the text of its one argument. It pushes the warnings, and returns 1. */
int sn_lua_edit_from_text(lua_State *L, const char *text, size_t length, const char *what, sn_lua_form_edit *edit);

/* What a load reports: report.c */

/* Filled in by the library, which must never be left by a Lua error. */
typedef struct sn_lua_report {
    bool from_table; /* so lines and columns would mean nothing to the user */
    char warnings[8192];
    size_t length;
    int left_out;
    sinew_error first_error;
} sn_lua_report;

sinew_reporter sn_lua_reporter(sn_lua_report *report, bool from_table);
/* Raises the load's error, if `status` is one. */
void sn_lua_check_report(lua_State *L, const sn_lua_report *report, sinew_status status, const sinew_error *error);
void sn_lua_push_warnings(lua_State *L, const sn_lua_report *report);
/* Gives the object on top of the stack its `warnings`. */
void sn_lua_keep_warnings(lua_State *L, const sn_lua_report *report);
int sn_lua_warnings(lua_State *L);

/* The classes' services to each other, and the module's functions. */

void sn_lua_push_model(lua_State *L, const sinew_model *(*model)(const void *pointer), const sn_lua_object *from);
/* As sn_lua_pin_clip(). */
const sinew_model *sn_lua_pin_model(lua_State *L, int index, const char *what);
/* A node by path or number. */
int sn_lua_node(lua_State *L, int index, const sinew_rig *rig);
/* One of a node's morph targets by name or number. */
int sn_lua_target(lua_State *L, int index, const sinew_rig *rig, int node);
int sn_lua_property_index(lua_State *L, int index, const sinew_rig *rig);
int sn_lua_load_model(lua_State *L);
int sn_lua_parse_model(lua_State *L);
int sn_lua_write_model(lua_State *L);
int sn_lua_cook(lua_State *L);
int sn_lua_get_humanoid(lua_State *L);
int sn_lua_print_humanoid(lua_State *L);
int sn_lua_with_humanoid(lua_State *L);

/* A list of clips, or nil, with references of its own that are left on the stack. */
const sinew_clip *const *sn_lua_clip_list(lua_State *L, int index, const char *what, int *count);
/* The clip at `index`, by a reference left on the stack that no Lua code can close. */
const sinew_clip *sn_lua_pin_clip(lua_State *L, int index, const char *what);
/* {renames}, and for a clip {name}, with its memory left on the stack. */
sinew_bind_options sn_lua_bind_options(lua_State *L, int index, bool for_clip, sn_lua_report *report);
/* Sets the name and payload of the table on top of the stack. The caller keeps the event's clip alive. */
void sn_lua_put_payload(lua_State *L, const sinew_event_desc *event);
int sn_lua_create_clip(lua_State *L);

/* A list of curves, or nil, for a pinned rig, with its memory left on the stack. */
const sinew_curve_desc *sn_lua_curve_list(lua_State *L, int index, const char *what, const sinew_rig *rig, int *count);
int sn_lua_read_curves(lua_State *L);

int sn_lua_rename_clip(lua_State *L);
int sn_lua_trim_clip(lua_State *L);
int sn_lua_change_speed(lua_State *L);
int sn_lua_resample(lua_State *L);
int sn_lua_add_curves(lua_State *L);
int sn_lua_drop_curves(lua_State *L);
int sn_lua_keep_curves(lua_State *L);
int sn_lua_close_loop(lua_State *L);
int sn_lua_in_place(lua_State *L);
int sn_lua_mirror_clip(lua_State *L);
int sn_lua_retarget_clip(lua_State *L);
int sn_lua_create_retargeter(lua_State *L);

/* Pushes a graph object for a graph, a table or JSON text. */
sn_lua_object *sn_lua_to_graph(lua_State *L, int index);
int sn_lua_create_graph(lua_State *L);
int sn_lua_load_graph(lua_State *L);

/* Pushes a new mask object for a mask, a table, JSON text or nil, read for the rig of the object at `owner`. */
sn_lua_object *sn_lua_to_mask(lua_State *L, int index, int owner);
int sn_lua_create_mask(lua_State *L);
int sn_lua_load_mask(lua_State *L);

/* A clip of an animator by name or number. */
int sn_lua_clip_index(lua_State *L, int index, const sinew_animator *animator);
/* Reads all but the graph, whose object it returns, or NULL. What the options point to is left on the stack. */
const sn_lua_object *sn_lua_animator_options(lua_State *L, int index, const char *what, sn_lua_report *report,
                                             sinew_animator_options *options);
int sn_lua_create_animator(lua_State *L);
int sn_lua_animator_events(lua_State *L);
int sn_lua_explain(lua_State *L);
int sn_lua_add_layer(lua_State *L);
int sn_lua_remove_layer(lua_State *L);
int sn_lua_find_layer(lua_State *L);
int sn_lua_animator_layers(lua_State *L);
int sn_lua_assign_pose(lua_State *L);
int sn_lua_set_pose(lua_State *L);
int sn_lua_add_constraint(lua_State *L);
int sn_lua_add_own_constraints(lua_State *L);
int sn_lua_find_constraint(lua_State *L);
int sn_lua_set_world(lua_State *L);
int sn_lua_teleport(lua_State *L);
int sn_lua_world(lua_State *L);

/* An animator, an attachment or a pose, in model space. */
typedef struct sn_lua_posed {
    const sinew_model *model;
    const sinew_pose *pose;
} sn_lua_posed;

sn_lua_posed sn_lua_to_posed(lua_State *L, int index, const char *what);
extern const luaL_Reg sn_lua_pose_methods[];

/* A pose object's pointer. */
typedef struct sn_lua_local_pose {
    sinew_local_pose *local;
    sinew_model *model;
    const sinew_pose *in_model_space; /* NULL from a change until it is asked for */
} sn_lua_local_pose;

int sn_lua_create_pose(lua_State *L);

/* An attachment's pointer. */
typedef struct sn_lua_attachment {
    sinew_attachment *attachment;
    sinew_model *model;
} sn_lua_attachment;

int sn_lua_attach(lua_State *L);
int sn_lua_wear(lua_State *L);

int sn_lua_create_pool(lua_State *L);
int sn_lua_update_crowd(lua_State *L);
int sn_lua_advance_crowd(lua_State *L);

#endif
