// What a player asks of a run, answered by the service. The player's file-source.js gives the same answers from a file.
import { get } from "./requests.js";

export class ServedSource {
  constructor(run) {
    this.path = `/runs/${run}`;
  }

  scene = () => get(`${this.path}/scene`);
  profile = () => get(`${this.path}/profile`);
  outline = () => get(`${this.path}/outline`);
  solution = () => get(`${this.path}/solution`);
  window = (first) => get(`${this.path}/window`, { first });
  tree = (step) => get(`${this.path}/tree`, { step });
  frame = (step, limit) => get(`${this.path}/frame`, { step, limit });
  rows = (name, step, offset, limit) => get(`${this.path}/rows`, { name, step, offset, limit });
  why = (state) => get(`${this.path}/why`, { state });
  next = async (kind, after, state = "") => (await get(`${this.path}/next`, { kind, after, state })).step;
}
