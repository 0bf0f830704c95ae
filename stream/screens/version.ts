/**
 * Each step is stored with the version of what recognised its screens, so that reports can tell runs whose labels and loops
 * are not comparable. Raise it with each release that changes the matcher, the change detector or the loop rules.
 */
export const RECOGNISER_VERSION = 2;

/** The version that made whatever was stored without one. */
export const FIRST_RECOGNISER = 1;
