// What the engine sends to be drawn. See engine/src/report/view.rs and drawings.rs.

/**
 * @typedef {object} Cell
 * @property {string} text
 * @property {"free" | "wall" | "piece" | "risk" | "label"} look
 * @property {string | null} [colour]
 * @property {number | null} [risk]
 * @property {boolean} [marked]
 * @property {boolean} [target]
 *
 * @typedef {"tiles" | "balls" | "bands"} Shape
 *
 * @typedef {{shape: Shape, columns: number, cells: Cell[]}} Scene One position.
 *
 * @typedef {object} Replay Positions in playing order.
 * @property {string} notation
 * @property {Shape} shape
 * @property {number} columns
 * @property {number[]} start
 * @property {number[][]} frames A caption, then by turns the place and the cell of each change.
 * @property {number[][][]} beats For each move what happens in turn: pairs of places, from and to.
 *   A piece that goes from a place to the same one vanishes.
 * @property {string | null} fault
 *
 * @typedef {{cells: Cell[], captions: string[]}} Drawings What the numbers of a replay stand for.
 *
 * @typedef {{code: string, severity: string, message: string, line: number | null}} Diagnostic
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
 * @property {number | null} lower_bound
 * @property {string | null} status
 * @property {string | null} outcome
 * @property {Diagnostic[]} diagnostics
 * @property {Replay | null} board
 * @property {Replay | null} stored
 * @property {Replay | null} found
 * @property {Analysis} [analysis]
 * @property {string} [jump]
 *
 * @typedef {object} Pack
 * @property {string} path
 * @property {string | null} format
 * @property {{levels: number, errors: number, warnings: number}} summary
 * @property {string} outcomes
 * @property {Diagnostic[]} diagnostics
 * @property {Level[]} levels
 *
 * @typedef {Drawings & {headline: string, failures?: {message: string}[], packs: Pack[]}} View
 */

export {};
