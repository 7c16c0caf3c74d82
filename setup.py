"""Compiles the hot modules from their own Python source. Without a C compiler the install goes on without them."""

import os

from Cython.Build import cythonize
from setuptools import Extension, setup

HOT = ["detente.resolver.movement"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": True,
    "wraparound": False,
    "initializedcheck": False,
    "infer_types": True,
    # The .pxd gives the C types; the annotations are for mypy.
    "annotation_typing": False,
}


def extensions() -> list[Extension]:
    if os.environ.get("DETENTE_NO_COMPILE"):
        return []
    sources = [Extension(name, [f"src/{name.replace('.', '/')}.py"]) for name in HOT]
    compiled: list[Extension] = cythonize(sources, compiler_directives=DIRECTIVES, include_path=["src"], build_dir="build")
    for extension in compiled:
        extension.optional = True
    return compiled


setup(ext_modules=extensions())
