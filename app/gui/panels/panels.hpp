#pragma once

#include "app/gui/panels/preset_gallery.hpp"
#include "app/gui/panels/transfer_editor.hpp"
#include "app/gui/shell/ui_state.hpp"
#include "app/session/session.hpp"

// The sidebar's tabs, in the order of the job: find the structure, cut to it, measure it, make the figure.
namespace pitchlight::gui {

void volume_panel(Session& session);  // Above the tabs.
void look_panel(Session& session, UiState& ui, PresetGallery& gallery, TransferEditor& editor,
                Renderer* renderer);  // Null while thumbnails have to wait.
void light_panel(Document& document, int samples_taken);
void cut_panel(Document& document, UiState& ui, ImageSize view);
void measure_panel(Document& document, UiState& ui);
void figure_panel(Document& document, UiState& ui, ImageSize view);

// Parts of the tabs.
void slice_panel(Document& document);
void film_panel(Document& document, UiState& ui);
void mode_chooser(Document& document);
void layer_panel(Session& session, UiState& ui);  // Nothing for a lone volume of one channel.
void side_chooser(Layer& layer);
// It may replace the document's scene, so no reference into that outlives it.
void placement_section(Session& session, std::size_t source);

// Also opens the tool's tab, and turns the clip plane on for its tool.
void choose_tool(Tool tool, Document& document, UiState& ui);
void look_from(std::size_t axis_view, Document& document, ImageSize view);

}  // namespace pitchlight::gui
