cimport cython

from detente.bots.search.evaluator cimport Evaluator
from detente.bots.search.learned cimport LearnedEvaluator
from detente.bots.search.regret cimport Regrets
from detente.bots.search.revision cimport Reviser


@cython.final
cdef class Scenario:
    cdef readonly object evaluator
    cdef readonly list orders, slots

    @cython.locals(position=Py_ssize_t, slot=Py_ssize_t)
    cpdef fill_in(self, list plan, list slots)


@cython.final
cdef class Side:
    cdef readonly object worlds, index, contested, habit
    cdef readonly list team, habits, plans
    cdef readonly int power, tries
    cdef public bint uses_network
    cdef readonly Reviser reviser
    cdef readonly Regrets regrets

    @cython.locals(hand_made=Evaluator, learned=LearnedEvaluator)
    cpdef int value(self, list plan, Scenario scenario) except? -1


cdef class Search:
    cdef readonly object dice, ground
    cdef readonly Side own
    cdef readonly list rivals

    @cython.locals(values=list, found=list, tried=set, reviser=Reviser, has_changed=bint, attempt=int, number=int,
                   gain=int, result=int, before=int, first_bar=int, second_bar=int, key=object)
    cpdef list improve(self, Side side, list plan, list scenarios, int tries, budget)
