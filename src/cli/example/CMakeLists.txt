cmake_minimum_required(VERSION 3.10)
project(hello C)

find_package(OpenCL REQUIRED)

add_executable(hello hello.c)
set_target_properties(hello PROPERTIES C_STANDARD 99)
target_link_libraries(hello PRIVATE OpenCL::OpenCL)
