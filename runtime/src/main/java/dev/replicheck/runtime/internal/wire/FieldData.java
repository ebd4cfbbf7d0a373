package dev.replicheck.runtime.internal.wire;

/**
 * One field in transit, with all that a gateway filters by.
 *
 * @param id the chunk's place in its entity times 256, plus the field's place in its chunk
 */
public record FieldData(int id, FieldKind kind, Viewers viewers, byte[] body) {}
