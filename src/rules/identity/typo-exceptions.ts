/** Ordinary words, and names of other products, that lie one slip away from a word in the brand file. */
export const NEIGHBOURS: ReadonlySet<string> = new Set(
  `actor adana asama brace confluences datafog developed developers dicker docket documentations liner officials papal
   playwrights postgres postmarks prism prisms redid reds reis sack salesforge serve sills skill skulls snowflakes strip
   terraforms thanking thinning`.split(/\s+/),
);
