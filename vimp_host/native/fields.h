/* Where CPython keeps an instance's attribute. This is all that the module knows of the interpreter's insides.
   For a version or an object that it does not know, there is no place, and `getattr` is used. */

#if PY_VERSION_HEX < 0x030F0000 && !defined(Py_GIL_DISABLED) && !defined(PYPY_VERSION)
#define KNOWS_PLACES 1
#ifndef Py_BUILD_CORE
#define Py_BUILD_CORE 1
#endif
#undef _PyGC_FINALIZED
#undef _PyObject_LookupSpecial
#include <internal/pycore_dict.h>
#include <internal/pycore_object.h>
#include <structmember.h>
#endif

typedef struct {
    PyObject *name;
    unsigned int version; /* Of the class that `at` is for. Any change to a class gives it a new one. */
    int at;               /* Above 0, a slot's offset. Below 0, minus one minus its index among the values. */
} Field;

#ifdef KNOWS_PLACES

#define stores_plainly(type) ((type)->tp_setattro == PyObject_GenericSetAttr)

/* NULL once the instance has been given a real dict. */
static inline PyDictValues *values_of(PyObject *owner) {
#if PY_VERSION_HEX < 0x030C0000
    return *_PyObject_ValuesPointer(owner);
#elif PY_VERSION_HEX < 0x030D0000
    PyDictOrValues either = *_PyObject_DictOrValuesPointer(owner);
    return _PyDictOrValues_IsValues(either) ? _PyDictOrValues_GetValues(either) : NULL;
#else
    if (!(Py_TYPE(owner)->tp_flags & Py_TPFLAGS_INLINE_VALUES)) return NULL;
    return _PyObject_InlineValues(owner)->valid ? _PyObject_InlineValues(owner) : NULL;
#endif
}

/* 0 if the class runs code for the name, or if its instances have not had it so far. */
Py_NO_INLINE static int locate(PyObject *name, PyTypeObject *type) {
    PyObject *found = _PyType_Lookup(type, name);
    if (type->tp_getattro != PyObject_GenericGetAttr) return 0;
    if (found && Py_IS_TYPE(found, &PyMemberDescr_Type) && PyType_IsSubtype(type, PyDescr_TYPE(found))) {
        PyMemberDef *member = ((PyMemberDescrObject *)found)->d_member;
        return member->type == T_OBJECT_EX && !member->flags ? (int)member->offset : 0;
    }
    if (found && Py_TYPE(found)->tp_descr_set) return 0;
    if (!(type->tp_flags & Py_TPFLAGS_MANAGED_DICT && type->tp_flags & Py_TPFLAGS_HEAPTYPE)) return 0;
    PyDictKeysObject *keys = ((PyHeapTypeObject *)type)->ht_cached_keys;
    for (int index = 0; keys && index < keys->dk_nentries; index++) {
        if (DK_UNICODE_ENTRIES(keys)[index].me_key == name) return -1 - index;
    }
    return 0;
}

/* NULL if it is not known. It may hold no value. */
static inline Py_ALWAYS_INLINE PyObject **address_of(Field *field, PyObject *owner) {
    PyTypeObject *type = Py_TYPE(owner);
    if (type->tp_version_tag != field->version || !field->version) {
        field->at = locate(field->name, type);
        field->version = type->tp_version_tag;
    }
    if (field->at > 0) return (PyObject **)((char *)owner + field->at);
    PyDictValues *values = field->at ? values_of(owner) : NULL;
    return values ? &values->values[-1 - field->at] : NULL;
}

/* NULL unless the instance has a value there. */
static inline Py_ALWAYS_INLINE PyObject **place_of(Field *field, PyObject *owner) {
    PyObject **place = address_of(field, owner);
    return place && *place ? place : NULL;
}

/* NaN unless the instance has a float there. */
static inline Py_ALWAYS_INLINE double float_in(Field *field, PyObject *owner) {
    PyObject **place = place_of(field, owner);
    return place && PyFloat_CheckExact(*place) ? PyFloat_AS_DOUBLE(*place) : NAN;
}

/* A float that only its `holders` refer to can change in place, since nobody else could tell. */
static inline int overwrite(PyObject *held, Py_ssize_t holders, double number) {
    if (!PyFloat_CheckExact(held) || Py_REFCNT(held) != holders) return 0;
    ((PyFloatObject *)held)->ob_fval = number;
    return 1;
}

#define prefetch_entries(table) \
    (prefetch(((PyDictObject *)(table))->ma_keys), prefetch((char *)((PyDictObject *)(table))->ma_keys + 64))

#else
#define stores_plainly(type) 0
#define address_of(field, owner) NULL
#define place_of(field, owner) NULL
#define float_in(field, owner) NAN
#define overwrite(held, holders, number) 0
#define prefetch_entries(table) ((void)0)
#endif

#ifdef __GNUC__
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) ((void)0)
#endif
