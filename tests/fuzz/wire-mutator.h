/* For libFuzzer: changes one field of a protobuf message and corrects the lengths around it. Plain changes of
 * size would nearly always fail at the outermost length. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's own. Both return the new size. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t mutate_wire(uint8_t *data, size_t size, size_t max_size, unsigned seed);
