package dev.replicheck.runtime.store;

import org.jspecify.annotations.Nullable;

/**
 * What a store holds for an entity.
 *
 * @param data the record, or null if it was deleted or never saved
 */
public record StoredRecord(RecordVersion version, byte @Nullable [] data) {}
