// The drand chain from which draws take their beacon.

export const QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";

// Both are part of what the chain's hash names, so no relay need be asked for them.
const FIRST_ROUND_SECONDS = 1_692_803_367;
const PERIOD_SECONDS = 3;

/**
 * @param {number} round
 * @returns {number} when it is published, in seconds since 1970
 */
export const timeOfRound = (round) => FIRST_ROUND_SECONDS + PERIOD_SECONDS * (round - 1);
