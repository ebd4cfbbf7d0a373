package dev.replicheck.runtime.internal.wire;

/** How a field's body is laid out. */
public enum FieldKind {
    /** The body is the encoded value. */
    VARIABLE,
    /** The body is a {@link MapBody}. */
    MAP,
    /** An unreliable data set: the body is a stamp of 8 bytes that only rises, then the encoded value. */
    SAMPLED
}
