#include "compiler/formats/matcnn.hpp"

#include <fmt/core.h>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/template_sequence.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view matcnn_functions = R"m(
function y = settle(name, state, input, boundary, radius, step)
% Runs a template for twice as long each time, until that changes nothing.
% MatCNN overwrites the outer ring of an image with the boundary, so the images get a ring to spare.
global mCNN
loadtem(name);
mCNN.Boundary = boundary;
mCNN.TimeStep = step;
mCNN.INPUT1 = padded(input, boundary, radius);
y = NaN(size(state));
for duration = 10 * 2 .^ (0:16)
  earlier = y;
  mCNN.STATE = padded(state, boundary, radius);
  mCNN.IterNum = ceil(duration / step);
  runtem;
  y = mCNN.OUTPUT(1 + radius:end - radius, 1 + radius:end - radius);
  if all(abs(y(:) - earlier(:)) < 1e-4), return; end
end
error('%s never settles', name);
end

function large = padded(plane, boundary, radius)
[height, width] = size(plane);
down = 1 - radius:height + radius;
across = 1 - radius:width + radius;
if boundary == 3
  large = plane(mod(down - 1, height) + 1, mod(across - 1, width) + 1);
elseif boundary == 2
  large = plane(min(max(down, 1), height), min(max(across, 1), width));
else
  large = boundary * ones(numel(down), numel(across));
  large(1 + radius:end - radius, 1 + radius:end - radius) = plane;
end
end
)m";

double matcnn_boundary(const SingleTemplate& single) {
  constexpr double zero_flux = 2;
  constexpr double torus = 3;
  if (!single.boundary.is_fixed()) return single.boundary == Boundary::wrap() ? torus : zero_flux;
  if (std::abs(single.boundary.value) <= 1) return single.boundary.value;
  throw Refusal(fmt::format("MatCNN's boundary lies between -1 and 1, but that of '{}' is {}", single.layer,
                            single.boundary.value));
}

std::string matcnn_library_entry(const SingleTemplate& single) {
  const auto assign = [&](char letter, const Matrix& matrix) {
    const std::string start = fmt::format("{}_{} = [", single.layer, letter);
    return start + join(row_texts(matrix, single.radius(), " "), ";\n" + std::string(start.size(), ' ')) +
           "];\n";
  };
  return fmt::format("\n{}{}{}_I = {};\n", assign('A', single.feedback), assign('B', single.control),
                     single.layer, number_text(single.bias));
}

/// Each plane is a variable p_NAME.
std::string matlab_plane(const StateSource& source) {
  return source_text(source, "p_") + (std::holds_alternative<double>(source) ? " * filled" : "");
}

std::string matlab_load(const step::Load& load) {
  const auto target = [](const step::Assignment& assignment) { return "p_" + assignment.layer; };
  const auto source = [](const step::Assignment& assignment) { return matlab_plane(assignment.source); };
  return fmt::format(fmt::runtime(load.assignments.size() == 1 ? "{} = {};" : "[{}] = deal({});"),
                     join_each(load.assignments, ", ", target), join_each(load.assignments, ", ", source));
}

std::string matlab_variables(const std::vector<std::string>& names, std::string_view prefix) {
  return join_each(names, ", ", [&](const std::string& name) { return std::string(prefix) + name; });
}

std::string matcnn_schedule(const TemplateSequence& sequence) {
  const ScriptDialect dialect{
      .settle =
          [&](const step::Settle& stage) {
            const SingleTemplate& single = sequence.template_of(stage);
            return fmt::format("p_{0} = settle('{0}', p_{0}, {1}, {2}, {3}, {4});", single.layer,
                               matlab_plane(single.input ? StateSource(*single.input) : 0.0),
                               number_text(matcnn_boundary(single)), single.radius(), single.euler_step());
          },
      .load = matlab_load,
      .repeat =
          [](const step::Repeat& loop, int depth) {
            return LoopText{fmt::format("for pass{} = 1:{}", depth + 1, loop.passes), "end"};
          },
      .until_stable =
          [](const step::UntilStable& loop, int depth) {
            const std::string planes = "{" + matlab_variables(loop.layers, "p_") + "}";
            return LoopText{fmt::format("while true\n  before{} = {};", depth + 1, planes),
                            fmt::format("  if isequal(before{}, {}), break; end\nend", depth + 1, planes)};
          }};
  return write_script(sequence.network.schedule, dialect);
}

std::string matcnn_runner(const TemplateSequence& sequence, const std::string& signature,
                          const std::string& library) {
  const Network& network = sequence.network;
  std::string text = fmt::format(R"(function {0}
% Runs the templates of {1}.m in MatCNN, which must be on the path.
% Each image is a matrix from -1 (white) to +1 (black).
cnn_setenv;
mCNN.TemGroup = '{1}';
filled = ones(size(p_{2}));

)",
                                 signature, library, network.inputs.front().name);
  for (const Layer& layer : network.layers)
    text += fmt::format("p_{} = {};\n", layer.name, matlab_plane(layer.initial));
  text += "\n" + matcnn_schedule(sequence) + "\n";
  for (const auto& [name, layer] : network.outputs) text += fmt::format("out_{} = p_{};\n", name, layer);
  return text + "end\n" + std::string(matcnn_functions);
}

}  // namespace

Exported export_matcnn(const Network& network, const ExportOptions& options) {
  // MatCNN evaluates the library's name as a command.
  const std::string library = options.path.stem().string();
  if (library != plain_name(library) || options.path.extension() != ".m") {
    throw InputError(fmt::format("MATLAB cannot call '{}': use a name such as '{}.m'",
                                 options.path.filename().string(), plain_name(library)));
  }
  const TemplateSequence sequence = to_template_sequence(network, {.name = "MatCNN", .radius = 2});
  const std::filesystem::path runner = script_beside(options.path, ".m");
  const std::string signature =
      fmt::format("[{}] = {}({})", matlab_variables(names_of(sequence.network.outputs), "out_"),
                  runner.stem().string(), matlab_variables(names_of(sequence.network.inputs), "p_"));
  const std::string text =
      fmt::format("% A template library for MatCNN. {} gives the order and the settings.\n{}",
                  runner.filename().string(), join_each(sequence.templates, "", matcnn_library_entry));
  return {{{options.path, text}, {runner, matcnn_runner(sequence, signature, library)}},
          {"run it in MATLAB with: " + signature}};
}

}  // namespace cellc
