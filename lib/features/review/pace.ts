/** The times by which the terminal and the page tell a key that is meant from one that is not. */
export const PACE = {
  /** Nobody reads an item and decides it faster than this. */
  readingMs: 700,
  /** A key that decides waits this long, in case it is the first letter of a word. */
  holdMs: 500,
  /** A pause this long ends a burst of typing. */
  pauseMs: 800,
} as const;
