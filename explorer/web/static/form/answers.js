// @ts-check
// The shapes of what the service tells the form. `web/form` makes them.

/**
 * By name, the text of each field. A value has no other form: a tick is "true", and several goals are several lines.
 * @typedef {Record<string, string>} Fields
 */

/**
 * @typedef {object} Algorithm
 * @property {string} name
 * @property {string} summary
 * @property {string[]} options
 * @property {boolean} game
 * @property {string} family
 * @property {boolean} informed
 * @property {string | null} heuristic Its own, if it does not take the problem's.
 * @property {boolean} only_on_grids
 */

/**
 * @typedef {object} Domain
 * @property {string[]} heuristics
 * @property {Record<string, string[] | undefined>} heuristic_options
 * @property {boolean} game
 * @property {string} family
 * @property {string} algorithm
 * @property {boolean} has_map
 * @property {string[]} settings
 * @property {boolean} takes_table
 */

/**
 * The run that the form was opened from.
 * @typedef {object} Origin
 * @property {number} id
 * @property {string} uuid
 * @property {string} kind
 * @property {string} algorithm
 * @property {string | null} table The name of its table of h.
 * @property {string} source
 * @property {Record<string, Fields>} problems
 * @property {Fields} method
 */

/**
 * The one being named.
 * @typedef {object} Trace
 * @property {number} id
 * @property {string} uuid
 * @property {boolean} isTied
 * @property {boolean} takesAlgorithm
 * @property {Fields} method The algorithm and the rules that are stored with it.
 */

/** @typedef {{kind: string | null, settings: string[], companion: string | null, namesFiles: boolean}} Format */
/** @typedef {{name: string, summary: string, kind: string, body: Fields}} Example */

/**
 * @typedef {object} Registry
 * @property {Algorithm[]} algorithms
 * @property {Record<string, Domain>} domains
 * @property {Record<string, Format>} formats By ending.
 * @property {Record<string, {title: string, repeats: boolean}>} fields
 * @property {Example[]} examples
 * @property {string[]} traces Their endings.
 * @property {string[]} typed The kinds of problem that have a tab in which to type or paint one.
 * @property {string[]} forTables
 * @property {{algorithms: string[], options: string[]}} declarable What a trace can be said to be.
 * @property {number} limit The bytes of the largest request.
 * @property {Origin} [origin]
 * @property {Trace} [trace]
 */

/** @typedef {{value: string, reading: string, label?: string, option?: string}} Choice */
/** @typedef {{detail: string, fields?: string[], question?: {doubt: string, option: string, choices: Choice[]}}} Fault */

/**
 * As much of a problem as could be read.
 * @typedef {object} Reading
 * @property {string | null} [kind]
 * @property {Record<string, string>} [facts]
 * @property {Record<string, string | number | string[] | undefined>} [usual]
 * @property {string | null} [algorithm]
 * @property {string | null} [heuristic]
 * @property {string[] | null} [heuristics]
 * @property {string | null} [note]
 * @property {Fault | null} [fault]
 */

/** @typedef {{source: string, fields: Fields}} Copy */

export {};
