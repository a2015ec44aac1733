// What the Rust side sends. See engine/src/report/view.rs and docs/serve.md.

/**
 * @typedef {object} Cell
 * @property {string} text
 * @property {"free" | "wall" | "piece" | "risk" | "label"} look
 * @property {string | null} colour
 * @property {boolean} light
 * @property {number | null} risk
 * @property {boolean} marked
 *
 * @typedef {object} Film
 * @property {string} notation
 * @property {number} columns
 * @property {number[]} start
 * @property {number[][]} frames A caption, then by turns the place and the cell of each change.
 * @property {string | null} fault
 *
 * @typedef {{code: string, severity: string, message: string, line: number | null}} Finding
 *
 * @typedef {object} Analysis
 * @property {number} positions
 * @property {number} dead_positions
 * @property {number} shortest_solutions
 * @property {boolean} shortest_solutions_exact
 * @property {string} [stopped_by]
 * @property {{move: string, length: number | null, status?: string}[]} first_moves
 * @property {string[] | null} spare
 * @property {number | null} difficulty
 * @property {number | null} win_chance
 *
 * @typedef {object} Level
 * @property {number} index
 * @property {string} title
 * @property {number | null} par
 * @property {number | null} length
 * @property {string | null} status
 * @property {string | null} outcome
 * @property {Finding[]} findings
 * @property {Film | null} board
 * @property {Film | null} stored
 * @property {Film | null} found
 * @property {Analysis} [analysis]
 * @property {string} [jump]
 *
 * @typedef {object} Pack
 * @property {string} path
 * @property {string | null} format
 * @property {{levels: number, errors: number, warnings: number}} summary
 * @property {string} outcomes
 * @property {Finding[]} findings
 * @property {Level[]} levels
 *
 * @typedef {{headline: string, failures?: {message: string}[], packs: Pack[], cells: Cell[], captions: string[]}} View
 *
 * @typedef {object} Outcome
 * @property {string} status
 * @property {string} [explanation]
 * @property {number[][]} [cards]
 * @property {{row: number, column: number}} [flip]
 *
 * @typedef {object} Reply
 * @property {{packs: {diagnostics: Finding[], levels: {outcome: Outcome | null, diagnostics: Finding[]}[]}[]}} report
 * @property {View} [view]
 * @property {{name: string, base64: string, text: string | null}} [output]
 */

export {};
