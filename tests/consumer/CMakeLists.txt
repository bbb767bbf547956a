cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(CELLC_URL)
  include(FetchContent)
  FetchContent_Declare(cellc GIT_REPOSITORY "${CELLC_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(cellc)
else()
  find_package(cellc 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE cellc::cellc)
