# C types for movement.py. Buffers are memoryviews, not C arrays, so that every index is checked.
# What returns nothing is declared `int`, since to check a `void` for an exception takes the interpreter's lock.
cimport cython

cdef int SUPPORT_HOLD, SUPPORT_MOVE, CONVOY, MOVE, MOVE_BY_CONVOY, NOBODY
cdef int UNOPPOSED, DEFENDER, HEAD_TO_HEAD, RIVAL, OWN_UNIT, TWIN
cdef int NO, YES, OPEN, MAX_UNITS, PATH


@cython.final
cdef class Resolver:
    cdef int size, count, attack, resistance, cause, opponent
    cdef int[::1] touches, first_in, first_move, first_support, first_convoy, next_in, next_order
    cdef int[::1] power, province, action, source, target, goal, force, guard, visited, state, agenda, in_paradox
    cdef int[::1] places

    @cython.locals(unit=int)
    cpdef list resolve(self, orders)

    @cython.locals(order=tuple, unit=int, beaten=int)
    cpdef int resolve_into(self, list orders, int[::1] places) except -2

    @cython.locals(unit=int)
    cdef int clear(self) except -2 nogil

    cdef int add(self, int power, int at, int deed, int source, int to, int goal, int force, int guard) except -2 nogil
    cdef int settle(self) except -2 nogil
    cdef bint has_moved(self, int unit) except -2 nogil
    cpdef bint is_attacked(self, int province) except -2
    cdef bint contests(self, int unit) except -2 nogil

    @cython.locals(unit=int, waiting=int)
    cdef int _first_agenda(self) except -2 nogil

    @cython.locals(left=int, item=int)
    cdef int _decide(self, int waiting) except -2 nogil

    cdef int _judge(self, int decision) except -2 nogil
    cdef int _support_given(self, int unit) except -2 nogil
    cdef int _cuts(self, int attacker, int supporter) except -2 nogil

    @cython.locals(resistance=int, cause=int, opponent=int, head_to_head=int, ill_luck=int, stands=bint, stays=bint)
    cdef bint _wins(self, int unit, int luck) except -2 nogil

    cdef bint _head_to_head(self, int unit, int other) except -2 nogil
    cdef int _strength(self, int unit, int luck, int barred_power) except -2 nogil

    @cython.locals(total=int)
    cdef int _support(self, int to, int deed, int source, int goal, int luck, int barred_power) except -2 nogil

    cdef bint _aids(self, int supporter, int deed, int source, int goal) except -2 nogil
    cdef int _prevent_strength(self, int unit, int luck) except -2 nogil
    cdef bint _has_route(self, int army, int luck) except -2 nogil
    cdef bint _afloat(self, int fleet, int luck) except -2 nogil
    cdef bint _sails(self, int here, int to) except -2 nogil

    cdef int _break_cycle(self, int waiting) except -2 with gil
    cdef list _chain(self, int unit)
    cdef list _attackers(self, int province)
    cdef list _occupants(self, int province)
    cpdef tuple explain(self, int unit)
    cdef tuple _explain_move(self, int unit)
    cdef tuple _explain_support(self, int unit)
