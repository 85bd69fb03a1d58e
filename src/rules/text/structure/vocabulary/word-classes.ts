/** Words under the name of their class, in their base form. A phrase has `_` between its words, and counts as one word. */
export type WordClasses = Record<string, string>;
