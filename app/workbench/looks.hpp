#pragma once

#include "app/workbench/session.hpp"
#include "render/first_layers.hpp"

// What the window's controls for channels and labels do. Like the session's own work, none of it throws.
namespace pitchlight {

// From the resident layers where it can, and else from the file. It refers to the document's present volume.
SampledVolume sampled(const Document& document);

void set_colouring(Session& session, Colouring colouring);
void add_channel(Document& document, std::uint64_t index);

// With the names and colours of a table that lies beside it, if there is one.
void open_segmentation(Session& session, const std::filesystem::path& path);
void import_label_table(Session& session, const std::filesystem::path& path);

// Session::open, which also takes a table of labels.
void open_any_file(Session& session, const std::filesystem::path& path);

bool has_labels(const Document& document);

}  // namespace pitchlight
