// Every request to the service.
import { element, notify } from "../../viewer/static/page.js";

class RequestError extends Error {
  /** `status` is 0 if the service did not answer. `body` is the error's JSON, which may hold a `question`. */
  constructor(status, body) {
    super(body.detail);
    this.status = status;
    this.body = body;
  }

  /** Whether the same request might succeed later. */
  get passing() {
    return this.status === 0 || this.status === 409 || this.status >= 500;
  }
}

const unanswered = () => new RequestError(0, { detail: "The service does not answer. Is it still running?" });

/**
 * `path` is below /api.
 * @type {(method: string, path: string, body?: object, signal?: AbortSignal) => Promise<Response>}
 */
export async function request(method, path, body, signal) {
  const headers = body ? { "Content-Type": "application/json" } : {};
  const response = await fetch(`/api${path}`, { method, headers, body: body && JSON.stringify(body), signal }).catch(
    () => Promise.reject(unanswered()),
  );
  if (response.ok) return response;
  const unexplained = { detail: `The service failed, with status ${response.status}.` };
  throw new RequestError(response.status, await response.json().catch(() => unexplained));
}

const json = (response) => response.json().catch(() => Promise.reject(unanswered()));

/** @type {(path: string, query?: Record<string, string | number>, signal?: AbortSignal) => Promise<any>} */
export const get = (path, query = {}, signal = undefined) =>
  request("GET", `${path}?${new URLSearchParams(query)}`, undefined, signal).then(json);

/** @type {(path: string, body?: object, signal?: AbortSignal) => Promise<any>} */
export const post = (path, body, signal) => request("POST", path, body, signal).then(json);

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof RequestError)) return;
  event.preventDefault();
  notify(event.reason.message);
});

/** It ends only if the visitor comes back, so `Task.once` ignores clicks while that page loads. */
export function leaveFor(address) {
  location.assign(address);
  return new Promise((back) => addEventListener("pageshow", back, { once: true }));
}

export const openRun = (run) => leaveFor(`/runs/${run.id}`);

/** @type {(content: Blob, name: string) => void} */
export const saveAs = (content, name) => element("a", { href: URL.createObjectURL(content), download: name }).click();

/**
 * A file as a request carries it.
 * @type {(file: File) => Promise<{name: string, base64: string}>}
 */
export function encoded(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => fail(new Error(`${file.name} could not be read, or has changed; choose it again.`));
    reader.readAsDataURL(file);
  });
}

const ENCODED_SIZE = 4 / 3;

/** @param {number} bytes */
const megabytes = (bytes) => `${Math.round((bytes / 2 ** 20) * 10) / 10} MB`;
/** @param {File[]} files */
export const sizeOf = (files) => files.reduce((bytes, { size }) => bytes + size, 0);
/** @param {{name: string}[]} files */
export const namesOf = (files) => files.map(({ name }) => name).join(" with ");

/**
 * The files of one request, as the API takes them. `limit` is the bytes of the largest request.
 * @type {(limit: number, files: File[], remedy?: string) => Promise<{name: string, base64: string}[]>}
 */
export function encodedWithin(limit, files, remedy = "") {
  const [size, most] = [sizeOf(files), limit / ENCODED_SIZE];
  if (size <= most) return Promise.all(files.map(encoded));
  const sizes = `${megabytes(size)}, and the limit for an upload is ${megabytes(most)}`;
  throw new Error(`${namesOf(files)} has ${sizes}. ${remedy}`.trim());
}
