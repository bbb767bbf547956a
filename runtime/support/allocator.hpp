#pragma once

namespace cellc {

/// Makes the whole process keep freed memory for its next planes, on huge pages where it can. Otherwise a
/// quick job on a large grid spends most of its time taking pages from the system. For the start of `main`.
void tune_allocator_for_planes();

}  // namespace cellc
