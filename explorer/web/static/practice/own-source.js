// What the picture asks of a run, answered from the student's own search. Only the map or graph is the stored run's.
import { ServedSource } from "../served-source.js";

export class OwnSource {
  /** Of the latest turn. */
  picture = null;

  constructor(run) {
    this.stored = new ServedSource(run);
  }

  scene = async () => ({ ...(await this.stored.scene()), steps: Infinity, solution: [], whole: true, growing: true });
  frame = async () => this.picture.frame;
  window = async () => this.picture.window;
  tree = async () => this.picture.tree;
}
