#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "os/process.hpp"

namespace pitchlight::testing {

struct WebRequest {
  std::string method, path, query;
  std::string range, authorization;  // Its headers.
};

struct WebReply {
  enum class Manner { whole, cut_off, stalled };  // The last two send half of the body.

  int status = 200;
  std::string body;
  std::string headers;  // Each ends with "\r\n".
  Manner manner = Manner::whole;
};

// Serves a folder by HTTP on a free port of the loopback address, for as long as it lives.
class WebServer {
 public:
  using Rule = std::function<WebReply(const WebRequest&)>;

  explicit WebServer(std::filesystem::path folder);
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  // `login` is "user:password@".
  std::string url(const std::string& path, const std::string& login = "") const;

  // As a good server would, with ranges and entity tags.
  WebReply serve(const WebRequest& request) const;
  // In place of serve(). It is called by one thread at a time.
  void answer_by(Rule rule);

  // Those since the last call.
  std::vector<WebRequest> take_requests();

 private:
  void converse(int connection);

  std::filesystem::path folder_;
  Descriptor listener_;
  int port_ = 0;
  std::mutex mutex_;
  Rule rule_;
  std::vector<WebRequest> requests_;
  std::list<Descriptor> connections_;
  std::list<std::jthread> conversations_;
  std::jthread acceptor_;
};

}  // namespace pitchlight::testing
