/*
 * The few widgets that the panels use, over Dear ImGui. Labels are shown as they are, whatever they contain, and a
 * widget is told apart by its `id` within the enclosing ui_push_id()s. Sizes are in lines of text unless they say
 * pixels.
 */
#ifndef SINEW_VIEW_WIDGETS_H
#define SINEW_VIEW_WIDGETS_H

#include <sinew/base.h>

SINEW_BEGIN

/* Pixels from the top left corner of the window. */
typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

/* sRGB. */
typedef struct ui_color {
    float red, green, blue;
} ui_color;

/* Hears of each widget that is on the screen, and of what it shows. */
typedef struct ui_observer {
    void (*see)(void *user, const char *id, const char *value, ui_rect place);
    void *user;
} ui_observer;

/* Input. */

typedef enum ui_key {
    UI_KEY_LEFT,
    UI_KEY_RIGHT,
    UI_KEY_HOME,
    UI_KEY_END,
    UI_KEY_BACKSPACE,
    UI_KEY_DELETE,
    UI_KEY_ENTER,
    UI_KEY_ESCAPE,
    UI_KEY_SPACE,
    UI_KEY_A,
    UI_KEY_F,
    UI_KEY_COUNT
} ui_key;

enum {
    UI_BUTTON_COUNT = 3,
    UI_MAX_TYPED = 32
};

typedef struct ui_input {
    float width, height;
    float x, y, wheel;
    bool buttons[UI_BUTTON_COUNT]; /* left, right, middle */
    bool keys[UI_KEY_COUNT];
    bool control, shift;
    unsigned typed[UI_MAX_TYPED]; /* code points */
    int typed_count;
} ui_input;

/* What the pointer did outside the panels in this frame, in pixels. */
typedef struct ui_gesture {
    float orbit[2], pan[2], wheel;
    bool clicked; /* pressed and released without dragging */
    float x, y;
} ui_gesture;

/* Output. */

typedef struct ui_vertex {
    float position[2], texcoord[2];
    uint8_t color[4];
} ui_vertex;

typedef struct ui_painter {
    void (*upload)(void *user, const ui_vertex *vertices, int vertex_count, const uint16_t *indices, int index_count);
    void (*draw)(void *user, ui_rect clip, int first_index, int index_count);
    void *user;
} ui_painter;

/* Returns the one texture's RGBA pixels. `scale` is the screen's pixels to a nominal one. */
const uint8_t *ui_create(float scale, ui_observer observer, int *width, int *height);
void ui_destroy(void);
void ui_begin_frame(const ui_input *input, float dt);
void ui_end_frame(const ui_painter *painter);

float ui_line_pixels(void);
ui_gesture ui_read_gesture(void);
/* False while text is being typed. */
bool ui_shortcut(ui_key key);
bool ui_shift_held(void);

/* Layout. */

typedef enum ui_panel_style {
    UI_SOLID,   /* fills its place, and scrolls */
    UI_OVERLAY, /* as high as its contents, clear, and lets the pointer through */
    UI_ALERT    /* the same, on red */
} ui_panel_style;

void ui_begin_panel(const char *id, ui_rect place, ui_panel_style style);
void ui_end_panel(void);
/* A part that scrolls, and leaves `reserve` lines below it. With `follow` it stays at its end until scrolled away. */
void ui_begin_list(const char *id, float reserve);
void ui_end_list(bool follow);
/* Whether the next row can be seen. If not, this has left room for it. */
bool ui_row_visible(void);
/* Whether the section is open. */
bool ui_section(const char *title);
void ui_push_id(const char *id);
void ui_pop_id(void);
/* Tells apart widgets with one id, and is no part of the id that an observer sees. */
void ui_push_number(int number);
void ui_pop_number(void);
void ui_same_line(void);
/* Goes on in the same line, this far from its end. */
void ui_align_right(float count);
void ui_indent(float count);
void ui_gap(void);
/* A name in the left column, for the widget that follows. */
void ui_caption(const char *text);
/* Explains the last widget while the pointer is on it. */
void ui_tip(const char *text);

/* Widgets. Those that return a bool say whether the user changed or pressed them. */

/* `id` may be NULL. */
void ui_text(const char *id, const char *text, bool dim);
/* Dim, and cut off at the end of its line. */
void ui_note(const char *id, const char *text);
void ui_swatch(ui_color color);
/* A `width` of 0 fits the label, and -1 fills the line. */
bool ui_button(const char *id, const char *label, float width);
bool ui_checkbox(const char *id, const char *label, bool *value);
/* These fill the line, less `reserve`. */
bool ui_slider(const char *id, float *value, float low, float high, const char *format, float reserve);
bool ui_count_slider(const char *id, int *value, int low, int high);
bool ui_whole_number(const char *id, double *value);
bool ui_text_field(const char *id, char *text, size_t capacity);
/* While it returns true the list is open: add its choices, and end it. */
bool ui_begin_choices(const char *id, const char *chosen);
bool ui_choice(const char *label, int number, bool chosen);
void ui_end_choices(void);

SINEW_END

#endif
