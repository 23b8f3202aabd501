#include "tests/support/web_server.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "tests/support/scratch.hpp"

namespace pitchlight::testing {
namespace {

// So that no request goes to a proxy that the machine names.
[[maybe_unused]] const int proxy_unset = setenv("no_proxy", "*", 1);

WebRequest parse_request(const std::string& head) {
  const auto header = [&](const std::string& name) {
    const std::size_t at = head.find("\r\n" + name + ": "), start = at + name.size() + 4;
    return at == std::string::npos ? "" : head.substr(start, head.find('\r', start) - start);
  };
  WebRequest request{.range = header("Range"), .authorization = header("Authorization")};
  std::string target;
  std::istringstream(head) >> request.method >> target;
  const std::size_t mark = target.find('?');
  if (mark != std::string::npos) request.query = target.substr(mark + 1);
  request.path = target.substr(0, mark);
  for (std::size_t at = 0; (at = request.path.find('%', at)) != std::string::npos; ++at)
    request.path.replace(at, 3, 1, static_cast<char>(std::stoi(request.path.substr(at + 1, 2), nullptr, 16)));
  return request;
}

}  // namespace

WebServer::WebServer(std::filesystem::path folder)
    : folder_(std::move(folder)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t bytes = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_.get(), any, bytes) != 0 || listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), any, &bytes) != 0)
    throw std::runtime_error("cannot listen on the loopback address");
  port_ = ntohs(address.sin_port);
  acceptor_ = std::jthread([this] {
    for (int connection = 0; (connection = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      connections_.emplace_back(connection);
      conversations_.emplace_back([this, connection] { converse(connection); });
    }
  });
}

WebServer::~WebServer() {
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (const Descriptor& connection : connections_) shutdown(connection.get(), SHUT_RDWR);
}

std::string WebServer::url(const std::string& path, const std::string& login) const {
  return fmt::format("http://{}127.0.0.1:{}/{}", login, port_, path);
}

WebReply WebServer::serve(const WebRequest& request) const {
  const std::filesystem::path file = folder_ / request.path.substr(1);
  if (!is_regular_file(file)) return {404, "There is no such file."};
  const std::string content = read_file(file);
  const std::string tag = fmt::format("ETag: \"{}\"\r\n", std::hash<std::string>()(content));
  if (request.range.empty()) return {200, content, tag};
  const std::string range = request.range.substr(request.range.find('=') + 1);
  const std::size_t size = content.size(), number = std::stoul(range.substr(range.find('-') + 1));
  const bool tail = range.starts_with('-');
  const std::size_t first = tail ? size - std::min(number, size) : std::stoul(range),
                    end = tail ? size : std::min(number + 1, size);
  if (first >= size) return {416, "", fmt::format("Content-Range: bytes */{}\r\n", size)};
  return {206, content.substr(first, end - first),
          tag + fmt::format("Content-Range: bytes {}-{}/{}\r\n", first, end - 1, size)};
}

void WebServer::answer_by(Rule rule) {
  const std::scoped_lock lock(mutex_);
  rule_ = std::move(rule);
}

std::vector<WebRequest> WebServer::take_requests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void WebServer::converse(int connection) {
  std::string head;
  std::array<char, 4096> letters{};
  for (ssize_t count = 0; (count = recv(connection, letters.data(), letters.size(), 0)) > 0;) {
    if (!head.append(letters.data(), count).ends_with("\r\n\r\n")) continue;
    const WebRequest request = parse_request(std::exchange(head, {}));
    std::unique_lock lock(mutex_);
    requests_.push_back(request);
    const WebReply reply = rule_ ? rule_(request) : serve(request);
    lock.unlock();
    const std::size_t sent =
        request.method == "HEAD" ? 0 : reply.body.size() / (reply.manner == WebReply::Manner::whole ? 1 : 2);
    const std::string text = fmt::format("HTTP/1.1 {} \r\nContent-Length: {}\r\n{}\r\n{}", reply.status,
                                         reply.body.size(), reply.headers, reply.body.substr(0, sent));
    send(connection, text.data(), text.size(), MSG_NOSIGNAL);
    if (reply.manner == WebReply::Manner::cut_off) shutdown(connection, SHUT_RDWR);
  }
}

}  // namespace pitchlight::testing
