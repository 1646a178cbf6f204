// Repeats one draw away from the page, which stays responsive and can stop it.
import { repeatDraw } from "./repeat.js";
import { CannotCheck } from "./sources.js";

addEventListener("message", async ({ data: { sale, draw, evidence } }) => {
  try {
    postMessage({ report: await repeatDraw(sale, draw, evidence, (progress) => postMessage({ progress })) });
  } catch (error) {
    const problem = error instanceof CannotCheck ? { why: error.why, detail: error.detail } : { why: "browser" };
    postMessage({ problem });
  }
});
