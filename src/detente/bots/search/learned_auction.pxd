cimport cython

from detente.bots.search.learned cimport LearnedEvaluator

cdef int RICH


@cython.final
cdef class LearnedAuction:
    cdef readonly list powers, purses, offers
    cdef list places, mercenaries, homes
    cdef dict appraisals, known
    cdef object random
    cdef LearnedEvaluator evaluator
    cdef bint keeps, one_sided

    @cython.locals(share_out=int, own_cost=int, other_cost=int, item=int, bid=int, against=int, mine=int, theirs=int)
    cpdef int payoff(self, list own, list other) except? -1

    @cython.locals(share_out=int, left=int, bid=int)
    cdef int _at_half_price(self, int side, list offer) except? -1

    @cython.locals(own=list, other=list, worth=int)
    cpdef int worth_of(self, int share_out, int mine, int theirs) except? -1

    @cython.locals(lot=double)
    cdef int _below(self, int limit) except -1
    cpdef list draw(self, int side)

    @cython.locals(total=int)
    cdef int _total(self, int side, list offer, list samples) except? -1

    @cython.locals(item=int, lot=int, most=int, bid=int, excess=int, payer=int, cut=int)
    cdef list _changed(self, int side, list offer, list other)
