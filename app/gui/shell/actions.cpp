#include "app/gui/shell/actions.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "app/engine/measure/geometry.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/session/looks.hpp"
#include "app/session/volumes.hpp"

namespace pitchlight::gui {
namespace {

constexpr int ctrl = GLFW_MOD_CONTROL, shift = GLFW_MOD_SHIFT;

// Adds actions to one menu.
struct Menu {
  Actions& actions;
  std::string_view name;
  bool starts_group = false;

  void start_group() { starts_group = true; }
  void add(std::string label, KeyChord chord, bool possible, std::function<void()> run,
           bool checked = false) {
    actions.push_back({name, std::move(label), chord, possible ? std::move(run) : nullptr, checked,
                       std::exchange(starts_group, false)});
  }
  void add_switch(const char* label, KeyChord chord, bool& value) {
    add(label, chord, true, [&value] { value = !value; }, value);
  }
};

void add_file_actions(Menu menu, Session& session, UiState& ui) {
  Document* document = session.document();
  const bool open = document != nullptr,
             from_file = open && !document->reference().path.empty() && !document->reference().array;
  const auto show = [&ui](Dialog dialog) { return [&ui, dialog] { ui.wanted = dialog; }; };
  menu.add("Open…", {GLFW_KEY_O, ctrl}, true, show(Dialog::open));
  menu.add("Open the built-in volume", {}, true, [&session] { session.open({}); });
  menu.add("Open as time series", {}, from_file, [&session] { session.open_sequence(); });
  menu.add("Axes and series…", {}, from_file, show(Dialog::axes));
  menu.add("Change the raw layout…", {}, open && document->reference().options.raw != RawOptions(),
           [&session, document] { session.question = AskLayout{document->reference()}; });
  menu.add("Notes on this volume", {}, open && !document->notes().empty(), show(Dialog::notes));
  menu.start_group();
  menu.add("Add a volume…", {GLFW_KEY_A, ctrl | shift}, open, show(Dialog::add_volume));
  menu.add("Open a segmentation…", {GLFW_KEY_O, ctrl | shift}, open, show(Dialog::open_labels));
  menu.add("Close the segmentation", {}, open && has_segmentation(document->scene),
           [document] { close_segmentation(*document); });
  menu.add("Import label names and colours…", {}, open && label_layer(document->scene) != nullptr,
           show(Dialog::import_label_table));
  menu.start_group();
  menu.add("Reload", {GLFW_KEY_F5}, session.streaming() != nullptr,
           [&session] { session.streaming()->reload(); });
  menu.add_switch("Reload when the file changes", {}, session.follows_file);
  menu.start_group();
  menu.add("Save scene", {GLFW_KEY_S, ctrl}, open, [&session, &ui, document] {
    if (document->scene_path.empty()) ui.wanted = Dialog::save_scene;
    if (!document->scene_path.empty()) session.save_scene(document->scene_path);
  });
  menu.add("Save scene as…", {GLFW_KEY_S, ctrl | shift}, open, show(Dialog::save_scene));
  menu.add("Export picture or film…", {GLFW_KEY_E, ctrl}, open, show(Dialog::export_picture));
  menu.add("Export a mesh…", {}, open, show(Dialog::export_mesh));
  menu.add("Save the mask…", {}, open && !document->scene.mask.empty(), show(Dialog::save_mask));
  menu.add("Save the labels…", {}, open && has_segmentation(document->scene), show(Dialog::save_labels));
  menu.start_group();
  menu.add("Import transfer function…", {}, open, show(Dialog::import_transfer));
  menu.add("Save transfer function…", {}, open, show(Dialog::export_transfer));
}

void add_edit_actions(Menu menu, Document* document, UiState& ui) {
  const bool open = document != nullptr;
  menu.add("Undo", {GLFW_KEY_Z, ctrl}, open && document->history.can_undo(document->scene),
           [document] { document->history.undo(document->scene); });
  menu.add("Redo", {GLFW_KEY_Z, ctrl | shift}, open && document->history.can_redo(document->scene),
           [document] { document->history.redo(document->scene); });
  const auto add_tool = [&](const char* label, int key, Tool tool) {
    menu.add(
        label, {key}, open, [document, &ui, tool] { choose_tool(tool, *document, ui); }, ui.tool == tool);
  };
  menu.start_group();
  add_tool("Orbit", GLFW_KEY_V, Tool::orbit);
  add_tool("Crop", GLFW_KEY_C, Tool::crop);
  add_tool("Clip", GLFW_KEY_X, Tool::clip);
  add_tool("Scissors", GLFW_KEY_K, Tool::scissors);
  add_tool("Ruler", GLFW_KEY_R, Tool::ruler);
}

void add_view_actions(Menu menu, Session& session, UiState& ui, bool inspector_shown) {
  if (Document* document = session.document()) {
    Scene& scene = document->scene;
    const ImageSize view = session.view_size;
    menu.add("Automatic view", {}, true, [&session] { session.show_automatic_view(); });
    menu.add("Fit", {GLFW_KEY_F}, true, [&scene, document, view] {
      scene.camera = framed_on_crop(scene, document->info(), view.aspect());
    });
    for (int i = 0; i < static_cast<int>(axis_views.size()); ++i) {
      menu.add("From " + std::string(axis_views[i].name(document->info())), {GLFW_KEY_1 + i}, true,
               [i, document, view] { look_from(i, *document, view); });
    }
    menu.add_switch("Orthographic", {GLFW_KEY_O}, scene.camera.orthographic);
    menu.start_group();
    const bool cinematic = scene.mode == RenderMode::cinematic;
    const RenderMode other = cinematic ? RenderMode::dvr : RenderMode::cinematic;
    menu.add("Cinematic", {GLFW_KEY_P}, true, [document, other] { document->set_mode(other); }, cinematic);
    menu.add_switch("Shadows", {GLFW_KEY_H}, scene.light.shadows);
    menu.add_switch("Ambient occlusion", {GLFW_KEY_A}, scene.light.occlusion);
    Layer* labels = label_layer(scene);
    const bool shown = labels != nullptr && labels->visible;
    menu.add(
        "Labels", {GLFW_KEY_L}, labels != nullptr, [labels] { labels->visible = !labels->visible; }, shown);
    menu.start_group();
    Overlays& overlays = scene.annotations.overlays;
    menu.add_switch("Orientation cube", {}, overlays.orientation_cube);
    menu.add_switch("Bounding box", {GLFW_KEY_B}, overlays.bounding_box);
    menu.add_switch("Scale bar", {}, overlays.scale_bar);
    menu.add_switch("Colour bar", {}, overlays.colour_bar);
    menu.start_group();
    menu.add_switch("Slices", {GLFW_KEY_S}, scene.annotations.slices.shown);
    const bool two = is_side_by_side(scene);
    menu.add(
        "Side by side", {GLFW_KEY_D}, scene.layers.size() > 1,
        [&session, two] { show_side_by_side(session, !two); }, two);
  }
  menu.add_switch("Sidebar", {GLFW_KEY_T}, ui.sidebar_open);
  const auto toggle_inspector = [&ui, inspector_shown] { ui.inspector_open = !inspector_shown; };
  menu.add("Inspector", {GLFW_KEY_I}, true, toggle_inspector, inspector_shown);
}

void add_time_actions(Menu menu, Document* document) {
  const bool series = document != nullptr && document->info().frames > 1;
  const auto now = series ? static_cast<std::int64_t>(document->scene.step) : 0;
  const auto go_to = [document](std::int64_t step) {
    return [document, step] { document->show_step(step); };
  };
  menu.add("Play or pause", {GLFW_KEY_SPACE}, series, [document] { document->toggle_playing(); });
  menu.add("Previous step", {GLFW_KEY_COMMA}, series, go_to(now - 1));
  menu.add("Next step", {GLFW_KEY_PERIOD}, series, go_to(now + 1));
  menu.add("First step", {GLFW_KEY_HOME}, series, go_to(0));
  menu.add("Last step", {GLFW_KEY_END}, series, go_to(-1));
}

std::string key_name(int key) {
  if (key == GLFW_KEY_SPACE) return "Space";
  if (key == GLFW_KEY_HOME) return "Home";
  if (key == GLFW_KEY_END) return "End";
  return key >= GLFW_KEY_F1 ? "F" + std::to_string(key - GLFW_KEY_F1 + 1)
                            : std::string(1, static_cast<char>(key));
}

}  // namespace

Actions workbench_actions(Session& session, UiState& ui, bool inspector_shown) {
  Actions actions;
  add_file_actions({actions, "File"}, session, ui);
  add_edit_actions({actions, "Edit"}, session.document(), ui);
  add_view_actions({actions, "View"}, session, ui, inspector_shown);
  add_time_actions({actions, "Time"}, session.document());
  actions.push_back({"Help", "Mouse and keys", {GLFW_KEY_F1}, [&ui] { ui.wanted = Dialog::help; }});
  return actions;
}

std::string chord_text(KeyChord chord) {
  if (chord.key == 0) return "";
  return std::string((chord.modifiers & ctrl) != 0 ? "Ctrl+" : "") +
         ((chord.modifiers & shift) != 0 ? "Shift+" : "") + key_name(chord.key);
}

void run_shortcut(const Actions& actions, KeyChord pressed) {
  if (pressed == KeyChord{GLFW_KEY_Y, ctrl}) pressed = {GLFW_KEY_Z, ctrl | shift};
  const auto action = std::ranges::find(actions, pressed, &Action::chord);
  if (action != actions.end() && action->run) action->run();
}

}  // namespace pitchlight::gui
