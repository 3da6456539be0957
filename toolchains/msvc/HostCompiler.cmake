# Compares _MSC_VER with the range that the toolkit accepts, before CMake's own test hides the cause in a log.
# The year will not do: one Visual Studio has releases on both sides of a limit.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/Remedies.cmake")

# What the user's flags say of the host compiler, from all the places that reach CMake's first run of nvcc.
function(_nvcc_arch_ask_user_flags out key)
  _nvcc_arch_ask_about_text(answer host-compiler "$ENV{NVCC_PREPEND_FLAGS} $ENV{CUDAFLAGS} ${CMAKE_CUDA_COMPILER_ARG1} \
${CMAKE_CUDA_FLAGS_INIT} ${CMAKE_CUDA_FLAGS} $ENV{NVCC_APPEND_FLAGS}")
  _nvcc_arch_member(value "${answer}" ${key})
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# The cl.exe that nvcc will run, which need not be the project's C++ compiler.
function(_nvcc_arch_find_cl out)
  _nvcc_arch_ask_user_flags(named name)
  if(CMAKE_CUDA_HOST_COMPILER)
    set(named "${CMAKE_CUDA_HOST_COMPILER}")
  elseif(named STREQUAL "")
    set(named "$ENV{NVCC_CCBIN}")
  endif()
  if(named STREQUAL "")
    set(named cl)
  elseif(IS_DIRECTORY "${named}")
    string(APPEND named "/cl")
  endif()
  set(${out} "${named}" PARENT_SCOPE)
endfunction()

# Asks the preprocessor, because the banner is translated.
function(_nvcc_arch_cl_msc_ver out cl)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles")
  file(WRITE "${folder}/nvcc-arch-msc-ver.c" "msc_ver=_MSC_VER\n")
  execute_process(COMMAND "${cl}" /nologo /EP nvcc-arch-msc-ver.c
    WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "msc_ver= *([0-9]+)" ignored "${text}")
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

function(_nvcc_arch_report_no_msvc cl)
  if(CMAKE_VS_PLATFORM_TOOLSET)
    _nvcc_arch_say(WARNING "nvcc-arch: warning: MSBuild did not say which MSVC it uses; its version was not checked [host-compiler]")
  elseif(CMAKE_HOST_WIN32)
    _nvcc_arch_say(WARNING "nvcc-arch: warning: ${cl} did not answer as MSVC, which nvcc needs; its version was not checked [host-compiler]
  help: run CMake from the x64 Native Tools Command Prompt")
  elseif(WIN32)
    _nvcc_arch_say(WARNING "nvcc-arch: warning: nvcc builds for Windows only with MSVC, and there is none here [host-compiler]
  help: leave CMAKE_SYSTEM_NAME unset, to resolve the lists as for Windows and build for ${CMAKE_HOST_SYSTEM_NAME}")
  else()
    _nvcc_arch_say(STATUS "nvcc-arch: there is no MSVC to check; resolving as for Windows, but building for ${CMAKE_SYSTEM_NAME}")
  endif()
endfunction()

function(_nvcc_arch_msc_ver out)
  _nvcc_arch_find_cl(cl)
  if(CMAKE_VS_PLATFORM_TOOLSET)
    _nvcc_arch_toolset_msc_ver(number)
  else()
    _nvcc_arch_cl_msc_ver(number "${cl}")
  endif()
  if(NOT number)
    _nvcc_arch_report_no_msvc("${cl}")
  endif()
  set(${out} "${number}" PARENT_SCOPE)
endfunction()

function(_nvcc_arch_report_mismatch level answer msc_ver)
  foreach(key cuda min max)
    _nvcc_arch_member(${key} "${answer}" ${key})
  endforeach()
  set(problem "CUDA ${cuda} does not accept MSVC ${msc_ver} [host-compiler]
  note: it accepts _MSC_VER ${min}..${max}")
  _nvcc_arch_ask_user_flags(is_allowed allows_unsupported)
  if(is_allowed)
    _nvcc_arch_say(WARNING "nvcc-arch: warning: ${problem}; going on, since you gave -allow-unsupported-compiler")
  else()
    _nvcc_arch_toolset_remedy(other_toolset "${min}" "${max}")
    _nvcc_arch_toolkit_remedy(other_toolkit "${answer}")
    _nvcc_arch_say_problem(${level} "${problem}
  help: ${other_toolset}${other_toolkit}
  help: then configure a new build folder")
  endif()
endfunction()

# <level> is that of the message for a mismatch. A question that fails is left for the resolver to report.
function(_nvcc_arch_check_msvc level)
  _nvcc_arch_toolkit(nvcc version)
  if((NOT nvcc AND NOT version) OR (NOT CMAKE_VS_PLATFORM_TOOLSET AND CMAKE_CUDA_COMPILER MATCHES "clang[^/]*$"))
    return() # the limits are nvcc's alone
  endif()
  _nvcc_arch_msc_ver(msc_ver)
  if(NOT msc_ver)
    return()
  endif()
  _nvcc_arch_context_options(options)
  _nvcc_arch_run(reply "explain;msvc-${msc_ver};--json;${options}")
  _nvcc_arch_member(cuda "${reply_OUT}" cuda)
  _nvcc_arch_member(accepted "${reply_OUT}" accepted)
  if(accepted STREQUAL "unknown")
    _nvcc_arch_say(STATUS "nvcc-arch: it is not known whether CUDA ${cuda} accepts MSVC ${msc_ver}")
  elseif(accepted STREQUAL "yes")
    _nvcc_arch_say(STATUS "nvcc-arch: CUDA ${cuda} accepts MSVC ${msc_ver}")
  elseif(accepted STREQUAL "no")
    _nvcc_arch_report_mismatch(${level} "${reply_OUT}" ${msc_ver})
  endif()
endfunction()

function(nvcc_arch_before_compiler_test nvcc version)
  # The project that check_language() starts has none of the user's settings, and nobody sees its messages.
  if(CMAKE_PROJECT_NAME STREQUAL "CheckCUDA" AND CMAKE_BINARY_DIR MATCHES "/CMakeFiles/CheckCUDA$")
    return()
  elseif(CMAKE_VS_PLATFORM_TOOLSET)
    _nvcc_arch_check_visual_studio("${nvcc}")
  endif()
  _nvcc_arch_check_msvc(FATAL_ERROR)
endfunction()

# check_language() says only NOTFOUND of an nvcc that refuses MSVC, or that Visual Studio does not know.
# The project can do without CUDA, so this warns.
function(_nvcc_arch_explain_failed_check variable access value)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/CheckCUDA")
  if(access STREQUAL "MODIFIED_ACCESS" AND value STREQUAL "CHECK_FAIL" AND _desc STREQUAL "Looking for a CUDA compiler"
     AND EXISTS "${folder}/CMakeCache.txt")
    load_cache("${folder}" READ_WITH_PREFIX tried_ CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${tried_CMAKE_CUDA_COMPILER}")
    if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
      set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}")
    endif()
    if(CMAKE_VS_PLATFORM_TOOLSET AND NOT CMAKE_VS_PLATFORM_TOOLSET_CUDA)
      _nvcc_arch_report_no_integration(WARNING)
    else()
      _nvcc_arch_check_msvc(WARNING)
    endif()
  endif()
endfunction()

variable_watch(_CHECK_COMPILER_STATUS _nvcc_arch_explain_failed_check)
