// What the server sends. tools/nupi/step/page_session.cpp writes it.

/**
 * @typedef {object} Party One side of a step.
 * @property {string} node
 * @property {string} file
 * @property {number} line
 */

/**
 * @typedef {object} Move An enabled step.
 * @property {string} text
 * @property {string} places
 * @property {string} channel Empty for a silent step.
 * @property {Party[]} parties The sender, then any receiver.
 * @property {boolean} extrudes
 * @property {boolean} draws
 * @property {string[]} values Those that a draw can give, if they are few.
 */

/**
 * @typedef {object} Event A step, a wait or an addition in the run.
 * @property {number} position After it.
 * @property {number} step
 * @property {number} time
 * @property {string} kind As in a trace.
 * @property {string} text
 * @property {string} label
 * @property {string} channel
 * @property {string[]} values
 * @property {string[]} extruded
 * @property {(Party & Member)[]} parties
 * @property {boolean} startsLoop
 * @property {string[]} notes
 */

/**
 * @typedef {object} Member What a process is grouped by.
 * @property {string} who
 * @property {string} definition
 * @property {string} argument The first, or empty.
 * @property {number} agent
 * @property {string} agentName
 */

/** @typedef {Member & Node} Process */
/**
 * @typedef {object} Node
 * @property {string} id The same from step to step.
 * @property {string} parent
 * @property {number} copies
 * @property {boolean} atRest
 * @property {boolean} replicated
 * @property {boolean} sequel It is the right side of a `;`.
 * @property {string} file
 * @property {number} line
 */

/**
 * @typedef {object} Network
 * @property {Process[]} nodes
 * @property {{name: string, isPrivate: boolean, observed: boolean}[]} channels
 * @property {[number, number, number][]} links A node, a channel, and 0 (sends), 1 (receives) or 2 (knows).
 * @property {number} leftOut
 */

/**
 * @typedef {object} View
 * @property {number} revision Changes with the state.
 * @property {number} edition Changes with the model's files.
 * @property {number} position
 * @property {number} length
 * @property {number} steps
 * @property {number} time
 * @property {?string} end
 * @property {boolean} wentOn The command took all the steps that it was asked for.
 * @property {string} filter
 * @property {string[]} breakpoints
 * @property {{text: string, error: boolean}[]} said
 * @property {{total: number, page: number, pages: number, first: number, items: Move[]}} moves
 * @property {Network} network
 * @property {Event[]} events Those around the present.
 * @property {string[]} output The latest logged lines.
 * @property {number} lines All of them.
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} severity
 * @property {string} message
 * @property {?string} file
 * @property {?number} line
 * @property {?number} column
 */

/** @typedef {{files: {path: string, text: string}[], diagnostics: Diagnostic[]}} Sources */

export {};
