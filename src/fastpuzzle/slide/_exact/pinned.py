"""The checksum of every 4x4 table, so that a fault in building shows as surely as one on disk."""

PINNED = {
    "slide-4x4-3tiles-7-3": 0xE16B58305F3FA69C,
    "slide-4x4-3tiles-b-2": 0x0F9CE94FCA476079,
    "slide-4x4-6tiles-77-3": 0x1C910B345880A642,
    "slide-4x4-6tiles-8037-3": 0x8E41C4B771D50827,
    "slide-4x4-6tiles-8073-2": 0x9B3C0C4FD376F78B,
    "slide-4x4-7tiles-7f00-15": 0x028EF7816B0A992A,
    "slide-4x4-7tiles-bf00-14": 0x6B9EF8DFDAC790C1,
    "slide-4x4-7tiles-f700-0": 0xACE92FEA99C1C904,
    "slide-4x4-7tiles-fb00-0": 0xEEFE250D47D2599F,
    "slide-4x4-8tiles-ff-8": 0x210C92EBF8FFDC03,
}
