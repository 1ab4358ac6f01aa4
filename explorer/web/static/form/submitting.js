// @ts-check
// What the form's buttons ask of the service: a search, an import, or the problem and algorithm of a trace.
/** @import { Draft } from "./draft.js" */
import { post } from "../requests.js";

/** @type {(draft: Draft, thenTie: boolean) => Promise<string>} */
async function importTraces(draft, thenTie) {
  const encoding = draft.problem.encoding?.trim();
  /** @type {{id: number}[]} */
  const runs = await post(`/import?${new URLSearchParams(encoding ? { encoding } : {})}`, await draft.uploaded());
  if (runs.length > 1) return `/imported?runs=${runs.map(({ id }) => id)}`;
  return thenTie ? `/new?trace=${runs[0].id}` : `/runs/${runs[0].id}`;
}

/**
 * Gives the address of the page to show next.
 * @param {Draft} draft
 * @param {boolean} thenTie Whether an imported trace's problem is to be asked for.
 * @returns {Promise<string>}
 */
export async function submit(draft, thenTie) {
  const { trace } = draft.registry;
  if (!trace && draft.kind === "trace") return importTraces(draft, thenTie);
  if (!trace) return `/runs/${(await post("/runs", await draft.runRequest())).id}`;
  if (draft.kind === "trace")
    throw new Error("This file is a trace. Choose the file of the problem that was searched.");
  await post(`/runs/${trace.id}/tie`, await draft.runRequest());
  return `/runs/${trace.id}/check`;
}
