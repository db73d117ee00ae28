"""The compiled module. All else is in pyproject.toml, where setuptools still calls this part experimental."""

from setuptools import Extension, setup

loops = Extension(
    "vimp_host.native.loops",
    ["vimp_host/native/loops.pyx"],
    include_dirs=["vimp_host/native"],
    extra_compile_args=[
        "-ffp-contract=off",  # A fused multiply and add would round unlike Python.
        # The loops are mostly small calls. A compiler that lacks one of these only warns.
        *("-fno-plt", "--param=max-inline-insns-single=400", "--param=inline-unit-growth=200"),
    ],
    optional=True,  # Without a compiler the build goes on, and plain Python does the same work.
)
setup(ext_modules=[loops])
