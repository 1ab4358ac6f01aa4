// Play, pause, step and scrub, by button or key. It asks for steps, and is told by `place` where it stands.
import { $, number, onKey } from "../page.js";

const WHOLE_RUN_SECONDS = 25;
const LONGEST_TICK = 250; // milliseconds; a tab that was hidden does not leap ahead

export class Transport {
  step = 0;
  last = 0;
  #animation = null;

  constructor(root, onStep) {
    this.onStep = onStep;
    [this.scrubber, this.speed, this.position, this.button] = ["#scrubber", "#speed", "#position", "#play"].map((id) =>
      $(id, root),
    );
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.button.onclick = () => this.toggle();
    $("#back", root).onclick = () => this.seek(this.step - 1);
    $("#forward", root).onclick = () => this.seek(this.step + 1);
    const stride = (event) => (event.shiftKey ? 10 : 1);
    onKey({
      ArrowLeft: (event) => this.seek(this.step - stride(event)),
      ArrowRight: (event) => this.seek(this.step + stride(event)),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      " ": () => this.toggle(),
    });
  }

  get playing() {
    return this.#animation !== null;
  }

  /** Sets the last step, and a speed at which that is soon reached. */
  reach(last) {
    this.last = last;
    this.scrubber.max = last;
    const speeds = [...this.speed.options].map((option) => option.value);
    this.speed.value = speeds.find((speed) => speed * WHOLE_RUN_SECONDS >= last) ?? speeds.at(-1);
  }

  place(step) {
    this.step = this.#within(step);
    this.scrubber.value = this.step;
    this.position.value = `${number(this.step)} of ${number(this.last)}`;
  }

  seek(step) {
    this.pause();
    this.onStep(this.#within(step));
  }

  toggle() {
    if (this.playing) this.seek(this.step);
    else this.play();
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.#animation = null;
    this.button.textContent = "Play";
  }

  play() {
    let exact = this.step === this.last ? 0 : this.step;
    let before = null;
    const tick = (now) => {
      exact += (Math.min(now - (before ?? now), LONGEST_TICK) / 1000) * this.speed.value;
      before = now;
      if (exact >= this.last) return this.seek(this.last);
      this.#animation = requestAnimationFrame(tick);
      if (Math.floor(exact) !== this.step) this.onStep(Math.floor(exact));
    };
    this.pause();
    this.#animation = requestAnimationFrame(tick);
    this.button.textContent = "Pause";
  }

  #within(step) {
    return Math.max(0, Math.min(this.last, Math.floor(step)));
  }
}
