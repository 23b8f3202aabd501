#pragma once

#include "app/session/session.hpp"

// What the window's controls for transfer functions, channels and labels do. Like the session's own work,
// none of it throws.
namespace pitchlight {

void set_look(Session& session, Look look);
void add_channel(Document& document, std::uint64_t channel);

// These are for the layer in the editor.
void import_transfer(Session& session, const std::filesystem::path& path);
void apply_transfer(Document& document, const ImportedTransfer& imported, TransferFit fit);
void export_transfer(Session& session, const std::filesystem::path& path);

// With the names and colours of a table that lies beside it, if there is one.
void open_segmentation(Session& session, const std::filesystem::path& path, const OpenOptions& options = {});
void close_segmentation(Document& document);
void label_parts(Session& session, const Threshold& threshold);  // In place of any segmentation.
void cut_with_lasso(Session& session, Lasso lasso, bool keeps);
void import_label_table(Session& session, const std::filesystem::path& path);

// Session::open, which also takes a table of labels.
void open_any_file(Session& session, const std::filesystem::path& path);

}  // namespace pitchlight
