cimport cython

from detente.bots.search.evaluator cimport Evaluator
from detente.bots.search.inputs cimport Amounts, Inputs
from detente.bots.search.layers cimport Layers

cdef int NOBODY, WIN, WIDTH, TERMS, CERTAIN
cdef int HAND_MADE, HEADWAY
cdef int[::1] _PAYOFFS

cdef int _squashed(int logit) except? -1


@cython.final
cdef class LearnedEvaluator:
    cdef Evaluator played
    cdef Inputs inputs
    cdef Layers layers
    cdef int stage, hand_made
    cdef int[::1] sums

    cpdef int value(self, list orders, int side) except? -1
    cpdef int payoff(self, int side) except? -1

    @cython.locals(lane=int, term=int)
    cpdef list appraisal(self, int side)

    @cython.locals(lane=int, term=int, amounts=Amounts)
    cpdef int with_credits(self, list appraisal, int own, int theirs) except? -1
