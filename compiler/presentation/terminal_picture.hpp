#pragma once

#include <string>

#include "runtime/grid/plane.hpp"

namespace cellc {

/// One character a cell: '#' is on, '.' is off, and the digits 0 to 9 are the grays from off to on.
std::string draw_as_text(const Plane& plane);

struct TerminalStyle {
  int columns = 80;
  bool colour = true;  ///< Without it, the letters' own colour is on.
  bool invert = false;
};

/// Square pixels, two to a character. A plane that is too large is shrunk, and a last line says so.
std::string draw_for_terminal(const Plane& plane, const TerminalStyle& style);

}  // namespace cellc
