"""The checksums of the 4x4 tables, so that a bug in a builder shows as surely as a damaged file."""

PINNED = {
    "slide-4x4-1tiles-1-1": 0x26A4D4B036D46783,
    "slide-4x4-3tiles-7-3": 0xE16B58305F3FA69C,
    "slide-4x4-3tiles-b-2": 0x0F9CE94FCA476079,
    "slide-4x4-6tiles-77-3": 0x1C910B345880A642,
    "slide-4x4-6tiles-8037-3": 0x8E41C4B771D50827,
    "slide-4x4-6tiles-8073-2": 0x9B3C0C4FD376F78B,
    "slide-4x4-6tiles-e7-3": 0x82FD9E5411B9472D,
    "slide-4x4-7tiles-7f00-15": 0x028EF7816B0A992A,
    "slide-4x4-7tiles-bf00-14": 0x6B9EF8DFDAC790C1,
    "slide-4x4-7tiles-f7-8": 0x77F95F0B49E73F76,
    "slide-4x4-7tiles-f700-0": 0xACE92FEA99C1C904,
    "slide-4x4-7tiles-fb00-0": 0xEEFE250D47D2599F,
    "slide-4x4-8tiles-ff-8": 0x210C92EBF8FFDC03,
    # The largest tables for pushes, with the goal's blank in a corner.
    "slide-4x4-multi-32f2ca55-15-0": 0xA659743782E1EBF6,
    "slide-4x4-multi-39c9c9c9-15-0": 0x2B5E3F507971BDBD,
    "slide-4x4-multi-3cf0a5a5-15-0": 0x7FB683CA0A3F2DD3,
    "slide-4x4-multi-3cf22995-15-0": 0xD342F13CCD8F3ACF,
}
