# Script: cmake -DINPUT=x.yaml -DOUTPUT=x.c -DNAME=embedded_x [-DPACKER=pack_policy] -P Embed.cmake
# Writes an array, because MSVC limits the length of a string literal.
if(PACKER)
  execute_process(COMMAND "${PACKER}" "${INPUT}" OUTPUT_VARIABLE hex COMMAND_ERROR_IS_FATAL ANY)
else()
  file(READ "${INPUT}" hex HEX)
endif()
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
string(REGEX REPLACE "(0x0[3a],)" "\\1\n" bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"policy/internal.h\"
const unsigned char ${NAME}[] = {
${bytes}};
const size_t ${NAME}_size = sizeof ${NAME};
")
