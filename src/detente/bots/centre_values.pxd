cimport cython


@cython.locals(total=double, worth=double, share=double, fade=list, centre=Py_ssize_t)
cpdef double faded(dict worths, list steps) except? -1


@cython.locals(post=Py_ssize_t, row=list, found=int)
cdef int _nearest(list steps, list posts, Py_ssize_t province, int least) except -1
