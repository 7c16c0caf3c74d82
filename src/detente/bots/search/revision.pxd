cimport cython

cdef int ACTION, SOURCE, TARGET, GOAL, HOLD, SUPPORT_HOLD, CONVOY, MOVE, MOVE_BY_CONVOY, NOBODY
cdef long long MODULUS


@cython.final
cdef class Reviser:
    cdef readonly list holds, reach, moves
    cdef public list focus
    cdef list team, standing, around, crossings, plan
    cdef dict fleets, known_supports
    cdef object index, random
    cdef int count, size
    cdef int[::1] contested, at, action, source, target, goal, busy

    @cython.locals(unit=int, lot=double)
    cpdef list revise(self, list plan)

    @cython.locals(key=cython.longlong, unit=int)
    cpdef long long key(self) except *

    @cython.locals(unit=int)
    cdef int _take_up(self, list plan) except -2

    cdef int _give(self, int unit, tuple order) except -2

    @cython.locals(lot=double)
    cdef int _below(self, int limit) except -1

    cdef int _aim(self, int unit) except -2

    @cython.locals(key=object)
    cdef tuple _support(self, int unit, int aided)

    @cython.locals(other=int)
    cdef list _supports(self, int unit)

    @cython.locals(by_sea=bint, moves=list, move=tuple, left=int, here=int, there=int, fleet=int, other=int, lot=double)
    cdef void _march(self, int unit, int shunned)

    @cython.locals(other=int, heir=int, move=tuple)
    cdef int _take_over(self, int province) except -2

    @cython.locals(other=int, zeal=double)
    cdef int _rally(self, int unit) except -2

    @cython.locals(unit=int)
    cdef int _mend(self) except -2

    @cython.locals(fleet=int)
    cdef bint _is_carried(self, int army) except -2

    @cython.locals(other=int)
    cdef bint _has_object(self, int unit) except -2

    @cython.locals(other=int)
    cdef tuple _other_support(self, int unit)
