find_package(CLI11 REQUIRED)

# Not a glob, whose check would make examples/run print Ninja's lines before every command.
add_executable(command classify.cpp cluster.cpp compress.cpp ffmpeg.cpp files.cpp fit.cpp
  info.cpp label_files.cpp main.cpp masks.cpp pictures.cpp process.cpp restore.cpp
  recipe.cpp scores.cpp tcam.cpp update.cpp validate.cpp video_files.cpp)
target_link_libraries(command PRIVATE ${tubal_with_files} CLI11::CLI11)
target_compile_definitions(command PRIVATE TUBAL_VERSION="${PROJECT_VERSION}")
set_target_properties(command PROPERTIES OUTPUT_NAME tubal)
tubal_unity_build(command 20 main.cpp files.cpp)
