#pragma once

#include "runtime/tnn/stencil.hpp"
#include "runtime/tnn/tnn.hpp"
#include "runtime/tnn/tnn_image.hpp"

namespace cellc {

/// The exact output, ties included. For a file: `run_tnn(tnn, TnnImage(read_picture(path), options, name))`.
BitPlane run_tnn(const Tnn& tnn, const TnnImage& image);

BitPlane run_stencil(const Stencil& stencil, const TnnImage& image);

}  // namespace cellc
