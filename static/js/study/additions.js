// Giving a study more to do.
import { call, follow } from "../api.js";

/**
 * Resolves once the study has taken the addition, and throws with the problems if it has not.
 * @param {string} study Its id.
 * @param {object} addition With none, what failed or was cancelled runs again.
 * @param {(step: string) => void} show
 */
export async function addTo(study, addition, show = () => {}) {
  const { id } = await call("POST", `/runs/${study}/additions`, addition);
  const { status, error } = await follow(id, show);
  show("");
  if (status !== "done") throw new Error(error || "This was cancelled.");
  return { id, url: `/runs/${study}/` };
}
