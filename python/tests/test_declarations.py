"""The package declares the library's structs and functions a second time. They must agree."""

import ctypes
import re
import subprocess
from pathlib import Path

from lutgrade import _library

INCLUDE = Path(__file__).parents[2] / "lib/include"
HEADERS = sorted(INCLUDE.glob("lutgrade/*.h"))


def test_structs_have_the_layout_of_c():
    structs = [s for s in vars(_library).values() if hasattr(s, "_fields_")]
    assert len(structs) > 10
    claims = [f"LG_{n} == {getattr(_library, n)}" for n in ("MAX_RANK", "MAX_IMAGE_SIDE")]
    for struct in structs:
        name = struct.__name__
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, _ in struct._fields_:
            place = getattr(struct, field)
            claims.append(f"offsetof({name}, {field}) == {place.offset}")
            claims.append(f"sizeof((({name} *)0)->{field}) == {place.size}")
    source = "".join(f'#include "{header}"\n' for header in HEADERS)
    source += "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    command = ["cc", f"-I{INCLUDE}", "-fsyntax-only", "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_functions_take_the_arguments_of_c():
    text = "".join(header.read_text() for header in HEADERS)
    scalars = {ctypes.c_float: "float", ctypes.c_int64: "int64_t", ctypes.c_int: "int"}
    for name, (_, *types) in _library.SIGNATURES.items():
        parameters = re.search(rf"LG_API [^(]*\b{name}\(([^)]*)\)", text)[1].split(",")
        declared = [
            "*" if "*" in p else re.sub("^lg_.*", "int", p.split()[0])
            for p in parameters
            if p != "void"
        ]
        assert [scalars.get(t, "*") for t in types] == declared, name
