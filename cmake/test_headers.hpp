// Nearly every test needs these, so they are compiled once.
#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "cmake/common_headers.hpp"
