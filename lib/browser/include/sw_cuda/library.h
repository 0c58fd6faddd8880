// The library, as it is precompiled. It needs little of <memory> and <iterator>, and nothing of
// CCCL's tuples of vector types, so their guards keep them out. A reader can still include the two.
#pragma once

#include <__iterator/iterator_traits.h>
#include <__memory/unique_ptr.h>

#define _LIBCPP_ITERATOR
#define _LIBCPP_MEMORY
#define _LIBCUDACXX___TUPLE_VECTOR_TYPES_H
#include <stridewise/stridewise.cuh>
#undef _LIBCPP_ITERATOR
#undef _LIBCPP_MEMORY
