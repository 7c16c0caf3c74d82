# C types for evaluator.py. Buffers are memoryviews, not C arrays, so that every index is checked.
cimport cython

from detente.resolver.movement cimport Resolver

cdef int NOBODY, SEVERAL, CENTRE, WIN, LOST_UNIT, BLOCKED_BUILD, HOMELESS, HORIZON, MOST_KNOWN


@cython.final
cdef class Evaluator:
    cdef Resolver resolver
    cdef long long[::1] marks
    cdef dict known
    cdef int size, afloat, count, powers, centre_count, one, other, solo, stamp, touches
    cdef bint fall, captures, final, invasion, duel, sited, has_moved
    cdef int[::1] province, centres, moves, prizes, offshore, ports, steps
    cdef int[::1] power, shift, origin, force, upkeep, lure, owner, native, master, weights, credits, team
    cdef int[::1] place, first_goal, goals, occupant, holder, seen, queue, wanted, menaced
    cdef int[::1] strength, movers, takers, touched, score, held, spare, lost, progress, danger

    cpdef int value(self, list orders, int side) except? -1

    @cython.locals(key=cython.longlong, unit=int)
    cdef long long move(self, list orders) except *

    @cython.locals(unit=int)
    cdef int stand(self, list places) except -2
    cdef int remember(self, object key, object value) except -2

    @cython.locals(item=int)
    cdef int weigh(self) except -2

    cpdef void hire(self, int power, int master)

    cdef int standing(self, int side) except? -1
    cdef int headway(self, int side) except? -1

    @cython.locals(power=int, total=int)
    cdef int _weighted(self, int[::1] amounts, int side) except? -1

    @cython.locals(province=int, unit=int, place=int)
    cdef int _occupy(self) except -2

    @cython.locals(power=int, unit=int, place=int)
    cdef int _count_units(self) except -2

    @cython.locals(barred=int, province=int, power=int, post=int, best=int, link=int, worth=int)
    cdef int _retreat(self, int unit) except -2

    cdef int rival(self, int power) noexcept

    @cython.locals(item=int, power=int, holder=int, master=int, spare=int)
    cdef int _count_centres(self) except -2

    cdef bint _is_site(self, int centre, int power) except -2

    @cython.locals(item=int, at=int, found=int, first=int, unit=int, link=int, centre=int, post=int, place=int, power=int)
    cdef int _find_goals(self) except -2

    @cython.locals(waiting=int, link=int, item=int)
    cdef int _find_landings(self, int start, int team, int found) except -2

    cdef bint _is_coveted(self, int centre, int team) except -2
    cdef bint _is_live(self, int centre, int team) except -2

    @cython.locals(unit=int, item=int, calls=int, share=int, mobility=int, at=int, team=int, power=int, here=int)
    cdef int _share_out(self) except -2
    cdef int _bring(self, int at, int strength, int movers, int takers) except -2

    @cython.locals(row=int, keeper=int, keepers=int, worth=int, defence=int, kept=int, wanted=int, team=int, other=int,
                   attack=int, against=int, odds=int, holder=int, unit=int)
    cdef int _contest(self, int centre) except -2

    @cython.locals(holder=int, keepers=int, odds=int)
    cdef int _keep(self, int centre, int keeper, int worth) except -2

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
