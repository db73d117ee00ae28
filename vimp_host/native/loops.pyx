# cython: language_level=3, cdivision=True, binding=False, auto_pickle=False
"""Each name here does what the Python of the same name does. See `twin`."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.conversion cimport PyOS_string_to_double
from cpython.dict cimport PyDict_Next
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.list cimport PyList_GET_ITEM
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE, PyTuple_New, PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_DecodeASCII
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, NAN, atan2, copysign, cos, fabs, floor, fmax, fmin, fmod, isfinite, pow, rint, sin, sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memchr, memcmp, memcpy, memmove, memset

from sys import intern

include "memory.pxi"
include "fields.pxi"
include "basics.pxi"
include "clock.pxi"
include "sockets.pxi"
include "inputs.pxi"
include "senders.pxi"
include "movement.pxi"
include "bodies.pxi"
include "jumps.pxi"
include "queries.pxi"
include "projectiles.pxi"
include "nearby.pxi"
include "rows.pxi"
include "views.pxi"
include "walls.pxi"
include "agents.pxi"
