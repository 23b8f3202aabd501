#include "app/gui/presenter_check.hpp"

#include <glad/gl.h>
// GLFW leaves out the system's GL header only if glad's comes first.
#include <GLFW/glfw3.h>

namespace pitchlight::gui {
namespace {

[[noreturn]] void fail(const std::string& what) {
  const char* description = nullptr;
  glfwGetError(&description);
  throw DeviceError(what + (description != nullptr ? std::string(" (") + description + ")." : "."));
}

struct GlfwLibrary {
  GlfwLibrary() {
    if (glfwInit() == GLFW_FALSE) fail("There is no display");
  }
  ~GlfwLibrary() { glfwTerminate(); }  // Destroys the window too.
  GlfwLibrary(const GlfwLibrary&) = delete;
  GlfwLibrary& operator=(const GlfwLibrary&) = delete;
};

}  // namespace

DisplayCheck check_display(MachineOptions options) {
  const GlfwLibrary library;
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(64, 64, "Pitchlight", nullptr, nullptr);
  if (window == nullptr) fail("The display has no OpenGL 3.3");
  glfwMakeContextCurrent(window);
  if (gladLoadGL(glfwGetProcAddress) == 0) fail("OpenGL's functions cannot be loaded");

  options.gl_is_current = true;
  const PixelPath path{Machine(options)};
  const auto gl_text = [](GLenum name) {
    return std::string(reinterpret_cast<const char*>(glGetString(name)));
  };
  return {gl_text(GL_RENDERER), gl_text(GL_VERSION), path.kind(), path.reason()};
}

}  // namespace pitchlight::gui
