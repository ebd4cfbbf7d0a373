package dev.replicheck.runtime.internal.wire;

/** How a field's body is laid out. The wire has its ordinal. */
public enum FieldKind {
    /** The body is the encoded value. */
    VARIABLE,
    /** The body is a {@link MapBody}. */
    MAP,
    /** An unreliable data set: the body is a stamp of 8 bytes that only rises, then the encoded value. */
    SAMPLED,
    /** A gateway tells a client that it may no longer see the field, which goes back to its default. It has no body. */
    HIDDEN
}
