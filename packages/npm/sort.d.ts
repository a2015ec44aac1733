import type { Source } from "./index.js";

/** A position of Ball Sort or Water Sort. */
export interface Puzzle {
  /** Each tube's balls from the bottom, with no padding. `"?"` is a hidden ball. A string has a letter for each ball. */
  tubes: (string | (string | number)[])[];
  /** The balls in a full tube, or in each tube. */
  capacity?: number | number[];
  /** With `ball`, the default, a move takes one ball. With `water` it pours the whole run of a colour. */
  rule?: "ball" | "water";
  /** The game's own rules. Each list has a value for each tube. */
  rules?: {
    covered?: number[];
    bought?: boolean[];
    "opens-after"?: number[];
    only?: (string | null)[];
    "whole-run"?: boolean;
  };
}

export interface Options {
  /** The budget of the search; 200,000 by default. */
  maxStates?: number;
  /** `dfs` gives the first solution that it finds. */
  strategy?: "default" | "dfs";
}

/** Tubes count from 0. */
export interface Move {
  from: number;
  to: number;
}

export interface Outcome {
  /** `optimal` and `unsolvable` are proofs. `advice` is for hidden balls, and `unknown` says that the budget ran out. */
  status: "optimal" | "solved" | "advice" | "unsolvable" | "unknown";
  /** The solution, or the advised moves. */
  moves: Move[];
  explanation?: string;
}

/** Loads the solver. `wasm` is the package's `sort.wasm`, if that is not beside its code. */
export function init(wasm?: Source): Promise<void>;

/** Searches for a shortest solution. It throws if the puzzle is not valid. */
export function solve(puzzle: Puzzle, options?: Options): Outcome;

/** The next move, or `null` if the position is won, is lost, or was not solved within the budget. */
export function hint(puzzle: Puzzle, options?: Options): Move | null;
