#!/usr/bin/env bash
# The layering of the headers, and that the command and the examples use only public names.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"

python3 "$root/tests/layout/check.py" "$root"

mkdir -p include/tubal/core/detail cli
echo '#include <tubal/io/load.hpp>' >include/tubal/core/detail/early.hpp
echo 'using tubal::detail::join;' >cli/nosy.cpp
refuses "early.hpp: includes io/load.hpp" python3 "$root/tests/layout/check.py" .
refuses "nosy.cpp: names detail" python3 "$root/tests/layout/check.py" .
