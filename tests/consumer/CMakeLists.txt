# A user's project. It takes gegen from the git URL GEGEN_URL, or else from where it is installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GEGEN_URL)
  include(FetchContent)
  FetchContent_Declare(gegen GIT_REPOSITORY ${GEGEN_URL} GIT_TAG ${GEGEN_TAG})
  FetchContent_MakeAvailable(gegen)
else()
  find_package(gegen REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE gegen::gegen)
