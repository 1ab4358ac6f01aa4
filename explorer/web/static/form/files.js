// The form's files. They have a draft of their own, so that one too large to keep cannot cost the typed work.
import { $, all, notify } from "../../../viewer/static/page.js";
import { PageState } from "../../../viewer/static/state.js";

const KEPT_BYTES = 1_000_000; // a field; a tab's storage holds about 5 MB of text
const ENCODED_SIZE = 4 / 3;
const megabytes = (bytes) => `${Math.round((bytes / 2 ** 20) * 10) / 10} MB`;

function encoded(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => fail(new Error(`${file.name} could not be read; choose it again.`));
    reader.readAsDataURL(file);
  });
}

function asFileList(kept) {
  const list = new DataTransfer();
  for (const { name, base64 } of kept) {
    list.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
  }
  return list.files;
}

export class Files {
  #inputs;
  #limit;
  #state;

  /** `limit` is the size of the largest request. `onChange` is given the name of a field whose file has changed. */
  constructor(form, key, limit, onChange) {
    this.#inputs = Object.fromEntries(all("[type=file]", form).map((input) => [input.name, input]));
    this.#limit = limit / ENCODED_SIZE;
    const draft = Object.fromEntries(Object.keys(this.#inputs).map((name) => [name, null]));
    this.#state = new PageState({ draft, key: `${key} files` });
    for (const [name, input] of Object.entries(this.#inputs)) {
      this.#restore(name);
      input.onchange = () => {
        this.#keep(name);
        onChange(name);
      };
      $("button", input.closest(".file")).onclick = () => {
        this.remove(name);
        onChange(name);
      };
    }
  }

  get(name) {
    return this.#inputs[name].files[0];
  }

  remove(...names) {
    for (const name of names) {
      this.#inputs[name].value = "";
      this.#keep(name);
    }
  }

  /** Each of a field's files, as the API takes it. */
  async uploads(name) {
    const chosen = [...this.#inputs[name].files];
    const file = chosen.find(({ size }) => size > this.#limit);
    if (file) {
      const sizes = `${megabytes(file.size)}, and the limit for an upload is ${megabytes(this.#limit)}`;
      throw new Error(`${file.name} has ${sizes}; use the command line for it.`);
    }
    return Promise.all(chosen.map(encoded));
  }

  /** The first, or undefined if none is chosen. */
  async upload(name) {
    return (await this.uploads(name))[0];
  }

  async #keep(name) {
    const chosen = [...this.#inputs[name].files];
    this.#showRemove(name);
    const fits = chosen.reduce((bytes, { size }) => bytes + size, 0) <= KEPT_BYTES;
    const kept = fits ? await Promise.all(chosen.map(encoded)) : chosen.map((file) => ({ name: file.name }));
    if (chosen[0] === this.get(name)) this.#state.set({ [name]: kept.length ? kept : null });
  }

  #restore(name) {
    const kept = [this.#state.values[name] ?? []].flat();
    if (kept.every(({ base64 }) => base64 !== undefined)) this.#inputs[name].files = asFileList(kept);
    else notify(`${kept.map((file) => file.name).join(" with ")} was too large to keep in the draft; choose it again.`);
    this.#showRemove(name);
  }

  #showRemove(name) {
    $("button", this.#inputs[name].closest(".file")).hidden = !this.get(name);
  }
}
