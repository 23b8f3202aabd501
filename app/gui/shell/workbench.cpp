#include "app/gui/shell/workbench.hpp"
#include "app/engine/measure/probing.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "app/engine/measure/picking.hpp"
#include "app/gui/dialogs/dialogs.hpp"
#include "app/gui/dialogs/opening_notes.hpp"
#include "app/gui/inspector/inspector.hpp"
#include "app/gui/lab/lab_window.hpp"
#include "app/gui/panels/label_panel.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/select_panel.hpp"
#include "app/gui/shell/bars.hpp"
#include "app/gui/shell/test_report.hpp"
#include "app/gui/trace/trace_view.hpp"
#include "app/gui/views/stage.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "io/base/text.hpp"
#include "os/heap_trimmer.hpp"
#include "os/signals.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::gui {
namespace {

// A strip along a panel's inner edge that drags its width, in design pixels. `sign` is -1 for a right panel.
void splitter(const char* id, Rect strip, float& width, float sign) {
  begin_region(id, strip, colour::panel);
  hot_spot(id, strip.high - strip.low);
  const bool hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (hot) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) width += sign * (ImGui::GetMousePos().x - strip.centre().x) / px(1);
  const float x = sign > 0 ? strip.high.x - 1 : strip.low.x;
  canvas().AddRectFilled({x, strip.low.y}, {x + 1, strip.high.y}, hot ? colour::accent : colour::line);
  ImGui::End();
}

void draw_tabs(UiState& ui) {
  constexpr std::array<Choice, 6> tabs{
      {{"Look", "Find the structure: mode, channels, presets and transfer function."},
       {"Light", "Shadows, and the lights of the cinematic mode."},
       {"Labels", "A segmentation, alone or over the scan."},
       {"Cut", "Crop box, clip plane, scissors and connected parts."},
       {"Measure", "Probe, rulers, regions, statistics and slices."},
       {"Figure", "Camera, overlays, keyframes and export."}}};
  float spare = ImGui::GetContentRegionAvail().x;
  for (const Choice& tab : tabs) spare -= text_size(tab.label).x;
  for (int i = 0; i < static_cast<int>(tabs.size()); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    const ImVec2 size{std::floor(text_size(tabs[i].label).x + spare / tabs.size()), px(30)};
    if (hot_spot(tabs[i].label, size, tabs[i].help) && ui.tab != static_cast<Tab>(i)) {
      ui.tab = static_cast<Tab>(i);
      ui.tool = ui.tab == Tab::cut ? Tool::crop : Tool::orbit;
    }
    const Rect item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const bool lit = ui.tab == static_cast<Tab>(i);
    canvas().AddRectFilled({item.low.x, item.high.y - px(lit ? 2 : 1)}, item.high,
                           lit ? colour::accent : colour::line);
    draw_text(item.centre(), tabs[i].label, lit || ImGui::IsItemHovered() ? colour::text : colour::muted,
              lit ? Font::strong : Font::body, {0.5F, 0.55F});
  }
}

// Lays the panels out, and gives each what it needs.
class Workbench {
 public:
  Workbench(Window& window, const DeviceOptions& options)
      : window_(window),
        device_(choose_device(options)),
        presenter_(*device_, options.host_copy),
        session_(std::make_shared<VoxelCache>(device_, options.memory), user_state_folder(), Window::wake) {}

  Session& session() { return session_; }
  void draw(const FrameInput& input);
  std::optional<double> seconds_to_wake() const { return unfinished_ ? 0 : stage_.seconds_to_wake(); }
  bool busy();  // With work that will end by itself.

 private:
  bool inspector_shown() const {
    return ui_.inspector_open.value_or(ImGui::GetIO().DisplaySize.x >= px(1500));
  }
  void quit() {
    session_.ask_to_save([this] { window_.close(); });
  }
  Actions actions();
  void follow_input(const FrameInput& input);
  bool has_time_for_thumbnails(const Lease& lease) const;
  void draw_sidebar(Rect rect, Document& document);
  void draw_inspector(Rect rect);
  void open_lab();
  void set_title();

  Window& window_;
  std::shared_ptr<const Device> device_;
  Presenter presenter_;
  Session session_;
  UiState ui_;
  Stage stage_;
  PresetGallery gallery_;
  TransferEditor editor_;
  LabelPanel labels_;
  SelectPanel select_;
  Dialogs dialogs_;
  Inspector inspector_;
  LabWindow lab_;
  TraceView trace_;
  float sidebar_width_ = 360, inspector_width_ = 480;  // Design pixels.
  bool unfinished_ = false;                            // Another frame is wanted at once.
};

bool Workbench::busy() {
  const Document* document = session_.document();
  const bool waits_for_user = document != nullptr && document->lease.first().contents() == nullptr &&
                              document->lease.first().monitor->pace() == Pace::stepped;
  return unfinished_ || (session_.load_status() && !waits_for_user) || dialogs_.busy() || lab_.busy() ||
         trace_.busy();
}

void Workbench::open_lab() {
  const Document* document = session_.document();
  const CacheEntry& entry = document->edited_entry();
  lab_.open(*device_, entry.source, entry.selection);
}

Actions Workbench::actions() {
  Actions all = workbench_actions(session_, ui_, inspector_shown());
  all.push_back({"File", "Quit", {GLFW_KEY_Q, GLFW_MOD_CONTROL}, [this] { quit(); }, false, true});
  Action lab{"View", "Upload lab", {GLFW_KEY_L, GLFW_MOD_CONTROL}, {}, false, true};
  if (session_.document() != nullptr) lab.run = [this] { open_lab(); };
  all.push_back(lab);
  return all;
}

void Workbench::follow_input(const FrameInput& input) {
  if (window_.take_close_request()) quit();
  for (const std::filesystem::path& path : input.dropped) open_any_file(session_, path);
  if (lab_.is_open() || trace_.is_open()) return;
  if (dialogs_.any_open() || ImGui::IsAnyItemActive() || ImGui::GetIO().WantTextInput) return;
  for (const KeyChord key : input.keys) {
    if (key.key == GLFW_KEY_ESCAPE) {
      session_.notice.reset();
      session_.cancel_load();
      if (Document* document = session_.document()) document->shows_notes = document->shows_restored = false;
      ui_.tool = Tool::orbit;
      ui_.previews_film = false;
    } else if (key.key == GLFW_KEY_DELETE && ui_.tab == Tab::look && session_.document() != nullptr) {
      editor_.remove_selected(session_.document()->edited().transfer);
    } else {
      run_shortcut(actions(), key);
    }
  }
}

bool Workbench::has_time_for_thumbnails(const Lease& lease) const {
  if (ui_.interacting()) return false;
  if (!ui_.shows_volume) return true;
  // They need the bricks that the view will read.
  if (lease.plan().streams() && !presenter_.has_begun(lease)) return false;
  // A cinematic picture can take long to finish, so they take turns with it.
  return presenter_.settled() || presenter_.samples_taken() > 1;
}

void Workbench::draw_sidebar(Rect rect, Document& document) {
  const float strip = std::round(px(5));
  const float width = rect.width() - strip - px(14) - ImGui::GetStyle().ScrollbarSize - px(2);
  ImGui::SetNextWindowContentSize({width + px(14), 0});
  begin_region("sidebar", {rect.low, rect.high - ImVec2(strip, 0)}, colour::panel);
  ImGui::SetCursorPos(px(14, 12));
  ImGui::BeginGroup();
  volume_panel(session_);
  draw_tabs(ui_);
  ImGui::EndGroup();
  // Each tab scrolls by itself, with its scroll bar in the margin.
  ImGui::SetCursorScreenPos({rect.low.x + px(14), ImGui::GetItemRectMax().y});
  ImGui::SetNextWindowContentSize({width, 0});
  ImGui::BeginChild(static_cast<ImGuiID>(ui_.tab) + 1,
                    rect.high - ImVec2(strip, 0) - ImGui::GetCursorScreenPos());
  gap(4);
  if (ui_.tab == Tab::look)
    look_panel(session_, ui_, gallery_, editor_,
               has_time_for_thumbnails(document.lease) ? &presenter_.renderer() : nullptr);
  if (ui_.tab == Tab::light) light_panel(document, presenter_.samples_taken());
  if (ui_.tab == Tab::labels || (ui_.tab == Tab::look && document.edited().look == Look::labels))
    labels_.draw(session_, ui_);
  if (ui_.tab == Tab::cut) {
    cut_panel(document, ui_, session_.view_size);
    select_.draw(session_, ui_);
  }
  if (ui_.tab == Tab::measure) measure_panel(document, ui_);
  if (ui_.tab == Tab::figure) figure_panel(document, ui_, session_.view_size);
  gap();
  ImGui::EndChild();
  ImGui::End();
  splitter("sidebar edge", {{rect.high.x - strip, rect.low.y}, rect.high}, sidebar_width_, 1);
}

void Workbench::draw_inspector(Rect rect) {
  const float strip = std::round(px(5));
  begin_region("inspector", {rect.low + ImVec2(strip, 0), rect.high}, colour::panel, px(12, 12));
  const Document* document = session_.document();
  std::optional<Index3> probed;
  if (document != nullptr && document->scene.annotations.slices.crosshair)
    probed = voxel_at(document->info(), *document->scene.annotations.slices.crosshair);
  if (document != nullptr &&
      button("Open the upload lab", "Try right and wrong uploads of this volume (Ctrl+L)."))
    open_lab();
  if (const auto pace = inspector_.draw(session_, presenter_, probed);
      pace && session_.streaming() != nullptr)
    session_.streaming()->upload_again(*pace);
  ImGui::End();
  splitter("inspector edge", {rect.low, {rect.low.x + strip, rect.high.y}}, inspector_width_, -1);
}

void Workbench::set_title() {
  const Document* document = session_.document();
  std::string title = "Pitchlight";
  if (document != nullptr && document->scene_path.empty()) title = document->info().name + " – " + title;
  if (document != nullptr && !document->scene_path.empty())
    title = document->scene_path.filename().string() + (document->has_unsaved_changes() ? " •" : "") + " – " +
            title;
  window_.set_title(io::printable(title));
}

void Workbench::draw(const FrameInput& input) {
  const int samples_in_sidebar = presenter_.samples_taken();  // It is drawn before the view.
  session_.update(ui_.interacting() || ImGui::IsAnyItemActive());
  follow_input(input);

  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float design_width = size.x / px(1);
  sidebar_width_ = std::clamp(sidebar_width_, 330.0F, 700.0F);
  inspector_width_ = std::clamp(inspector_width_, 380.0F, 1100.0F);
  // The views keep a usable width: the inspector shrinks first, and then the sidebar gives way.
  constexpr float least_stage = 240;
  const float inspector =
      inspector_shown() ? std::min(inspector_width_,
                                   std::max(design_width - sidebar_width_ - least_stage, design_width / 2))
                        : 0;
  const float sidebar =
      ui_.sidebar_open && design_width - inspector - sidebar_width_ >= least_stage - 1 ? sidebar_width_ : 0;
  const float left = std::round(px(sidebar)), right = std::round(size.x - px(inspector));
  const float top = std::round(top_bar(actions(), session_, left)), bottom = std::round(size.y - px(28));
  dialogs_.draw(session_, ui_, actions());
  if (auto record = std::exchange(session_.opened_trace, std::nullopt))
    trace_.open(*device_, std::move(*record));
  // One sheet at a time.
  if (!dialogs_.any_open()) trace_.is_open() ? trace_.draw() : lab_.draw();

  if (sidebar > 0 && session_.document() != nullptr)
    draw_sidebar({{0, top}, {left, bottom}}, *session_.document());
  if (right > left && bottom > top) {
    stage_.draw({{left, top}, {right, bottom}}, session_, presenter_, ui_);
    draw_opening_card({{left, top}, {right, bottom}}, session_);
  }
  if (inspector > 0) draw_inspector({{right, top}, {size.x, bottom}});
  begin_region("status", {{0, bottom}, size}, colour::bar);
  status_bar(presenter_, session_.document(), ui_);
  ImGui::End();
  set_title();

  const bool drawing =
      session_.document() != nullptr &&
      ((ui_.shows_volume && !presenter_.settled()) || presenter_.samples_taken() != samples_in_sidebar ||
       ui_.awaits_pane || is_probing(session_.document()->lease));
  unfinished_ = ((gallery_.take_wants_frame() || drawing) && !ImGui::IsAnyMouseDown()) || ui_.wheeling() ||
                ui_.previews_film;
}

}  // namespace

void run_workbench(const WorkbenchOptions& options) {
  Window window(options.window);
  // The session keeps its view as it goes, so a signal only has to end the loop.
  std::atomic<bool> signalled = false;
  const SignalListener listener([&signalled] {
    signalled = true;
    Window::wake();
  });
  DeviceOptions device = options.device;
  device.gl_is_current = true;
  Workbench workbench(window, device);
  const auto tell = [](Caller* caller) { caller->on_closing(); };
  const std::unique_ptr<Caller, decltype(tell)> closing(options.caller, tell);
  TestReport report;
  HeapTrimmer heap;
  bool busy = false;
  for (bool first = true; !signalled && window.wait(workbench.seconds_to_wake()); first = false) {
    const FrameInput input = window.begin_frame();
    workbench.draw(input);
    // After a frame, so that the first picture is framed for the view's real shape.
    if (first && options.request) workbench.session().start(*options.request, options.play);
    if (first && !options.request)
      workbench.session().open(options.file, options.open, options.opening, options.play);
    if (options.caller != nullptr && !options.caller->on_frame(workbench.session())) window.close();
    window.end_frame();
    // Work that ended in this frame may have been taken in after its panel was drawn.
    if (std::exchange(busy, workbench.busy()) && !busy) window.stay_awake();
    const bool at_rest = window.will_sleep() && !busy;
    if (at_rest && !workbench.seconds_to_wake() && !ImGui::IsAnyMouseDown()) heap.trim_if_due();
    report.write(input, at_rest);
  }
}

}  // namespace pitchlight::gui
