cmake_minimum_required(VERSION 3.20)
project(explain_load LANGUAGES C)

if(NOT TARGET dllwhy::static)
    find_package(dllwhy 0.1 REQUIRED)
endif()

add_executable(explain_load explain_load.c)
target_link_libraries(explain_load PRIVATE dllwhy::static) # or dllwhy::dllwhy, for the shared library
target_link_options(explain_load PRIVATE -municode)
