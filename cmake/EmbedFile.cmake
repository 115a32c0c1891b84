# Run with -P: writes the bytes of `input` to `output`, as a C string named `symbol`.

file(READ "${input}" hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE "${output}" "const char ${symbol}[] = \"${escaped}\";\n")
