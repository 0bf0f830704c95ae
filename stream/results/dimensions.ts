/** What runs can be told apart by, for a comparison. */
export const DIMENSIONS = ['condition', 'agent', 'batch'] as const;
export type Dimension = (typeof DIMENSIONS)[number];
