# Generates the parser at build time: ANTLR's generator and runtime must be of matching versions.

find_program(CELLC_ANTLR_COMMAND antlr4 REQUIRED)

set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_command(
  OUTPUT "${generated}/CellLexer.cpp" "${generated}/CellParser.cpp"
  COMMAND "${CELLC_ANTLR_COMMAND}" -Dlanguage=Cpp -no-listener -Werror -package cellc_grammar
          -o "${generated}" Cell.g4
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/grammar"
  DEPENDS "${PROJECT_SOURCE_DIR}/grammar/Cell.g4"
  COMMENT "Generating the parser")

# Clang rejects some of the runtime's headers, which no parser needs. The generated code finds this list first.
file(READ "${CELLC_antlr_INCLUDE_DIR}/antlr4-runtime.h" runtime_headers)
string(REGEX REPLACE "#include \"(misc/InterpreterDataReader|tree/xpath/)[^\n]*" "" runtime_headers "${runtime_headers}")
file(CONFIGURE OUTPUT "${generated}/antlr4-runtime.h" CONTENT "${runtime_headers}" @ONLY)

add_library(cellc_grammar OBJECT "${generated}/CellLexer.cpp" "${generated}/CellParser.cpp")
# The generated code is not valid from C++20 on.
set_target_properties(cellc_grammar PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(cellc_grammar PRIVATE -w)
target_link_libraries(cellc_grammar PRIVATE cellc_dependency::antlr)
