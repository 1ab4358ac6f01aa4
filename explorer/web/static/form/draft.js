// @ts-check
// What a draft means: which fields apply to it, and the request that it stands for. Nothing here touches the page.
/** @import { Domain, Fields, Format, Reading, Registry } from "./answers.js" */
/** @import { Files } from "./files.js" */
/** @import { Values } from "./values.js" */
import { isGiven, lines } from "./values.js";

const NOT_FOR_TYPED_GRAPHS = ["encoding", "wall", "floor"];

export class Draft {
  /**
   * @param {Registry} registry
   * @param {Values} values
   * @param {Files} files
   * @param {Reading} found The last reading of this problem that got as far as its kind.
   */
  constructor(registry, { source, problems, method }, files, found) {
    this.registry = registry;
    this.source = source;
    this.files = files;
    this.found = found;
    this.example = registry.examples.find(({ name }) => name === problems.example.example) ?? registry.examples[0];
    /** @type {Fields} */
    const own = source === "example" ? this.example.body : {};
    /** @type {Fields} */
    this.problem = { ...own, ...problems[source], example: this.example.name };
    this.ending = files.get("file")?.name.toLowerCase().replace(/.*\./, ".") ?? "";
    /** @type {Format | undefined} */
    this.format = source === "upload" ? registry.formats[this.ending] : undefined;
    this.kind = this.#kind;
    /** @type {Domain | undefined} */
    this.domain = registry.domains[this.kind];
    /** @type {Fields} */
    this.method = registry.trace ? { ...method, heuristic: "" } : this.#possible(own, method);
  }

  /** @returns {string} Empty if it is not yet known. */
  get #kind() {
    if (this.source === "example") return this.example.kind;
    if (this.source === "stored") return this.registry.origin?.kind ?? "";
    if (this.source !== "upload") return this.source;
    const listsAreCells = this.registry.domains[this.found.kind ?? ""]?.game && isGiven(this.problem.wall);
    return listsAreCells ? "grid" : (this.found.kind ?? this.format?.kind ?? "");
  }

  /** Only its content can tell what some files hold. Until then, anything that a file may hold is possible. */
  get #domains() {
    if (this.domain) return [this.domain];
    return Object.values(this.registry.formats).flatMap(({ kind }) => (kind ? this.registry.domains[kind] : []));
  }

  get algorithms() {
    const { algorithms, declarable, trace } = this.registry;
    if (trace) return algorithms.filter(({ name }) => trace.takesAlgorithm && declarable.algorithms.includes(name));
    const { domain } = this;
    if (!domain) return algorithms;
    return algorithms.filter(
      ({ family, only_on_grids }) => family === domain.family && (!only_on_grids || domain.has_map),
    );
  }

  get algorithm() {
    return this.algorithms.find(({ name }) => name === this.method.algorithm);
  }

  /**
   * Those that the problem has the data for. Until it has been read, only `chosen` is given the benefit of the doubt.
   * @param {string | undefined} chosen
   */
  heuristicsWith(chosen) {
    const origin = this.source === "stored" ? this.registry.origin : undefined;
    const hasTable = this.takesTableFile && this.files.get("heuristic_table");
    const usable = [...(this.found.heuristics ?? [chosen]), origin?.method.heuristic, hasTable && "given"];
    const built = this.#domains.flatMap(({ heuristics }) => heuristics).filter((name) => usable.includes(name));
    return [...new Set(["zero", ...built, ...(origin?.table ? [origin.table] : [])])];
  }

  /**
   * A choice that this problem cannot have gives way to the usual, and comes back with a problem that can.
   * @param {Fields} own
   * @param {Fields} chosen
   * @returns {Fields}
   */
  #possible(own, chosen) {
    const method = { ...own, ...chosen };
    const names = this.algorithms.map(({ name }) => name);
    const usual = this.domain ? [own.algorithm, this.found.algorithm, this.domain.algorithm] : [];
    const algorithm = [method.algorithm, ...usual].find((name) => name && names.includes(name)) ?? "";
    const takesProblemsH = this.algorithms.some((one) => one.name === algorithm && one.informed && !one.heuristic);
    const ofCopy = this.isTyped && takesProblemsH ? this.problem.heuristic : "";
    const heuristic = [method.heuristic, ofCopy].find((name) => name && this.heuristicsWith(name).includes(name)) ?? "";
    const depth = this.#shareDepth(chosen.depthFor || algorithm, algorithm) ? method.depth : own.depth;
    return { ...method, algorithm, heuristic, depth: depth ?? "" };
  }

  /**
   * A depth means the same to all game searches, but something else to each search for a path.
   * @param {string} first
   * @param {string} second
   */
  #shareDepth(first, second) {
    const forGames = this.registry.algorithms.filter(({ game }) => game).map(({ name }) => name);
    return first === second || (forGames.includes(first) && forGames.includes(second));
  }

  get options() {
    const { algorithm, algorithms } = this;
    if (this.registry.trace) {
      const declarable = this.registry.declarable.options.filter((name) => algorithm?.options.includes(name));
      return algorithm?.name === "astar" ? [...declarable, "factor"] : declarable;
    }
    const takenByAll = algorithms[0].options.filter((name) =>
      algorithms.every(({ options }) => options.includes(name)),
    );
    const ofHeuristic = this.#domains.flatMap((domain) => domain.heuristic_options[this.method.heuristic] ?? []);
    return [...(algorithm?.options ?? takenByAll), ...ofHeuristic];
  }

  get isTyped() {
    return this.registry.typed.includes(this.source);
  }

  get canBeCopied() {
    return !this.isTyped && this.registry.typed.includes(this.kind) && (!this.registry.trace || this.#seeksAPath);
  }

  get #seeksAPath() {
    return this.domain?.family === "PATHS";
  }

  get takesTableFile() {
    return Boolean(this.domain?.takes_table) && !this.isTyped && !this.registry.trace;
  }

  /** What the other files are called that go with the upload. Of all that a .json file may hold, only a map has any. */
  get companion() {
    const isNoMap = this.format?.namesFiles && this.kind && !this.domain?.has_map;
    return isNoMap ? null : this.format?.companion;
  }

  /** @returns {string[]} */
  get settings() {
    const { formats, domains, forTables } = this.registry;
    const own = this.domain?.settings ?? [];
    /** @param {string} name */
    const applies = (name) =>
      !this.domain || own.includes(name) || !domains.grid.settings.includes(name) || isGiven(this.problem[name]);
    if (this.source === "graph") {
      return formats[".csv"].settings.filter((name) => applies(name) && !NOT_FOR_TYPED_GRAPHS.includes(name));
    }
    const ofTable = this.#usesTable && this.files.get("heuristic_table") ? forTables : [];
    if (this.source !== "upload") return [...own, ...ofTable];
    if (this.kind === "trace" || !this.format) return this.ending ? ["encoding"] : [];
    const ofOtherFamily = this.domain?.game ? ["encoding", "wall"] : ["encoding", ...own];
    return [...(this.domain && !this.#seeksAPath ? ofOtherFamily : this.format.settings.filter(applies)), ...ofTable];
  }

  /**
   * Those of `names` that have a value. Only several lines are sent as a list, since some domains take none.
   * @param {Fields} fields
   * @param {string[]} names
   */
  #given(fields, names) {
    const values = names
      .filter((name) => isGiven(fields[name]))
      .map((name) => {
        const parts = this.registry.fields[name]?.repeats ? lines(fields[name]) : [fields[name]];
        return /** @type {const} */ ([name, parts.length > 1 ? parts : parts[0]]);
      });
    return Object.fromEntries(values);
  }

  async uploaded() {
    const [file] = await this.files.uploads("file");
    if (!file) throw new Error("Choose a file to upload.");
    const others = this.companion ? await this.files.uploads("companion") : [];
    return { ...file, ...(this.format?.namesFiles ? { beside: others } : { companion: others[0] }) };
  }

  async #named() {
    const { text, nodes } = this.problem;
    const estimates = this.registry.trace ? "" : this.problem.estimates; // a trace keeps its own h
    if (this.isTyped) return { typed: { kind: this.source, text, estimates, nodes } };
    if (this.source === "upload") return { file: await this.uploaded() };
    if (this.source === "unchanged") return {};
    if (this.source !== "stored") return { problem: this.source === "example" ? this.example.name : this.source };
    const emptied = (this.domain?.settings ?? []).map((name) => [name, null]); // or the stored values would stay
    return { run: this.registry.origin?.id, ...Object.fromEntries(emptied) };
  }

  /** A table of h that was uploaded is what `given` means, and also the usual heuristic. */
  get #usesTable() {
    return this.takesTableFile && ["", "given"].includes(this.method.heuristic);
  }

  /** All that bears on how the problem is read. */
  async problemRequest(withTable = this.#usesTable) {
    const [table] = withTable ? await this.files.uploads("heuristic_table") : [];
    return { ...(await this.#named()), ...this.#given(this.problem, this.settings), heuristic_table: table };
  }

  /** A copy gets the table of h, whichever heuristic is chosen. */
  async copyRequest() {
    const heuristic = this.source === "stored" ? this.registry.origin?.table : null;
    return { ...(await this.problemRequest(this.takesTableFile)), heuristic };
  }

  async runRequest() {
    const method = this.#given(this.method, ["algorithm", "heuristic", ...this.options]);
    return { ...method, ...(await this.problemRequest()) };
  }
}
