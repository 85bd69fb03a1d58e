/** The ways in which a statement may end, as a set of bits. None is set if it always throws. */
export type Exits = number;
export const THROWS = 0;
export const GOES_ON = 1;
export const RETURNS = 2;
export const BREAKS = 4;
export const CONTINUES = 8;
export const LEAVES_LABEL = 16;
