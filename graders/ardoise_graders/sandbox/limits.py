"""Every limit on code that runs in the sandbox. `docs/administrator/limits.md` states them."""

KIB = 1024
MIB = 1024 * KIB

SOURCE_CHARACTERS = 100_000
MEMORY_BYTES = 256 * MIB
"""Above what the template already maps."""
OPEN_FILES = 64
FOLDER_BYTES = 10 * MIB
"""What code may keep in its working folder, besides the item's files."""
FOLDER_ENTRIES = 100
"""Files and subfolders, likewise."""
PRINTED_BYTES = 4000
"""Kept of what one call prints."""
EXCEPTION_CHARACTERS = 500
FIGURES = 4
"""Shown of those that one call draws."""
FIGURE_PIXELS = 1000
"""On its longer side."""
FIGURE_BYTES = 200 * KIB
"""As a PNG. A heavier one is made coarser."""
FIGURE_SECONDS = 3.0
"""For rendering one call's figures. It is not counted against the student."""
STEP_PRINTED_BYTES = 32 * KIB
"""Compared of what one step of a script, or one call, prints."""
ITERATOR_ITEMS = 1000
"""Read from an iterator that a step gives."""
TRACE_STEPS = 1000
TRACE_BYTES = 256 * KIB
TRACE_SECONDS = 1.0
"""For recording a trace. It is not counted against the student."""
TRACE_CALLS = 10
"""Shown at each step, innermost first."""
TRACE_VARIABLES = 30
"""Shown of each call."""
TRACE_VALUE_CHARACTERS = 400

C_COMPILE_SECONDS = 5
C_COMPILER_MEMORY_BYTES = 512 * MIB
"""For the compiler's processes together, and for a run under the sanitizers."""
C_SANITIZER_SECONDS = 3
C_MESSAGE_BYTES = 64 * KIB
"""Read of a compiler's or a sanitizer's messages."""
C_NICENESS = 5
C_DEMOTION_SECONDS = 0.5
C_WALL_SECONDS = 600
"""A backstop. Reaching it is a grading error, never a verdict."""

SQL_ROWS = 1000
"""In a result, or in a table."""
SQL_VALUE_BYTES = 100 * KIB

RESULT_SLACK_BYTES = 16 * KIB
RESULT_GROWTH = 10
"""A student's result may be this many times the expected one, plus the slack: 1 takes one byte,
and 1.0 nine."""
FREE_RESULT_BYTES = 256 * KIB
PROGRAM_OUTPUT_BYTES = MIB
"""What a reference program may read and print on one case."""
READS_PAST_THE_END = 1000
AUTHORS_VALUE_BYTES = 16 * MIB
REPLY_BYTES = 64 * MIB

COMPILE_SECONDS = 2.0
AUTHORS_SECONDS = 10.0
"""For loading an author's file, and for each batch of draws, solutions or checks."""
OVERRUN_SECONDS = 0.25
"""Left to a child past its limit to say where it was, before it is killed."""
DEMOTION_SECONDS = 0.05
PAUSED_BYTES = 8 * MIB
"""A slow child that has taken no more than this may be paused until there is room for it."""
LIFETIME_CPU_SECONDS = 3600
"""The kernel's own backstop, should the process that watches a child be frozen."""
START_SECONDS = 120.0
"""For a template to load its packages on a busy machine."""
