#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/base/url.hpp"

namespace pitchlight::io::http {

struct Patience {
  std::chrono::milliseconds silence{10'000};   // After which a request has stalled.
  std::chrono::milliseconds first_pause{250};  // Before trying again. It doubles each time.
  int attempts = 4;                            // Of which two may stall.
};

struct Range {
  std::optional<std::uint64_t> first;  // Empty for the file's last bytes.
  std::uint64_t bytes = 1;

  std::string text() const;  // "0-99" or "-16"
};

struct Request {
  std::string url;  // Bare.
  Credentials credentials;
  std::optional<Range> range;
  std::uint64_t most_bytes = 0;  // Of the body.
  bool head_only = false;
  bool is_text = false;  // The server may compress it for the journey.
};

struct Answer {
  long status = 0;
  std::vector<std::byte> body;              // Only of a success.
  bool too_long = false;                    // The body has been left unread.
  bool is_as_asked = false;                 // The body is known to be all of the range, or of the file.
  std::optional<std::uint64_t> file_bytes;  // Of the whole file.

  // It differs once the file has changed. Empty where the server does not tell.
  std::string version;
  // The file is too new for its version to show a further change, which may come within the same second.
  bool too_new = false;
  bool may_keep = true;
};

// Tries again after a broken connection, a stall, or a status that means "later". Returns the last answer,
// whatever its status. Throws an InputError that names the URL where there is none, and Cancelled as soon as
// it is stopped. Each thread keeps its connections open.
Answer fetch(const Request& request, const Patience& patience, const std::stop_token& stop);

}  // namespace pitchlight::io::http
