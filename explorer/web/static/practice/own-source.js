// @ts-check
// What the picture asks of a run, answered from the student's own search.

/** @typedef {{frame: object, window?: object, tree?: object[]}} Picture */

export class OwnSource {
  /** @type {Picture | null} Of the latest turn. */
  picture = null;

  /** @param {() => Promise<object>} backdrop Gives what holds at every step, such as the map or graph. */
  constructor(backdrop) {
    this.backdrop = backdrop;
  }

  scene = async () => ({ ...(await this.backdrop()), steps: Infinity, solution: [], whole: true, growing: true });
  frame = async () => this.picture?.frame;
  window = async () => this.picture?.window;
  tree = async () => this.picture?.tree;
}
