//! The built-in diagnostic codes. `explain`, SARIF rules and `docs/diagnostics.md` all come from
//! here.

use crate::{Code, Severity};

macro_rules! codes {
    ($($constant:ident $name:literal $severity:ident $summary:literal $explanation:literal $help:literal)*) => {
        $(
            #[doc = $summary]
            pub static $constant: Code = Code {
                name: $name,
                severity: Severity::$severity,
                summary: $summary,
                explanation: $explanation,
                help: $help,
            };
        )*
        /// Every built-in code.
        pub static ALL: &[&Code] = &[$(&$constant),*];
    };
}

codes! {
    SYNTAX "syntax" Error "A file or level can't be read"
    "The text breaks the rules of its format. The other levels are still read, but a pack with an unreadable level is not written."
    "Correct the marked text. If the format was guessed wrongly, name it with `--from`."

    LIMIT_EXCEEDED "limit-exceeded" Error "The input exceeds a size limit"
    "A file may have 256 MiB, a stored solution 100,000 moves, and an object or section 100,000 keys. Lists and objects may be nested 64 deep. A YAML file may have 16 MiB, and its aliases may expand to 16 MiB more. Each game also limits the size of its puzzles. Reading stops after 10,000 syntax errors in one file."
    "Split the file, or make the level smaller."

    AMBIGUOUS "ambiguous" Error "The input can be read in two ways"
    "Several readings give a valid puzzle, so none is guessed. Most often another tool's file does not say which end of a tube it lists first, or whether a move takes one ball or pours."
    "Pass the flags that the message names, or put the layout into `puzzlepipe.toml`. `puzzlepipe init` asks, and saves the answers."

    LINE_SKIPPED "line-skipped" Note "A heading above the first level was skipped"
    "A title or column header above the first level is not part of the pack."
    "No action is needed, unless the line was meant to be a level."

    ASSUMED "assumed" Note "The reader had to assume something"
    "The file leaves something open. The message says what was assumed: the only value that gives a valid puzzle, or the usual one."
        "No action is needed if the assumption is right. If it is wrong, pass the option that the message names."

    UNCLEAR_PICTURE "unclear-picture" Error "A screenshot can't be read reliably"
        "Tubes were found, but a ball is unclear or a tube may be missing. A wrong reading would give a wrong solution, so the picture is refused."
    "Take another screenshot while nothing moves, with every tube fully visible and none selected."

    UNKNOWN_RULE "unknown-rule" Warning "A level has a key that looks as if it changes the rules"
    "The key is set, and puzzlepipe does not know it. A proof under the usual rules would be about another puzzle, so the level's outcome is `unknown`, and its stored solution is never replaced."
    "`puzzlepipe describe` offers a mapping for a key that looks like a rule which it knows. If the key does not affect play, name it in `--plain-keys`."

    REQUIREMENT_UNMET "requirement-unmet" Error "A level fails a requirement in the config"
    "The expression of a `require` stage does not hold for the level. The stage can give the error a code of its own."
    "Change the level, or the requirement."

    INDEX_MISMATCH "index-mismatch" Warning "A folder's index disagrees with its packs"
    "The index gives a level count that the pack does not have, lists a pack that has no file, or has a line that can't be read."
    "Correct the line in the index, or delete it."

    MISNUMBERED "misnumbered" Warning "A level's stated number is not its position"
    "The format numbers its levels from 0 without gaps. Levels keep the order of the file, and are renumbered when they are written."
    "Check that no level is missing, then renumber."

    INVALID_PUZZLE "invalid-puzzle" Error "A puzzle breaks the rules of its game"
    "Its pieces have the wrong counts, or a value is out of range. Such a level is not solved, verified or written."
    "Look for a typo in the place that the message names."

    RAGGED_ROW "ragged-row" Warning "A row is shorter than the board"
    "The missing cells are read as wall, as the games read them."
    "Fill the row up to the width of the others."

    UNSETTLED_START "unsettled-start" Warning "Blocks float or touch their own colour at the start"
    "The game leaves such a board as it is until the first move, after which the blocks fall or vanish."
    "Move the blocks, or turn this code off if it is by design."

    ALREADY_SOLVED "already-solved" Warning "A level is won before any move"
    "The start is a winning position already."
    "Remove the level, or check that it was copied whole."

    DUPLICATE_LEVEL "duplicate-level" Warning "A puzzle occurs twice in one pack"
    "The two levels differ only in their titles and in how they are written, such as the walls around a board."
    "Remove one, or use a `select` stage with `unique`."

    SIMILAR_LEVEL "similar-level" Note
        "A puzzle is another one in other colours, or its mirror image"
        "The two levels look different, and play the same."
        "Remove one, or use a `select` stage with `unique`."
    RULE_KEPT "rule-kept" Note "A level names another rule than the one asked for"
    "`--rule` sets the rule of levels that name none. A level's own rule is kept, since its solution and par depend on it."
    "Remove `rule` from the level to play it under the other rule."

    TARGET_REJECTS "target-rejects" Error "The target device would refuse the pack or level"
    "The devices that `--target` names have limits that the file formats don't. Writers give this as a warning, since other ports load the file."
    "Change the marked text as the message says."

    TARGET_MISPLAYS "target-misplays" Error "The target device would play the level wrongly"
    "The device has a bug at an edge of its frame, which the message names. It is an error where the stored solution meets the bug, and a warning where a player only might."
    "Move the level away from that edge of the frame."

    UNSOLVABLE "unsolvable" Error "The level is proved to have no solution"
    "The proof is an exhaustive search, or the reason that the message gives. In a game of hidden cards, no board fits the clues."
    "If the level was typed in or copied, look for one wrong cell. `puzzlepipe solve --steps` shows how far play can get."

    BUDGET_EXHAUSTED "budget-exhausted" Warning "The search stopped before a proof"
    "Any solution that it found is valid and its bounds hold, but a better answer may exist."
    "Raise `--max-states`, `--time-limit` or `--memory`."

    SOLUTION_ILLEGAL_MOVE "solution-illegal-move" Error "The stored solution has a move that can't be made"
    "The solution was replayed by the plain rules. The board is shown as it is just before the bad move."
    "`puzzlepipe fix` writes a solution that works, if the level has one."

    SOLUTION_INCOMPLETE "solution-incomplete" Error "The stored solution does not finish the level"
    "Every move is legal, but the level is not won after the last one. The board is shown as it is after that move."
    "`puzzlepipe fix` writes a solution that works, if the level has one."

    SOLUTION_MISMATCH "solution-mismatch" Error "The stored solution belongs to another puzzle"
    "In a game of hidden cards, the stored deal does not give the clues, differs from a flipped card, or is never dealt at the stated level."
    "Correct the deal, the clue or the level."

    PAR_UNREACHABLE "par-unreachable" Error "No solution is as short as the par"
    "The search proved a lower bound above the par, so no player can reach it."
    "`puzzlepipe fix` writes the shortest length as the par."

    PAR_BEATABLE "par-beatable" Warning "A solution is shorter than the par"
    "The par is the stated number, or else the length of the stored solution."
    "`puzzlepipe fix --shorten` takes the shorter solution and par."

    EXPRESSION_FAILED "expression-failed" Error
        "An expression gives no value for a level"
        "The expression needs something that this level lacks, such as a length or a key, or it gives a value of the wrong kind."
        "Give the expression a default, as in `extra.stars | default(0)`."
    DATA_DROPPED "data-dropped" Warning "The target format can't hold a field"
    "The output was written without the field. This is reported once for each pack and field."
    "Convert to `json` to keep everything."

    UNWRITABLE "unwritable" Error "The target format can't hold a level as it is"
    "Writing the level would shift a field, change a title or cut a board, so the pack is not written."
    "Follow the advice in the message. `--skip-bad-levels` writes the other levels."

    NOT_WRITTEN "not-written" Error "A pack's output was not written"
    "The pack has an error, or some of its levels can't be read or written, so the old file stays as it was. Games keep scores by position, so a level is left out only on request. In a config, `emit` has keys with the names of the flags below."
    "Correct the errors; `puzzlepipe fix` does so for solutions and pars. `--skip-bad-levels` leaves out the levels that can't be read or written. `--allow-errors` writes the pack despite other errors."

    OUT_OF_DATE "out-of-date" Error "An emitted file on disk is not what the pipeline writes"
    "`run --check` compares each output with the file on disk, and writes nothing."
    "Run `puzzlepipe run` and commit the result."

    STALE_OUTPUT "stale-output" Warning "A file looks like an output, but comes from no input"
    "Its path fits the `output` of an `emit` stage. Most likely its pack was deleted or renamed. puzzlepipe never deletes a file."
    "Delete the file, and its line in the folder's index if it has one."

    STALE_BASELINE "stale-baseline" Warning "An entry of the baseline suppresses nothing"
        "The problem that the entry suppressed has been fixed, or its pack is gone. If the entry stayed, it would hide the same problem when that came back."
    "Run the same command with `--update-baseline`."
}

/// The advice for a file that no format can read.
pub const OTHER_WAYS_TO_READ: &str = "Let the game print its levels as native JSON (docs/guides/generator.md), or declare a format of your own with a script. \
    For JSON, YAML or source code, a layout in the config can say where the levels are: see `puzzlepipe describe --help`.";

/// The codes of a stored solution that does not win.
pub static ABOUT_SOLUTION: [&Code; 3] = [
    &SOLUTION_ILLEGAL_MOVE,
    &SOLUTION_INCOMPLETE,
    &SOLUTION_MISMATCH,
];

/// The codes that reading a file can give.
pub static OF_READING: [&Code; 8] = [
    &SYNTAX,
    &LIMIT_EXCEEDED,
    &AMBIGUOUS,
    &UNCLEAR_PICTURE,
    &UNKNOWN_RULE,
    &INDEX_MISMATCH,
    &MISNUMBERED,
    &RAGGED_ROW,
];

/// The codes that may need a search to be found.
pub static OF_SEARCHING: [&Code; 4] = [
    &UNSOLVABLE,
    &BUDGET_EXHAUSTED,
    &PAR_UNREACHABLE,
    &PAR_BEATABLE,
];

/// The codes of a par that is not the shortest length.
pub static ABOUT_PAR: [&Code; 2] = [&PAR_UNREACHABLE, &PAR_BEATABLE];
