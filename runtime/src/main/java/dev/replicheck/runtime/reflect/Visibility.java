package dev.replicheck.runtime.reflect;

/** What a tool may do with a setting, from the most to the least. */
public enum Visibility {
    /** Listed and editable. */
    EDITABLE,
    /** Listed, and edits are refused. */
    READ_ONLY,
    /** Not listed, and edits are refused. */
    HIDDEN
}
