# C types for evaluator.py. Buffers are memoryviews, not C arrays, so that every index is checked.
cimport cython

cdef int MOVE, NOBODY, SEVERAL, CENTRE, WIN, LOST_UNIT, BLOCKED_BUILD, HOMELESS, HORIZON, MOST_KNOWN
cdef long long MODULUS


@cython.final
cdef class Evaluator:
    cdef object resolve
    cdef dict known
    cdef int size, afloat, count, powers, centre_count, one, other, solo, stamp
    cdef bint fall, captures, final, invasion, duel, sited
    cdef int[::1] province, centres, moves, prizes, offshore, ports, steps
    cdef int[::1] power, shift, origin, force, upkeep, lure, owner, native, master, weights, credits, team
    cdef int[::1] place, first_goal, goals, occupant, holder, seen, queue, wanted, menaced
    cdef int[::1] strength, movers, takers, score, held, spare, lost, progress, danger

    cpdef int value(self, list orders, int side) except? -1

    @cython.locals(key=cython.longlong, unit=int)
    cdef long long move(self, list orders) except *

    cdef void stand(self, list places)
    cdef void remember(self, object key, object value)

    @cython.locals(item=int)
    cdef void weigh(self)

    cpdef void hire(self, int power, int master)

    cdef int standing(self, int side) except? -1
    cdef int headway(self, int side) except? -1

    @cython.locals(power=int, total=int)
    cdef int _weighted(self, int[::1] amounts, int side) except? -1

    @cython.locals(province=int, power=int, unit=int, place=int)
    cdef void _put(self, list places)

    @cython.locals(power=int, unit=int, place=int)
    cdef void _count_units(self)

    @cython.locals(other=int, order=tuple, province=int, power=int, post=int, best=int, link=int, worth=int)
    cdef void _retreat(self, int unit, list orders)

    cdef int rival(self, int power) noexcept

    @cython.locals(item=int, power=int, holder=int, master=int, spare=int)
    cdef void _count_centres(self)

    cdef bint _is_site(self, int centre, int power) except -2

    @cython.locals(item=int, at=int, found=int, first=int, unit=int, link=int, centre=int, post=int, place=int, power=int)
    cdef void _find_goals(self)

    @cython.locals(waiting=int, link=int, item=int)
    cdef int _find_landings(self, int start, int team, int found) except -2

    cdef bint _is_coveted(self, int centre, int team) except -2
    cdef bint _is_live(self, int centre, int team) except -2

    @cython.locals(unit=int, item=int, calls=int, share=int, mobility=int, at=int, team=int, power=int, here=int)
    cdef void _share_out(self)

    @cython.locals(row=int, keeper=int, keepers=int, worth=int, defence=int, kept=int, team=int, other=int,
                   attack=int, against=int, odds=int, holder=int, unit=int)
    cdef void _contest(self, int centre)

    @cython.locals(lead=int)
    cdef int outcome(self, int side) except? -1

    @cython.locals(own=int, others=int)
    cdef int prospects(self, int side) except? -1

    @cython.locals(lead=int, power=int)
    cdef int _decision(self, int side, int rival) except? -1

    cdef int _routs(self, int power, int rival) except -2

    @cython.locals(homes=int, item=int)
    cdef int homes(self, int power) except -2

    @cython.locals(rival=int, count=int, item=int)
    cdef int _invaded(self, int power) except -2

    @cython.locals(rival=int, worst=int, total=int, item=int, odds=int)
    cdef int _danger(self, int power) except -2

    @cython.locals(attack=int, defence=int, unit=int, item=int, near=bint, calls=int, team=int, here=int)
    cdef int _assault(self, int centre, int power, int rival) except -2

    @cython.locals(theirs=int, ours=int, surplus=int, unit=int, steps=int, odds=int)
    cdef int _race(self, int centre, int power, int rival) except -2
