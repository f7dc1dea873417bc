"""Whether to train in half precision. Needs torch."""

import torch

# It is twice as fast where the processor has it, and far slower where it does not.
HAS_HALF_PRECISION: bool = torch.cpu._is_avx512_bf16_supported()
PRECISION = torch.bfloat16 if HAS_HALF_PRECISION else torch.float32
