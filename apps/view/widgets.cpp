#include "view/widgets.h"

#include <imgui.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

static_assert(sizeof(ui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "Dear ImGui was built with another vertex format");

namespace {

constexpr float CAPTION_LINES = 6.2F;

struct extras {
    ui_observer observer;
    std::vector<std::string> ids;
};

extras &own() {
    return *static_cast<extras *>(ImGui::GetIO().UserData);
}

float lines(float count) {
    return count * ImGui::GetFontSize();
}

ImVec4 rgb(unsigned hex, float alpha = 1) {
    const auto channel = [hex](unsigned shift) { return static_cast<float>((hex >> shift) & 0xFFU) / 255; };
    return {channel(16), channel(8), channel(0), alpha};
}

void set_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowBorderSize = 0;
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {7, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
    const auto paint = [&style](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts)
            style.Colors[part] = color;
    };
    paint(rgb(0xE4E7EE), {ImGuiCol_Text});
    paint(rgb(0x939BAD), {ImGuiCol_TextDisabled});
    paint(rgb(0x16181F), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(rgb(0x0E1015), {ImGuiCol_PopupBg});
    paint(rgb(0x2A2E3B), {ImGuiCol_FrameBg, ImGuiCol_Header});
    paint(rgb(0x363C4D), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Button, ImGuiCol_HeaderHovered});
    paint(rgb(0x485068), {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(rgb(0x6FB1FF), {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    paint(rgb(0x4479BD), {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
}

void load_font(float scale) {
    static const ImWchar ranges[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0}; // Latin, Greek, Cyrillic, dashes
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    for (const char *path : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"}) {
        if (std::FILE *file = std::fopen(path, "rb")) {
            std::fclose(file);
            if (fonts.AddFontFromFileTTF(path, 15 * scale, nullptr, ranges))
                return;
        }
    }
    ImFontConfig built_in;
    built_in.SizePixels = 13 * scale;
    fonts.AddFontDefault(&built_in);
}

void tell(const char *id, const char *value, ImVec2 low, ImVec2 high) {
    if (!own().observer.see || !id || !ImGui::IsRectVisible(low, high))
        return;
    std::string path;
    for (const std::string &outer : own().ids)
        path += outer + "/";
    own().observer.see(own().observer.user, (path + id).c_str(), value, {low.x, low.y, high.x - low.x, high.y - low.y});
}

void tell(const char *id, const char *value) {
    tell(id, value, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void tell(const char *id, double number) {
    char text[32];
    std::snprintf(text, sizeof text, "%.9g", number);
    tell(id, text);
}

// ImGui reads "##" in a label as markup, so ids are hashed here and text is drawn apart.
struct scoped_id {
    explicit scoped_id(const char *id) {
        ImGui::PushID(static_cast<int>(std::hash<std::string>()(id)));
    }
    ~scoped_id() {
        ImGui::PopID();
    }
    scoped_id(const scoped_id &) = delete;
    scoped_id &operator=(const scoped_id &) = delete;
};

void draw_text(ImDrawList &list, ImVec2 at, float right, const char *text) {
    const ImVec4 clip(at.x, at.y, right, at.y + lines(2));
    list.AddText(nullptr, 0, at, ImGui::GetColorU32(ImGuiCol_Text), text, nullptr, 0, &clip);
}

void fill_line(float reserve) {
    ImGui::SetNextItemWidth(-std::max(lines(reserve), 1.0F));
}

} // namespace

const uint8_t *ui_create(float scale, ui_observer observer, int *width, int *height) {
    static const ImGuiKey keys[] = {ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_Home,  ImGuiKey_End,
                                    ImGuiKey_Backspace, ImGuiKey_Delete,     ImGuiKey_Enter, ImGuiKey_Escape,
                                    ImGuiKey_Space,     ImGuiKey_A}; // in the order of ui_key
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.UserData = new extras{observer, {}};
    for (int i = 0; i < IM_ARRAYSIZE(keys); i++)
        io.KeyMap[keys[i]] = i;
    set_style(scale);
    load_font(scale);
    unsigned char *pixels = nullptr;
    io.Fonts->GetTexDataAsRGBA32(&pixels, width, height);
    return pixels;
}

void ui_destroy(void) {
    if (!ImGui::GetCurrentContext())
        return;
    delete &own();
    ImGui::DestroyContext();
}

void ui_begin_frame(const ui_input *input, float dt) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {input->width, input->height};
    io.DeltaTime = std::max(dt, 1e-4F);
    io.MousePos = {input->x, input->y};
    io.MouseWheel = input->wheel;
    io.KeyCtrl = input->control;
    io.KeyShift = input->shift;
    std::copy_n(input->buttons, UI_BUTTON_COUNT, io.MouseDown);
    std::copy_n(input->keys, UI_KEY_COUNT, io.KeysDown);
    for (int i = 0; i < input->typed_count; i++)
        io.AddInputCharacter(input->typed[i]);
    ImGui::NewFrame();
}

void ui_end_frame(const ui_painter *painter) {
    ImGui::Render();
    const ImDrawData &data = *ImGui::GetDrawData();
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        painter->upload(painter->user, reinterpret_cast<const ui_vertex *>(list.VtxBuffer.Data), list.VtxBuffer.Size,
                        list.IdxBuffer.Data, list.IdxBuffer.Size);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            const ImVec4 clip = command.ClipRect;
            painter->draw(painter->user, {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y},
                          static_cast<int>(command.IdxOffset), static_cast<int>(command.ElemCount));
        }
    }
}

float ui_line_pixels(void) {
    return lines(1);
}

ui_gesture ui_read_gesture(void) {
    const ImGuiIO &io = ImGui::GetIO();
    ui_gesture gesture = {};
    gesture.x = io.MousePos.x;
    gesture.y = io.MousePos.y;
    if (io.WantCaptureMouse)
        return gesture;
    gesture.wheel = io.MouseWheel;
    const bool dragged = io.MouseDragMaxDistanceSqr[0] >= io.MouseDragThreshold * io.MouseDragThreshold;
    gesture.clicked = ImGui::IsMouseReleased(0) && !io.MouseDownOwned[0] && !dragged;
    for (int button = 0; button < UI_BUTTON_COUNT; button++) {
        if (ImGui::IsMouseDragging(button)) {
            float *motion = button == 0 && !io.KeyShift ? gesture.orbit : gesture.pan;
            motion[0] = io.MouseDelta.x;
            motion[1] = io.MouseDelta.y;
        }
    }
    return gesture;
}

bool ui_shortcut(ui_key key) {
    return !ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(key, key == UI_KEY_RIGHT);
}

bool ui_shift_held(void) {
    return ImGui::GetIO().KeyShift;
}

void ui_begin_panel(const char *id, ui_rect place, ui_panel_style style) {
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
    if (style != UI_SOLID)
        flags |= ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoFocusOnAppearing;
    if (style == UI_OVERLAY)
        flags |= ImGuiWindowFlags_NoBackground;
    ImGui::SetNextWindowPos({place.x, place.y});
    ImGui::SetNextWindowSize({place.width, style == UI_SOLID ? place.height : 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg,
                          style == UI_ALERT ? rgb(0x8C2330) : ImGui::GetStyleColorVec4(ImGuiCol_WindowBg));
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleColor();
}

void ui_end_panel(void) {
    ImGui::End();
}

void ui_begin_list(const char *id, float reserve) {
    ImGui::BeginChild(id, {0, -lines(reserve)}, false, ImGuiWindowFlags_HorizontalScrollbar);
}

void ui_end_list(bool follow) {
    if (follow && ImGui::GetScrollY() >= ImGui::GetScrollMaxY())
        ImGui::SetScrollHereY(1);
    ImGui::EndChild();
}

bool ui_row_visible(void) {
    const ImVec2 row(ImGui::GetWindowWidth() + ImGui::GetScrollX(), ImGui::GetFrameHeight());
    if (ImGui::IsRectVisible(row))
        return true;
    ImGui::Dummy({1, row.y});
    return false;
}

bool ui_section(const char *title) {
    ImGui::Spacing();
    const bool open = ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
    tell(title, open ? "open" : "closed");
    return open;
}

void ui_push_id(const char *id) {
    ImGui::PushID(static_cast<int>(std::hash<std::string>()(id)));
    own().ids.emplace_back(id);
}

void ui_pop_id(void) {
    own().ids.pop_back();
    ImGui::PopID();
}

void ui_push_number(int number) {
    ImGui::PushID(number);
}

void ui_pop_number(void) {
    ImGui::PopID();
}

void ui_align_right(float count) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - lines(count));
}

void ui_same_line(void) {
    ImGui::SameLine();
}

void ui_indent(float count) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + lines(count));
}

void ui_gap(void) {
    ImGui::Dummy({0, lines(0.25F)});
}

void ui_caption(const char *text) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = lines(CAPTION_LINES);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    draw_text(*ImGui::GetWindowDrawList(), {at.x, at.y + ImGui::GetStyle().FramePadding.y}, at.x + width, text);
    ImGui::PopStyleColor();
    if (ImGui::CalcTextSize(text).x > width)
        ui_tip(text);
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
}

void ui_tip(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

void ui_text(const char *id, const char *text, bool dim) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(dim ? ImGuiCol_TextDisabled : ImGuiCol_Text));
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    tell(id, text);
}

void ui_note(const char *id, const char *text) {
    ImGui::TextDisabled("%s", text);
    tell(id, text);
}

void ui_swatch(ui_color color) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddCircleFilled({at.x + lines(0.35F), at.y + ImGui::GetFrameHeight() / 2}, lines(0.35F),
                                                ImGui::GetColorU32({color.red, color.green, color.blue, 1}));
    ImGui::AlignTextToFramePadding();
    ImGui::Dummy({lines(0.7F), ImGui::GetFrameHeight()});
    ImGui::SameLine();
}

bool ui_button(const char *id, const char *label, float width) {
    const scoped_id scope(id);
    const bool pressed = ImGui::Button((std::string(label) + "###button").c_str(), {width < 0 ? -1 : lines(width), 0});
    tell(id, label);
    return pressed;
}

bool ui_checkbox(const char *id, const char *label, bool *value) {
    const scoped_id scope(id);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float box = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x;
    const bool shown = *value;
    // A button under the label as well, so that either can be clicked.
    bool changed = ImGui::Checkbox("", value);
    tell(id, shown ? "on" : "off");
    if (*label) {
        ImGui::SameLine(0, 0);
        const float width = ImGui::CalcTextSize(label).x + ImGui::GetStyle().ItemInnerSpacing.x;
        if (ImGui::InvisibleButton("label", {width, ImGui::GetFrameHeight()})) {
            *value = !*value;
            changed = true;
        }
        draw_text(*ImGui::GetWindowDrawList(), {at.x + box, at.y + ImGui::GetStyle().FramePadding.y},
                  at.x + box + width, label);
    }
    return changed;
}

bool ui_slider(const char *id, float *value, float low, float high, const char *format, float reserve) {
    const scoped_id scope(id);
    const float shown = *value;
    fill_line(reserve);
    const bool changed = ImGui::SliderFloat("", value, low, high, format);
    tell(id, shown);
    return changed;
}

bool ui_count_slider(const char *id, int *value, int low, int high) {
    const scoped_id scope(id);
    const int shown = *value;
    fill_line(0);
    const bool changed =
        ImGui::SliderInt("", value, low, high, "%d", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    tell(id, shown);
    return changed;
}

bool ui_whole_number(const char *id, double *value) {
    const scoped_id scope(id);
    const double shown = *value;
    fill_line(0);
    const bool changed = ImGui::InputDouble("", value, 1, 0, "%.0f");
    tell(id, shown);
    return changed;
}

bool ui_text_field(const char *id, char *text, size_t capacity) {
    const scoped_id scope(id);
    fill_line(0);
    const bool changed = ImGui::InputText("", text, capacity, ImGuiInputTextFlags_AutoSelectAll);
    tell(id, text);
    return changed;
}

bool ui_begin_choices(const char *id, const char *chosen) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 high(low.x + ImGui::GetContentRegionAvail().x, low.y + ImGui::GetFrameHeight());
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImDrawList &panel = *ImGui::GetWindowDrawList(); // an open list is another window
    tell(id, chosen, low, high);
    fill_line(0);
    const bool open = ImGui::BeginCombo((std::string("##") + id).c_str(), "", ImGuiComboFlags_HeightLarge);
    draw_text(panel, {low.x + padding.x, low.y + padding.y}, high.x - ImGui::GetFrameHeight(), chosen);
    if (open)
        ui_push_id(id);
    return open;
}

bool ui_choice(const char *label, int number, bool chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(number);
    const bool pressed = ImGui::Selectable("", chosen, 0, {0, lines(1)});
    ImGui::PopID();
    if (ImGui::IsItemVisible())
        draw_text(*ImGui::GetWindowDrawList(), at, ImGui::GetItemRectMax().x, label);
    tell(label, chosen ? "on" : "off");
    return pressed;
}

void ui_end_choices(void) {
    ui_pop_id();
    ImGui::EndCombo();
}
