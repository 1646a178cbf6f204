// What the screens of the import and of `doctor` share.
import { explain } from "./failures.js";
import { Failure } from "./http.js";
import { locale } from "./language.js";

/** @param {Words} words */
export const inLanguage = ({ en, zh }) => (locale() === "en" ? en : zh);

/**
 * For a POST that changes nothing, so that a lost reply leaves no doubt.
 * @param {Failure} failure
 */
export const explainFailedCheck = (failure) => explain(failure.leavesDoubt ? new Failure(0, {}) : failure);
