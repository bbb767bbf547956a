#include <csignal>
#include <nlohmann/json.hpp>

#include "compiler/driver/command.hpp"
#include "compiler/driver/console.hpp"
#include "runtime/support/allocator.hpp"
#include "runtime/support/diagnostic.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

std::vector<Command> all_commands() {
  return {
      compile_command(), run_command(),   verify_command(), explain_command(),
      export_command(),  train_command(), report_command(),
  };
}

/// The first Ctrl-C lets the job clean up; a second one kills it.
void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { request_interrupt(); };
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails like any other.
}

int run_and_report(int count, const char* const* arguments) {
  Console console;
  const auto fail = [&](int status, const std::string& prefix, const std::string& message) {
    console.note(prefix + message);
    if (console.json) console.print_json({{"error", message}});
    return status;
  };
  try {
    const int status = run_command_line(all_commands(), count, arguments, console);
    return std::ferror(stdout) == 0 ? status : fail(2, "cellc: error: ", "cannot write to standard output");
  } catch (const SourceError& error) {
    return fail(2, "", error.what());
  } catch (const InputError& error) {
    return fail(2, "cellc: error: ", error.what());
  } catch (const Refusal& refusal) {
    return fail(1, "cellc: ", refusal.what());
  } catch (const Interrupted& interruption) {
    return fail(128 + SIGINT, "cellc: ", interruption.what());
  } catch (const std::bad_alloc&) {
    return fail(2, "cellc: error: ", "this job needs more memory than there is");
  } catch (const std::exception& error) {
    return fail(3, "cellc: internal error: ", error.what());
  }
}

}  // namespace
}  // namespace cellc

int main(int count, char** arguments) {
  cellc::tune_allocator_for_planes();
  cellc::catch_interrupts();
  const int status = cellc::run_and_report(count, arguments);
  if (status == 128 + SIGINT) std::raise(SIGINT);  // So that a shell loop round us stops too.
  return status;
}
