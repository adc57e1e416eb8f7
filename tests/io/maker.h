/* Makes small glTF files, and loads them while recording warnings. In JSON given here, ' stands for ". */
#ifndef SINEW_TESTS_IO_MAKER_H
#define SINEW_TESTS_IO_MAKER_H

#include "base/compiler.h"
#include "support/test.h"

#include <sinew/io.h>
#include <sinew/sinew.h>

typedef struct text {
    char *bytes;
    size_t size, capacity;
} text;

void append(text *to, const char *format, ...) SN_PRINTF(2, 3);
void append_bytes(text *to, const void *bytes, size_t size);

/* Start from all zero. Each load or check below empties it again, apart from the warnings. */
typedef struct maker {
    text binary, views, accessors;
    int view_count, accessor_count;
    sinew_load_options options;
    int warning_count;
    char warnings[4096];
} maker;

/* These return the new item's index. `fields` are added to the object, and start with a comma. */
int add_view(maker *m, const void *bytes, size_t size, const char *fields);
int add_accessor(maker *m, const char *format, ...) SN_PRINTF(2, 3);
int add_data(maker *m, const char *type, int component, const void *bytes, size_t size, const char *fields);

#define ARRAY(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define FLOATS(m, type, ...) add_data(m, type, 5126, ARRAY(float, __VA_ARGS__), "")
#define BYTES(m, type, ...) add_data(m, type, 5121, ARRAY(uint8_t, __VA_ARGS__), "")
#define TRIANGLE(m) FLOATS(m, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
/* One node with one primitive, whose positions are accessor 0. */
#define MESH(attributes, fields) \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" fields "}]}]"

/* The GLB with these further members of the root. The caller frees it. */
text make_glb(maker *m, const char *members);
/* The options, with a reporter that records warnings. */
const sinew_load_options *options_of(maker *m);

/* Checks that the load gives just one warning, with these words, or none for NULL. */
sinew_model *load(maker *m, const char *members, const char *warning);
void assert_refused(maker *m, const char *members, sinew_status status, const char *words);
void assert_warned(const maker *m, const char *warning);

/* Loads an exact copy, so that a sanitizer sees any read past its end, and checks that nothing is left behind. */
sinew_status load_counted(const void *bytes, size_t size, counted_memory *memory);

typedef struct meter {
    size_t live, peak, total;
} meter;

/* A maker whose loads count their bytes. */
maker metered(meter *memory);

/* Keeps a small file for a fuzzer to start from, if the build asks for seeds. */
void keep_as_seed(text file);

/* An animator that has played a clip for so long, holding its last pose. */
sinew_animator *play(const sinew_model *model, int clip, double time);
const sinew_mesh_desc *mesh_of(const sinew_model *model, int part);

#define assert_floats(got, ...)                                                                \
    do {                                                                                       \
        const float *got_floats = (got);                                                       \
        const double wanted[] = {__VA_ARGS__};                                                 \
        assert_non_null(got_floats);                                                           \
        for (size_t each = 0; got_floats && each < sizeof wanted / sizeof *wanted; each++)     \
            if (!(fabs(got_floats[each] - wanted[each]) <= 1e-5))                              \
                fail_msg("%s[%zu] is %g, not %g", #got, each, got_floats[each], wanted[each]); \
    } while (0)

#endif
