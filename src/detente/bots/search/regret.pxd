cimport cython


@cython.locals(least=double, total=double, weight=double, item=int, last=int)
cdef int _drawn(list weights, double floor, double lot) except -1


@cython.final
cdef class Regrets:
    cdef readonly list regrets, average
    cdef long long rounds

    cpdef int current(self, dice) except -1
    cpdef int settled(self, dice, double floor=*) except -1

    @cython.locals(regrets=list, average=list, total=double, expected=double, regret=double, payoff=double,
                   weight=double, fading=double, item=int)
    cpdef learn(self, list payoffs)
