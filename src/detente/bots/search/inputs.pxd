cimport cython

from detente.bots.search.evaluator cimport Evaluator

cdef int NOBODY, ROLES, COUNTS, OWN, OWN_HIRE, RIVAL, RIVAL_HIRE, IDLE, DISTANCES, STRENGTHS, ONE, SCORE, PURSE, YEARS
cdef int POSTS, OWN_POSTS, MARCHES, ERRANDS, CONTESTS, SIEGES, OWNERS, NUMBERS, RICH

cdef int _bucket(int strength, int buckets) except -2


@cython.final
cdef class Amounts:
    cdef int[::1] terms

    cdef int set_scores(self, int standing, int prospects, int own) except -2
    cdef int set_dangers(self, int own, int theirs) except -2
    cdef int set_centres(self, int own, int theirs) except -2
    cdef int set_credits(self, int own, int theirs) except -2


@cython.final
cdef class Inputs:
    cdef Evaluator played
    cdef Amounts amounts
    cdef int posts, years, count
    cdef int[::1] first, from_home, from_goal, role, units, found

    @cython.locals(centre=int, post=int, at=int)
    cdef int _measure(self, int[::1] nearest, int side, tuple centres) except -2

    @cython.locals(power=int, role=int, unit=int, item=int, own=int, theirs=int, income=int)
    cdef int read(self, int side, int stage, int standing, int prospects) except -2

    cdef int _add(self, int table, int number) except -2
    cdef int _holding(self, int power) except -2

    @cython.locals(post=int, kind=int, at=int, prizes=int, item=int, ground=int)
    cdef int _unit(self, int unit, int side) except -2

    @cython.locals(row=int, own=int, theirs=int, idle=int, takers=int, power=int, native=int, occupant=int, scene=int,
                   buckets=int, guard=int)
    cdef int _centre(self, int item, int side, int rival) except -2

    @cython.locals(leader=int, power=int)
    cdef int _leader(self, int side) except -2

    @cython.locals(turn=int, power=int, role=int)
    cdef int _numbers(self, int side, int rival, int stage) except -2

    cdef int _number(self, int counted, int number) except -2
