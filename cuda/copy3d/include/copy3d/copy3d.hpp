#pragma once

// Typed 3D copies. The rules that judge raw calls are in rules.hpp, which needs no CUDA.
#include "copy3d/copy.hpp"
#include "copy3d/owners.hpp"
