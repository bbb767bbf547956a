// The one header that a program includes to compile, run, verify and train. See docs/library.md.
#pragma once

#include "compiler/api/explain.hpp"
#include "compiler/api/explain_tnn.hpp"
#include "compiler/api/program.hpp"
#include "compiler/api/run.hpp"
#include "compiler/api/train.hpp"
#include "compiler/api/training_files.hpp"
#include "compiler/api/verify.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/allocator.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/tnn/run_tnn.hpp"
#include "runtime/tnn/tnn_file.hpp"

namespace cellc {

/// An installed tree can be moved, so only the build that uses it knows where its rules are. The target
/// `cellc::cellc` defines the macro.
inline const bool has_package_rules = (set_package_rules(CELLC_PACKAGE_RULES), true);

}  // namespace cellc
