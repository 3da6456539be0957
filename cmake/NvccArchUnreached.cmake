# The toolchain files' warnings of compiles that take no list from CMake, and that a shim would reach.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/NvccArchReview.cmake")

# The user's list, unless that is a project's own keyword or otherwise no override.
function(_nvcc_arch_list_for_shim out)
  get_property(list GLOBAL PROPERTY _NVCC_ARCH_USER_LIST)
  set(resolved "")
  if(NOT "${NVCC_ARCH_OVERRIDE}" STREQUAL "")
    set(list "${NVCC_ARCH_OVERRIDE}")
  endif()
  if(list)
    _nvcc_arch_ask(answer "${list}" "" "" --no-minimal)
    _nvcc_arch_member(resolved "${answer}" output)
  endif()
  if(NOT resolved)
    set(resolved LIST)
  endif()
  set(${out} "${resolved}" PARENT_SCOPE)
endfunction()

function(_nvcc_arch_advise_shim problem)
  _nvcc_arch_list_for_shim(list)
  # The shim would otherwise take the nvcc on PATH, which need not be this build's.
  _nvcc_arch_toolkit(nvcc version)
  if(NOT nvcc)
    set(nvcc "${CUDA_NVCC_EXECUTABLE}")
  endif()
  set(command "nvcc-arch shim DIR --override \"${list}\"")
  if(nvcc)
    string(APPEND command " --nvcc \"${nvcc}\"")
  endif()
  _nvcc_arch_say(WARNING "nvcc-arch: warning: ${problem}
  help: a shim reaches every nvcc command. In place of this file, run
        ${command} && . DIR/activate
        and configure a new build folder, without naming a CUDA compiler or toolkit")
endfunction()

# The CMakeLists.txt of a folder and of those below it, one on each line.
function(_nvcc_arch_list_files_below out folder)
  set(lines "${folder}/CMakeLists.txt\n")
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _nvcc_arch_list_files_below(more "${child}")
    string(APPEND lines "${more}")
  endforeach()
  set(${out} "${lines}" PARENT_SCOPE)
endfunction()

# CMake does not tell what a custom command runs, so the program reads the files that make them.
function(_nvcc_arch_warn_of_custom_commands)
  _nvcc_arch_list_files_below(files "${CMAKE_SOURCE_DIR}")
  _nvcc_arch_ask_about_text(answer custom-commands "${files}")
  _nvcc_arch_member(file "${answer}" file)
  if(NOT file STREQUAL "")
    _nvcc_arch_advise_shim("cannot reach the custom commands that run nvcc
  note: the first is in ${file}")
  endif()
endfunction()

function(_nvcc_arch_warn_of_findcuda)
  foreach(target IN LISTS ARGN)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    if(COMMAND cuda_wrap_srcs AND sources MATCHES "_generated_[^;]*\\.(o|obj|ptx|cubin|fatbin)(\\.txt)?(;|$)")
      _nvcc_arch_advise_shim("cannot reach ${target}, which FindCUDA compiles
  note: FindCUDA takes its flags from CUDA_NVCC_FLAGS, and no list")
      return()
    endif()
  endforeach()
endfunction()

# Sources that are yet to be downloaded may be CUDA too.
function(_nvcc_arch_warn_of_external_projects)
  foreach(target IN LISTS ARGN)
    get_property(folder TARGET ${target} PROPERTY _EP_SOURCE_DIR)
    if(folder)
      file(GLOB files "${folder}/*")
      file(GLOB_RECURSE cuda_files "${folder}/*.cu")
      if(cuda_files OR NOT files)
        _nvcc_arch_advise_shim("cannot reach any CUDA code in the external project ${target}")
        return()
      endif()
    endif()
  endforeach()
endfunction()

function(_nvcc_arch_warn_of_unreached)
  _nvcc_arch_targets_below(targets "${CMAKE_SOURCE_DIR}")
  _nvcc_arch_warn_of_findcuda(${targets})
  if(CMAKE_CUDA_COMPILER_LOADED)
    _nvcc_arch_warn_of_flags(_nvcc_arch_advise_shim ${targets})
  endif()
  if(NOT "${NVCC_ARCH_OVERRIDE}" STREQUAL "")
    _nvcc_arch_warn_of_custom_commands()
    _nvcc_arch_warn_of_external_projects(${targets})
  endif()
endfunction()
