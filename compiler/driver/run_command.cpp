#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "compiler/api/output_files.hpp"
#include "compiler/api/run.hpp"
#include "compiler/driver/output_paths.hpp"
#include "compiler/driver/picture_arguments.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "runtime/grid/npy.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// In an output's path, it stands for the name of each image in turn.
constexpr std::string_view image_placeholder = "{}";

struct RunArguments {
  ProgramArguments program;
  InputOptions inputs;
  RunOptions run;
  std::vector<std::string> outputs;
  std::optional<std::string> states;
  PictureArguments pictures;
};

/// One image's files.
struct RunJob {
  std::vector<NamedFile> inputs;
  std::vector<OutputPlan> outputs;
  std::optional<std::string> states;
  PictureArguments pictures;
};

std::string fill_placeholder(std::string path, const std::string& stem) {
  for (std::size_t at = path.find(image_placeholder); at != std::string::npos;
       at = path.find(image_placeholder, at + stem.size())) {
    path.replace(at, image_placeholder.size(), stem);
  }
  return path;
}

RunJob plan_job(const RunArguments& arguments, const Program& program, std::vector<NamedFile> inputs,
                const std::string& stem) {
  const std::vector<std::string> names = output_names(program);
  std::vector<NamedFile> outputs;
  for (const std::string& argument : arguments.outputs) {
    NamedFile& file = outputs.emplace_back(parse_named_file(argument, names));
    file.path = fill_placeholder(file.path, stem);
  }
  RunJob job{std::move(inputs), plan_outputs(outputs, names), arguments.states, arguments.pictures};
  for (std::optional<std::string>* path : {&job.states, &job.pictures.gif, &job.pictures.plot}) {
    if (*path) *path = fill_placeholder(**path, stem);
  }
  return job;
}

/// A name that the user never spelled out must not replace the image that it is made from.
void spare_inputs(const RunJob& job) {
  for (const NamedFile& input : job.inputs) {
    for (const OutputPlan& output : job.outputs) refuse_overwriting(output.path, input.path, "an input");
    for (const std::optional<std::string>& path : {job.states, job.pictures.gif}) {
      if (path) refuse_overwriting(*path, input.path, "an input");
    }
  }
}

void refuse_extra_inputs(const RunArguments& arguments, const Program& program,
                         const std::vector<NamedFile>& inputs) {
  const std::int64_t wanted = std::ssize(inputs_of(program));
  if (std::ssize(inputs) <= wanted) return;
  if (arguments.pictures.spacetime && arguments.outputs.empty()) {
    throw InputError(fmt::format("--spacetime takes no file of its own: write --spacetime -o {}",
                                 inputs.back().path.string()));
  }
  throw InputError(
      fmt::format("'{}' takes {}, not {}; to run it on each of many images, write -o 'folder/{{}}.png'",
                  program.name, counted(wanted, "input"), inputs.size()));
}

/// With a placeholder in the outputs, each input without a name is an image of its own; the others serve all.
std::vector<RunJob> plan_jobs(const RunArguments& arguments, const Program& program) {
  std::vector<NamedFile> inputs = arguments.program.input_files(program);
  std::vector<std::string> paths = arguments.outputs;
  for (const std::optional<std::string>& path :
       {arguments.states, arguments.pictures.gif, arguments.pictures.plot}) {
    if (path) paths.push_back(*path);
  }
  const auto has_placeholder = [](const std::string& path) { return path.contains(image_placeholder); };
  if (std::ranges::none_of(paths, has_placeholder)) {
    refuse_extra_inputs(arguments, program, inputs);
    return {plan_job(arguments, program, inputs, "")};
  }
  if (!std::ranges::all_of(paths, has_placeholder)) {
    throw InputError("if one output's path holds {}, all must, or each image would overwrite the last");
  }

  const auto images = std::stable_partition(inputs.begin(), inputs.end(),
                                            [](const NamedFile& file) { return !file.name.empty(); });
  if (images == inputs.end()) throw InputError("{} stands for the name of each image, and no image is given");
  std::vector<RunJob> jobs;
  std::set<std::string> stems;
  for (auto image = images; image != inputs.end(); ++image) {
    const std::string stem = image->path.stem().string();
    if (!stems.insert(stem).second)
      throw InputError(fmt::format("two images are called '{}', and their results would collide", stem));
    jobs.push_back(plan_job(arguments, program, {inputs.begin(), images}, stem));
    jobs.back().inputs.push_back(*image);
    spare_inputs(jobs.back());
  }
  return jobs;
}

class RunSession {
 public:
  RunSession(const RunArguments& arguments, const Console& console)
      : arguments_(arguments), console_(console), program_(arguments.program.load(console)) {
    if (program_.notation) as_loaded_ = program_;
  }

  int run_all() {
    arguments_.pictures.check();
    refuse_other_ending(arguments_.states, "the states", ".npy");
    const std::vector<RunJob> jobs = plan_jobs(arguments_, program_);
    std::optional<Progress> progress;
    if (jobs.size() > 1) progress.emplace("running " + counted(std::ssize(jobs), "image"));
    Json reports = Json::array();
    for (const RunJob& job : jobs) {
      reports.push_back(run_job(job));
      if (progress) progress->update(static_cast<double>(reports.size()) / static_cast<double>(jobs.size()));
    }
    if (console_.json) console_.print_json(jobs.size() == 1 ? reports[0] : Json{{"runs", reports}});
    return 0;
  }

 private:
  /// A rule's name, the folder in which that name was looked up, and its boundary.
  using RunnerKey = std::tuple<std::string, std::filesystem::path, Boundary>;

  RunOptions run_options() const {
    RunOptions options = arguments_.run;
    options.compile = arguments_.program.compile;
    options.simulation.keep_states = arguments_.states.has_value();
    return options;
  }

  /// A pattern can bring a rule and a boundary, which must not pass on to the next image.
  void choose_program(const RunJob& job) {
    if (!as_loaded_ || job.inputs.empty()) return;
    const std::filesystem::path& image = job.inputs.back().path;
    const bool brings_rule = arguments_.program.pattern_is_program() && is_pattern_path(image) &&
                             image != arguments_.program.positionals.front();
    rule_folder_ = brings_rule ? image.parent_path() : "";
    program_ = brings_rule ? load_program(image, arguments_.program.program) : *as_loaded_;
  }

  /// Compiles again only if a pattern has changed the rule or the boundary.
  const Runner& runner() {
    const auto* rule = std::get_if<Rule>(&program_.content);
    const RunnerKey key{program_.name, rule_folder_, rule != nullptr ? rule->graph.boundary : Boundary()};
    if (!runner_ || key != runner_key_) {
      runner_.emplace(program_, run_options());
      runner_key_ = key;
    }
    return *runner_;
  }

  Json run_job(const RunJob& job) {
    choose_program(job);
    const LoadedInputs inputs = load_inputs(console_, program_, job.inputs, arguments_.inputs);
    SimulationResult result = runner().run(inputs);
    const bool invert = arguments_.inputs.picture.invert;
    const FinishedRun finished{program_, runner(), run_options(), inputs.planes, result.outputs};
    const std::vector<OutputFile> pictures = picture_files(job.pictures, finished, invert);
    if (job.pictures.spacetime) result.outputs = spacetime_diagrams(finished);

    std::vector<OutputFile> files =
        encode_outputs(job.outputs, result.outputs, {invert, inputs.rule, inputs.corner});
    files.append_range(pictures);
    if (job.states) files.push_back({*job.states, encode_npy_stack(result.states)});
    write_files(files);
    if (files.empty() && !console_.json)
      draw_planes(console_, output_names(program_), result.outputs, invert);
    return console_.json ? report_of(result) : Json();
  }

  Json report_of(const SimulationResult& result) const {
    const std::vector<std::string> names = output_names(program_);
    const Size size = size_of(result.outputs.front());
    Json report{{"width", size.width}, {"height", size.height}, {"outputs", Json::object()}};
    for (std::size_t i = 0; i < names.size(); ++i) {
      report["outputs"][names[i]] = {{"on", to_bits(result.outputs[i]).count()},
                                     {"saturated", std::holds_alternative<BitPlane>(result.outputs[i])}};
    }
    if (result.time > 0) report["time"] = result.time;
    return report;
  }

  const RunArguments& arguments_;
  const Console& console_;
  Program program_;
  std::optional<Program> as_loaded_;  ///< Only of a rule string or Golly rule: no other program changes.
  std::filesystem::path rule_folder_;
  std::optional<Runner> runner_;
  RunnerKey runner_key_;
};

Action declare_run(Options& options) {
  const auto arguments = std::make_shared<RunArguments>();
  options.repeated("-o,--output", "[NAME=]FILE",
                   "Write an output; {} stands for each image's name (default: draw it)",
                   [&outputs = arguments->outputs](const std::string& path) { outputs.push_back(path); });
  options.choice("--engine", arguments->run.engine,
                 {{"ode", Engine::ode}, {"dt", Engine::dt}, {"ca", Engine::ca}},
                 "Integrate the network (default), iterate its signs, or run the rule");
  Options transient = options.group("The transient");
  transient.number("--tolerance", arguments->run.simulation.tolerance, 1e-6, 0.1,
                   "Integrate every stage, this accurately (default: 0.001)");
  transient.number("--until", arguments->run.simulation.until, 0, 1e15,
                   "Stop at this time of the last settle");
  transient.text("--states", "FILE.npy", arguments->states, "Write all states as floats: layer, row, column");
  arguments->pictures.declare(options);
  arguments->program.declare(options, "FILES", "The program, then its inputs, by position or as NAME=FILE");
  declare_input_options(options, arguments->inputs);
  return [arguments](const Console& console) { return RunSession(*arguments, console).run_all(); };
}

}  // namespace

Command run_command() {
  return {"run",
          "Simulate a program on pictures or patterns",
          {"cellc run rules/holes.ca scan.png -o holes.png",
           "cellc run rules/marked_objects.ca image=cells.png marker=seeds.png -o kept.png",
           "cellc run gun.rle --steps 30 --engine ca -o later.rle",
           "cellc run net.json scan.png --until 2.5 --states states.npy",
           "cellc run rules/holes.ca scan.png --gif holes.gif --plot cell.svg --cell 12,5",
           "cellc run --rule W30 seed.rle --steps 200 --spacetime -o w30.png",
           "cellc run rules/edges.ca scans/*.png -o 'edges/{}.png'"},
          declare_run};
}

}  // namespace cellc
