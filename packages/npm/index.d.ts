import type { Report } from "./report.js";

export type * from "./report.js";

/** A file to read: its text or its bytes. */
export type Content = string | Uint8Array | ArrayBuffer | { base64: string };

/** A file of this package: its URL, or its bytes. */
export type Source = string | URL | Uint8Array | ArrayBuffer;

/** A file that would be written. */
export interface MadeFile {
  base64: string;
  /** The file's text, if it is not binary. */
  text: string | null;
}

export interface Reply {
  report: Report;
  /** The files that would be written, by name. */
  files: Record<string, MadeFile>;
}

/**
 * Runs a config on `files`. It reads no other file, and writes none. An error in a pack is in the report, and
 * the promise is rejected if the run can't be started.
 *
 * @param config TOML text, or the same as an object.
 * @param sources The package's `puzzlepipe.wasm` and `font.ttf`, if those are not beside its code.
 */
export function run(
  config: string | object,
  files?: Record<string, Content>,
  sources?: { wasm?: Source; font?: Source },
): Promise<Reply>;
