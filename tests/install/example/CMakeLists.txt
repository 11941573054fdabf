cmake_minimum_required(VERSION 3.24)
project(launch_order CXX)

if(PREMAIN_URL)
  include(FetchContent)
  FetchContent_Declare(premain GIT_REPOSITORY ${PREMAIN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(premain)
else()
  find_package(premain 0.1 REQUIRED)
endif()

add_executable(launch_order main.cpp)
target_link_libraries(launch_order PRIVATE premain::premain)
