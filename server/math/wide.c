/* The table behind wide_mask: lane i of entry `bits` is all ones if bit i is set. */
#include "math/wide.h"

#define BIT(bits, lane) (-(1 & ((bits) >> (lane))))
#define ONE(bits) \
    { BIT(bits, 0), BIT(bits, 1), BIT(bits, 2), BIT(bits, 3), BIT(bits, 4), BIT(bits, 5), BIT(bits, 6), BIT(bits, 7) }
#define FOUR(bits) ONE(bits), ONE((bits) + 1), ONE((bits) + 2), ONE((bits) + 3)
#define SIXTEEN(bits) FOUR(bits), FOUR((bits) + 4), FOUR((bits) + 8), FOUR((bits) + 12)
#define SIXTY_FOUR(bits) SIXTEEN(bits), SIXTEEN((bits) + 16), SIXTEEN((bits) + 32), SIXTEEN((bits) + 48)

const wide_int WIDE_MASKS[ALL_LANES + 1] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};
